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

void
sa_audit_ask_values(SaAudit *audit, SaFinding *finding, SaColumnOf at, const SaVerdict *verdict, guint caveat)
{
    if (!audit->job->probe)
        return;
    SaLimit *limits = sa_arena_make(audit->arena, SaLimit, verdict->losses->len);
    SaProbe probe = { SA_PROBE_VALUES, at.column, .limits = limits };

    SA_EACH(const SaLoss, loss, verdict->losses)
        if (!caveat || loss->caveat == caveat)
            limits[probe.n_limits++] = loss->limit;
    if (verdict->causes & 1U << SA_CAUSE_ZONE)
        sa_finding_uncounted(audit->result, finding, "no query can tell which time zone a value was meant in");
    else if (!probe.n_limits)
        sa_finding_uncounted(audit->result, finding, "whether a value converts depends on how it is copied");
    else
        sa_audit_ask(audit, finding, audit->job->source, at.table, &probe);
}

static void
settle(SaResult *result, SaFinding *finding)
{
    const SaQuestion *question = finding->question;
    const SaProbe *probe = &question->probe;

    if (probe->unfit < 0) {
        sa_finding_uncounted(result, finding, probe->remark ? probe->remark : "no query can decide it on this server");
        if (finding->tentative && question->rows >= 0)
            g_ptr_array_add(
                result->notes,
                sa_arena_printf(result->arena, "%s was not probed for %s: no query can decide it on this server",
                                sa_path_text(result->arena, finding->schema, finding->table, finding->column),
                                finding->cause ? finding->cause : sa_rules[finding->rule].id));
        return;
    }
    finding->rows_checked = question->rows;
    finding->rows_unfit = probe->unfit;
    finding->tentative = finding->tentative && !probe->unfit;
    if (probe->remark)
        finding->message = sa_arena_printf(result->arena, "%s Run: %s", finding->message, probe->remark);
}

void
sa_settle_questions(SaResult *result)
{
    guint kept = 0;

    SA_EACH(SaFinding, finding, result->probed)
        settle(result, finding);
    SA_EACH(SaFinding, finding, result->findings)
        if (!finding->tentative)
            result->findings->pdata[kept++] = finding;
    g_ptr_array_set_size(result->findings, (int)kept);
}
