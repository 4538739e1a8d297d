/* Names and texts as SQL. A plan turns standard_conforming_strings on, so a backslash is an ordinary character. */
#include "ddl.h"

#include <stdlib.h>
#include <string.h>

/* The words of pg_get_keywords() that are not unreserved, in any release from 13 to 18. Sorted. */
/* clang-format off */
static const char *const keywords[] = {
    "all", "analyse", "analyze", "and", "any", "array", "as", "asc", "asymmetric", "authorization", "between", "bigint",
    "binary", "bit", "boolean", "both", "case", "cast", "char", "character", "check", "coalesce", "collate",
    "collation", "column", "concurrently", "constraint", "create", "cross", "current_catalog", "current_date",
    "current_role", "current_schema", "current_time", "current_timestamp", "current_user", "dec", "decimal", "default",
    "deferrable", "desc", "distinct", "do", "else", "end", "except", "exists", "extract", "false", "fetch", "float",
    "for", "foreign", "freeze", "from", "full", "grant", "greatest", "group", "grouping", "having", "ilike", "in",
    "initially", "inner", "inout", "int", "integer", "intersect", "interval", "into", "is", "isnull", "join", "json",
    "json_array", "json_arrayagg", "json_exists", "json_object", "json_objectagg", "json_query", "json_scalar",
    "json_serialize", "json_table", "json_value", "lateral", "leading", "least", "left", "like", "limit", "localtime",
    "localtimestamp", "merge_action", "national", "natural", "nchar", "none", "normalize", "not", "notnull", "null",
    "nullif", "numeric", "offset", "on", "only", "or", "order", "out", "outer", "overlaps", "overlay", "placing",
    "position", "precision", "primary", "real", "references", "returning", "right", "row", "select", "session_user",
    "setof", "similar", "smallint", "some", "substring", "symmetric", "system_user", "table", "tablesample", "then",
    "time", "timestamp", "to", "trailing", "treat", "trim", "true", "union", "unique", "user", "using", "values",
    "varchar", "variadic", "verbose", "when", "where", "window", "with", "xmlattributes", "xmlconcat", "xmlelement",
    "xmlexists", "xmlforest", "xmlnamespaces", "xmlparse", "xmlpi", "xmlroot", "xmlserialize", "xmltable",
};
/* clang-format on */

static int
compare_with_keyword(const void *name, const void *keyword)
{
    return strcmp(name, *(const char *const *)keyword);
}

static gboolean
needs_quotes(const char *name)
{
    if (!g_ascii_islower(*name) && *name != '_')
        return TRUE;
    if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] != '\0')
        return TRUE;
    return bsearch(name, keywords, G_N_ELEMENTS(keywords), sizeof(*keywords), compare_with_keyword) != NULL;
}

static char *
enclose(const char *text, char quote)
{
    GString *quoted = g_string_new(NULL);

    g_string_append_c(quoted, quote);
    for (const char *at = text; *at; at++) {
        if (*at == quote)
            g_string_append_c(quoted, quote);
        g_string_append_c(quoted, *at);
    }
    g_string_append_c(quoted, quote);
    return g_string_free(quoted, FALSE);
}

char *
pg_quote_name(const char *name)
{
    return needs_quotes(name) ? enclose(name, '"') : g_strdup(name);
}

char *
pg_quote_text(const char *text)
{
    return enclose(text, '\'');
}

char *
pg_qualified_name(const PgWriter *writer, const char *schema, const char *name)
{
    if (writer->plan->omits_schema)
        return pg_quote_name(name);
    g_autofree char *quoted_schema = pg_quote_name(schema);
    g_autofree char *quoted_name = pg_quote_name(name);
    return g_strconcat(quoted_schema, ".", quoted_name, NULL);
}

gboolean
pg_is_in_brackets(const char *sql)
{
    if (*sql != '(')
        return FALSE;
    const char *rest = sql + 1;
    g_ptr_array_unref(pg_split_list(&rest));
    return g_str_equal(rest, ")");
}

char *
pg_in_brackets(const char *sql)
{
    return pg_is_in_brackets(sql) ? g_strdup(sql) : g_strdup_printf("(%s)", sql);
}

void
pg_add_text(GPtrArray *list, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(list, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

char *
pg_join(const GPtrArray *texts, const char *separator)
{
    GString *joined = g_string_new(NULL);

    for (guint i = 0; i < texts->len; i++) {
        if (i > 0)
            g_string_append(joined, separator);
        g_string_append(joined, texts->pdata[i]);
    }
    return g_string_free(joined, FALSE);
}

char *
pg_quote_labels(const GPtrArray *labels)
{
    g_autoptr(GPtrArray) quoted = g_ptr_array_new_with_free_func(g_free);

    SA_EACH(const char, label, labels)
        g_ptr_array_add(quoted, pg_quote_text(label));
    return pg_join(quoted, ", ");
}

gboolean
pg_has_control_character(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (g_unichar_iscntrl(g_utf8_get_char(at)))
            return TRUE;
    return FALSE;
}

/* The token has its quotes. is_escape_string says that an E stands before it, as the server may print one. */
static void
append_escaped(GString *sql, const char *token, gboolean is_escape_string)
{
    if (!is_escape_string)
        g_string_append(sql, "U&");
    for (const char *at = token; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);

        if (g_unichar_iscntrl(character))
            g_string_append_printf(sql, is_escape_string ? "\\u%04X" : "\\%04X", character);
        else if (character == '\\' && !is_escape_string)
            g_string_append(sql, "\\\\");
        else
            g_string_append_unichar(sql, character);
    }
}

/* A raw control character would act on a terminal, and a raw line break could pass for a statement's end to a reader.
 */
void
pg_write_statement(const PgWriter *writer, const char *format, ...)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *statement = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (const char *start = statement; *start;) {
        const char *end = pg_token_end(start);
        g_autofree char *quoted = NULL;

        if (*start == '\'' || *start == '"')
            quoted = g_strndup(start, end - start);
        if (quoted && pg_has_control_character(quoted))
            append_escaped(sql, quoted, start > statement && start[-1] == 'E');
        else
            g_string_append_len(sql, start, end - start);
        start = end;
    }
    sa_script_statement(writer->script, "%s", sql->str);
}
