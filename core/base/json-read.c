/* JSON text to a tree, through YAJL, whose events come with their offsets. */
#include "base/error.h"
#include "base/tree.h"

#include <string.h>
#include <yajl/yajl_parse.h>

typedef struct {
    SaNode *node, *last;
} Open;

typedef struct {
    yajl_handle parser;
    const SaJsonOptions *plan;
    SaArena *arena;
    SaArena *passing; /* Holds one element of the plan's list, while that is open. */
    const char *name, *text, *counted;
    guint line, key_line;
    const char *key;
    Open open[SA_DEPTH_LIMIT + 1]; /* The first holds the documents. */
    guint depth;
    gboolean stopped;
    gboolean skipping; /* The value of a member that is not wanted. */
    guint skipped_depth;
    guint keys_seen;
    GError *error;
} Reader;

static SaArena *
arena_now(const Reader *reader)
{
    return reader->passing ? reader->passing : reader->arena;
}

static guint
line_now(Reader *reader)
{
    const char *end = reader->text + yajl_get_bytes_consumed(reader->parser);

    for (; reader->counted + 1 < end; reader->counted++)
        reader->line += *reader->counted == '\n';
    return reader->line;
}

static int
refuse(Reader *reader, guint line, const char *reason, const char *name)
{
    return sa_fail_at(&reader->error, (SaPlace){ reader->name, line }, "%s%s", reason, name);
}

static SaNode *
add_node(Reader *reader, SaNodeKind kind)
{
    SaNode *node = sa_arena_make(arena_now(reader), SaNode, 1);
    Open *parent = &reader->open[reader->depth];

    node->kind = kind;
    node->key = g_steal_pointer(&reader->key);
    node->line = node->key ? reader->key_line : line_now(reader);
    *(parent->last ? &parent->last->next : &parent->node->first) = node;
    return parent->last = node;
}

static int
end_value(Reader *reader)
{
    Open *parent = &reader->open[reader->depth];

    if (reader->depth == 1 && reader->plan->keys)
        return reader->keys_seen < g_strv_length((char **)reader->plan->keys);
    if (!reader->passing || reader->depth != 2)
        return TRUE;
    gboolean taken = reader->plan->take(reader->open[1].node, parent->last, reader->plan->data, &reader->error);
    if (!taken)
        sa_locate(&reader->error, (SaPlace){ reader->name, parent->last->line });
    parent->node->first = parent->last = NULL;
    sa_arena_free(reader->passing);
    reader->passing = sa_arena_new();
    return taken;
}

static int
add_scalar(Reader *reader, SaNodeKind kind, const char *text, gsize length)
{
    if (reader->skipping) {
        reader->skipping = reader->skipped_depth > 0;
        return TRUE;
    }
    add_node(reader, kind)->text = text ? sa_arena_text_len(arena_now(reader), text, length) : NULL;
    return end_value(reader);
}

static int
on_null(void *reader)
{
    return add_scalar(reader, SA_NODE_NULL, NULL, 0);
}

static int
on_boolean(void *reader, int value)
{
    return add_scalar(reader, SA_NODE_BOOLEAN, value ? "true" : "false", value ? 4 : 5);
}

static int
on_number(void *reader, const char *text, size_t length)
{
    return add_scalar(reader, SA_NODE_NUMBER, text, length);
}

static int
on_string(void *reader, const unsigned char *text, size_t length)
{
    return add_scalar(reader, SA_NODE_TEXT, (const char *)text, length);
}

static int
on_key(void *data, const unsigned char *text, size_t length)
{
    Reader *reader = data;

    if (reader->skipping)
        return TRUE;
    reader->key = sa_arena_text_len(arena_now(reader), (const char *)text, length);
    if (reader->depth == 1 && reader->plan->keys) {
        if (!g_strv_contains(reader->plan->keys, reader->key)) {
            reader->key = NULL;
            reader->skipping = TRUE;
            return TRUE;
        }
        reader->keys_seen++;
    }
    reader->key_line = line_now(reader);
    reader->stopped = reader->depth == 1 && g_strcmp0(reader->key, reader->plan->stop_key) == 0;
    return !reader->stopped;
}

static int
open_node(Reader *reader, SaNodeKind kind)
{
    if (reader->skipping) {
        reader->skipped_depth++;
        return TRUE;
    }
    if (reader->depth == SA_DEPTH_LIMIT)
        return refuse(reader, line_now(reader), "values nest deeper than the limit of ", G_STRINGIFY(SA_DEPTH_LIMIT));
    SaNode *node = add_node(reader, kind);
    reader->open[++reader->depth] = (Open){ node, NULL };
    if (reader->depth == 2 && kind == SA_NODE_LIST && node->key && g_strcmp0(node->key, reader->plan->list_key) == 0)
        reader->passing = sa_arena_new();
    return TRUE;
}

static int
on_map(void *reader)
{
    return open_node(reader, SA_NODE_MAP);
}

static int
on_list(void *reader)
{
    return open_node(reader, SA_NODE_LIST);
}

static int
on_end(void *data)
{
    Reader *reader = data;

    if (reader->skipping) {
        reader->skipped_depth--;
        reader->skipping = reader->skipped_depth > 0;
        return TRUE;
    }
    const SaNode *node = reader->open[reader->depth--].node;
    /* What the program wrote itself needs no such care. */
    const SaNode *repeated = node->kind == SA_NODE_MAP && !reader->passing ? sa_node_repeated(node) : NULL;

    if (repeated)
        return refuse(reader, repeated->line, "an object repeats the key ", repeated->key);
    if (reader->depth == 1)
        g_clear_pointer(&reader->passing, sa_arena_free);
    return end_value(reader);
}

const SaNode *
sa_json_read(SaArena *arena, const char *name, const char *text, gsize length, const SaJsonOptions *plan,
             GError **error)
{
    static const yajl_callbacks callbacks = {
        on_null, on_boolean, NULL, NULL, on_number, on_string, on_map, on_key, on_end, on_list, on_end,
    };
    static const SaJsonOptions whole = { NULL };
    SaNode *documents = sa_arena_make(arena, SaNode, 1);

    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
        length -= 3;
    }
    Reader reader = { .plan = plan ? plan : &whole, .arena = arena, .name = name, .line = 1 };
    reader.text = reader.counted = length ? text : "";
    reader.open[0].node = documents;
    documents->kind = SA_NODE_LIST;
    reader.parser = yajl_alloc(&callbacks, NULL, &reader);
    yajl_config(reader.parser, yajl_allow_comments, 1);

    yajl_status status = yajl_parse(reader.parser, (const unsigned char *)reader.text, length);
    guint line = line_now(&reader);
    const gboolean is_cut = status == yajl_status_ok; /* If it fails at all, then only at its end. */
    if (is_cut)
        status = yajl_complete_parse(reader.parser);
    if (status == yajl_status_error) {
        unsigned char *reason = yajl_get_error(reader.parser, 0, NULL, 0);

        refuse(&reader, line, is_cut ? "the file is truncated: " : "not valid JSON: ", g_strchomp((char *)reason));
        yajl_free_error(reader.parser, reason);
    }
    yajl_free(reader.parser);
    g_clear_pointer(&reader.passing, sa_arena_free);
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return NULL;
    }
    return documents->first;
}
