/* Neutral limits as PostgreSQL conditions. */
#include "postgres.h"

#include <string.h>

/* In a JSON text, a string. */
#define JSON_STRING "'\"([^\"\\\\]|\\\\.)*\"'"
/* The document, with the \u escapes that jsonb would refuse made harmless. */
#define AS_JSONB "replace(@::text, '\\u', '\\/u')::jsonb"
#define COUNT_KEYS(text) "length(regexp_replace(regexp_replace(" text ", " JSON_STRING ", '', 'g'), '[^:]', '', 'g'))"
#define DEEPER_THAN(levels)                                                                                            \
    "jsonb_path_exists(" AS_JSONB ", 'strict $.**{" levels "} ? (@.type() == \"array\" || @.type() == \"object\")')"

/* The conditions below write the value as @, which JSON paths use only before a dot. */
static char *
fill(const char *value, char *condition)
{
    g_autofree char *given = condition;
    GString *filled = condition ? g_string_new(NULL) : NULL;

    for (const char *c = given; c && *c; c++)
        if (*c == '@' && c[1] != '.')
            g_string_append(filled, value);
        else
            g_string_append_c(filled, *c);
    return filled ? g_string_free(filled, FALSE) : NULL;
}

static const char *
special_value(const SaType *type, SaTrait trait)
{
    switch (trait) {
    case SA_HOLDS_NUL:
        return "strpos(replace(@::text, '\\\\', ''), '\\u0000') > 0";
    case SA_HOLDS_NAN:
        return "@ = 'NaN'";
    case SA_HOLDS_INFINITY:
        return "abs(@) = 'Infinity'";
    case SA_HOLDS_FAR_DATE:
        return type->base == SA_INTERVAL ? "NOT isfinite(@)" : "@ < '0001-01-01' OR @ >= '10000-01-01'";
    case SA_HOLDS_VAST_DATE:
        return "isfinite(@) AND @ > '294276-12-31'";
    case SA_HOLDS_JSON_DUPLICATES:
        return COUNT_KEYS("@::text") " <> " COUNT_KEYS(AS_JSONB "::text");
    case SA_HOLDS_JSON_LONG_NUMBERS:
        return "EXISTS (SELECT FROM jsonb_path_query(" AS_JSONB ", 'strict $.** ? (@.type() == \"number\")') j(n),"
               " LATERAL (SELECT n::numeric) d(v) WHERE CASE WHEN scale(v) = 0 AND v BETWEEN -9223372036854775808"
               " AND 18446744073709551615 THEN false WHEN v = 0 THEN false WHEN abs(v) NOT BETWEEN 5e-324 AND"
               " 1.7976931348623157e308 THEN true ELSE v <> v::float8::text::numeric END)";
    case SA_HOLDS_JSON_DEPTH_32:
        return DEEPER_THAN("31");
    case SA_HOLDS_JSON_DEPTH_101:
        return DEEPER_THAN("100");
    case SA_HOLDS_ANY_UUID:
        return "get_byte(uuid_send(@), 6) >= 128 AND get_byte(uuid_send(@), 8) BETWEEN 1 AND 128";
    default:
        return NULL;
    }
}

/* A float crosses as the shortest decimal that reads back as it. */
static const char *
as_decimal(const SaType *type)
{
    return type->base == SA_FLOAT ? "@::text::numeric" : "@";
}

/* NaN and infinity have limits of their own. A CASE keeps them from the casts, which an AND might not. */
static char *
if_finite(const SaType *type, char *condition)
{
    g_autofree char *given = condition;

    if (!(type->traits & SA_HOLDS_NAN))
        return g_steal_pointer(&given);
    return g_strdup_printf("CASE WHEN abs(@) < '%s' THEN %s END", type->traits & SA_HOLDS_INFINITY ? "Infinity" : "NaN",
                           given);
}

static char *
beyond(const SaType *type, const SaLimit *limit)
{
    const char order = limit->kind == SA_LIMIT_MIN ? '<' : '>';

    if (type->base > SA_NUMBER)
        return g_strdup_printf("@ %c '%s'::%s", order, limit->text,
                               type->base == SA_INTERVAL ? "interval"
                               : type->zoned             ? "timestamptz"
                                                         : "timestamp");
    return if_finite(
        type, g_strdup_printf(type->base == SA_FLOAT ? "@::float8 %c '%s'::float8" : "@ %c %s", order, limit->text));
}

static char *
too_fine(const SaType *type, int scale)
{
    static const char *const units[] = { "year", "month", "day", "hour", "minute" };
    static const int microseconds[] = { 1000000, 100000, 10000, 1000, 100, 10 };

    if (type->base <= SA_NUMBER)
        return if_finite(type,
                         g_strdup_printf("%s <> trunc(%s::numeric, %d)", as_decimal(type), as_decimal(type), scale));
    if (scale < 0)
        return g_strdup_printf("@::interval::text <> (@::interval::interval %s)::text", units[scale - SA_UNIT_YEAR]);
    return g_strdup_printf("CASE WHEN %s THEN date_part('microseconds', @)::int8 %% %d <> 0 END",
                           type->base == SA_TIME ? "true" : "isfinite(@)", microseconds[scale]);
}

static char *
inexact_as_float(const SaType *type, int bits)
{
    if (type->base == SA_FLOAT) /* The cast fails outside these bounds. */
        return if_finite(type, g_strdup("CASE WHEN abs(@) BETWEEN 1e-45 AND 3.4028234663852886e38 "
                                        "THEN @::float4::float8 <> @ ELSE @ <> 0 END"));
    /* Doubling it once for each decimal place must give a whole number, whose odd part fits the mantissa. */
    return if_finite(type,
                     g_strdup_printf("(SELECT CASE WHEN n <> trunc(n) THEN true WHEN n <= 2::numeric ^ %d THEN false"
                                     " ELSE div(n, gcd(trunc(n), trunc(2::numeric ^ 1024))) >= 2::numeric ^ %d END"
                                     " FROM (SELECT abs(@::numeric) * trunc(2::numeric ^ min_scale(@::numeric))) w(n))",
                                     bits == 32 ? 24 : 53, bits == 32 ? 24 : 53));
}

static const char *
length_of(const SaType *type)
{
    return type->base == SA_BINARY || type->base == SA_BITS ? "length(@)" : "length(@::text)";
}

static char *
too_many_bytes(const SaType *type, const SaLimit *limit)
{
    static const char *const measures[][2] = {
        { " utf8 bmp raw ", "octet_length(convert_to(@::text, 'UTF8'))" },
        { " ucs2 ", "2 * length(@::text)" },
        { " utf32 ", "4 * length(@::text)" },
        { " utf16 ", "2 * length(regexp_replace(@::text COLLATE \"C\", '[^\\u0001-\\uffff]', '..', 'g'))" },
        { " big5 gb2312 gbk euckr ", "length(regexp_replace(@::text COLLATE \"C\", '[^\\u0001-\\u007f]', '..', 'g'))" },
        { " sjis cp932 ujis eucjpms gb18030 ", NULL },
    };
    g_autofree char *word = g_strdup_printf(" %s ", limit->text);
    const char *measure = "length(@::text)";

    for (gsize i = 0; i < G_N_ELEMENTS(measures); i++)
        if (strstr(measures[i][0], word))
            measure = measures[i][1];
    if (g_strcmp0(type->charset, limit->text) == 0)
        measure = "octet_length(@::text)";
    return measure ? g_strdup_printf("%s > %d", measure, (int)limit->number) : NULL;
}

static char *
has_stranger(const SaType *type, const char *charset)
{
    if (g_strcmp0(type->dialect->charset, "utf8") != 0) /* Only there is an escape a code point. */
        return NULL;
    g_autofree char *strangers = sa_charset_unrepresentable_pattern(charset, "\\U", "");
    return g_strdup_printf("@::text COLLATE \"C\" ~ '%s'", strangers);
}

static char *
condition_for(const SaType *type, const SaLimit *limit)
{
    switch (limit->kind) {
    case SA_LIMIT_MIN:
    case SA_LIMIT_MAX:
        return beyond(type, limit);
    case SA_LIMIT_SCALE:
        return too_fine(type, (int)limit->number);
    case SA_LIMIT_FLOAT:
        return inexact_as_float(type, (int)limit->number);
    case SA_LIMIT_LONGEST:
    case SA_LIMIT_SHORTEST:
        return g_strdup_printf("%s %c %d", length_of(type), limit->kind == SA_LIMIT_LONGEST ? '>' : '<',
                               (int)limit->number);
    case SA_LIMIT_BYTES:
        return too_many_bytes(type, limit);
    case SA_LIMIT_CHARSET:
        return has_stranger(type, limit->text);
    case SA_LIMIT_TRIMMED:
        return g_strdup("ascii(right(@::text, 1)) = 32");
    case SA_LIMIT_MIDNIGHT:
        return g_strdup("@ <> date_trunc('day', @)");
    case SA_LIMIT_CLOCK:
        return g_strdup("date_trunc('day', @)::text <> '00:00:00'");
    case SA_LIMIT_ORDINARY:
        return g_strdup(special_value(type, (SaTrait)limit->number));
    case SA_LIMIT_NOTHING:
        return g_strdup("@ IS NOT NULL");
    default:
        return NULL;
    }
}

char *
pg_breach(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit)
{
    if (limit->kind != SA_LIMIT_LABELS)
        return fill(value, condition_for(type, limit));
    GString *sql = g_string_new(value);
    g_string_append_printf(sql, " IS NOT NULL AND %s::text <> ALL (ARRAY[%s", value, limit->number ? "''" : "");
    SA_EACH(const char, label, limit->labels)
        pg_append_literal(g_string_append(sql, sql->str[sql->len - 1] == '[' ? "" : ", "), connection, label);
    return g_string_free(g_string_append(sql, "]::text[])"), FALSE);
}
