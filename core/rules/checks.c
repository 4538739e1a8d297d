/* CHECK constraints, judged by which columns have one. */
#include "rules/findings.h"
#include "rules/fit-rules.h"

/* A NULL column asks for a check that is on none. */
static gboolean
has_check_on(const SaTable *table, const SaColumn *column)
{
    SA_EACH(const SaConstraint, check, table->constraints) {
        if (check->kind != SA_CHECK)
            continue;
        if (!column && check->parts->len == 0)
            return TRUE;
        SA_EACH(const SaPart, part, check->parts)
            if (part->column == column)
                return TRUE;
    }
    return FALSE;
}

static gboolean
has_counterpart(const SaPair *pair, SaSide side, const SaConstraint *check)
{
    const SaTable *other_table = sa_pair_table(pair, sa_other_side(side));
    gboolean is_on_shared_column = FALSE;

    if (check->parts->len == 0)
        return has_check_on(other_table, NULL);
    SA_EACH(const SaPart, part, check->parts) {
        const SaColumn *counterpart = sa_pair_counterpart(pair, side, part->column);

        if (!counterpart)
            continue;
        if (has_check_on(other_table, counterpart))
            return TRUE;
        is_on_shared_column = TRUE;
    }
    /* A check on columns that only the target has says nothing of the source's values. */
    return !is_on_shared_column;
}

void
sa_rule_check(SaAudit *audit, const SaDifference *difference)
{
    const SaSide side = difference->change == SA_ONLY_IN_SOURCE ? SA_SOURCE : SA_TARGET;
    const SaConstraint *check = sa_difference_side(difference, side)->constraint;
    const SaPair *pair = difference->pair;
    const char *owner = "constraint";

    if (check->partition || has_counterpart(pair, side, check))
        return;
    if (check->flags & SA_CONSTRAINT_OF_DOMAIN) {
        const char *tenant = pair->is_tenant ? pair->target_schema : "";

        if (!sa_audit_first_time(audit, g_strdup_printf("domain %d %s\n%s", side, check->name, tenant)))
            return;
        owner = "domain";
    }
    if (side == SA_SOURCE) {
        const SaFinding draft = sa_constraint_finding_draft(audit, SA_RULE_CHECK_LOST, difference, side);

        sa_finding_add(audit, &draft,
                       "Only the source has a %s (%s %s), so bad values could get in. Add it to the target.",
                       draft.identity, owner, check->name);
    } else {
        const SaFinding draft = sa_constraint_finding_draft(audit, SA_RULE_CHECK_ADDED, difference, side);

        sa_finding_add(audit, &draft,
                       "Only the target has a %s (%s %s), so it may refuse rows. Make sure that the source's pass it.",
                       draft.identity, owner, check->name);
    }
}
