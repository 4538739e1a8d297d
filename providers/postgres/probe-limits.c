/* In each format here, %1$s is the value. */
#include "probe-limits-parts.h"

#include <math.h>

/* The document, with the \u escapes that jsonb would refuse made harmless. */
#define AS_JSONB "replace(%1$s::text, '\\u', '\\/u')::jsonb"
/* How many keys a JSON text has: the colons outside its strings. */
#define JSON_STRING "'\"([^\"\\\\]|\\\\.)*\"'"
#define COUNT_KEYS(text) "length(regexp_replace(regexp_replace(" text ", " JSON_STRING ", '', 'g'), '[^:]', '', 'g'))"

static gboolean
is_number(const SaType *type)
{
    switch (type->base) {
    case SA_INTEGER:
    case SA_DECIMAL:
    case SA_FLOAT:
        return TRUE;
    default:
        return FALSE;
    }
}

static char *
json_deeper_than(const char *value, int levels)
{
    return g_strdup_printf("jsonb_path_exists(" AS_JSONB
                           ", 'strict $.**{%2$d} ? (@.type() == \"array\" || @.type() == \"object\")')",
                           value, levels);
}

/* A number that neither a 64-bit integer nor a double keeps. */
static char *
json_has_long_number(const char *value)
{
    return g_strdup_printf("EXISTS (SELECT FROM jsonb_path_query(" AS_JSONB
                           ", 'strict $.** ? (@.type() == \"number\")') j(n),"
                           " LATERAL (SELECT n::numeric) d(v) WHERE CASE"
                           " WHEN scale(v) = 0 AND v BETWEEN -9223372036854775808 AND 18446744073709551615 THEN false"
                           " WHEN v = 0 THEN false"
                           " WHEN abs(v) NOT BETWEEN 5e-324 AND 1.7976931348623157e308 THEN true"
                           " ELSE v <> v::float8::text::numeric END)",
                           value);
}

/* Escaped backslashes go first, and then whole pairs. */
static char *
json_has_lone_surrogate(const char *value)
{
    return g_strdup_printf("regexp_replace(replace(%s::text COLLATE \"C\", '\\\\', ' '),"
                           " '\\\\ud[89ab]..\\\\ud[c-f]..', '', 'gi') ~* '\\\\ud[89a-f]'",
                           value);
}

static char *
is_special_value(const char *value, const SaType *type, SaTrait trait)
{
    switch (trait) {
    case SA_HOLDS_NUL: /* Only json holds one, as an escape. */
        return g_strdup_printf("strpos(replace(%1$s::text, '\\\\', ''), '\\u0000') > 0", value);
    case SA_HOLDS_NAN:
        return g_strdup_printf("%1$s = 'NaN'", value);
    case SA_HOLDS_INFINITY:
        return g_strdup_printf("abs(%1$s) = 'Infinity'", value);
    case SA_HOLDS_FAR_DATE:
        if (type->base == SA_INTERVAL)
            return g_strdup_printf("NOT isfinite(%1$s)", value);
        return g_strdup_printf("%1$s < '0001-01-01' OR %1$s >= '10000-01-01'", value);
    case SA_HOLDS_VAST_DATE:
        return g_strdup_printf("isfinite(%1$s) AND %1$s > '294276-12-31'", value);
    case SA_HOLDS_JSON_DUPLICATES:
        return g_strdup_printf(COUNT_KEYS("%1$s::text") " <> " COUNT_KEYS(AS_JSONB "::text"), value);
    case SA_HOLDS_JSON_LONG_NUMBERS:
        return json_has_long_number(value);
    case SA_HOLDS_JSON_DEPTH_32:
        return json_deeper_than(value, 31);
    case SA_HOLDS_JSON_DEPTH_101:
        return json_deeper_than(value, 100);
    case SA_HOLDS_JSON_SURROGATE:
        return json_has_lone_surrogate(value);
    case SA_HOLDS_ANY_UUID:
        return g_strdup_printf("get_byte(uuid_send(%1$s), 6) >= 128 AND get_byte(uuid_send(%1$s), 8) BETWEEN 1 AND 128",
                               value);
    default:
        return NULL;
    }
}

/* NaN and infinity have limits of their own. A CASE keeps them from the casts, which an AND might not. */
static char *
if_finite(const char *value, const SaType *type, const char *condition)
{
    const char *above_all = type->traits & SA_HOLDS_INFINITY ? "Infinity" : "NaN";

    if (!(type->traits & SA_HOLDS_NAN))
        return g_strdup(condition);
    return g_strdup_printf("CASE WHEN abs(%s) < '%s' THEN %s END", value, above_all, condition);
}

/* The comparison is < or >. */
static char *
is_out_of_range(const char *value, const SaType *type, const char *comparison, const char *bound)
{
    g_autofree char *condition = NULL;

    switch (type->base) {
    case SA_INTEGER:
    case SA_DECIMAL:
        condition = g_strdup_printf("%s %s %s", value, comparison, bound);
        return if_finite(value, type, condition);
    case SA_FLOAT:
        condition = g_strdup_printf("%s::float8 %s '%s'::float8", value, comparison, bound);
        return if_finite(value, type, condition);
    case SA_BOOLEAN:
        return g_strdup_printf("%s::int %s %s", value, comparison, bound);
    case SA_INTERVAL:
        return g_strdup_printf("%s %s '%s'::interval", value, comparison, bound);
    case SA_DATE:
    case SA_TIMESTAMP:
        return g_strdup_printf("%s %s '%s'::%s", value, comparison, bound, type->zoned ? "timestamptz" : "timestamp");
    default:
        return NULL;
    }
}

static char *
has_more_decimals(const char *value, const SaType *type, int scale)
{
    /* A float is copied as the shortest decimal that reads back as it. */
    const char *cast = type->base == SA_FLOAT ? "::text::numeric" : "";
    g_autofree char *condition = g_strdup_printf("%1$s%2$s <> trunc(%1$s%2$s::numeric, %3$d)", value, cast, scale);

    return if_finite(value, type, condition);
}

/* The interval field for an SA_UNIT; NULL for a number of digits. */
static const char *
interval_field(int scale)
{
    switch (scale) {
    case SA_UNIT_YEAR:
        return "year";
    case SA_UNIT_MONTH:
        return "month";
    case SA_UNIT_DAY:
        return "day";
    case SA_UNIT_HOUR:
        return "hour";
    case SA_UNIT_MINUTE:
        return "minute";
    default:
        return NULL;
    }
}

static char *
has_finer_time(const char *value, const SaType *type, int scale)
{
    const char *field = interval_field(scale);
    const char *cast = type->base == SA_TIME ? "::time::interval" : ""; /* A timetz has no cast to an interval. */

    if (field)
        return g_strdup_printf("%1$s%3$s::text <> (%1$s%3$s::interval %2$s)::text", value, field, cast);
    g_autofree char *condition =
        g_strdup_printf("date_part('microseconds', %s)::int8 %% %.0f <> 0", value, pow(10, 6 - scale));
    if (type->base == SA_TIME)
        return g_steal_pointer(&condition);
    return g_strdup_printf("CASE WHEN isfinite(%s) THEN %s END", value, condition);
}

static char *
is_inexact_as_float(const char *value, const SaType *type, int bits)
{
    const int mantissa_bits = bits == 32 ? 24 : 53;
    g_autofree char *condition = NULL;

    if (type->base == SA_FLOAT) {
        /* The cast fails outside these bounds. */
        condition = g_strdup_printf("CASE WHEN abs(%1$s) BETWEEN 1e-45 AND 3.4028234663852886e38"
                                    " THEN %1$s::float4::float8 <> %1$s ELSE %1$s <> 0 END",
                                    value);
    } else {
        /* Doubling it once for each decimal place must give a whole number, whose odd part fits the mantissa. */
        condition =
            g_strdup_printf("(SELECT CASE WHEN n <> trunc(n) THEN true WHEN n <= 2::numeric ^ %2$d THEN false"
                            " ELSE div(n, gcd(trunc(n), trunc(2::numeric ^ 1024))) >= 2::numeric ^ %2$d END"
                            " FROM (SELECT abs(%1$s::numeric) * trunc(2::numeric ^ min_scale(%1$s::numeric))) w(n))",
                            value, mantissa_bits);
    }
    return if_finite(value, type, condition);
}

/* The comparison is < or >. */
static char *
has_wrong_length(const char *value, const SaType *type, const char *comparison, gint64 length)
{
    /* A cast to text adds /32 to an address that is printed without it. */
    if (type->base == SA_IP_ADDRESS)
        return g_strdup_printf("length(concat(%s)) %s %" G_GINT64_FORMAT, value, comparison, length);

    const char *cast = type->base == SA_BINARY || type->base == SA_BITS ? "" : "::text";

    return g_strdup_printf("length(%s%s) %s %" G_GINT64_FORMAT, value, cast, comparison, length);
}

/* An expression for how many bytes the value takes in a character set. NULL if the server cannot tell. */
static char *
length_in_bytes(const char *value, const SaType *type, const char *charset)
{
    static const char *const like_utf8[] = { "utf8", "bmp", "raw", NULL };
    static const char *const two_bytes_outside_ascii[] = { "big5", "gb2312", "gbk", "euckr", NULL };
    static const char *const irregular[] = { "sjis", "cp932", "ujis", "eucjpms", "gb18030", NULL };

    if (g_strcmp0(type->charset, charset) == 0)
        return g_strdup_printf("octet_length(%s::text)", value);
    if (g_strv_contains(like_utf8, charset))
        return g_strdup_printf("octet_length(convert_to(%s::text, 'UTF8'))", value);
    if (g_str_equal(charset, "ucs2"))
        return g_strdup_printf("2 * length(%s::text)", value);
    if (g_str_equal(charset, "utf32"))
        return g_strdup_printf("4 * length(%s::text)", value);
    if (g_str_equal(charset, "utf16"))
        return g_strdup_printf("2 * length(regexp_replace(%s::text COLLATE \"C\", '[^\\u0001-\\uffff]', '..', 'g'))",
                               value);
    if (g_strv_contains(two_bytes_outside_ascii, charset))
        return g_strdup_printf("length(regexp_replace(%s::text COLLATE \"C\", '[^\\u0001-\\u007f]', '..', 'g'))",
                               value);
    if (g_strv_contains(irregular, charset))
        return NULL;
    return g_strdup_printf("length(%s::text)", value);
}

static char *
has_too_many_bytes(const char *value, const SaType *type, const SaLimit *limit)
{
    g_autofree char *length = length_in_bytes(value, type, limit->text);

    if (!length)
        return NULL;
    return g_strdup_printf("%s > %" G_GINT64_FORMAT, length, limit->number);
}

static char *
has_unrepresentable_character(const char *value, const SaType *type, const char *charset)
{
    if (g_strcmp0(type->dialect->charset, "utf8") != 0) /* Only there is an escape a code point. */
        return NULL;
    g_autofree char *pattern = sa_charset_unrepresentable_pattern(charset, "\\U", "");

    return g_strdup_printf("%s::text COLLATE \"C\" ~ '%s'", value, pattern);
}

static char *
is_no_label(PGconn *connection, const char *value, const SaLimit *limit)
{
    const gboolean target_is_set = limit->number != 0;
    g_autoptr(GString) labels = g_string_new(NULL);

    if (target_is_set) /* The empty set. */
        g_string_append(labels, "''");
    SA_EACH(const char, label, limit->labels) {
        if (labels->len > 0)
            g_string_append(labels, ", ");
        pg_append_literal(labels, connection, label);
    }
    return g_strdup_printf("%1$s IS NOT NULL AND %1$s::text <> ALL (ARRAY[%2$s]::text[])", value, labels->str);
}

static char *
has_other_address_form(const char *value, guint forms)
{
    GString *sql = g_string_new("false");

    if (!(forms & SA_ADDRESS_IPV4))
        g_string_append_printf(sql, " OR family(%s) = 4", value);
    if (!(forms & SA_ADDRESS_IPV6))
        g_string_append_printf(sql, " OR family(%s) = 6", value);
    if (!(forms & SA_ADDRESS_NETWORK))
        g_string_append_printf(sql, " OR %1$s <> host(%1$s)::inet", value);
    if (!(forms & SA_ADDRESS_HOST_IN_NETWORK))
        g_string_append_printf(sql, " OR %1$s <> network(%1$s)", value);
    return g_string_free(sql, FALSE);
}

/* Money has no operators with numbers. */
static char *
money_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit)
{
    g_autofree char *number = g_strdup_printf("%s::numeric", value);
    SaType decimal = *type;

    decimal.base = SA_DECIMAL;
    return pg_value_condition(connection, number, &decimal, limit);
}

char *
pg_value_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit)
{
    if (type->base == SA_MONEY)
        return money_condition(connection, value, type, limit);
    if (type->base == SA_VECTOR)
        return pg_vector_condition(value, limit);
    if (type->base == SA_GEOMETRY)
        return pg_geometry_condition(connection, value, limit);

    switch (limit->kind) {
    case SA_LIMIT_MIN:
        return is_out_of_range(value, type, "<", limit->text);
    case SA_LIMIT_MAX:
        return is_out_of_range(value, type, ">", limit->text);
    case SA_LIMIT_SCALE:
        if (is_number(type))
            return has_more_decimals(value, type, (int)limit->number);
        return has_finer_time(value, type, (int)limit->number);
    case SA_LIMIT_FLOAT:
        return is_inexact_as_float(value, type, (int)limit->number);
    case SA_LIMIT_LONGEST:
        return has_wrong_length(value, type, ">", limit->number);
    case SA_LIMIT_SHORTEST:
        return has_wrong_length(value, type, "<", limit->number);
    case SA_LIMIT_BYTES:
        return has_too_many_bytes(value, type, limit);
    case SA_LIMIT_CHARSET:
        return has_unrepresentable_character(value, type, limit->text);
    case SA_LIMIT_TRIMMED:
        return g_strdup_printf("ascii(right(%1$s::text, 1)) = 32", value);
    case SA_LIMIT_MIDNIGHT:
        return g_strdup_printf("%1$s <> date_trunc('day', %1$s)", value);
    case SA_LIMIT_CLOCK:
        return g_strdup_printf("date_trunc('day', %1$s)::text <> '00:00:00'", value);
    case SA_LIMIT_LABELS:
        return is_no_label(connection, value, limit);
    case SA_LIMIT_ORDINARY:
        return is_special_value(value, type, (SaTrait)limit->number);
    case SA_LIMIT_NOTHING:
        return g_strdup_printf("%1$s IS NOT NULL", value);
    case SA_LIMIT_ADDRESS:
        return has_other_address_form(value, (guint)limit->number);
    case SA_LIMIT_SHORT_MAC:
        return g_strdup_printf("substr(%s::text, 10, 5) <> 'ff:fe'", value);
    default:
        return NULL;
    }
}
