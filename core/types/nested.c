#include "types/nested.h"

#include "base/names.h"
#include "base/tree.h"
#include "types/parts.h"
#include "types/type.h"

/* Each level of a composite can repeat the one below many times, so depth alone does not bound its size. */
#define LONGEST_SPELLING (1 << 20)

/* 0 for a type that holds no other. */
static guint
depth_of(const SaType *type)
{
    guint deepest_field = 0;

    if (type->element != NULL)
        return 1 + depth_of(type->element);
    if (type->subtype != NULL)
        return 1 + depth_of(type->subtype);
    if (type->fields == NULL)
        return 0;
    SA_EACH(const SaTypeField, field, type->fields) {
        const guint depth = depth_of(field->type);

        deepest_field = MAX(deepest_field, depth);
    }
    return 1 + deepest_field;
}

static gboolean
can_be_nested(const SaType *type)
{
    return type != NULL && depth_of(type) < SA_DEPTH_LIMIT;
}

static SaType *
new_outer_type(SaBase base, const char *spelling)
{
    SaType *type = g_new0(SaType, 1);

    type->base = base;
    type->neutral = g_strdup(spelling);
    type->native = g_strdup(spelling);
    return type;
}

/* A snapshot stores only the outermost type's traits, so those of an inner type are part of the spelling. */
static void
append_inner_type(GString *spelling, const SaType *type)
{
    const guint traits = sa_type_scalar(type)->traits;

    g_string_append(spelling, type->neutral);
    if (traits != 0) {
        g_autofree char *names = sa_mask_text(traits, sa_trait_names, " ");

        g_string_append_printf(spelling, " {%s}", names);
    }
}

SaType *
sa_type_new_array(SaType *element)
{
    if (element != NULL && element->base == SA_ARRAY) /* No engine enforces the number of dimensions. */
        return element;
    if (!can_be_nested(element)) {
        sa_type_free(element);
        return NULL;
    }

    g_autofree char *spelling = g_strconcat(element->neutral, "[]", NULL);
    SaType *array = new_outer_type(SA_ARRAY, spelling);
    array->element = element;
    return array;
}

/* The order of text and labels depends on more than their type, so what a range of them contains does too. */
static gboolean
has_fixed_order(const SaType *type)
{
    const SaTypeKind kind = sa_type_kind(type);

    return kind == SA_TYPE_KIND_NUMBER || kind == SA_TYPE_KIND_TIMESTAMP || kind == SA_TYPE_KIND_TIME;
}

static SaType *
new_range(SaBase base, const char *name, SaType *subtype)
{
    if (subtype == NULL || !has_fixed_order(subtype)) {
        sa_type_free(subtype);
        return NULL;
    }

    g_autoptr(GString) spelling = g_string_new(name);
    g_string_append_c(spelling, '(');
    append_inner_type(spelling, subtype);
    g_string_append_c(spelling, ')');

    SaType *range = new_outer_type(base, spelling->str);
    range->subtype = subtype;
    return range;
}

SaType *
sa_type_new_range(SaType *subtype)
{
    return new_range(SA_RANGE, "range", subtype);
}

SaType *
sa_type_new_multirange(SaType *subtype)
{
    return new_range(SA_MULTIRANGE, "multirange", subtype);
}

SaType *
sa_type_new_from_fields(GPtrArray *fields)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) spelling = g_string_new("composite(");
    const char *separator = "";

    SA_EACH(const SaTypeField, field, fields) {
        const gboolean is_new_name = g_hash_table_add(names, field->name);

        if (!is_new_name || !can_be_nested(field->type))
            return NULL;
        g_string_append(spelling, separator);
        sa_append_quoted(spelling, field->name, '\'');
        g_string_append_c(spelling, ' ');
        append_inner_type(spelling, field->type);
        separator = ", ";
    }
    g_string_append_c(spelling, ')');
    if (spelling->len > LONGEST_SPELLING || !g_utf8_validate(spelling->str, -1, NULL))
        return NULL;

    SaType *composite = new_outer_type(SA_COMPOSITE, spelling->str);
    composite->fields = g_ptr_array_ref(fields);
    return composite;
}

SaType *
sa_type_new_composite(guint n_fields, const char *const *names, SaType *const *types)
{
    g_autoptr(GPtrArray) fields = sa_type_fields_new();

    for (guint i = 0; i < n_fields; i++)
        sa_type_fields_add(fields, names[i], types[i]);
    return sa_type_new_from_fields(fields);
}
