/* Each use of a column with a caveat stays open until a probe rules the value out, or a finding of the column's own
 * reports it. All the columns that are left open make one warning for each caveat. */
#include "rules/caveats.h"

#include "rules/findings.h"
#include "rules/probe-plan.h"

enum {
    MOST_COLUMNS_NAMED = 2,
};

/* Values of a gigabyte, and years past 294276, are so rare that they are only mentioned. */
static gboolean
is_likely(const SaVerdict *verdict, SaCaveat caveat)
{
    SA_EACH(const SaLoss, loss, verdict->losses) {
        if (loss->caveat != 1U << caveat)
            continue;
        const gint64 trait = sa_limit_innermost(&loss->limit)->number;
        if (trait != SA_HOLDS_HUGE && trait != SA_HOLDS_VAST_DATE)
            return TRUE;
    }
    return FALSE;
}

SaCaveatColumn *
sa_audit_list_caveat_column(SaAudit *audit, SaCaveat caveat, SaColumnOf at)
{
    SaCaveatColumn *listed = g_hash_table_lookup(audit->caveat_columns[caveat], at.column);

    if (listed)
        return listed;
    listed = sa_arena_make(audit->arena, SaCaveatColumn, 1);
    listed->table = at.table;
    listed->column = at.column;
    listed->caveat = caveat;
    g_hash_table_insert(audit->caveat_columns[caveat], (gpointer)at.column, listed);
    g_ptr_array_add(audit->result->caveats[caveat], listed);
    return listed;
}

gboolean
sa_job_needs_column_caveats(const SaJob *job)
{
    if (job->probe || job->caveats == SA_CAVEATS_FAIL_EACH_COLUMN)
        return TRUE;
    SA_EACH(const SaWaiver, waiver, job->waivers) {
        if (waiver->ids)
            return TRUE;
        if (waiver->matches && waiver->rule == SA_RULE_TYPE_CAVEAT)
            return TRUE;
    }
    return FALSE;
}

static void
add_column_finding(SaAudit *audit, const SaVerdict *verdict, SaFinding draft, SaCaveatColumn *listed)
{
    draft.rule = SA_RULE_TYPE_CAVEAT;
    draft.severity = SA_SEVERITY_ERROR;
    draft.verdict = verdict;
    draft.cause = sa_caveat_names[listed->caveat];
    draft.witness = sa_verdict_special_value(verdict, listed->caveat);
    draft.tentative = audit->job->caveats != SA_CAVEATS_FAIL_EACH_COLUMN;
    draft.caveat_column = listed;
    SaFinding *finding =
        sa_finding_add(audit, &draft, "%s -> %s: %s. Clean such values first, or waive this.",
                       sa_shorten(audit->arena, verdict->from->native), sa_shorten(audit->arena, verdict->to->native),
                       sa_caveat_effects[listed->caveat]);

    if (listed->can_be_probed)
        sa_probe_caveat(audit, finding, (SaColumnOf){ listed->table, listed->column }, verdict, listed->caveat);
}

void
sa_audit_list_caveats(SaAudit *audit, const SaVerdict *verdict, const SaFinding *draft, SaColumnOf at)
{
    for (SaCaveat caveat = 0; caveat < SA_N_CAVEATS; caveat++) {
        if (!(verdict->caveats & 1U << caveat))
            continue;
        SaCaveatColumn *listed = sa_audit_list_caveat_column(audit, caveat, at);

        listed->uses++;
        listed->can_be_probed = draft->step == NULL; /* A flow's values are in no table yet. */
        if (is_likely(verdict, caveat))
            listed->is_likely = TRUE;
        if (audit->needs_column_caveats)
            add_column_finding(audit, verdict, *draft, listed);
    }
}

static gboolean
deserves_warning(const SaResult *result, const SaCaveatColumn *listed)
{
    return listed->is_likely && result->job->caveats != SA_CAVEATS_REPORT;
}

static const char *
name_columns(SaArena *arena, const GPtrArray *columns)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < MIN(columns->len, MOST_COLUMNS_NAMED); i++) {
        const SaCaveatColumn *listed = columns->pdata[i];

        if (i > 0)
            g_string_append(names, ", ");
        g_string_append(names, sa_path_text(arena, listed->table->name, listed->column->name, NULL));
    }
    if (columns->len > MOST_COLUMNS_NAMED)
        g_string_append_printf(names, " and %s",
                               sa_count_text(arena, columns->len - MOST_COLUMNS_NAMED, "more column"));
    return sa_arena_text(arena, names->str);
}

static const char *
ways_out(const SaResult *result, const GPtrArray *columns)
{
    if (!result->job->probe) {
        SA_EACH(const SaCaveatColumn, listed, columns)
            if (listed->can_be_probed)
                return "Set probe = yes (--probe) to look for such values, or caveats = report to accept the risk.";
    }
    return "No probe could rule out such values. Set caveats = report, or waive this, to accept the risk.";
}

static void
warn_of_caveat(SaResult *result, SaWaivers *waivers, SaCaveat caveat)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    SaFinding draft = { SA_RULE_TYPE_CAVEAT, .cause = sa_caveat_names[caveat] };

    SA_EACH(SaCaveatColumn, listed, result->caveats[caveat])
        if (sa_caveat_is_open(listed) && deserves_warning(result, listed))
            g_ptr_array_add(columns, listed);
    if (columns->len == 0)
        return;
    draft.message = sa_arena_printf(result->arena, "In %s, %s. %s", name_columns(result->arena, columns),
                                    sa_caveat_effects[caveat], ways_out(result, columns));
    SaFinding *warning = sa_result_add_finding(result, &draft);
    if (!warning)
        return;
    sa_finding_identify(result->job, warning, NULL);
    sa_waivers_apply(waivers, warning);
    SA_EACH(SaCaveatColumn, listed, columns)
        listed->uses_reported = listed->uses - listed->uses_settled;
}

void
sa_conclude_caveats(SaResult *result, SaWaivers *waivers)
{
    SA_EACH(SaFinding, finding, result->findings) {
        SaCaveatColumn *listed = finding->caveat_column;

        if (!listed)
            continue;
        if (!finding->tentative) {
            listed->uses_reported++;
        } else if (finding->rows_unfit == 0) {
            listed->uses_settled++;
        } else if (deserves_warning(result, listed) && sa_waivers_single_out(waivers, finding)) {
            /* It leaves the common warning, and is listed by itself with its waiver. */
            finding->tentative = FALSE;
            if (result->job->severities[SA_RULE_TYPE_CAVEAT] == SA_SEVERITY_UNSET)
                finding->severity = SA_SEVERITY_WARNING;
            listed->uses_reported++;
        }
    }
    for (SaCaveat caveat = 0; caveat < SA_N_CAVEATS; caveat++)
        warn_of_caveat(result, waivers, caveat);
}
