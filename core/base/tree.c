#include "base/tree.h"

#include <string.h>

enum {
    KEYS_WORTH_A_SET = 24,
};

const SaNode *
sa_node_first(const SaNode *node)
{
    return node ? node->first : NULL;
}

const SaNode *
sa_node_get(const SaNode *map, const char *key)
{
    SA_EACH_NODE(child, map && map->kind == SA_NODE_MAP ? map : NULL)
        if (*child->key == *key && strcmp(child->key, key) == 0)
            return child;
    return NULL;
}

const char *
sa_node_text(const SaNode *map, const char *key)
{
    const SaNode *child = sa_node_get(map, key);

    return child ? child->text : NULL;
}

gboolean
sa_node_has(const SaNode *map, const char *key, const char *text)
{
    return g_strcmp0(sa_node_text(map, key), text) == 0;
}

gint64
sa_node_count(const SaNode *map, const char *key)
{
    const char *text = sa_node_text(map, key);
    gint64 count = 0;

    if (!text || !*text || strlen(text) > 18)
        return -1;
    for (; g_ascii_isdigit(*text); text++)
        count = count * 10 + (*text - '0');
    return *text ? -1 : count;
}

const SaNode *
sa_node_repeated(const SaNode *map)
{
    g_autoptr(GHashTable) keys = NULL;
    guint count = 0;

    SA_EACH_NODE(child, map)
        if (++count > KEYS_WORTH_A_SET && !keys)
            keys = g_hash_table_new(g_str_hash, g_str_equal);
    SA_EACH_NODE(child, map)
        if (keys ? !g_hash_table_add(keys, (gpointer)child->key) : sa_node_get(map, child->key) != child)
            return child;
    return NULL;
}
