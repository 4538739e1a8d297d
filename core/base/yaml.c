/* YAML to a tree. libyaml sets no bound on depth or on aliases, so that is done here, event by event. */
#include "base/yaml.h"

#include "base/encoding.h"
#include "base/names.h"

#include <string.h>
#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)

enum {
    BYTES_PER_VALUE = 64, /* A long text counts as several values, or many aliases of it would pass for little. */
};

/* A node that is being read, with its size and height as they would be with every alias written out. */
typedef struct {
    SaNode *node;
    SaNode *last_child;
    gsize size;
    guint height;
    const char *anchor;
    const SaNode *pending_key; /* In a map: the key that awaits its value. */
} Value;

typedef struct {
    SaArena *arena;
    const char *name;
    const char *const *single_keys;
    GHashTable *anchors;            /* Of Value. */
    Value open[SA_DEPTH_LIMIT + 1]; /* The first holds the documents. */
    guint depth;
    gsize expansion; /* How many values aliases have added. */
} Reader;

static void
append_child(Value *parent, SaNode *child)
{
    if (parent->last_child)
        parent->last_child->next = child;
    else
        parent->node->first = child;
    parent->last_child = child;
}

static SaNode *
copy_of(const Reader *reader, const SaNode *node)
{
    SaNode *copy = sa_arena_make(reader->arena, SaNode, 1);

    *copy = *node;
    copy->next = NULL;
    return copy;
}

/* Adds the entries of another map, but for the keys that this one has. */
static void
merge_map(const Reader *reader, Value *map, GHashTable *keys, const SaNode *other)
{
    if (other->kind != SA_NODE_MAP)
        return;
    SA_EACH_NODE(entry, other)
        if (g_hash_table_add(keys, (gpointer)entry->key))
            append_child(map, copy_of(reader, entry));
}

/* The value of << is a map to merge, or a list of them. */
static void
follow_merge_keys(const Reader *reader, Value *map)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);

    SA_EACH_NODE(entry, map->node)
        g_hash_table_add(keys, (gpointer)entry->key);
    SA_EACH_NODE(entry, map->node) {
        if (!g_str_equal(entry->key, "<<"))
            continue;
        if (entry->kind == SA_NODE_LIST) {
            SA_EACH_NODE(other, entry)
                merge_map(reader, map, keys, other);
        } else {
            merge_map(reader, map, keys, entry);
        }
    }
}

static gboolean
check_single_keys(const Reader *reader, const SaNode *map, GError **error)
{
    SA_EACH_NODE(entry, map) {
        if (!g_strv_contains(reader->single_keys, entry->key))
            continue;
        if (sa_node_get(map, entry->key) != entry)
            return sa_fail_at(error, (SaPlace){ .file = reader->name, .line = entry->line }, "the key %s is repeated",
                              entry->key);
    }
    return TRUE;
}

/* Adds a finished value to the innermost open one, as an element, a key, or the value of a key. */
static void
add_value(Reader *reader, const Value *value)
{
    Value *parent = &reader->open[reader->depth];
    const SaNode *key = parent->pending_key;

    if (value->anchor) {
        Value *anchored = sa_arena_make(reader->arena, Value, 1);

        *anchored = *value;
        g_hash_table_insert(reader->anchors, (gpointer)value->anchor, anchored);
    }
    parent->size += value->size;
    parent->height = MAX(parent->height, value->height + 1);
    if (parent->node->kind == SA_NODE_MAP && !key) {
        parent->pending_key = value->node;
        return;
    }
    value->node->key = NULL; /* An alias's copy has the key of its anchor. */
    if (key) {
        value->node->key = key->text ? key->text : "";
        value->node->line = key->line;
        parent->pending_key = NULL;
    }
    append_child(parent, value->node);
}

static Value
new_value(const Reader *reader, SaNodeKind kind, const yaml_char_t *anchor, guint line)
{
    SaNode *node = sa_arena_make(reader->arena, SaNode, 1);

    node->kind = kind;
    node->line = line;
    return (Value){ .node = node, .size = 1, .anchor = sa_arena_text(reader->arena, (const char *)anchor) };
}

static gboolean
is_null(const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;

    if (event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return FALSE;
    return *text == '\0' || g_str_equal(text, "~") || g_ascii_strcasecmp(text, "null") == 0;
}

static void
add_scalar(Reader *reader, const yaml_event_t *event, guint line)
{
    Value value = new_value(reader, SA_NODE_NULL, event->data.scalar.anchor, line);

    if (!is_null(event)) {
        value.node->kind = SA_NODE_TEXT;
        value.node->text = sa_arena_text(reader->arena, (const char *)event->data.scalar.value);
    }
    value.size += event->data.scalar.length / BYTES_PER_VALUE;
    add_value(reader, &value);
}

static gboolean
add_alias(Reader *reader, const char *name, SaPlace place, GError **error)
{
    const Value *anchored = g_hash_table_lookup(reader->anchors, name);

    if (!anchored)
        return sa_fail_at(error, place, "the alias *%s has no anchor before it, or is a cycle within it", name);
    reader->expansion += anchored->size;
    if (reader->expansion > SA_EXPANSION_LIMIT || reader->depth + anchored->height > SA_DEPTH_LIMIT)
        return sa_fail_at(error, place, "aliases expand past the limit of %d values or %d levels", SA_EXPANSION_LIMIT,
                          SA_DEPTH_LIMIT);

    Value value = { .node = copy_of(reader, anchored->node), .size = anchored->size, .height = anchored->height };
    value.node->line = place.line;
    add_value(reader, &value);
    return TRUE;
}

static gboolean
open_container(Reader *reader, SaNodeKind kind, const yaml_char_t *anchor, SaPlace place, GError **error)
{
    if (reader->depth == SA_DEPTH_LIMIT)
        return sa_fail_at(error, place, "values nest deeper than the limit of %d", SA_DEPTH_LIMIT);
    reader->depth++;
    reader->open[reader->depth] = new_value(reader, kind, anchor, place.line);
    return TRUE;
}

static gboolean
close_container(Reader *reader, GError **error)
{
    Value *value = &reader->open[reader->depth];

    if (value->node->kind == SA_NODE_MAP && !check_single_keys(reader, value->node, error))
        return FALSE;
    if (sa_node_get(value->node, "<<"))
        follow_merge_keys(reader, value);
    reader->depth--;
    add_value(reader, value);
    return TRUE;
}

static gboolean
take_event(Reader *reader, const yaml_event_t *event, GError **error)
{
    const SaPlace place = { .file = reader->name, .line = (guint)event->start_mark.line + 1 };

    switch (event->type) {
    case YAML_SCALAR_EVENT:
        add_scalar(reader, event, place.line);
        return TRUE;
    case YAML_ALIAS_EVENT:
        return add_alias(reader, (const char *)event->data.alias.anchor, place, error);
    case YAML_SEQUENCE_START_EVENT:
        return open_container(reader, SA_NODE_LIST, event->data.sequence_start.anchor, place, error);
    case YAML_MAPPING_START_EVENT:
        return open_container(reader, SA_NODE_MAP, event->data.mapping_start.anchor, place, error);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return close_container(reader, error);
    default:
        return TRUE;
    }
}

static void
fail_to_parse(const yaml_parser_t *parser, const char *name, GError **error)
{
    gsize lines_before = parser->problem_mark.line;

    if (parser->error == YAML_READER_ERROR) /* It sets no problem_mark. */
        lines_before = parser->mark.line;
    sa_fail_at(error, (SaPlace){ .file = name, .line = (guint)lines_before + 1 }, "not valid YAML: %s",
               parser->problem);
}

const SaNode *
sa_yaml_read(SaArena *arena, const char *name, const char *text, const char *const *single_keys, GError **error)
{
    g_auto(yaml_parser_t) parser = { 0 };
    Reader reader = {
        .arena = arena,
        .name = name,
        .single_keys = single_keys,
        .anchors = sa_arena_map(arena, g_str_hash, g_str_equal),
    };

    reader.open[0] = new_value(&reader, SA_NODE_LIST, NULL, 1);
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    for (;;) {
        g_auto(yaml_event_t) event = { 0 };

        if (!yaml_parser_parse(&parser, &event)) {
            fail_to_parse(&parser, name, error);
            return NULL;
        }
        if (event.type == YAML_STREAM_END_EVENT)
            return reader.open[0].node;
        if (!take_event(&reader, &event, error))
            return NULL;
    }
}
