/* Limits on the bounds of ranges and the fields of composites. */
#include "probe-limits-parts.h"

/* A subquery's own name for this hides that of any query around it, so one name serves at every depth. */
#define PART "nested_part"

/* True where any row of the query, which has one column, breaks the limit. */
static char *
any_breaks(PGconn *connection, const char *query, const SaType *type, const SaLimit *limit)
{
    g_autofree char *condition = pg_limit_condition(connection, PART, type, limit);

    if (!condition)
        return NULL;
    return g_strdup_printf("EXISTS (SELECT FROM (%s) parts(" PART ") WHERE %s)", query, condition);
}

static char *
bound_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit)
{
    const char *ranges = type->base == SA_MULTIRANGE ? "unnest" : "";
    g_autofree char *query =
        g_strdup_printf("SELECT unnest(ARRAY[lower(r), upper(r)]) FROM (SELECT %s(%s)) ranges(r)", ranges, value);

    return any_breaks(connection, query, type->subtype, limit->inner);
}

static char *
field_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit)
{
    const SaTypeField *field = g_ptr_array_index(type->fields, limit->number);
    const SaType *element = field->type->element;
    g_autoptr(GString) query = g_string_new(NULL);

    g_string_printf(query, "SELECT %s((%s).", element ? "unnest" : "", value);
    pg_append_name(query, connection, field->name);
    g_string_append_c(query, ')');
    return any_breaks(connection, query->str, element ? element : field->type, limit->inner);
}

char *
pg_limit_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit)
{
    if (limit->kind == SA_LIMIT_BOUNDS)
        return bound_condition(connection, value, type, limit);
    if (limit->kind == SA_LIMIT_FIELD)
        return field_condition(connection, value, type, limit);
    return pg_conversion_condition(connection, value, type, limit);
}
