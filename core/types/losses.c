#include "types/losses.h"

#include <string.h>

enum {
    LONGEST_SPELT_OUT = 12,
};

static void
add(SaFit *fit, SaLoss loss)
{
    SaLoss *kept = sa_arena_make(fit->arena, SaLoss, 1);

    *kept = loss;
    g_ptr_array_add(fit->losses, kept);
}

void
sa_fit_add_loss(SaFit *fit, SaCause cause, SaLimit limit, const char *witness)
{
    add(fit, (SaLoss){ .cause = 1U << cause, .limit = limit, .witness = witness });
}

void
sa_fit_add_caveat(SaFit *fit, SaCaveat caveat, SaTrait trait, const char *witness)
{
    const SaLimit limit = { .kind = SA_LIMIT_ORDINARY, .number = trait };

    add(fit, (SaLoss){ .caveat = 1U << caveat, .limit = limit, .witness = witness });
}

const char *
sa_fit_repeat(SaFit *fit, gint64 count, const char *character)
{
    if (count > LONGEST_SPELT_OUT)
        return sa_arena_printf(fit->arena, "%" G_GINT64_FORMAT " x '%s'", count, character);

    char *text = sa_arena_alloc(fit->arena, (gsize)count * strlen(character) + 1);
    char *end = text;
    for (gint64 i = 0; i < count; i++)
        end = g_stpcpy(end, character);
    return text;
}

const SaType *
sa_fit_neutral_type(SaFit *fit, const char *spelling)
{
    return sa_arena_own(fit->arena, sa_type_read(spelling, NULL), (GDestroyNotify)sa_type_free);
}

void
sa_fit_wrap_limits(SaFit *fit, guint first, SaLimit outer)
{
    for (guint i = first; i < fit->losses->len; i++) {
        SaLoss *loss = g_ptr_array_index(fit->losses, i);

        if (loss->limit.kind == SA_LIMIT_UNCOUNTED)
            continue;
        SaLimit *inner = sa_arena_make(fit->arena, SaLimit, 1);
        *inner = loss->limit;
        loss->limit = outer;
        loss->limit.inner = inner;
    }
}

void
sa_fit_wrap_witnesses(SaFit *fit, guint first, const char *before, const char *after)
{
    for (guint i = first; i < fit->losses->len; i++) {
        SaLoss *loss = g_ptr_array_index(fit->losses, i);

        loss->witness = sa_arena_printf(fit->arena, "%s%s%s", before, loss->witness, after);
    }
}
