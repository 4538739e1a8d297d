/* Vectors of floats, by their dimensions and the width of their elements. */
#include "types/losses.h"

enum {
    MOST_ZEROS_SPELT_OUT = 4,
};

/* Zeros, and then one other element: [0,0,1], or [255 x '0,'1]. */
static const char *
vector_of(SaFit *fit, const char *last, int dimensions)
{
    if (dimensions - 1 > MOST_ZEROS_SPELT_OUT)
        return sa_arena_printf(fit->arena, "[%d x '0,'%s]", dimensions - 1, last);
    return sa_arena_printf(fit->arena, "[%s%s]", sa_fit_repeat(fit, dimensions - 1, "0,"), last);
}

void
sa_fit_vectors(SaFit *fit, const SaType *from, const SaType *to)
{
    const int fewest = from->fixed ? from->length : 1;

    if (from->length > to->length) {
        const SaLimit limit = { .kind = SA_LIMIT_LONGEST, .number = to->length };

        sa_fit_add_loss(fit, SA_CAUSE_LENGTH, limit, vector_of(fit, "1", MAX(fewest, to->length + 1)));
    }
    if (to->fixed && fewest < to->length) {
        const SaLimit limit = { .kind = SA_LIMIT_SHORTEST, .number = to->length };

        sa_fit_add_loss(fit, SA_CAUSE_LENGTH, limit, vector_of(fit, "1", fewest));
    }
    if (from->bits > to->bits) { /* A float16 ends at 65504, and has 11 significant bits. */
        const SaLimit in_range = { .kind = SA_LIMIT_MAX, .text = "65504" };
        const SaLimit exact = { .kind = SA_LIMIT_FLOAT, .number = to->bits };

        sa_fit_add_loss(fit, SA_CAUSE_RANGE, in_range, vector_of(fit, "70000", fewest));
        sa_fit_add_loss(fit, SA_CAUSE_PRECISION, exact, vector_of(fit, "2049", fewest));
    }
}
