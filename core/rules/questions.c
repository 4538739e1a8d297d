/* What probes are asked, and what their answers do to the findings. */
#include "rules/audit.h"

#include <string.h>

void
sa_audit_ask(SaAudit *audit, SaFinding *finding, const SaSource *source, const SaTable *table, const SaProbe *probe)
{
    if (!finding || !audit->job->probe)
        return;
    SaQuestion *question = sa_arena_make(audit->arena, SaQuestion, 1);
    *question = (SaQuestion){ source, table, *probe, -1 };
    question->probe.unfit = -1;
    finding->question = g_hash_table_lookup(audit->questions, question); /* Each tenant asks the same of a template. */
    if (!finding->question)
        g_hash_table_add(audit->questions, finding->question = question);
    g_ptr_array_add(audit->result->probed, finding);
}

void
sa_finding_uncounted(SaResult *result, SaFinding *finding, const char *why)
{
    if (finding && result->job->probe)
        finding->message = sa_arena_printf(result->arena, "%s Rows were not counted: %s.", finding->message, why);
}

static void
ask_losses(SaAudit *audit, SaFinding *finding, SaColumnOf at, const GPtrArray *losses)
{
    static const char zone_unknown[] = "no query can tell which time zone a value was meant in";
    SaLimit *limits = sa_arena_make(audit->arena, SaLimit, losses->len);
    SaProbe probe = { SA_PROBE_VALUES, at.column, .limits = limits };

    SA_EACH(const SaLoss, loss, losses) {
        if (loss->limit.kind == SA_LIMIT_UNCOUNTED)
            finding->left_uncounted = zone_unknown;
        else
            limits[probe.n_limits++] = loss->limit;
    }
    if (probe.n_limits > 0)
        sa_audit_ask(audit, finding, audit->job->source, at.table, &probe);
    else if (finding->left_uncounted)
        sa_finding_uncounted(audit->result, finding, finding->left_uncounted);
    else
        sa_finding_uncounted(audit->result, finding, "whether a value converts depends on how it is copied");
}

void
sa_audit_ask_values(SaAudit *audit, SaFinding *finding, SaColumnOf at, const SaVerdict *verdict)
{
    if (!finding || !audit->job->probe)
        return;
    g_autoptr(GPtrArray) losses = g_ptr_array_copy(verdict->losses, NULL, NULL);

    if (verdict->bets)
        g_ptr_array_extend(losses, verdict->bets, NULL, NULL);
    ask_losses(audit, finding, at, losses);
}

void
sa_audit_ask_bets(SaAudit *audit, SaFinding *finding, SaColumnOf at, const SaVerdict *verdict)
{
    if (finding && audit->job->probe)
        ask_losses(audit, finding, at, verdict->bets);
}

void
sa_audit_ask_caveat(SaAudit *audit, SaFinding *finding, SaColumnOf at, const SaVerdict *verdict, SaCaveat caveat)
{
    if (!finding || !audit->job->probe)
        return;
    g_autoptr(GPtrArray) losses = g_ptr_array_new();

    SA_EACH(SaLoss, loss, verdict->losses)
        if (loss->caveat == 1U << caveat)
            g_ptr_array_add(losses, loss);
    ask_losses(audit, finding, at, losses);
}

/* Why the count may be too low, or NULL if it is exact. */
static const char *
why_inexact(const SaFinding *finding)
{
    const SaProbe *probe = &finding->question->probe;

    if (probe->unfit >= 0 && !probe->partial)
        return finding->left_uncounted;
    return probe->remark ? probe->remark : "no query can decide it on this server";
}

static void
leave_uncounted(SaResult *result, SaFinding *finding, const char *why)
{
    sa_finding_uncounted(result, finding, why);
    /* A table that could not be probed at all is a problem already. */
    if (!finding->tentative || finding->question->rows < 0)
        return;
    g_ptr_array_add(result->notes,
                    sa_arena_printf(result->arena, "%s was not probed for %s: %s",
                                    sa_path_text(result->arena, finding->schema, finding->table, finding->column),
                                    finding->cause ? finding->cause : sa_rules[finding->rule].id, why));
}

static void
settle(SaResult *result, SaFinding *finding)
{
    const SaProbe *probe = &finding->question->probe;
    const char *inexact = why_inexact(finding);

    if (inexact && probe->unfit <= 0) { /* A zero that may be too low settles nothing. */
        leave_uncounted(result, finding, inexact);
        return;
    }
    finding->rows_checked = finding->question->rows;
    finding->rows_unfit = probe->unfit;
    if (probe->unfit > 0)
        finding->tentative = FALSE;
    if (inexact)
        finding->message = sa_arena_printf(result->arena, "%s More rows may not fit: %s.", finding->message, inexact);
    else if (probe->remark)
        finding->message = sa_arena_printf(result->arena, "%s Run: %s", finding->message, probe->remark);
}

void
sa_settle_questions(SaResult *result)
{
    SA_EACH(SaFinding, finding, result->probed)
        settle(result, finding);
}
