/* Tables that only one side has, and tables that would not keep their rows. */
#include "diff/describe.h"
#include "rules/findings.h"
#include "rules/fit-rules.h"

void
sa_rule_table_missing(SaAudit *audit, const SaDifference *difference)
{
    SaFinding draft = sa_finding_draft(SA_RULE_TABLE_MISSING, difference);

    if (difference->source.table->flags & SA_TABLE_VIEW) {
        draft.cause = "view";
        draft.expected = "view";
        draft.message = "The target lacks this view, so its readers would fail. Create, map or exclude it.";
    } else {
        draft.expected = "table";
        draft.message = "The target lacks this table, so its rows have nowhere to go. Create, map or exclude it.";
    }
    sa_result_add_finding(audit->result, &draft);
}

void
sa_rule_table_extra(SaAudit *audit, const SaDifference *difference)
{
    SaFinding draft = sa_finding_draft(SA_RULE_TABLE_EXTRA, difference);

    draft.actual = "table";
    if (difference->target.table->flags & SA_TABLE_VIEW) {
        draft.cause = "view";
        draft.actual = "view";
    }
    draft.message = "Only the target has it. Exclude it if that is meant.";
    sa_result_add_finding(audit->result, &draft);
}

void
sa_rule_table_kind(SaAudit *audit, const SaDifference *difference)
{
    const guint details = sa_diff_details(audit->pairing);
    const guint known = details & SA_DETAIL_TABLE_KINDS ? G_MAXUINT : SA_TABLE_VIEW;
    const guint gained = difference->target.table->flags & ~difference->source.table->flags & known;
    SaFinding draft = sa_finding_draft(SA_RULE_TABLE_KIND, difference);
    const char *effect = NULL;

    if (difference->source.table->flags & SA_TABLE_VIEW)
        return;
    if (gained & (SA_TABLE_VIEW | SA_TABLE_DISCARDS_ROWS)) {
        draft.cause = gained & SA_TABLE_VIEW ? "view" : "discards rows";
        effect = "which stores no rows that are written to it";
    } else if (gained & SA_TABLE_VOLATILE) {
        draft.severity = SA_SEVERITY_WARNING;
        draft.cause = "volatile";
        effect = "which a restart or a crash empties";
    } else if (gained & SA_TABLE_EXTERNAL) {
        draft.severity = SA_SEVERITY_WARNING;
        draft.cause = "external";
        effect = "whose rows are kept elsewhere, under constraints that were not read";
    } else {
        return;
    }
    draft.expected = sa_describe_table_kind(audit->arena, difference->source.table, details);
    draft.actual = sa_describe_table_kind(audit->arena, difference->target.table, details);
    sa_finding_add(audit, &draft, "The target is a %s, %s. Make it an ordinary table.", draft.actual, effect);
}
