/* Sequences that would hand out a value which their column already holds. */
#include "rules/findings.h"
#include "rules/fit-rules.h"
#include "rules/probe-plan.h"
#include "types/type.h"

void
sa_probe_sequences(SaAudit *audit, const SaPair *pair)
{
    SA_EACH(const SaColumn, column, pair->target->columns) {
        if (!(column->flags & SA_COLUMN_SEQUENCE) || !sa_type_is_number(column->type))
            continue;
        if (sa_coverage_skips(audit->coverage, column))
            continue;
        const SaDifference difference = sa_column_difference(pair, SA_DIFF_COLUMN_SEQUENCE, SA_TARGET, column);
        SaFinding draft = sa_finding_draft(SA_RULE_SEQUENCE_BEHIND, &difference);

        draft.tentative = TRUE;
        draft.message =
            "The target's sequence has yet to pass values that the column holds, so an insert will collide.";
        sa_plan_probe(audit, sa_result_add_finding(audit->result, &draft), audit->job->target, pair->target,
                      &(SaProbe){ SA_PROBE_SEQUENCE, .column = column });
    }
}
