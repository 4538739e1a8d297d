/* Columns: their presence, types and NULLs. */
#include "diff/describe.h"
#include "expr/expr.h"
#include "expr/node.h"
#include "rules/accepted.h"
#include "rules/advice.h"
#include "rules/findings.h"
#include "rules/fit-rules.h"
#include "rules/narrowing.h"
#include "rules/probe-plan.h"
#include "rules/row-search.h"
#include "rules/trigger-list.h"

void
sa_rule_column_missing(SaAudit *audit, const SaDifference *difference)
{
    SaFinding draft = sa_finding_draft(SA_RULE_COLUMN_MISSING, difference);

    draft.expected = difference->source.column->type->native;
    draft.message = "The target lacks this column, so its values have nowhere to go. Add, map or exclude it.";
    sa_result_add_finding(audit->result, &draft);
}

static gboolean
reads_a_nullable_column(SaAudit *audit, const SaPair *pair, const SaSql *expression)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    sa_expr_list_columns(expression->tree, names);
    SA_EACH(const char, name, names) {
        const SaColumn *column = NULL;

        if (sa_lookup_column(audit->lookup, pair->target, name, &column) != SA_FOUND)
            return TRUE;
        if (!sa_column_has_no_nulls(audit, pair->target, column))
            return TRUE;
    }
    return FALSE;
}

/* A NOT NULL column that the target computes refuses each row for which its expression is NULL. */
static void
judge_generated_nulls(SaAudit *audit, const SaDifference *difference, SaFinding *draft)
{
    const SaColumn *column = difference->target.column;
    const char *witness = NULL;

    if (!(column->flags & SA_COLUMN_GENERATED) || !(column->flags & SA_COLUMN_NOT_NULL) || !column->default_value)
        return;
    g_autoptr(SaArena) scratch = sa_arena_new();
    SaRowSearch *search = sa_row_search_new(scratch, audit, difference->pair, SA_SOURCE, FALSE);

    sa_row_search_require(search, SA_TARGET,
                          sa_expr_new_unary(scratch, SA_EXPR_IS_NULL, NULL, column->default_value->normal), SA_TRUE);
    const SaSearchOutcome outcome = sa_row_search_run(search, &witness);
    if (outcome == SA_ROW_IMPOSSIBLE)
        return;
    if (outcome == SA_ROW_UNDECIDED && !reads_a_nullable_column(audit, difference->pair, column->default_value))
        return;
    draft->severity = outcome == SA_ROW_FOUND ? SA_SEVERITY_ERROR : SA_SEVERITY_WARNING;
    draft->cause = "not null";
    draft->witness = witness;
    draft->message = "Only the target has it. It is NOT NULL, and is computed from values that may be NULL, so rows "
                     "may be refused. Allow NULL there.";
}

void
sa_rule_column_extra(SaAudit *audit, const SaDifference *difference)
{
    const SaColumn *column = difference->target.column;
    SaTriggerEvidence filling = SA_A_TRIGGER_NAMES_IT;
    SaFinding draft = sa_finding_draft(SA_RULE_COLUMN_EXTRA, difference);

    if (sa_column_needs_a_value(column) && !sa_pair_has_view(difference->pair))
        filling = sa_triggers_setting(audit, SA_TARGET, difference->target.table, SA_TRIGGER_INSERT, column);
    draft.actual = column->type->native;
    if (filling == SA_NO_TRIGGER_SETS_IT) {
        draft.severity = SA_SEVERITY_ERROR;
        draft.cause = "not null";
        draft.message = "Only the target has it, and nothing fills it, so every row would be refused. Give it a "
                        "default, or allow NULL.";
    } else if (filling == SA_A_TRIGGER_MAY_SET_IT) {
        draft.severity = SA_SEVERITY_WARNING;
        draft.cause = "not null";
        draft.message =
            "Only the target has it, and it is NOT NULL with no default. A trigger may fill it, but its body "
            "does not show that. Check it by hand, then waive this.";
    } else {
        draft.message = "Only the target has it. Exclude it if that is meant.";
        judge_generated_nulls(audit, difference, &draft);
    }
    sa_result_add_finding(audit->result, &draft);
}

void
sa_rule_type(SaAudit *audit, const SaDifference *difference)
{
    const SaColumnOf source = { difference->source.table, difference->source.column };
    const SaColumn *target = difference->target.column;
    const SaVerdict *verdict =
        sa_audit_judge_types(audit, source.column->type, target->type, source.table, source.column);

    if (verdict->outcome == SA_EQUAL && !verdict->caveats)
        return;
    SaFinding draft = sa_finding_draft(SA_RULE_TYPE_MISMATCH, difference);
    draft.expected = source.column->type->native;
    draft.actual = target->type->native;
    if (sa_verdict_is_safe(verdict)) {
        sa_audit_accept_verdict(audit, verdict, &draft, source);
        return;
    }
    if (verdict->outcome == SA_UNDECIDED)
        draft.rule = SA_RULE_TYPE_UNKNOWN;
    draft.verdict = verdict;
    draft.cause = verdict->cause_text;
    sa_advise_on_type(audit, &draft, difference->target.table, target);
    SaFinding *finding = sa_result_add_finding(audit->result, &draft);
    if (!finding)
        return;
    g_hash_table_insert(audit->mistyped_columns, (gpointer)target, (gpointer)verdict);
    if (verdict->outcome != SA_UNDECIDED)
        sa_probe_losses(audit, finding, source, verdict);
}

void
sa_rule_nulls(SaAudit *audit, const SaDifference *difference)
{
    const SaColumn *source = difference->source.column;
    const SaColumn *target = difference->target.column;
    SaFinding draft = sa_finding_draft(SA_RULE_NULL_ALLOWED, difference);

    draft.expected = sa_describe_nulls(source);
    draft.actual = sa_describe_nulls(target);
    if (sa_column_has_no_nulls(audit, difference->source.table, source)) {
        /* Where a check of the source keeps NULLs out, its loss is that check's finding. */
        if (!(source->flags & SA_COLUMN_NOT_NULL) || target->flags & SA_COLUMN_NOT_NULL ||
            sa_column_has_no_nulls(audit, difference->target.table, target))
            return;
        draft.message = "NOT NULL is lost, so the target would let NULLs in. Set NOT NULL there.";
        sa_result_add_finding(audit->result, &draft);
    } else if (target->flags & SA_COLUMN_NOT_NULL) {
        draft.rule = SA_RULE_NULL_REJECTED;
        draft.message =
            "The target is NOT NULL, so it would refuse rows with a NULL. Allow NULL there, or fill them first.";
        sa_plan_probe(audit, sa_result_add_finding(audit->result, &draft), audit->job->source, difference->source.table,
                      &(SaProbe){ SA_PROBE_NULLS, .column = source });
    }
}

/* An external table promises nothing of its rows, though it says NOT NULL as the target does. */
void
sa_judge_external_nulls(SaAudit *audit, const SaPair *pair)
{
    if (!(pair->source->flags & ~pair->target->flags & SA_TABLE_EXTERNAL))
        return;
    SA_EACH(const SaColumn, column, pair->source->columns) {
        const SaDifference difference = sa_column_difference(pair, SA_DIFF_NULLS, SA_SOURCE, column);
        const SaColumn *target = difference.target.column;

        if (target && column->flags & target->flags & SA_COLUMN_NOT_NULL && !sa_coverage_skips(audit->coverage, column))
            sa_rule_nulls(audit, &difference);
    }
}
