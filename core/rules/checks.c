/* CHECK constraints. Engines rewrite their text, so only their presence is judged. */
#include "rules/pairing.h"

/* Marks each column that a check is on, by position, and the place after them for a check on none. */
static gboolean *
checked_columns(const SaTable *table)
{
    gboolean *checked = g_new0(gboolean, table->columns->len + 1);

    SA_EACH(const SaConstraint, check, table->constraints) {
        SA_EACH(const SaPart, part, check->kind == SA_CHECK ? check->parts : NULL)
            checked[part->column->position] = TRUE;
        checked[table->columns->len] |= check->kind == SA_CHECK && !check->parts->len;
    }
    return checked;
}

static gboolean
has_counterpart(const SaPair *pair, const SaConstraint *check, gboolean of_target, const gboolean *checked)
{
    gboolean is_shared = FALSE;

    SA_EACH(const SaPart, part, check->parts) {
        const SaColumn *other = (of_target ? sa_pair_source_column : sa_pair_target_column)(pair, part->column);

        if (other && checked[other->position])
            return TRUE;
        is_shared = is_shared || other;
    }
    /* A check on columns that only the target has says nothing of the source's values. */
    return check->parts->len ? !is_shared : checked[(of_target ? pair->source : pair->target)->columns->len];
}

static void
judge_side(SaAudit *audit, const SaPair *pair, gboolean of_target)
{
    g_autofree gboolean *checked = NULL;

    SA_EACH(const SaConstraint, check, (of_target ? pair->target : pair->source)->constraints) {
        if (check->kind != SA_CHECK || sa_pair_skips(audit, pair, check, of_target))
            continue;
        checked = checked ? checked : checked_columns(of_target ? pair->source : pair->target);
        const gboolean of_domain = (check->flags & SA_CONSTRAINT_OF_DOMAIN) != 0;
        if (has_counterpart(pair, check, of_target, checked) ||
            (of_domain && !sa_audit_first_time(audit, g_strdup_printf("domain %d %s\n%s", of_target, check->name,
                                                                      pair->is_tenant ? pair->target_schema : ""))))
            continue;
        const SaFinding like =
            sa_constraint_finding(audit, pair, of_target ? SA_RULE_CHECK_ADDED : SA_RULE_CHECK_LOST, check, of_target);
        sa_audit_find(audit, &like, "Only the %s has a %s (%s %s), so %s.", of_target ? "target" : "source",
                      like.identity, of_domain ? "domain" : "constraint", check->name,
                      of_target ? "it may refuse rows. Make sure that the source's pass it"
                                : "bad values could get in. Add it to the target");
    }
}

void
sa_judge_checks(SaAudit *audit, const SaPair *pair)
{
    judge_side(audit, pair, FALSE);
    judge_side(audit, pair, TRUE);
}
