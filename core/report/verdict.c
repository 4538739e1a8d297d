/* One verdict, explained. */
#include "report/report.h"

#include "base/text.h"

void
sa_report_verdict_text(const SaVerdict *verdict, SaOut *out)
{
    static const char *const meanings[] = {
        [SA_EQUAL] = "both hold the same values",         [SA_WIDENING] = "every value survives",
        [SA_LOSSY] = "some value is changed or rejected", [SA_INCOMPATIBLE] = "the target holds another kind of value",
        [SA_UNDECIDED] = "it cannot be judged",
    };
    const gboolean is_forgiven = verdict->edge && !verdict->causes;
    g_autoptr(SaArena) arena = sa_arena_new();
    guint told = 0;

    sa_append_line(out->text, "%s: %s", sa_outcome_names[verdict->outcome],
                   is_forgiven ? "a reviewed edge forgives what is lost" : meanings[verdict->outcome]);
    sa_append_line(out->text, "  from        %s, which holds %s", verdict->from->native, verdict->from->neutral);
    sa_append_line(out->text, "  to          %s, which holds %s", verdict->to->native, verdict->to->neutral);
    SA_EACH(const SaLoss, loss, verdict->losses) {
        const int cause = g_bit_nth_lsf(loss->cause & ~told, -1);

        if (cause >= 0)
            sa_append_line(out->text, "  cause       %s: the target %s; witness %s", sa_cause_names[cause],
                           sa_cause_effects[cause], sa_witness_text(arena, verdict->from, loss->witness));
        told |= loss->cause;
    }
    if (verdict->outcome == SA_INCOMPATIBLE)
        sa_append_line(out->text, "  cause       kind: values would need converting, and may not read back");
    for (SaCaveat caveat = 0; caveat < SA_N_CAVEATS; caveat++)
        if (verdict->caveats & 1U << caveat)
            sa_append_line(out->text, "  caveat      %s: %s", sa_caveat_names[caveat], sa_caveat_effects[caveat]);
    if (verdict->edge)
        sa_append_line(out->text, "  edge        %s", verdict->edge);
    if (verdict->outcome == SA_UNDECIDED)
        sa_append_line(out->text, "  reason      %s", verdict->advice);
    else if (verdict->suggestion)
        sa_append_line(out->text, "  suggestion  %s", verdict->suggestion);
    else if (verdict->causes)
        sa_append_line(out->text, "  suggestion  none: no %s type holds every value", verdict->to->dialect->engine);
}

void
sa_report_verdict_json(const SaVerdict *verdict, SaOut *out)
{
    SaJson json = { .out = out };

    sa_json_open(&json, NULL, '{', FALSE);
    sa_json_text(&json, "from", verdict->from->neutral);
    sa_json_text(&json, "to", verdict->to->neutral);
    sa_json_text(&json, "verdict", sa_outcome_names[verdict->outcome]);
    sa_json_mask(&json, "causes", verdict->causes, sa_cause_names);
    sa_json_mask(&json, "caveats", verdict->caveats, sa_caveat_names);
    sa_json_text(&json, "witness", verdict->witness);
    sa_json_text(&json, "suggestion", verdict->suggestion);
    sa_json_text(&json, "edge", verdict->edge);
    sa_json_text(&json, "message", verdict->advice);
    sa_json_close(&json, '}');
}
