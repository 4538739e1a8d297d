/* Tables that only one side has. */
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
