/* Neutral limits as MySQL conditions. Each writes the column as @. */
#include "json-limits.h"

#include <math.h>
#include <string.h>

static char *
fill(const char *column, char *condition)
{
    g_autofree char *given = condition;
    g_auto(GStrv) pieces = given ? g_strsplit(given, "@", -1) : NULL;

    return pieces ? g_strjoinv(column, pieces) : NULL;
}

static char *
special_value(MYSQL *connection, const SaType *type, SaTrait trait)
{
    switch (trait) {
    case SA_HOLDS_NUL:
        if (type->base == SA_JSON)
            return my_json_breach(connection, type->dialect, trait);
        return g_strdup("LOCATE(x'00', " AS_BYTES ") > 0");
    case SA_HOLDS_ZERO_DATE:
        return g_strdup("@ = 0");
    case SA_HOLDS_ZERO_IN_DATE:
        return g_strdup("@ <> 0 AND (YEAR(@) = 0 OR MONTH(@) = 0 OR DAY(@) = 0 OR DAY(@) > 28 AND DAY(@) >"
                        " DAY(LAST_DAY(MAKEDATE(YEAR(@), 1) + INTERVAL MONTH(@) - 1 MONTH)))");
    case SA_HOLDS_HUGE:
        return g_strdup("LENGTH(@) > 1073741819");
    case SA_MEANS_BOOLEAN:
        return g_strdup("@ NOT IN (0, 1)");
    case SA_HOLDS_EMPTY_ENUM:
        return g_strdup("@ + 0 = 0");
    case SA_HOLDS_ANY_UUID:
        return g_strdup("ORD(SUBSTR(@, 7, 1)) >= 128 AND ORD(SUBSTR(@, 9, 1)) BETWEEN 1 AND 128");
    default:
        return my_json_breach(connection, type->dialect, trait);
    }
}

static char *
beyond(const SaType *type, const SaLimit *limit)
{
    const char order = limit->kind == SA_LIMIT_MIN ? '<' : '>';

    if (type->base == SA_FLOAT && type->scale != SA_UNBOUNDED)
        return g_strdup_printf("ROUND(@ + 0e0, %d) %c %s", type->scale, order, limit->text);
    if (type->base == SA_DURATION)
        return g_strdup_printf("@ %c TIME '%s'", order, limit->text);
    if (type->base == SA_DATE || type->base == SA_TIMESTAMP) /* The zero date has a limit of its own. */
        return g_strdup_printf("@ <> 0 AND @ %c TIMESTAMP '%s'", order, limit->text);
    return g_strdup_printf("@%s %c %s", type->base == SA_YEAR ? " + 0" : "", order, limit->text);
}

static char *
too_fine(const SaType *type, int scale)
{
    static const char *const units[] = { "@ <> 0", "@ <> 0", "@ <> 0", "MINUTE(@) + SECOND(@) + MICROSECOND(@) > 0",
                                         "SECOND(@) + MICROSECOND(@) > 0" };

    if (type->base == SA_FLOAT && scale >= 0 && scale <= 30)
        return g_strdup_printf("ABS(@) < 1e17 AND CAST(CAST(@ AS DECIMAL(65,%d)) AS %s) <> @", scale,
                               type->bits == 32 ? "FLOAT" : "DOUBLE");
    if (type->base == SA_FLOAT && scale > 0 && type->bits == 64) /* More places than a decimal has: count them. */
        return g_strdup_printf("LENGTH(REGEXP_REPLACE(CAST(@ AS CHAR), '^[^.]*[.]?|e.*', '')) -"
                               " IF(LOCATE('e', @), SUBSTRING_INDEX(@, 'e', -1), 0) > %d",
                               scale);
    if (type->base == SA_FLOAT)
        return g_strdup_printf("ABS(@) < 1e%d AND CAST(ROUND(@ * 1e%d) * 1e%d AS %s) <> @",
                               (type->bits == 32 ? 9 : 17) - scale, scale, -scale,
                               type->bits == 32 ? "FLOAT" : "DOUBLE");
    if (type->base <= SA_NUMBER || type->base == SA_YEAR)
        return g_strdup_printf("@ + 0 <> TRUNCATE(@, %d)", scale);
    return scale < 0 ? g_strdup(units[scale - SA_UNIT_YEAR])
                     : g_strdup_printf("MICROSECOND(@) %% %.0f <> 0", pow(10, 6 - scale));
}

/* Up to each power of two, a float holds the multiples of another. The powers are written out, as POW() is not exact,
 * and the sign is dropped, as MariaDB has a decimal -0 that is not 0. */
static char *
inexact_as_float(const SaType *type, int bits)
{
    const int mantissa = bits == 32 ? 24 : 53;

    if (type->base == SA_FLOAT)
        return g_strdup_printf(type->scale == SA_UNBOUNDED
                                   ? "IF(ABS(@) > 3.4028234663852886e38, TRUE, CAST(@ AS FLOAT) <> @)"
                                   : "IF(ABS(@) > 3.4028234663852886e38, TRUE, ROUND(CAST(@ AS FLOAT) + 0e0, %d) <> @)",
                               type->scale);
    GString *sql = g_string_new("CASE");
    for (int step = -type->scale;
         ldexp(1, mantissa + step - 1) <= g_ascii_strtod(type->max, NULL) || step == -type->scale; step++) {
        g_string_append_printf(sql, " WHEN ABS(@ + 0.0) <= %.*f THEN ", MAX(-(mantissa + step), 0),
                               ldexp(1, mantissa + step));
        g_string_append_printf(sql, step < 0 ? "MOD(ABS(@) * %.0f, 1) <> 0" : "MOD(ABS(@ + 0.0), %.0f) <> 0",
                               ldexp(1, ABS(step)));
    }
    return g_string_free(g_string_append(sql, " END"), FALSE);
}

static char *
too_many_bytes(const SaType *type, const SaLimit *limit)
{
    const char *charset = my_charset(g_str_equal(limit->text, "raw") ? "utf8" : limit->text);

    if (g_strcmp0(type->charset, limit->text) == 0)
        return g_strdup_printf("LENGTH(@) > %d", (int)limit->number);
    /* The sets that the server lacks have one byte a character. */
    return charset ? g_strdup_printf("LENGTH(CONVERT(@ USING %s)) > %d", charset, (int)limit->number)
                   : g_strdup_printf("CHAR_LENGTH(@) > %d", (int)limit->number);
}

static char *
has_stranger(MYSQL *connection, const char *neutral)
{
    const char *charset = my_charset(neutral);

    if (charset)
        return g_strdup_printf("CONVERT(CONVERT(CONVERT(@ USING %s) USING utf8mb4) USING binary) <> " AS_BYTES,
                               charset);
    g_autofree char *strangers = sa_charset_unrepresentable_pattern(neutral, "\\x{", "}");
    g_autoptr(GString) pattern = g_string_new(strangers);
    g_string_replace(pattern, "{00", "{", 0); /* ICU takes at most seven digits. */
    GString *sql = g_string_new(AS_TEXT " COLLATE utf8mb4_bin REGEXP ");
    my_append_literal(sql, connection, pattern->str);
    return g_string_free(sql, FALSE);
}

/* By their numbers, which are exact where the catalog's labels may not be. */
static char *
lacks_label(const SaType *type, const SaLimit *limit)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    const gboolean of_sets = type->base == SA_SET && limit->number;
    g_autoptr(GString) fitting = g_string_new("-1");
    guint64 strangers = 0;

    SA_EACH(char, label, limit->labels)
        g_hash_table_add(known, label);
    if (limit->number)
        g_hash_table_add(known, "");
    if (type->base == SA_ENUM || g_hash_table_contains(known, "")) /* An enum's 0 has a limit of its own. */
        g_string_append(fitting, ", 0");
    for (guint i = 0; i < type->labels->len; i++) {
        const guint64 number = type->base == SA_SET ? (guint64)1 << i : i + 1;

        if (g_hash_table_contains(known, type->labels->pdata[i]))
            g_string_append_printf(fitting, ", %" G_GUINT64_FORMAT, number);
        else
            strangers |= number;
    }
    return of_sets ? g_strdup_printf("(@ + 0) & %" G_GUINT64_FORMAT " <> 0", strangers)
                   : g_strdup_printf("(@ + 0) | 0 NOT IN (%s)", fitting->str);
}

static char *
condition_for(MYSQL *connection, const SaType *type, const SaLimit *limit)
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
        return g_strdup_printf(type->base == SA_BITFIELD ? "(@ + 0) >> %d <> 0" : "CHAR_LENGTH(@) > %d",
                               (int)limit->number);
    case SA_LIMIT_SHORTEST:
        return g_strdup_printf("LENGTH(@) < %d", (int)limit->number);
    case SA_LIMIT_BYTES:
        return too_many_bytes(type, limit);
    case SA_LIMIT_CHARSET:
        return has_stranger(connection, limit->text);
    case SA_LIMIT_TRIMMED:
        return g_strdup("ORD(RIGHT(@, 1)) = 32");
    case SA_LIMIT_MIDNIGHT:
        return g_strdup("HOUR(@) + MINUTE(@) + SECOND(@) + MICROSECOND(@) > 0");
    case SA_LIMIT_LABELS:
        return lacks_label(type, limit);
    case SA_LIMIT_ORDINARY:
        return special_value(connection, type, (SaTrait)limit->number);
    case SA_LIMIT_NOTHING:
        return g_strdup("@ IS NOT NULL");
    default:
        return NULL;
    }
}

char *
my_breach(MYSQL *connection, const char *column, const SaType *type, const SaLimit *limit)
{
    return fill(column, condition_for(connection, type, limit));
}
