#include "probe-expressions.h"

/* The search path is empty, so each name is that of a built-in. */
static const char *const formats[] = {
    [SA_OP_TO_NUMBER] = "%s::boolean::int",
    [SA_OP_ADD] = "%s::numeric + %s::numeric",
    [SA_OP_SUBTRACT] = "%s::numeric - %s::numeric",
    [SA_OP_MULTIPLY] = "%s::numeric * %s::numeric",
    [SA_OP_MODULO] = "mod(%s::numeric, %s::numeric)",
    [SA_OP_ABS] = "abs(%s + 0.0)",
    [SA_OP_ROUND] = "round(%s::numeric, %s)",
    [SA_OP_CHAR_LENGTH] = "char_length(%s::text)",
    [SA_OP_UTF8_LENGTH] = "octet_length(convert_to(%s, 'UTF8'))",
    [SA_OP_BYTE_LENGTH] = "octet_length(%s::bytea)",
    [SA_OP_TRIM] = "btrim(%s::text, %s)",
    [SA_OP_LTRIM] = "ltrim(%s::text, %s)",
    [SA_OP_RTRIM] = "rtrim(%s::text, %s)",
    [SA_OP_PAD] = "rpad(%s, %s)",
    [SA_OP_SUBSTRING] = "substr(%s::text, %s, %s)",
    [SA_OP_CONCAT] = "%s::text || %s::text",
    [SA_OP_DATE] = "%s::date",
    [SA_OP_YEAR] = "extract(year FROM %s::date)",
    [SA_OP_MONTH] = "extract(month FROM %s::date)",
    [SA_OP_DAY] = "extract(day FROM %s::date)",
    [SA_OP_DAY_NUMBER] = "extract(epoch FROM %s::date) / 86400 + 719528",
    [SA_OP_NOW] = "localtimestamp",
};

static gboolean
has_encoding(const PgExpressionWriter *writer, const char *encoding)
{
    return g_strcmp0(PQparameterStatus(writer->connection, "server_encoding"), encoding) == 0;
}

static char *
write_literal(const PgExpressionWriter *writer, const SaProbeExpr *literal)
{
    g_autoptr(GString) quoted = g_string_new(NULL);

    pg_append_literal(quoted, writer->connection, literal->text);
    switch (literal->sort) {
    case SA_PROBE_TRUTH:
    case SA_PROBE_NUMBER:
        return g_strdup(literal->text);
    case SA_PROBE_TEXT:
        /* A character that the database's encoding lacks would be an error. */
        if (!has_encoding(writer, "UTF8") && !g_str_is_ascii(literal->text))
            return NULL;
        return g_strdup_printf("%s::text", quoted->str);
    case SA_PROBE_BYTES:
        return g_strdup_printf("decode(%s, 'hex')", quoted->str);
    case SA_PROBE_MOMENT:
        return g_strdup_printf("%s::timestamp", quoted->str);
    case SA_PROBE_TIME:
        return g_strdup_printf("%s::interval", quoted->str);
    default:
        return NULL;
    }
}

static char *
write_column(const PgExpressionWriter *writer, const SaProbeExpr *expr, const char *column)
{
    const SaType *type = expr->column->type->base == SA_ARRAY ? expr->column->type->element : expr->column->type;

    switch (expr->sort) {
    case SA_PROBE_NUMBER:
        if (type->base == SA_FLOAT)
            return g_strdup_printf("%s::float8", column);
        return g_strdup_printf("%s::%s", column, type->base == SA_INTEGER ? "int8" : "numeric");
    case SA_PROBE_TEXT:
        if (has_encoding(writer, "SQL_ASCII")) /* The server cannot tell its characters. */
            return NULL;
        return g_strdup_printf("%s::text", column);
    case SA_PROBE_TIME:
        return g_strdup_printf("%s::interval", column);
    default:
        return g_strdup(column);
    }
}

static void
surround(GString *sql, const char *before, const char *after)
{
    g_string_prepend(sql, before);
    g_string_append(sql, after);
}

/* The same for texts that differ only in what the rules ignore of case and accents. */
static char *
folded_text(const PgExpressionWriter *writer, const char *text, const SaProbePart *rules)
{
    if (rules->is_native)
        return g_strdup(text);
    GString *sql = g_string_new(text);

    if (rules->comparison & SA_COLUMN_IGNORES_CASE) {
        g_string_append_printf(sql, " COLLATE %s", writer->folding_collation);
        surround(sql, "lower(", ")");
    }
    g_string_append(sql, " COLLATE \"C\"");
    if (has_encoding(writer, "UTF8") && (rules->comparison & SA_COLUMN_IGNORES_ACCENTS))
        surround(sql, "regexp_replace(normalize(", ", NFD), '[\\u0300-\\u036f]', '', 'g')");
    return g_string_free(sql, FALSE);
}

char *
pg_comparable_text(const PgExpressionWriter *writer, const char *text, const SaProbePart *rules)
{
    g_autofree char *folded = folded_text(writer, text, rules);

    if (rules->comparison & SA_COLUMN_IGNORES_PADDING)
        return g_strdup_printf("rtrim(%s)", folded);
    return g_steal_pointer(&folded);
}

/* Under a collation that knows the same letters as the target's, or else as many as can be. */
static char *
lettered_text(const PgExpressionWriter *writer, const char *text, const SaProbePart *rules)
{
    if (rules->is_native)
        return g_strdup(text);
    if (rules->has_only_ascii_letters)
        return g_strdup_printf("%s COLLATE \"C\"", text);
    return g_strdup_printf("%s COLLATE %s", text, writer->folding_collation);
}

static char *
write_like(const PgExpressionWriter *writer, const SaProbePart *rules, const char *const *arguments)
{
    g_autofree char *text = folded_text(writer, arguments[0], rules);
    g_autofree char *pattern = folded_text(writer, arguments[1], rules);

    if (rules->is_native && rules->needs_collation) /* Most versions refuse LIKE under such a collation. */
        return NULL;
    return g_strdup_printf("%s LIKE %s", text, pattern);
}

static char *
write_text_operation(const PgExpressionWriter *writer, const SaProbeExpr *expr, const char *const *arguments)
{
    g_autofree char *text = lettered_text(writer, arguments[0], expr->compared_as);

    switch (expr->op) {
    case SA_OP_COMPARABLE:
        return pg_comparable_text(writer, arguments[0], expr->compared_as);
    case SA_OP_LOWER:
        return g_strdup_printf("lower(%s)", text);
    case SA_OP_UPPER:
        return g_strdup_printf("upper(%s)", text);
    case SA_OP_LIKE:
        return write_like(writer, expr->compared_as, arguments);
    case SA_OP_REGEXP:
        return g_strdup_printf("%s ~ %s", text, arguments[1]);
    case SA_OP_REGEXP_ANY_CASE:
        return g_strdup_printf("%s ~* %s", text, arguments[1]);
    default:
        return NULL;
    }
}

char *
pg_write_operation(const PgExpressionWriter *writer, const SaProbeExpr *expr, const char *const *arguments)
{
    if (expr->op == SA_OP_LITERAL)
        return write_literal(writer, expr);
    if (expr->op == SA_OP_COLUMN)
        return write_column(writer, expr, arguments[0]);
    if (expr->compared_as)
        return write_text_operation(writer, expr, arguments);
    if (expr->op == SA_OP_UTF8_LENGTH && has_encoding(writer, "UTF8")) /* This need not fetch a large value. */
        return g_strdup_printf("octet_length(%s::text)", arguments[0]);
    if (expr->op >= G_N_ELEMENTS(formats) || !formats[expr->op])
        return NULL;
    return sa_operation_format(formats[expr->op], arguments);
}
