/* How the values of a column get from one type to another, and what that costs. */
#include "ddl.h"

#include <string.h>

gboolean
pg_has_label(const SaType *type, const char *label)
{
    return g_ptr_array_find_with_equal_func(pg_scalar_type(type)->labels, label, g_str_equal, NULL);
}

GHashTable *
pg_label_set(const SaType *type)
{
    GHashTable *labels = g_hash_table_new(g_str_hash, g_str_equal);

    SA_EACH(char, label, pg_scalar_type(type)->labels)
        g_hash_table_add(labels, label);
    return labels;
}

gboolean
pg_is_unnamed_enum(const SaType *type)
{
    return pg_scalar_type(type)->base == SA_ENUM && g_str_has_prefix(type->native, "enum('");
}

gboolean
pg_only_gains_labels(const SaType *before, const SaType *after)
{
    if (before->base != after->base)
        return FALSE;
    if (pg_scalar_type(before)->base != SA_ENUM || pg_scalar_type(after)->base != SA_ENUM)
        return FALSE;
    if (!pg_is_unnamed_enum(after))
        return g_str_equal(before->native, after->native);
    g_autoptr(GHashTable) labels = pg_label_set(after);
    SA_EACH(const char, label, pg_scalar_type(before)->labels)
        if (!g_hash_table_contains(labels, label))
            return FALSE;
    return TRUE;
}

gboolean
pg_changes_type(const SaColumn *before, const SaColumn *after)
{
    if (g_strcmp0(before->collation, after->collation) != 0)
        return TRUE;
    if (before->type == after->type)
        return FALSE;
    if (before->type->alias || after->type->alias)
        return TRUE;
    return !pg_only_gains_labels(before->type, after->type);
}

static gboolean
is_date_or_timestamp(const SaType *type)
{
    return type->base == SA_DATE || type->base == SA_TIMESTAMP;
}

gboolean
pg_is_same_family(const SaType *before, const SaType *after)
{
    if (sa_type_is_number(before))
        return sa_type_is_number(after);
    if (is_date_or_timestamp(before))
        return is_date_or_timestamp(after);
    if (before->base != after->base)
        return FALSE;
    switch (before->base) {
    case SA_STRING:
    case SA_BITS:
    case SA_TIME:
    case SA_INTERVAL:
    case SA_IP_ADDRESS:
    case SA_MAC_ADDRESS:
    case SA_VECTOR:
        return TRUE;
    case SA_GEOMETRY:
        return before->is_geography == after->is_geography;
    case SA_ENUM:
        return pg_only_gains_labels(before, after);
    case SA_ARRAY:
        return pg_is_same_family(before->element, after->element);
    default:
        return g_str_equal(before->native, after->native);
    }
}

gboolean
pg_has_assignment_cast(const SaType *before, const SaType *after)
{
    if (pg_is_same_family(before, after))
        return TRUE;
    if (before->element && after->element)
        return pg_has_assignment_cast(before->element, after->element);
    if (before->base == SA_JSON && after->base == SA_JSON)
        return TRUE;
    if (before->base == SA_MONEY && after->base == SA_DECIMAL)
        return TRUE;
    if (before->base == SA_TIME && after->base == SA_INTERVAL)
        return !before->zoned;
    /* Bytes would turn into their hexadecimal spelling. */
    return after->base == SA_STRING && before->base != SA_BINARY;
}

/* Two such types have no cast between them, but spell their values alike. */
static gboolean
is_read_from_its_text(const SaType *type)
{
    return type->base == SA_ENUM || type->base == SA_RANGE || type->base == SA_MULTIRANGE;
}

char *
pg_conversion(const char *value, const SaType *before, const SaType *after, const char *type_sql)
{
    const SaType *from = pg_scalar_type(before);
    const SaType *to = pg_scalar_type(after);
    const char *brackets = before->element ? "[]" : "";

    if (pg_has_assignment_cast(before, after))
        return NULL;
    if ((before->base == SA_ARRAY) != (after->base == SA_ARRAY))
        return NULL;
    if (from->base == SA_BOOLEAN && sa_type_is_number(to))
        return g_strdup_printf("%s::integer%s", value, brackets);
    if (from->base == SA_BOOLEAN && to->base == SA_BITS)
        return g_strdup_printf("%s::integer%s::bit(%d)%s", value, brackets, to->fixed ? to->length : 1, brackets);
    if (from->base == SA_BITS && from->length < 64 && sa_type_is_number(to))
        return g_strdup_printf("%s::bigint%s", value, brackets);
    if (after->base == SA_BINARY && from->base == SA_UUID)
        return g_strdup_printf("uuid_send(%s)", value);
    if (after->base == SA_BINARY && from->base == SA_STRING)
        return g_strdup_printf("convert_to(%s, 'UTF8')", value);
    if (after->base == SA_BINARY && from->base == SA_ENUM)
        return g_strdup_printf("convert_to(%s::text, 'UTF8')", value);
    if (to->base != SA_BINARY && from->base == SA_STRING)
        return g_strdup_printf("%s::%s", value, type_sql);
    if (before->base == SA_RANGE && after->base == SA_MULTIRANGE)
        return g_strdup_printf("multirange(%s)::text::%s", value, type_sql);
    if (to->base == from->base && is_read_from_its_text(to))
        return g_strdup_printf("%s::text%s::%s", value, brackets, type_sql);
    return NULL;
}

gboolean
pg_can_convert(const SaType *before, const SaType *after)
{
    g_autofree char *conversion = pg_conversion("value", before, after, after->native);

    return conversion || pg_has_assignment_cast(before, after);
}

/* The server keeps the rows where the stored form is the same, and only a limit is raised. */
gboolean
pg_conversion_rewrites(const SaType *before, const SaType *after)
{
    if (after->alias && after != before) /* The domain may have checks. */
        return TRUE;
    if (g_str_equal(before->native, after->native) && !(before->alias && before->element))
        return FALSE;
    if (before->base != after->base)
        return TRUE;
    /* A domain hides its base type's limit, so the server checks every value against any new one. */
    if (before->alias && strchr(after->native, '('))
        return TRUE;
    switch (before->base) {
    case SA_STRING:
    case SA_BITS:
        return before->fixed || after->fixed || after->length < before->length;
    case SA_DECIMAL:
        if (after->precision == SA_UNBOUNDED)
            return FALSE;
        return after->scale != before->scale || after->precision < before->precision;
    case SA_TIMESTAMP:
    case SA_TIME:
    case SA_INTERVAL:
        return after->zoned != before->zoned || after->scale < before->scale;
    case SA_ENUM:
        return !pg_only_gains_labels(before, after);
    default:
        return TRUE;
    }
}
