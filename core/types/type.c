/* What any type can be asked, however it was made. */
#include "types/type.h"

#include "types/parts.h"

#include <string.h>

const char *const sa_trait_names[] = {
    "nul",
    "zero-date",
    "zero-in-date",
    "nan",
    "infinity",
    "far-date",
    "vast-date",
    "huge",
    "json-duplicates",
    "json-long-numbers",
    "json-depth-32",
    "json-depth-101",
    "json-typed",
    "json-malformed",
    "empty-enum",
    "any-uuid",
    "means-boolean",
    "unsure-labels",
    "json-surrogate",
    "empty-shape",
    "curve-inside",
    "off-globe",
    NULL,
};

SaType *
sa_type_with_traits(SaType *type, guint traits)
{
    if (type == NULL)
        return NULL;
    if (type->base == SA_ARRAY)
        type->element->traits = traits;
    else
        type->traits = traits;
    return type;
}

static void
free_field(gpointer data)
{
    SaTypeField *field = data;

    g_free(field->name);
    g_clear_pointer(&field->type, sa_type_free);
    g_free(field);
}

GPtrArray *
sa_type_fields_new(void)
{
    return g_ptr_array_new_with_free_func(free_field);
}

void
sa_type_fields_add(GPtrArray *fields, const char *name, SaType *type)
{
    SaTypeField *field = g_new(SaTypeField, 1);

    field->name = g_strdup(name);
    field->type = type;
    g_ptr_array_add(fields, field);
}

gboolean
sa_type_same_field_names(const SaType *a, const SaType *b)
{
    if (a->fields->len != b->fields->len)
        return FALSE;
    for (guint i = 0; i < a->fields->len; i++) {
        if (!g_str_equal(sa_type_field(a, i)->name, sa_type_field(b, i)->name))
            return FALSE;
    }
    return TRUE;
}

SaType *
sa_type_copy(const SaType *type)
{
    SaType *copy = g_memdup2(type, sizeof(*type));

    copy->number = 0;
    copy->neutral = g_strdup(type->neutral);
    copy->native = g_strdup(type->native);
    copy->alias = g_strdup(type->alias);
    copy->min = g_strdup(type->min);
    copy->max = g_strdup(type->max);
    if (type->labels != NULL) /* Labels never change, so they are shared. */
        copy->labels = g_ptr_array_ref(type->labels);
    if (type->element != NULL)
        copy->element = sa_type_copy(type->element);
    if (type->subtype != NULL)
        copy->subtype = sa_type_copy(type->subtype);
    if (type->fields != NULL)
        copy->fields = sa_type_fields_new();
    SA_EACH(const SaTypeField, field, type->fields)
        sa_type_fields_add(copy->fields, field->name, sa_type_copy(field->type));
    return copy;
}

void
sa_type_free(SaType *type)
{
    if (type == NULL)
        return;
    sa_type_free(type->element);
    sa_type_free(type->subtype);
    g_clear_pointer(&type->fields, g_ptr_array_unref);
    g_clear_pointer(&type->labels, g_ptr_array_unref);
    g_free(type->neutral);
    g_free(type->native);
    g_free(type->alias);
    g_free(type->min);
    g_free(type->max);
    g_free(type);
}

void
sa_type_set_dialect(SaType *type, const SaDialect *dialect)
{
    if (type == NULL)
        return;
    type->dialect = dialect;
    sa_type_set_dialect(type->element, dialect);
    sa_type_set_dialect(type->subtype, dialect);
    SA_EACH(SaTypeField, field, type->fields)
        sa_type_set_dialect(field->type, dialect);
}

SaTypeKind
sa_type_kind(const SaType *type)
{
    switch (type->base) {
    case SA_UNKNOWN:
        return SA_TYPE_KIND_UNKNOWN;
    case SA_BOOLEAN:
        return SA_TYPE_KIND_BOOLEAN;
    case SA_INTEGER:
    case SA_DECIMAL:
    case SA_FLOAT:
    case SA_NUMBER:
        return SA_TYPE_KIND_NUMBER;
    case SA_STRING:
        return SA_TYPE_KIND_STRING;
    case SA_BINARY:
        return SA_TYPE_KIND_BINARY;
    case SA_BITS:
        return SA_TYPE_KIND_BITS;
    case SA_BITFIELD:
        return SA_TYPE_KIND_BITFIELD;
    case SA_DATE:
    case SA_TIMESTAMP:
        return SA_TYPE_KIND_TIMESTAMP;
    case SA_TIME:
    case SA_DURATION:
    case SA_INTERVAL:
        return SA_TYPE_KIND_TIME;
    case SA_YEAR:
        return SA_TYPE_KIND_YEAR;
    case SA_UUID:
        return SA_TYPE_KIND_UUID;
    case SA_JSON:
        return SA_TYPE_KIND_JSON;
    case SA_ENUM:
    case SA_SET:
        return SA_TYPE_KIND_LABELS;
    case SA_ARRAY:
        return SA_TYPE_KIND_ARRAY;
    case SA_RANGE:
    case SA_MULTIRANGE:
        return SA_TYPE_KIND_RANGE;
    case SA_COMPOSITE:
        return SA_TYPE_KIND_COMPOSITE;
    case SA_MONEY:
        return SA_TYPE_KIND_MONEY;
    case SA_IP_ADDRESS:
        return SA_TYPE_KIND_IP_ADDRESS;
    case SA_MAC_ADDRESS:
        return SA_TYPE_KIND_MAC_ADDRESS;
    case SA_XML:
        return SA_TYPE_KIND_XML;
    case SA_HSTORE:
        return SA_TYPE_KIND_HSTORE;
    case SA_VECTOR:
        return SA_TYPE_KIND_VECTOR;
    case SA_GEOMETRY:
        return SA_TYPE_KIND_GEOMETRY;
    }
    return SA_TYPE_KIND_UNKNOWN;
}

gboolean
sa_type_is_number(const SaType *type)
{
    return sa_type_kind(type) == SA_TYPE_KIND_NUMBER;
}

const SaType *
sa_type_scalar(const SaType *type)
{
    return type->base == SA_ARRAY ? type->element : type;
}

gboolean
sa_type_is_structured(const SaType *type)
{
    const SaTypeKind kind = sa_type_kind(sa_type_scalar(type));

    return kind == SA_TYPE_KIND_RANGE || kind == SA_TYPE_KIND_COMPOSITE;
}

char *
sa_type_base_name(const SaType *type)
{
    switch (type->base) {
    case SA_UNKNOWN:
        return g_strdup(type->neutral);
    case SA_BINARY:
        return g_strdup("binary");
    case SA_BITS:
        return g_strdup("bits");
    case SA_ARRAY: {
        g_autofree char *element = sa_type_base_name(type->element);

        return g_strconcat(element, "[]", NULL);
    }
    default:
        return g_strndup(type->neutral, strcspn(type->neutral, "( "));
    }
}

int
sa_type_compare(const SaType *a, const SaType *b)
{
    int order = strcmp(a->native, b->native);

    if (order == 0)
        order = strcmp(a->neutral, b->neutral);
    if (order == 0)
        order = g_strcmp0(a->alias, b->alias);
    if (order == 0)
        order = (int)sa_type_scalar(a)->traits - (int)sa_type_scalar(b)->traits;
    return order;
}
