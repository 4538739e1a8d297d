/* Tables of the target that keep their rows, yet may refuse or divert a write that the source's would take. */
#include "diff/describe.h"
#include "rules/findings.h"
#include "rules/fit-rules.h"

static const struct {
    SaTableFlag flag;
    const char *cause;
    const char *message;
} restrictions[] = {
    { SA_TABLE_ROW_SECURITY, "row security",
      "Only the target has row security, so it refuses the rows that no policy allows to the writing role. Check the "
      "policies, or load as a role that bypasses them, and then waive this." },
    { SA_TABLE_INSERT_RULE, "insert rule",
      "Only the target has a DO INSTEAD rule on INSERT, so rows may be dropped or go elsewhere. Check the rule, and "
      "then waive this." },
    { SA_TABLE_APPEND_ONLY, "append only",
      "The target's engine refuses to update or delete rows. Make it an ordinary table." },
};

void
sa_judge_table_writes(SaAudit *audit, const SaPair *pair)
{
    const guint details = sa_diff_details(audit->pairing);
    const guint gained = pair->target->flags & ~pair->source->flags;

    if (!(details & SA_DETAIL_TABLE_KINDS))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(restrictions); i++) {
        if (!(gained & restrictions[i].flag))
            continue;
        const SaDifference difference = sa_table_difference(pair);
        SaFinding draft = sa_finding_draft(SA_RULE_TABLE_KIND, &difference);

        draft.severity = SA_SEVERITY_WARNING;
        draft.cause = restrictions[i].cause;
        draft.expected = sa_describe_table_kind(audit->arena, pair->source, details);
        draft.actual = sa_describe_table_kind(audit->arena, pair->target, details);
        draft.message = restrictions[i].message;
        sa_result_add_finding(audit->result, &draft);
    }
}
