#include "base/json-write.h"

#include <string.h>
#include <yajl/yajl_gen.h>

static void
break_line(SaJson *json, guint depth)
{
    static const char indent[] = "\n                ";

    sa_out_flush(json->out, FALSE);
    sa_put(json->out->text, indent, 1 + MIN(depth * 2, sizeof(indent) - 2));
}

static void
put_escaped(void *text, const char *data, size_t length)
{
    sa_put(text, data, length);
}

/* Printable ASCII with no quote or backslash, tested eight bytes at a time. */
static inline gboolean
is_plain(const char *text, gsize length)
{
    const guint64 ones = G_MAXUINT64 / 255;
    guint64 marks = 0;
    gsize at = 0;

    for (guint64 word = 0; at + sizeof(word) <= length; at += sizeof(word)) {
        memcpy(&word, text + at, sizeof(word));
        marks |= word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    }
    for (; at < length; at++)
        if ((signed char)text[at] < ' ' || text[at] == '"' || text[at] == '\\')
            return FALSE;
    return !(marks & ones * 0x80);
}

/* Nearly all text needs no escapes, and copying it is several times faster than the generator. */
static void
put_string(GString *out, const char *text)
{
    const gsize length = strlen(text);

    if (is_plain(text, length)) {
        sa_put_quoted(out, text, length);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    yajl_gen generator = yajl_gen_alloc(NULL);
    yajl_gen_config(generator, yajl_gen_print_callback, put_escaped, out);
    yajl_gen_string(generator, (const unsigned char *)valid, strlen(valid));
    yajl_gen_free(generator);
}

static GString *
begin_member(SaJson *json, const char *key)
{
    GString *out = json->out->text;

    if (json->filled)
        sa_put(out, ",", 1);
    json->filled = TRUE;
    if (json->depth && !json->flat_from)
        break_line(json, json->depth);
    if (!key)
        return out;
    sa_put_quoted(out, key, strlen(key));
    sa_put(out, ":", 1);
    if (!json->flat_from)
        sa_put(out, " ", 1);
    return out;
}

void
sa_json_open(SaJson *json, const char *key, char bracket, gboolean flat)
{
    sa_put(begin_member(json, key), &bracket, 1);
    json->depth++;
    json->filled = FALSE;
    if (flat && !json->flat_from)
        json->flat_from = json->depth;
}

void
sa_json_close(SaJson *json, char bracket)
{
    if (json->filled && !json->flat_from)
        break_line(json, json->depth - 1);
    if (json->flat_from == json->depth)
        json->flat_from = 0;
    sa_put(json->out->text, &bracket, 1);
    json->filled = --json->depth > 0;
    if (!json->depth) {
        sa_put(json->out->text, "\n", 1);
        sa_out_flush(json->out, TRUE);
    }
}

void
sa_json_raw(SaJson *json, const char *key, const char *text)
{
    if (text)
        sa_put(begin_member(json, key), text, strlen(text));
    else
        sa_put(begin_member(json, key), "null", 4);
}

void
sa_json_text(SaJson *json, const char *key, const char *text)
{
    if (text)
        put_string(begin_member(json, key), text);
    else
        sa_json_raw(json, key, NULL);
}

void
sa_json_count(SaJson *json, const char *key, gint64 count)
{
    char text[24] = "", *digits = text + sizeof(text) - 1;

    for (gint64 rest = count; rest > 0 || !*digits; rest /= 10) /* printf would cost as much as the rest of a column. */
        *--digits = (char)('0' + MAX(rest, 0) % 10);
    sa_json_raw(json, key, count >= 0 ? digits : NULL);
}

void
sa_json_texts(SaJson *json, const char *key, const GPtrArray *texts)
{
    sa_json_open(json, key, '[', FALSE);
    SA_EACH(const char, text, texts)
        sa_json_text(json, NULL, text);
    sa_json_close(json, ']');
}

void
sa_json_mask(SaJson *json, const char *key, guint mask, const char *const *names)
{
    sa_json_open(json, key, '[', TRUE);
    for (guint i = 0; mask >> i && names[i]; i++)
        if (mask & 1U << i)
            sa_json_text(json, NULL, names[i]);
    sa_json_close(json, ']');
}

void
sa_json_node(SaJson *json, const char *key, const SaNode *node)
{
    if (!node || node->kind < SA_NODE_TEXT) {
        sa_json_raw(json, key, node ? node->text : NULL);
    } else if (node->kind == SA_NODE_TEXT) {
        sa_json_text(json, key, node->text);
    } else {
        sa_json_open(json, key, node->kind == SA_NODE_MAP ? '{' : '[', TRUE);
        SA_EACH_NODE(child, node) {
            if (child->key) { /* It is a user's text, so it cannot go in as a key. */
                put_string(begin_member(json, NULL), child->key);
                sa_put(json->out->text, ":", 1);
                json->filled = FALSE;
            }
            sa_json_node(json, NULL, child);
        }
        sa_json_close(json, node->kind == SA_NODE_MAP ? '}' : ']');
    }
}
