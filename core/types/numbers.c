/* Integers, decimals and floats. */
#include "types/inquiry.h"

#include "types/decimal.h"

#include <math.h>
#include <stdlib.h>

enum {
    FLOAT32_DIGITS = 7, /* A float32 tells apart all decimals of so many digits, between 0.1 and 10,000,000. */
};

/* A value of one digit, so many places after the point. */
static const char *
digit_at(SaInquiry *inquiry, int scale)
{
    return sa_arena_take(inquiry->arena, sa_decimal_largest(1, scale));
}

static gboolean
is_free_float(const SaType *type)
{
    return type->base == SA_FLOAT && type->precision == SA_UNBOUNDED;
}

/* The largest value that one can write into the type. */
static const char *
largest(SaInquiry *inquiry, const SaType *type)
{
    if (type->base != SA_FLOAT || is_free_float(type))
        return type->max;
    const char *nines = sa_arena_take(inquiry->arena, sa_decimal_largest(type->precision, type->scale));
    return sa_decimal_compare(nines, type->max) < 0 ? nines : type->max;
}

/* The shortest decimal that reads back as a float, which is what a client sends for it. */
static char *
as_sent(double value, int bits)
{
    for (int digits = 1;; digits++) {
        g_autofree char *text = g_strdup_printf("%.*g", digits, value);

        if (bits == 32 ? strtof(text, NULL) == (float)value : strtod(text, NULL) == value)
            return g_steal_pointer(&text);
    }
}

/* A probe compares floats as floats, so their bound is the last float that is sent as a value within it. */
static const char *
bound_for(SaInquiry *inquiry, const SaType *from, const SaType *to, const char *bound)
{
    const double nearest = from->bits == 32 ? strtof(bound, NULL) : strtod(bound, NULL);

    if (!is_free_float(from) || is_free_float(to) || !isfinite(nearest))
        return bound;
    g_autofree char *sent = as_sent(fabs(nearest), from->bits);
    const gboolean is_within = sa_decimal_compare(sent, bound + (*bound == '-')) <= 0;
    return sa_arena_printf(inquiry->arena, "%.16e",
                           is_within          ? nearest
                           : from->bits == 32 ? nextafterf((float)nearest, 0)
                                              : nextafter(nearest, 0));
}

static void
inquire_range(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    if (to->max && (!from->max || sa_decimal_compare(from->max, to->max) > 0))
        sa_inquiry_add(inquiry, SA_CAUSE_RANGE,
                       (SaLimit){ SA_LIMIT_MAX, .text = bound_for(inquiry, from, to, to->max) },
                       from->max ? largest(inquiry, from)
                                 : sa_arena_printf(inquiry->arena, "1e%d", sa_decimal_magnitude(to->max)));
    if (to->min && (!from->min || sa_decimal_compare(from->min, to->min) < 0))
        sa_inquiry_add(inquiry, SA_CAUSE_RANGE,
                       (SaLimit){ SA_LIMIT_MIN, .text = bound_for(inquiry, from, to, to->min) },
                       from->min ? from->min : sa_arena_printf(inquiry->arena, "-1e%d", sa_decimal_magnitude(to->min)));
}

static void
inquire_scale(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    /* A float crosses as the shortest decimal that reads back as it, and none of those has more places. */
    const int scale = is_free_float(from) ? (from->bits == 32 ? 45 : 324) : from->scale;

    if (scale > to->scale)
        sa_inquiry_add(inquiry, SA_CAUSE_SCALE, (SaLimit){ SA_LIMIT_SCALE, .number = to->scale },
                       from->base == SA_INTEGER && from->max
                           ? from->max
                           : digit_at(inquiry, from->scale == SA_UNBOUNDED ? to->scale + 1 : scale));
}

static void
inquire_float(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    const SaLimit exact = { SA_LIMIT_FLOAT, .number = to->bits };
    const char *first_gap = to->bits == 32 ? "16777217" : "9007199254740993";

    if (from->base == SA_INTEGER) {
        if (!from->max || !from->min || sa_decimal_compare(from->max, first_gap) >= 0 ||
            (*from->min == '-' && sa_decimal_compare(from->min + 1, first_gap) >= 0))
            sa_inquiry_add(inquiry, SA_CAUSE_PRECISION, exact, first_gap);
    } else if (from->base == SA_FLOAT) {
        if (from->bits > to->bits && MIN(from->precision, to->precision) > FLOAT32_DIGITS)
            sa_inquiry_add(
                inquiry, SA_CAUSE_PRECISION, exact,
                is_free_float(from)
                    ? "0.30000000000000004"
                    : sa_arena_take(inquiry->arena, sa_decimal_largest(MIN(from->precision, 15), from->scale)));
    } else { /* The policy: a decimal is often money, and no width makes a float fit for that. */
        sa_inquiry_add(inquiry, SA_CAUSE_EXACTNESS, exact, from->scale == SA_UNBOUNDED ? "0.1" : from->max);
    }
}

void
sa_inquire_numbers(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    inquire_range(inquiry, from, to);
    inquire_scale(inquiry, from, to);
    if (to->base == SA_FLOAT)
        inquire_float(inquiry, from, to);
}
