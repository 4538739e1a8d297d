#include "rules/size-condition.h"

#include "expr/node.h"
#include "types/type.h"

static const SaExpr *
number(SaArena *arena, gint64 value)
{
    return sa_expr_new_leaf(arena, SA_EXPR_NUMBER, sa_arena_printf(arena, "%" G_GINT64_FORMAT, value));
}

static const SaExpr *
length_of(SaArena *arena, const SaColumn *column)
{
    return sa_expr_new_unary(arena, SA_EXPR_CALL, "octet_length",
                             sa_expr_new_leaf(arena, SA_EXPR_COLUMN, column->name));
}

const SaExpr *
sa_length_condition(SaArena *arena, const SaColumn *column, gint64 most_bytes)
{
    return sa_expr_new_binary(arena, SA_EXPR_COMPARE, "<=", length_of(arena, column), number(arena, most_bytes));
}

gboolean
sa_layout_is_of_elements(const SaLayout *layout)
{
    const SaLayoutField *first = layout->fields->len > 0 ? layout->fields->pdata[0] : NULL;

    return first && layout->limit->flags & SA_SIZE_OF_EACH_ITEM && first->column->type->element;
}

/* A CASE that is 0 for NULL. The caller adds the rest. */
static SaExpr *
new_size_case(SaArena *arena, const SaColumn *column)
{
    SaExpr *size = sa_expr_new_branch(arena, SA_EXPR_CASE, NULL);
    const SaExpr *value = sa_expr_new_leaf(arena, SA_EXPR_COLUMN, column->name);

    sa_expr_append(arena, size, sa_expr_new_unary(arena, SA_EXPR_IS_NULL, NULL, value));
    sa_expr_append(arena, size, number(arena, 0));
    return size;
}

static const SaExpr *
length_plus(SaArena *arena, const SaColumn *column, guint bytes)
{
    return sa_expr_new_binary(arena, SA_EXPR_OPERATOR, "+", length_of(arena, column), number(arena, bytes));
}

static const SaExpr *
size_of_string(SaArena *arena, const SaSizeLimit *limit, const SaLayoutField *field)
{
    const SaColumn *column = field->column;
    const gint64 longest_inline = field->can_overflow ? limit->longest_inline : SA_UNBOUNDED;
    SaExpr *size = new_size_case(arena, column);
    guint length_bytes = limit->short_length_bytes;

    if (column->type->storage.can_overflow && longest_inline > SA_LONGEST_SHORT_VALUE) {
        sa_expr_append(arena, size, sa_length_condition(arena, column, SA_LONGEST_SHORT_VALUE));
        sa_expr_append(arena, size, length_plus(arena, column, length_bytes));
        length_bytes = limit->long_length_bytes;
    }
    if (field->can_overflow)
        sa_expr_append(arena, size, sa_length_condition(arena, column, longest_inline));
    sa_expr_append(arena, size, length_plus(arena, column, length_bytes));
    if (field->can_overflow)
        sa_expr_append(arena, size, number(arena, limit->overflow_bytes));
    return size;
}

/* Whether the source's value has the bytes that the target will store. */
static gboolean
has_known_length(const SaLayout *layout, const SaLayoutField *field)
{
    const SaType *source = field->source->type;
    const SaType *target = field->column->type;

    if (sa_layout_is_of_elements(layout)) {
        source = sa_type_scalar(source);
        target = sa_type_scalar(target);
    }
    if (source->base != target->base || target->fixed || field->column->flags & SA_COLUMN_COMPRESSED)
        return FALSE;
    return target->base == SA_STRING || target->base == SA_BINARY;
}

/* By halves, since a server limits how deep an expression may be. */
static const SaExpr *
sum_of(SaArena *arena, const GPtrArray *terms, guint start, guint end)
{
    const guint middle = (start + end) / 2;

    if (end - start == 1)
        return terms->pdata[start];
    return sa_expr_new_binary(arena, SA_EXPR_OPERATOR, "+", sum_of(arena, terms, start, middle),
                              sum_of(arena, terms, middle, end));
}

const SaExpr *
sa_layout_condition(SaArena *arena, const SaLayout *layout, gboolean *is_exact)
{
    g_autoptr(GPtrArray) sizes = g_ptr_array_new();
    gint64 constant = layout->overhead;

    *is_exact = layout->is_exact;
    SA_EACH(const SaLayoutField, field, layout->fields) {
        const gint64 most = sa_layout_field_bytes(layout, field);
        const gboolean is_nullable = !(field->column->flags & SA_COLUMN_NOT_NULL);

        if (sa_layout_field_varies(field) && has_known_length(layout, field)) {
            g_ptr_array_add(sizes, (gpointer)size_of_string(arena, layout->limit, field));
            continue;
        }
        if (most >= SA_UNBOUNDED)
            return NULL;
        if (field->column->type->storage.is_variable || (is_nullable && !field->source))
            *is_exact = FALSE;
        if (is_nullable && field->source && layout->limit->null_map_unit > 0) {
            SaExpr *size = new_size_case(arena, field->column);

            sa_expr_append(arena, size, number(arena, most));
            g_ptr_array_add(sizes, size);
        } else {
            constant += most;
        }
    }
    g_ptr_array_add(sizes, (gpointer)number(arena, constant));
    const SaExpr *size = sum_of(arena, sizes, 0, sizes->len);

    return sa_expr_new_binary(arena, SA_EXPR_COMPARE, "<=", size, number(arena, layout->limit->max_bytes));
}
