#include "flows/value-types.h"

#include "types/decimal.h"
#include "types/type.h"

#include <string.h>

enum {
    DIGITS_OF_A_ROW_COUNT = 19,
    DIGITS_OF_A_YEAR = 4,
    LARGEST_PRECISION = 1000,
};

const SaType sa_null_type = { .base = SA_UNKNOWN, .neutral = "null" };

gboolean
sa_value_is_text(const SaType *type)
{
    return type->base == SA_STRING || type->base == SA_ENUM || type->base == SA_SET;
}

gboolean
sa_value_is_number(const SaType *type)
{
    return sa_type_is_number(type) || type->base == SA_YEAR;
}

gboolean
sa_value_is_boolean(const SaType *type)
{
    if (type->base == SA_BOOLEAN || (type->traits & SA_MEANS_BOOLEAN))
        return TRUE;
    return type->base == SA_BITFIELD && type->length == 1;
}

static SaType *
new_number_type(const char *number)
{
    const char *digits = number[0] == '-' ? number + 1 : number;
    const char *point = strchr(digits, '.');
    const int scale = point ? (int)strlen(point + 1) : 0;

    if (strpbrk(digits, "eE"))
        return sa_type_new(0, "float64");
    if (scale == 0 && sa_decimal_compare(digits, "2147483647") <= 0)
        return sa_type_new(0, "int32");
    if (scale == 0 && sa_decimal_compare(digits, "9223372036854775807") <= 0)
        return sa_type_new(0, "int64");
    return sa_type_new(0, "decimal(%d,%d)", MAX(sa_decimal_magnitude(digits), 0) + scale, scale);
}

const SaType *
sa_literal_type(SaLattice *lattice, const SaExpr *literal)
{
    if (literal->kind == SA_EXPR_NUMBER)
        return sa_lattice_keep(lattice, new_number_type(literal->text));
    if (literal->kind == SA_EXPR_BOOLEAN)
        return sa_lattice_keep(lattice, sa_type_new(0, "boolean"));
    if (literal->kind == SA_EXPR_STRING) {
        const char *charset = g_str_is_ascii(literal->text) ? " ascii" : "";

        return sa_lattice_keep(lattice, sa_type_new(0, "string(%ld)%s", g_utf8_strlen(literal->text, -1), charset));
    }
    return &sa_null_type;
}

static gint64
labels_length(const SaType *type)
{
    gint64 longest = 0;
    gint64 all_with_commas = 0;

    SA_EACH(const char, label, type->labels) {
        const gint64 length = g_utf8_strlen(label, -1);

        longest = MAX(longest, length);
        all_with_commas += length + 1;
    }
    return type->base == SA_SET ? all_with_commas : longest;
}

/* The most characters that a value takes as text. */
static gint64
text_length(const SaType *type)
{
    static const struct {
        SaBase base;
        int length;
    } fixed_lengths[] = {
        { SA_BOOLEAN, 5 }, { SA_FLOAT, 24 },    { SA_DATE, 13 }, { SA_TIMESTAMP, 44 },
        { SA_TIME, 27 },   { SA_DURATION, 20 }, { SA_YEAR, 4 },  { SA_UUID, 36 },
    };

    if (type == &sa_null_type)
        return 0;
    if (type->base == SA_STRING)
        return sa_string_characters(type);
    if (type->base == SA_ENUM || type->base == SA_SET)
        return labels_length(type);
    if ((type->base == SA_INTEGER || type->base == SA_DECIMAL) && type->max)
        return (gint64)MAX(strlen(type->min), strlen(type->max));
    for (gsize i = 0; i < G_N_ELEMENTS(fixed_lengths); i++)
        if (fixed_lengths[i].base == type->base)
            return fixed_lengths[i].length;
    return SA_UNBOUNDED;
}

static gboolean
is_ascii_as_text(const SaType *type)
{
    if (sa_value_is_text(type))
        return g_strcmp0(type->charset, "ascii") == 0;
    return text_length(type) != SA_UNBOUNDED;
}

const SaType *
sa_concatenation_type(SaLattice *lattice, const SaType *const *operands, guint count, gboolean has_format)
{
    gint64 length = 0;
    const char *charset = "ascii";
    guint traits = 0;

    if (count == 1 && operands[0]->base == SA_STRING)
        return operands[0];
    for (guint i = 0; i < count; i++) {
        const SaType *type = operands[i];

        length += text_length(type);
        if (!is_ascii_as_text(type))
            charset = "utf8";
        traits |= type->traits & SA_HOLDS_HUGE;
        if (type->base == SA_STRING)
            traits |= type->traits & SA_HOLDS_NUL;
    }
    if (has_format || length >= SA_UNBOUNDED)
        return sa_lattice_keep(lattice, sa_type_new(traits, "string"));
    return sa_lattice_keep(lattice, sa_type_new(traits, "string(%d) %s", (int)length, charset));
}

static int
digits_before_point(const SaType *type)
{
    if (type->max)
        return MAX(sa_decimal_magnitude(type->max), 0);
    return type->base == SA_YEAR ? DIGITS_OF_A_YEAR : 0;
}

/* The digits that adding so many values may carry into. */
static int
carry_digits(SaGives operation, guint count)
{
    int digits = 0;

    if (operation == SA_GIVES_SUM)
        return DIGITS_OF_A_ROW_COUNT;
    if (operation != SA_GIVES_ADDITION)
        return 0;
    for (guint additions = count - 1; additions > 0; additions /= 10)
        digits++;
    return digits;
}

/* Exact numbers keep every digit. One float among them makes a float. */
const SaType *
sa_arithmetic_type(SaLattice *lattice, SaGives operation, const SaType *const *operands, guint count)
{
    gboolean is_float = FALSE;
    gboolean is_bounded = operation != SA_GIVES_QUOTIENT;
    gint64 whole_digits = 0;
    gint64 scale = 0;
    guint traits = 0;

    for (guint i = 0; i < count; i++) {
        const SaType *type = operands[i];

        traits |= type->traits & (SA_HOLDS_NAN | SA_HOLDS_INFINITY);
        if (type->base == SA_FLOAT)
            is_float = TRUE;
        if (sa_type_is_number(type) && !type->max)
            is_bounded = FALSE;
        if (operation == SA_GIVES_PRODUCT) {
            whole_digits += digits_before_point(type);
            scale += MAX(type->scale, 0);
        } else {
            whole_digits = MAX(whole_digits, digits_before_point(type));
            scale = MAX(scale, type->scale);
        }
    }
    const gint64 precision = whole_digits + carry_digits(operation, count) + scale;
    if (is_float)
        return sa_lattice_keep(lattice, sa_type_new(traits, "float64"));
    if (!is_bounded || precision > LARGEST_PRECISION)
        return sa_lattice_keep(lattice, sa_type_new(traits, "decimal"));
    return sa_lattice_keep(lattice, sa_type_new(traits, "decimal(%d,%d)", (int)MAX(precision, 1), (int)scale));
}
