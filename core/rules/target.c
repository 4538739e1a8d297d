/* The rules that a job's target asks for: tables, and then what each pair of them holds. */
#include "rules/pairing.h"

#include "model/catalog.h"

gboolean
sa_pair_skips(const SaAudit *audit, const SaPair *pair, const SaConstraint *constraint, gboolean of_target)
{
    SA_EACH(const SaPart, part, constraint->parts) {
        const SaColumn *other = (of_target ? sa_pair_source_column : sa_pair_target_column)(pair, part->column);

        /* A missing column is the one cause of what is missing with it. */
        if (sa_audit_skips(audit, part->column) || sa_audit_skips(audit, other) || (!other && !of_target))
            return TRUE;
    }
    return FALSE;
}

SaFinding
sa_constraint_finding(SaAudit *audit, const SaPair *pair, SaRuleId rule, const SaConstraint *constraint,
                      gboolean of_target)
{
    const SaColumn *only = constraint->parts->len == 1 ? ((const SaPart *)constraint->parts->pdata[0])->column : NULL;
    const SaColumn *own = only && of_target ? sa_pair_source_column(pair, only) : NULL;
    SaFinding finding = sa_pair_finding(pair, rule, own ? own : only);

    finding.identity = sa_arena_take(audit->arena, sa_constraint_describe(constraint));
    *(of_target ? &finding.actual : &finding.expected) = finding.identity;
    return finding;
}

SaProbePart
sa_probe_part(const SaColumn *source, const SaColumn *target, guint prefix, guint comparison)
{
    const gboolean same_server = g_str_equal(source->type->dialect->server, target->type->dialect->server);

    return (SaProbePart){ source, NULL, prefix, comparison,
                          same_server && comparison & target->flags & SA_COLUMN_IGNORES_CASE ? target->collation
                                                                                             : NULL };
}

static void
report_lone_table(SaAudit *audit, const SaPair *pair)
{
    const SaTable *table = pair->source ? pair->source : pair->target;
    SaFinding finding = sa_pair_finding(pair, pair->source ? SA_RULE_TABLE_MISSING : SA_RULE_TABLE_EXTRA, NULL);

    finding.cause = table->flags & SA_TABLE_VIEW ? "view" : NULL;
    *(pair->source ? &finding.expected : &finding.actual) = finding.cause ? "view" : "table";
    finding.message = !pair->source ? "Only the target has it. Exclude it if that is meant."
                      : finding.cause
                          ? "The target lacks this view, so its readers would fail. Create, map or exclude it."
                          : "The target lacks this table, so its rows have nowhere to go. Create, map or exclude it.";
    sa_result_find(audit->result, &finding);
}

void
sa_judge_target(SaAudit *audit, const SaCatalog *source, const SaCatalog *target)
{
    const SaPairing *pairing = sa_pair_catalogs(audit, source, target);

    SA_EACH(const SaPair, pair, pairing->pairs) {
        if (!pair->source || !pair->target) {
            report_lone_table(audit, pair);
            continue;
        }
        sa_judge_columns(audit, pair);
        if ((pair->source->flags | pair->target->flags) & SA_TABLE_VIEW || pair->source->unreadable ||
            pair->target->unreadable)
            continue;
        sa_judge_keys(audit, pair);
        sa_judge_foreign_keys(pairing, pair);
        sa_judge_checks(audit, pair);
    }
}
