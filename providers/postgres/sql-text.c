/* Small changes to SQL as the server prints it. */
#include "reader.h"

#include <string.h>

static gboolean
is_name_byte(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

const char *
pg_token_end(const char *start)
{
    const char *at = start + 1;

    if (*start == '\'' || *start == '"') {
        while (*at) {
            if (at[0] == *start && at[1] != *start)
                return at + 1;
            at += *at == *start ? 2 : 1;
        }
    } else if (is_name_byte(*start)) {
        while (is_name_byte(*at))
            at++;
    }
    return at;
}

static char *
unquote(const char *start, const char *end)
{
    const char quote[] = { *start, '\0' };
    const char doubled[] = { *start, *start, '\0' };
    GString *text = g_string_new_len(start + 1, MAX(end - start - 2, 0));

    g_string_replace(text, doubled, quote, 0);
    return g_string_free(text, FALSE);
}

char *
pg_unquote_name(const char *sql)
{
    const char *end = pg_token_end(sql);

    if (*sql == '"')
        return unquote(sql, end);
    return g_ascii_strdown(sql, end - sql);
}

static gboolean
token_is_name(const char *start, const char *name)
{
    g_autofree char *spelled = pg_unquote_name(start);

    return g_str_equal(spelled, name);
}

/* A literal that is cast to regclass, regtype or the like holds a name. */
static void
append_name_literal(GString *result, const char *start, const char *end, const char *qualifier)
{
    g_autofree char *name = unquote(start, end);
    g_autofree char *local_name = pg_remove_qualifier(name, qualifier);
    g_autoptr(GString) escaped = g_string_new(local_name);

    g_string_replace(escaped, "'", "''", 0);
    g_string_append_printf(result, "'%s'", escaped->str);
}

char *
pg_remove_qualifier(const char *sql, const char *qualifier)
{
    GString *result = g_string_new(NULL);
    const char *start = sql;

    while (*start) {
        const char *end = pg_token_end(start);
        const gboolean follows_dot = start > sql && start[-1] == '.';

        if (*end == '.' && !follows_dot && token_is_name(start, qualifier))
            end++;
        else if (*start == '\'' && g_str_has_prefix(end, "::reg"))
            append_name_literal(result, start, end, qualifier);
        else
            g_string_append_len(result, start, end - start);
        start = end;
    }
    return g_string_free(result, FALSE);
}

const char *
pg_local_text(PgReader *reader, const char *sql, const char *schema)
{
    if (!sql || !strchr(sql, '.'))
        return sa_catalog_text(reader->catalog, sql);
    g_autofree char *local = pg_remove_qualifier(sql, schema);
    return sa_catalog_text(reader->catalog, local);
}

/* A dump and a restore move the cast in a varchar's IN list from the array to its items. Neither cast is needed. */
const char *
pg_definition_text(PgReader *reader, const char *sql, const char *schema)
{
    if (!sql)
        return NULL;
    g_autoptr(GString) text = g_string_new(sql);
    g_string_replace(text, "'::character varying::text,", "'::character varying,", 0);
    g_string_replace(text, "'::character varying::text]", "'::character varying]", 0);
    g_string_replace(text, "'::character varying]::text[]", "'::character varying]", 0);
    return pg_local_text(reader, text->str, schema);
}

static void
add_item(GPtrArray *items, const char *start, const char *end)
{
    char *item = g_strndup(start, end - start);

    g_ptr_array_add(items, g_strstrip(item));
}

GPtrArray *
pg_split_list(const char **sql)
{
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    const char *item = *sql;
    const char *at = *sql;
    int depth = 0;

    for (; *at; at = pg_token_end(at)) {
        if (*at == '(' || *at == '[')
            depth++;
        if (*at == ')' || *at == ']')
            depth--;
        if (depth < 0)
            break;
        if (*at == ',' && depth == 0) {
            add_item(items, item, at);
            item = at + 1;
        }
    }
    if (at > item)
        add_item(items, item, at);
    *sql = at;
    return items;
}
