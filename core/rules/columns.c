/* Columns: their presence, types, NULLs and what fills them. */
#include "diff/describe.h"
#include "rules/accepted.h"
#include "rules/findings.h"
#include "rules/fit-rules.h"
#include "rules/probe-plan.h"

void
sa_rule_column_missing(SaAudit *audit, const SaDifference *difference)
{
    SaFinding draft = sa_finding_draft(SA_RULE_COLUMN_MISSING, difference);

    draft.expected = difference->source.column->type->native;
    draft.message = "The target lacks this column, so its values have nowhere to go. Add, map or exclude it.";
    sa_result_add_finding(audit->result, &draft);
}

void
sa_rule_column_extra(SaAudit *audit, const SaDifference *difference)
{
    const SaColumn *column = difference->target.column;
    const gboolean needs_a_value = column->flags & SA_COLUMN_NOT_NULL && !(column->flags & SA_COLUMN_FILLED);
    SaFinding draft = sa_finding_draft(SA_RULE_COLUMN_EXTRA, difference);

    draft.actual = column->type->native;
    draft.message = "Only the target has it. Exclude it if that is meant.";
    if (needs_a_value && !sa_pair_has_view(difference->pair)) {
        draft.severity = SA_SEVERITY_ERROR;
        draft.cause = "not null";
        draft.message = "Only the target has it, and nothing fills it, so every row would be refused. Give it a "
                        "default, or allow NULL.";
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
    draft.message = verdict->advice;
    SaFinding *finding = sa_result_add_finding(audit->result, &draft);
    if (!finding)
        return;
    g_hash_table_add(audit->mistyped_columns, (gpointer)target);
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
    if (source->flags & SA_COLUMN_NOT_NULL && !(source->flags & SA_COLUMN_OLD_NULLS)) {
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

/* The SaColumnFlag bits for what fills the source's column, and has nothing to stand for it in the target. */
static guint
lost_ways_of_filling(const SaDifference *difference)
{
    const SaColumn *target = difference->target.column;
    guint kept = target->flags;

    if (target->flags & SA_COLUMN_FILLED)
        kept |= SA_COLUMN_DEFAULT;
    if (target->flags & SA_COLUMN_GENERATED || difference->target.table->flags & SA_TABLE_UPDATE_TRIGGER)
        kept |= SA_COLUMN_ON_UPDATE;
    return difference->source.column->flags & (SA_COLUMN_FILLED | SA_COLUMN_ON_UPDATE) & ~kept;
}

void
sa_rule_default(SaAudit *audit, const SaDifference *difference)
{
    /* By the bits of SaColumnFlag. */
    static const char *const names[] = { "", "default", "identity", "", "generating expression", "ON UPDATE", NULL };
    const guint lost = lost_ways_of_filling(difference);

    if (difference->target.column->flags & SA_COLUMN_GENERATED &&
        !(difference->source.column->flags & SA_COLUMN_GENERATED)) {
        SaFinding draft = sa_finding_draft(SA_RULE_COLUMN_GENERATED, difference);

        draft.expected = "stored";
        draft.actual = "generated";
        draft.message =
            "The target computes this column, so the stored values would be refused or replaced. Make it a plain one.";
        sa_result_add_finding(audit->result, &draft);
    } else if (lost) {
        SaFinding draft = sa_finding_draft(SA_RULE_DEFAULT_LOST, difference);

        draft.cause = sa_arena_take(audit->arena, sa_mask_text(lost, names, " and "));
        draft.expected = draft.cause;
        sa_finding_add(audit, &draft,
                       "The %s is lost, so writes that rely on it would fail or store something else. Add it to the "
                       "target%s.",
                       draft.cause, lost & SA_COLUMN_ON_UPDATE ? ", or a trigger" : "");
    }
}
