/* YAML to a tree. libyaml sets no bound on depth or on aliases, so that is done here, event by event. */
#include "base/yaml.h"

#include "base/encoding.h"
#include "base/names.h"

#include <string.h>
#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)

/* A node, with its size and height as they would be with every alias written out. */
typedef struct {
    SaNode *node, *last;
    gsize size;
    guint height;
    const char *anchor;
    const SaNode *key; /* In a map: the key that awaits its value. */
} Value;

typedef struct {
    SaArena *arena;
    const char *name;
    const char *const *single_keys;
    GHashTable *anchors;
    Value open[SA_DEPTH_LIMIT + 1]; /* The first holds the documents. */
    guint depth;
    gsize expansion;
} Reader;

static void
append(Value *parent, SaNode *node)
{
    *(parent->last ? &parent->last->next : &parent->node->first) = node;
    parent->last = node;
}

static SaNode *
copy_of(const Reader *reader, const SaNode *node)
{
    SaNode *copy = sa_arena_make(reader->arena, SaNode, 1);

    *copy = *node;
    copy->next = NULL;
    return copy;
}

/* Adds the entries of what << names, but for the keys that the map has. */
static void
merge(const Reader *reader, Value *map)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);

    SA_EACH_NODE(entry, map->node)
        g_hash_table_add(keys, (gpointer)entry->key);
    SA_EACH_NODE(entry, map->node) {
        if (!g_str_equal(entry->key, "<<"))
            continue;
        for (const SaNode *other = entry->kind == SA_NODE_LIST ? entry->first : entry; other;
             other = other == entry ? NULL : other->next)
            SA_EACH_NODE(merged, other->kind == SA_NODE_MAP ? other : NULL)
                if (g_hash_table_add(keys, (gpointer)merged->key))
                    append(map, copy_of(reader, merged));
    }
}

static gboolean
finish_map(const Reader *reader, Value *map, GError **error)
{
    guint64 seen = 0;

    SA_EACH_NODE(entry, map->node)
        for (guint i = 0; reader->single_keys[i]; i++)
            if (*entry->key == *reader->single_keys[i] && g_str_equal(entry->key, reader->single_keys[i])) {
                if (seen & (guint64)1 << i)
                    return sa_fail_at(error, (SaPlace){ reader->name, entry->line }, "the key %s is repeated",
                                      entry->key);
                seen |= (guint64)1 << i;
            }
    if (sa_node_get(map->node, "<<"))
        merge(reader, map);
    return TRUE;
}

static void
add_value(Reader *reader, const Value *value)
{
    Value *parent = &reader->open[reader->depth];

    if (value->anchor) {
        Value *named = sa_arena_make(reader->arena, Value, 1);

        *named = (Value){ value->node, .size = value->size, value->height };
        g_hash_table_insert(reader->anchors, (gpointer)value->anchor, named);
    }
    parent->size += value->size;
    parent->height = MAX(parent->height, value->height + 1);
    if (parent->node->kind == SA_NODE_MAP && !parent->key) {
        parent->key = value->node;
        return;
    }
    value->node->key = !parent->key ? NULL : parent->key->text ? parent->key->text : "";
    value->node->line = parent->key ? parent->key->line : value->node->line;
    parent->key = NULL;
    append(parent, value->node);
}

static Value
new_value(const Reader *reader, SaNodeKind kind, const yaml_char_t *anchor, guint line)
{
    SaNode *node = sa_arena_make(reader->arena, SaNode, 1);

    node->kind = kind;
    node->line = line;
    return (Value){ node, .size = 1, .anchor = sa_arena_text(reader->arena, (const char *)anchor) };
}

static void
add_scalar(Reader *reader, const yaml_event_t *event, guint line)
{
    const char *text = (const char *)event->data.scalar.value;
    const gboolean is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                             (!*text || g_str_equal(text, "~") || g_ascii_strcasecmp(text, "null") == 0);
    Value value = new_value(reader, is_null ? SA_NODE_NULL : SA_NODE_TEXT, event->data.scalar.anchor, line);

    value.node->text = is_null ? NULL : sa_arena_text(reader->arena, text);
    value.size += event->data.scalar.length / 64; /* Or many aliases of one long text would pass for few values. */
    add_value(reader, &value);
}

static gboolean
add_alias(Reader *reader, const char *name, SaPlace place, GError **error)
{
    const Value *named = g_hash_table_lookup(reader->anchors, name);

    if (!named)
        return sa_fail_at(error, place, "the alias *%s has no anchor before it, or is a cycle within it", name);
    if ((reader->expansion += named->size) > SA_EXPANSION_LIMIT || reader->depth + named->height > SA_DEPTH_LIMIT)
        return sa_fail_at(error, place, "aliases expand past the limit of %d values or %d levels", SA_EXPANSION_LIMIT,
                          SA_DEPTH_LIMIT);
    Value value = { copy_of(reader, named->node), .size = named->size, named->height };
    value.node->line = place.line;
    add_value(reader, &value);
    return TRUE;
}

static gboolean
take_event(Reader *reader, const yaml_event_t *event, GError **error)
{
    const SaPlace place = { reader->name, (guint)event->start_mark.line + 1 };

    switch (event->type) {
    case YAML_SCALAR_EVENT:
        add_scalar(reader, event, place.line);
        return TRUE;
    case YAML_ALIAS_EVENT:
        return add_alias(reader, (const char *)event->data.alias.anchor, place, error);
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT:
        if (reader->depth == SA_DEPTH_LIMIT)
            return sa_fail_at(error, place, "values nest deeper than the limit of %d", SA_DEPTH_LIMIT);
        reader->open[++reader->depth] =
            event->type == YAML_MAPPING_START_EVENT
                ? new_value(reader, SA_NODE_MAP, event->data.mapping_start.anchor, place.line)
                : new_value(reader, SA_NODE_LIST, event->data.sequence_start.anchor, place.line);
        return TRUE;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        if (event->type == YAML_MAPPING_END_EVENT && !finish_map(reader, &reader->open[reader->depth], error))
            return FALSE;
        reader->depth--;
        add_value(reader, &reader->open[reader->depth + 1]);
        return TRUE;
    default:
        return TRUE;
    }
}

const SaNode *
sa_yaml_read(SaArena *arena, const char *name, const char *text, const char *const *single_keys, GError **error)
{
    Reader reader = { arena, name, single_keys, .anchors = sa_arena_map(arena, g_str_hash, g_str_equal) };
    g_auto(yaml_parser_t) parser = { 0 };

    reader.open[0] = new_value(&reader, SA_NODE_LIST, NULL, 1);
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    for (;;) {
        g_auto(yaml_event_t) event = { 0 };

        if (!yaml_parser_parse(&parser, &event)) {
            const gsize line = parser.error == YAML_READER_ERROR ? parser.mark.line : parser.problem_mark.line;

            sa_fail_at(error, (SaPlace){ name, (guint)line + 1 }, "not valid YAML: %s", parser.problem);
            return NULL;
        }
        if (event.type == YAML_STREAM_END_EVENT)
            return reader.open[0].node;
        if (!take_event(&reader, &event, error))
            return NULL;
    }
}
