/* JSON Schema's $ref, and the limits on following it. */
#include "contracts/json-schema.h"

#include <string.h>

gboolean
sa_json_schema_spend(SaJsonSchema *reader, const SaNode *node, gsize cost)
{
    if (reader->error != NULL)
        return FALSE;
    if (reader->depth <= SA_DEPTH_LIMIT && sa_contract_expand(reader->contract, cost))
        return TRUE;
    return sa_fail_at(&reader->error, sa_contract_place(reader->contract, node->line),
                      "$ref runs in a cycle, or expands past the limit of %d levels or %d values", SA_DEPTH_LIMIT,
                      SA_EXPANSION_LIMIT);
}

/* A map's children by key, or a list's by position. */
static GHashTable *
index_children(SaArena *arena, const SaNode *node)
{
    GHashTable *index = sa_arena_map(arena, g_str_hash, g_str_equal);
    guint position = 0;

    SA_EACH_NODE(child, node) {
        const char *token = child->key;

        if (token == NULL)
            token = sa_arena_printf(arena, "%u", position);
        g_hash_table_insert(index, (gpointer)token, (gpointer)child);
        position++;
    }
    return index;
}

static const SaNode *
child_at(const SaJsonSchema *reader, const SaNode *node, const char *token)
{
    GHashTable *index = g_hash_table_lookup(reader->indexes, node);

    if (index == NULL) {
        index = index_children(reader->contract->scratch, node);
        g_hash_table_insert(reader->indexes, (gpointer)node, index);
    }
    return g_hash_table_lookup(index, token);
}

/* The JSON pointer of a reference into this file, which the caller frees. NULL for any other reference. */
static char *
local_pointer(const SaJsonSchema *reader, const char *reference)
{
    const char *id = sa_node_text(reader->root, "$id");
    const gsize uri_length = strcspn(reference, "#");

    if (reference[uri_length] != '#')
        return NULL;
    if (uri_length > 0) {
        if (id == NULL || strcspn(id, "#") != uri_length || strncmp(id, reference, uri_length) != 0)
            return NULL;
    }

    const char *fragment = reference + uri_length + 1;
    if (*fragment != '\0' && *fragment != '/')
        return NULL;
    return g_uri_unescape_string(fragment, NULL);
}

static const SaNode *
resolve(const SaJsonSchema *reader, const char *reference)
{
    g_autofree char *pointer = local_pointer(reader, reference);
    const SaNode *node = reader->root;

    if (pointer == NULL)
        return NULL;
    for (const char *slash = pointer; node != NULL && *slash != '\0';) {
        const gsize length = strcspn(slash + 1, "/");
        g_autoptr(GString) token = g_string_new_len(slash + 1, (gssize)length);

        g_string_replace(token, "~1", "/", 0);
        g_string_replace(token, "~0", "~", 0);
        node = child_at(reader, node, token->str);
        slash += length + 1;
    }
    return node;
}

const SaNode *
sa_json_schema_follow(SaJsonSchema *reader, const SaNode *schema)
{
    const SaNode *reference = sa_node_get(schema, "$ref");

    if (reference == NULL || reference->text == NULL)
        return NULL;

    const SaNode *target = resolve(reader, reference->text);
    if (target == NULL) {
        reader->used_unresolved = TRUE;
        if (g_hash_table_add(reader->unresolved, (gpointer)reference->text))
            sa_contract_unresolved(reader->contract, reference->line, reference->text);
    }
    return target;
}
