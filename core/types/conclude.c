#include "types/conclude.h"

#include "base/hash.h"
#include "base/names.h"
#include "base/text.h"
#include "types/fit.h"
#include "types/type.h"

/* The provider's first proposal that is safe; among those, one of the kind that the target has now. */
static const char *
suggest(SaArena *arena, const SaType *from, const SaType *to)
{
    if (to->dialect == NULL)
        return from->neutral;
    if (to->dialect->propose_types == NULL)
        return NULL;

    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(g_free);
    const char *first_safe = NULL;

    to->dialect->propose_types(from, to->dialect, proposals);
    SA_EACH(const char, spelling, proposals) {
        g_autoptr(SaType) type = sa_type_read(spelling, to->dialect);

        if (type == NULL || !sa_fit_is_safe(from, type))
            continue;
        if (sa_type_kind(type) == sa_type_kind(to))
            return sa_arena_text(arena, spelling);
        if (first_safe == NULL)
            first_safe = spelling;
    }
    return sa_arena_text(arena, first_safe);
}

static gboolean
is_modelled(const SaType *type)
{
    const SaType *scalar = sa_type_scalar(type);

    SA_EACH(const SaTypeField, field, scalar->fields) {
        if (!is_modelled(field->type))
            return FALSE;
    }
    return scalar->base != SA_UNKNOWN;
}

static void
append_why_undecided(GString *advice, const SaVerdict *verdict)
{
    const char *reason = "a type is not modelled";

    if (is_modelled(verdict->from) && is_modelled(verdict->to))
        reason = "a ? in a label may stand for another character";
    g_string_append_printf(advice, "cannot be judged: %s. Check it by hand, then waive it.", reason);
}

static void
append_loss_and_remedy(GString *advice, SaArena *arena, SaVerdict *verdict)
{
    const SaDialect *dialect = verdict->to->dialect;
    g_autofree char *effects = sa_mask_text(verdict->causes, sa_cause_effects, " and ");

    g_string_append(advice, effects);
    if (verdict->witness != NULL) {
        const char *witness = sa_shorten(arena, verdict->witness);

        g_string_append_printf(advice, " (e.g. %s)", sa_witness_text(arena, verdict->from, witness));
    }
    verdict->loss_text = sa_arena_text(arena, advice->str);
    if (verdict->suggestion != NULL)
        g_string_append_printf(advice, ". Use %s.", sa_shorten(arena, verdict->suggestion));
    else if (dialect != NULL && dialect->propose_types != NULL)
        g_string_append_printf(advice, ". No %s type holds every value: convert or limit the data.", dialect->engine);
    else
        g_string_append(advice, ". Use a type that holds every value.");
}

static const char *
advise(SaArena *arena, SaVerdict *verdict)
{
    const char *from = sa_shorten(arena, verdict->from->native);
    const char *to = sa_shorten(arena, verdict->to->native);
    g_autoptr(GString) advice = g_string_new(NULL);

    g_string_printf(advice, "%s -> %s ", from, to);
    if (verdict->outcome == SA_UNDECIDED)
        append_why_undecided(advice, verdict);
    else
        append_loss_and_remedy(advice, arena, verdict);
    return sa_arena_text(arena, advice->str);
}

static void
set_digest(SaVerdict *verdict)
{
    SaHash hash;

    sa_hash_start(&hash);
    sa_hash_add_text(&hash, verdict->from->neutral);
    sa_hash_add_text(&hash, verdict->to->neutral);
    sa_hash_finish(&hash, verdict->digest, sizeof(verdict->digest));
}

static void
sum_up_losses(SaVerdict *verdict)
{
    guint caveats = 0;

    SA_EACH(const SaLoss, loss, verdict->losses) {
        if (loss->cause != 0 && verdict->causes == 0)
            verdict->witness = loss->witness;
        verdict->causes |= loss->cause;
        caveats |= loss->caveat;
    }
    if (verdict->causes != 0)
        verdict->outcome = SA_LOSSY;
    else
        verdict->caveats = caveats;
}

void
sa_verdict_conclude(SaArena *arena, SaVerdict *verdict)
{
    set_digest(verdict);
    if (verdict->outcome == SA_INCOMPATIBLE)
        verdict->causes = 1U << SA_CAUSE_KIND;
    else
        sum_up_losses(verdict);
    if (verdict->causes != 0) {
        verdict->cause_text = sa_arena_take(arena, sa_mask_text(verdict->causes, sa_cause_names, ", "));
        verdict->suggestion = suggest(arena, verdict->from, verdict->to);
    }
    if (!sa_verdict_is_safe(verdict))
        verdict->advice = advise(arena, verdict);
}
