/* What a JSON document may hold that a target does not, as conditions.
 *
 * MariaDB cannot interrupt a regular expression, and gives up on a match that takes ten million steps. So each pattern
 * here matches one token and never looks back, and its time grows only with the document's length. They run on bytes,
 * since text would be checked for valid UTF-8 again after each match. */
#include "json-limits.h"

/* Overrides the server's default_regex_flags. */
#define FLAGS "(?s-imxU)"
/* Goes on searching after what matched so far. */
#define PASS_OVER "(*SKIP)(*FAIL)"

#define STRING_CONTENT "(?:[^\"\\\\]++|\\\\.)*+"
#define STRING "\"" STRING_CONTENT "\""
#define OUTSIDE_STRINGS STRING PASS_OVER "|"

/* The tokens of RFC 8259. */
#define STRICT_STRING "\"(?:[^\"\\\\\\x00-\\x1f]++|\\\\[\"\\\\/bfnrt]|\\\\u[0-9a-fA-F]{4})*+\""
#define STRICT_NUMBER "(?>-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)(?![-+.\\deE])"
#define STRICT_TOKEN "(?:" STRICT_STRING "|" STRICT_NUMBER "|true|false|null|[][{},: \\t\\r\\n]++)"

#define FIRST_MARIADB_WITH_JSON_TABLE 100600

static char *
matches(MYSQL *connection, const char *value, const char *pattern)
{
    GString *sql = g_string_new(NULL);

    g_string_printf(sql, AS_BYTES " REGEXP ", value);
    my_append_literal(sql, connection, pattern);
    return g_string_free(sql, FALSE);
}

/* \u0000, unless its backslash is itself escaped. */
static char *
has_nul(MYSQL *connection, const char *value, const SaDialect *dialect)
{
    if (g_strcmp0(dialect->server, "mariadb") == 0)
        return matches(connection, value, FLAGS "\\\\u0000|\\\\." PASS_OVER);
    /* MySQL's regular expressions give up on long text, and REPLACE on a value larger than max_allowed_packet. */
    return g_strdup_printf("CASE WHEN LOCATE('\\\\u0000', " AS_BYTES ") = 0 THEN FALSE"
                           " WHEN LOCATE('\\\\\\\\u0000', " AS_BYTES ") = 0 THEN TRUE"
                           " ELSE LOCATE('\\\\u0000', REPLACE(" AS_BYTES ", '\\\\\\\\', '')) > 0 END",
                           value);
}

/* MariaDB's parser is strict about the order of tokens, but not about their form. */
static char *
is_malformed(MYSQL *connection, const char *value)
{
    g_autofree char *has_bad_token = matches(connection, value, FLAGS STRICT_TOKEN PASS_OVER "|.");

    return g_strdup_printf("NOT JSON_VALID(%s) OR %s", value, has_bad_token);
}

/* JSON_DEPTH counts a scalar as a level, so each empty container is given one. */
static char *
nests_32_deep(const char *value)
{
    return g_strdup_printf("JSON_DEPTH(%1$s) > 32 OR JSON_DEPTH(%1$s) = 32"
                           " AND JSON_DEPTH(REPLACE(REPLACE(" AS_TEXT ", '[]', '[0]'), '{}', '[0]')) > 32",
                           value);
}

/* The document with each object turned into an array of its keys, since JSON_TABLE lists only values.
 * {"a": 1, "b": {"c": 2}} becomes ["ka","kb",["kc",0],0]. The k tells the key "0" from the 0 that ends each array. */
static char *
keys_as_arrays(MYSQL *connection, const char *value)
{
    static const struct {
        const char *pattern;
        const char *replacement;
    } steps[] = {
        { FLAGS STRING "\\s*+:" PASS_OVER "|" STRING "|[^][{}\"]++", "" }, /* Only keys and brackets stay. */
        { FLAGS "\"(" STRING_CONTENT ")\"\\s*+:", "\"k\\1\"," },
        { FLAGS OUTSIDE_STRINGS "[]}]", "0]," },
        { FLAGS OUTSIDE_STRINGS "\\{", "[" },
    };
    g_autoptr(GString) sql = g_string_new(NULL);

    g_string_printf(sql, AS_BYTES, value);
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_string_prepend(sql, "REGEXP_REPLACE(");
        g_string_append(sql, ", ");
        my_append_literal(sql, connection, steps[i].pattern);
        g_string_append(sql, ", ");
        my_append_literal(sql, connection, steps[i].replacement);
        g_string_append_c(sql, ')');
    }
    return g_strdup_printf("CONVERT(TRIM(TRAILING ',' FROM %s) USING utf8mb4)", sql->str);
}

/* $**[*] numbers every object but the outermost, whose keys have a path of their own. The WHERE is for servers that
 * overlook a column in JSON_TABLE's argument, and would use the first row's answer for all. */
static char *
has_repeated_key(MYSQL *connection, const char *value, const SaDialect *dialect)
{
    if (dialect->version < FIRST_MARIADB_WITH_JSON_TABLE)
        return NULL;
    g_autofree char *arrays = keys_as_arrays(connection, value);

    return g_strdup_printf("CASE WHEN JSON_VALID(%1$s) AND JSON_TYPE(%1$s) IN ('OBJECT', 'ARRAY')"
                           " AND LOCATE(':', " AS_BYTES ") > 0 THEN"
                           " (SELECT COUNT(k.outer_key) > COUNT(DISTINCT UNHEX(SHA2(k.outer_key, 256)))"
                           " OR COUNT(k.inner_key) > COUNT(DISTINCT k.object, UNHEX(SHA2(k.inner_key, 256)))"
                           " FROM JSON_TABLE(%2$s, '$' COLUMNS ("
                           "NESTED PATH '$[*]' COLUMNS (outer_key LONGTEXT CHARACTER SET utf8mb4 PATH '$'),"
                           " NESTED PATH '$**[*]' COLUMNS (object FOR ORDINALITY,"
                           " NESTED PATH '$[*]' COLUMNS (inner_key LONGTEXT CHARACTER SET utf8mb4 PATH '$')))) k"
                           " WHERE %1$s IS NOT NULL) END",
                           value, arrays);
}

char *
my_json_condition(MYSQL *connection, const char *value, const SaDialect *dialect, SaTrait trait)
{
    switch (trait) {
    case SA_HOLDS_NUL:
        return has_nul(connection, value, dialect);
    case SA_HOLDS_JSON_TYPED: /* A document larger than max_allowed_packet reads as '', with a warning. */
        return g_strdup_printf("%1$s <> CAST(NULLIF(" AS_TEXT ", '') AS JSON)", value);
    case SA_HOLDS_JSON_DEPTH_32:
        return nests_32_deep(value);
    case SA_HOLDS_JSON_MALFORMED:
        return is_malformed(connection, value);
    case SA_HOLDS_JSON_DUPLICATES:
        return has_repeated_key(connection, value, dialect);
    default:
        return NULL;
    }
}
