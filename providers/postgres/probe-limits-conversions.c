/* Whether text or bytes would convert to another kind. A cast that fails ends the query, and its error quotes the
 * value, so each cast here stands behind a CASE that has tested the value. In each format, %1$s is the value. */
#include "probe-limits-parts.h"

#define FIRST_VERSION_WITH_IS_JSON 160000

/* The tokens of RFC 8259. While a document is reduced, \001 stands for a string and \002 for any other value. */
#define JSON_STRING "\"(?:[^\"\\\\\\u0001-\\u001f]|\\\\[\"\\\\/bfnrt]|\\\\u[0-9a-fA-F]{4})*\""
#define JSON_SCALAR "-?(?:0|[1-9][0-9]*)(?:[.][0-9]+)?(?:[eE][-+]?[0-9]+)?|true|false|null"
#define JSON_VALUE "[\\u0001\\u0002]"
#define JSON_MEMBER "\\u0001:" JSON_VALUE
#define JSON_CONTAINER "[[](?:" JSON_VALUE "(?:," JSON_VALUE ")*)?[]]|[{](?:" JSON_MEMBER "(?:," JSON_MEMBER ")*)?[}]"

/* One character of UTF-8, in hexadecimal. */
#define TAIL "[89ab]."
#define UTF8_CHARACTER                                                                                                 \
    "[0-7].|(?:c[2-9a-f]|d.)" TAIL "|(?:e0[ab].|e[1-9abcef]" TAIL "|ed[89].)" TAIL "|(?:f0[9ab].|f[1-3]" TAIL          \
    "|f48.)" TAIL TAIL

/* An older server can only try a cast. So the tokens are replaced first, and then the innermost arrays and objects,
 * again and again. One value is left of a document, and something else of any other text. */
static char *
is_json(const char *value, const SaDialect *dialect)
{
    if (dialect->version >= FIRST_VERSION_WITH_IS_JSON)
        return g_strdup_printf("%s::text IS JSON", value);
    return g_strdup_printf("%1$s::text COLLATE \"C\" !~ '" JSON_VALUE "' AND EXISTS (WITH RECURSIVE reduced(rest) AS ("
                           "SELECT translate(regexp_replace(regexp_replace(%1$s::text COLLATE \"C\", '" JSON_STRING
                           "', chr(1), 'g'),"
                           " '" JSON_SCALAR "', chr(2), 'g'), E' \\t\\r\\n', '')"
                           " UNION ALL SELECT regexp_replace(rest, '" JSON_CONTAINER "', chr(2), 'g') FROM reduced"
                           " WHERE rest ~ '" JSON_CONTAINER "') SELECT FROM reduced WHERE rest IN (chr(1), chr(2)))",
                           value);
}

static char *
is_utf8(const char *value)
{
    return g_strdup_printf("encode(%s, 'hex') ~ '^(?:" UTF8_CHARACTER ")*$'", value);
}

static char *
breaks_pattern(PGconn *connection, const char *value, const SaType *type, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("^(?:%s)$", pattern);
    GString *sql = g_string_new(NULL);

    if (type->base == SA_BINARY)
        g_string_printf(sql, "encode(%s, 'hex') !~ ", value);
    else
        g_string_printf(sql, "%s::text COLLATE \"C\" !~ ", value);
    pg_append_literal(sql, connection, whole);
    return g_string_free(sql, FALSE);
}

/* Tests a limit on the converted value, which has the type of that spelling, where the guard holds. */
static char *
breaks_once_converted(PGconn *connection, const char *guard, const char *converted, const char *spelling,
                      const SaType *type, const SaLimit *limit)
{
    g_autoptr(SaType) converted_type = sa_type_read(spelling, type->dialect);
    g_autofree char *condition = pg_value_condition(connection, converted, converted_type, limit);

    if (!condition)
        return NULL;
    return g_strdup_printf("CASE WHEN %s THEN %s END", guard, condition);
}

static char *
breaks_as_json(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit)
{
    g_autofree char *guard = is_json(value, type->dialect);

    return breaks_once_converted(connection, guard, value, "json", type, limit);
}

/* Text holds no NUL, so another character of one byte stands in for it. */
static char *
breaks_as_text(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit)
{
    if (limit->kind == SA_LIMIT_ORDINARY && limit->number == SA_HOLDS_NUL)
        return g_strdup_printf("position('\\x00'::bytea IN %s) > 0", value);
    if (g_strcmp0(type->dialect->charset, "utf8") != 0) /* The conversion could fail. */
        return NULL;

    g_autofree char *guard = is_utf8(value);
    g_autofree char *text = g_strdup_printf("convert_from(CASE WHEN position('\\x00'::bytea IN %1$s) = 0 THEN %1$s"
                                            " ELSE decode(replace(regexp_replace(encode(%1$s, 'hex'), '..', ' \\&', "
                                            "'g'), ' 00', ' 01'), 'hex') END, 'UTF8')",
                                            value);
    return breaks_once_converted(connection, guard, text, "text", type, limit);
}

/* Takes the condition. */
static char *
is_not(const char *value, char *condition)
{
    g_autofree char *owned = condition;

    return g_strdup_printf("%s IS NOT NULL AND NOT (%s)", value, owned);
}

char *
pg_conversion_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit)
{
    switch (limit->kind) {
    case SA_LIMIT_PATTERN:
        return breaks_pattern(connection, value, type, limit->text);
    case SA_LIMIT_JSON:
        return is_not(value, is_json(value, type->dialect));
    case SA_LIMIT_UTF8:
        return is_not(value, is_utf8(value));
    case SA_LIMIT_AS_JSON:
        return breaks_as_json(connection, value, type, limit->inner);
    case SA_LIMIT_AS_TEXT:
        return breaks_as_text(connection, value, type, limit->inner);
    default:
        return pg_value_condition(connection, value, type, limit);
    }
}
