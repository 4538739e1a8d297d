#include "rules/probe-conditions.h"

#include "expr/node.h"
#include "rules/probe-plan.h"
#include "rules/row-search.h"

static const SaExpr *
column_in_source(SaAudit *audit, const SaPair *pair, const char *name, GPtrArray *parts)
{
    const SaColumn *target = NULL;

    if (sa_lookup_column(audit->lookup, pair->target, name, &target) != SA_FOUND)
        return NULL;
    const SaColumn *source = sa_pair_counterpart(pair, SA_TARGET, target);

    if (!source) {
        const SaExpr *value = sa_value_of_extra_column(audit, audit->arena, pair, target);

        return value && sa_literal_of(value) ? value : NULL;
    }
    gboolean is_listed = FALSE;
    SA_EACH(const SaProbePart, part, parts)
        if (part->column == source)
            is_listed = TRUE;
    if (!is_listed)
        g_ptr_array_add(parts,
                        sa_probe_part_new(audit->arena, source, target, 0, target->flags & SA_COLUMN_COMPARISON));
    return sa_expr_new_leaf(audit->arena, SA_EXPR_COLUMN, source->name);
}

const SaExpr *
sa_condition_in_source(SaAudit *audit, const SaPair *pair, const SaExpr *condition, GPtrArray *parts)
{
    if (condition->kind == SA_EXPR_UNKNOWN)
        return NULL;
    if (condition->kind == SA_EXPR_COLUMN)
        return column_in_source(audit, pair, condition->text, parts);
    if (!condition->arguments)
        return condition;
    SaExpr *copy = sa_expr_new_branch(audit->arena, condition->kind, condition->text);

    SA_EACH(const SaExpr, argument, condition->arguments) {
        const SaExpr *in_source = sa_condition_in_source(audit, pair, argument, parts);

        if (!in_source)
            return NULL;
        sa_expr_append(audit->arena, copy, in_source);
    }
    return copy;
}

void
sa_probe_target_condition(SaAudit *audit, SaFinding *finding, const SaPair *pair, const SaExpr *condition,
                          gboolean on_elements)
{
    if (!finding || !audit->job->probe)
        return;
    GPtrArray *parts = sa_arena_list(audit->arena);

    sa_condition_in_source(audit, pair, condition, parts);
    (void)on_elements;
    sa_finding_say_uncounted(audit->result, finding, "only the target can work out this condition");
}

void
sa_probe_duplicates(SaAudit *audit, SaFinding *finding, const SaPair *pair, const SaConstraint *key)
{
    if (!finding || !audit->job->probe)
        return;
    GPtrArray *parts = sa_arena_list(audit->arena);
    const SaProbe probe = { SA_PROBE_DUPLICATES, .parts = parts, .flags = key->flags & SA_CONSTRAINT_NULLS_EQUAL };

    SA_EACH(const SaPart, part, key->parts) {
        const SaColumn *source = sa_pair_counterpart(pair, SA_TARGET, part->column);

        if (source)
            g_ptr_array_add(parts,
                            sa_probe_part_new(audit->arena, source, part->column, part->prefix, part->comparison));
    }
    if (key->expression || key->predicate || key->partition || key->flags & SA_CONSTRAINT_OVERLAPS ||
        parts->len < key->parts->len)
        sa_finding_say_uncounted(audit->result, finding, "only the target can work out this key");
    else
        sa_plan_probe(audit, finding, audit->job->source, pair->source, &probe);
}
