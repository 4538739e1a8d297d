/* A pair of tables' columns: their presence, types, NULLs and what fills them. */
#include "rules/pairing.h"

#include "model/type.h"

#define NULLABILITY (SA_COLUMN_NOT_NULL | SA_COLUMN_OLD_NULLS)

static void
judge_type(SaAudit *audit, const SaPair *pair, const SaColumn *source, const SaColumn *target)
{
    const SaVerdict *verdict = sa_audit_judge(audit, source->type, target->type, pair->source, source);
    const SaColumnOf at = { pair->source, source };

    if (verdict->outcome == SA_EQUAL && !verdict->caveats)
        return;
    SaFinding like =
        sa_pair_finding(pair, verdict->outcome == SA_UNDECIDED ? SA_RULE_TYPE_UNKNOWN : SA_RULE_TYPE_MISMATCH, source);
    like.expected = source->type->native;
    like.actual = target->type->native;
    if (sa_verdict_is_safe(verdict)) {
        sa_audit_accept(audit, verdict, &like, at);
        return;
    }
    like.verdict = verdict;
    like.cause = verdict->cause_text;
    like.message = verdict->advice;
    SaFinding *finding = sa_result_find(audit->result, &like);
    if (finding)
        g_hash_table_add(audit->explained, (gpointer)target);
    if (verdict->outcome != SA_UNDECIDED)
        sa_audit_ask_values(audit, finding, at, verdict);
}

static const char *
nullability_of(const SaColumn *column)
{
    return column->flags & SA_COLUMN_OLD_NULLS  ? "not null, not valid"
           : column->flags & SA_COLUMN_NOT_NULL ? "not null"
                                                : "nullable";
}

static void
judge_nulls(SaAudit *audit, const SaPair *pair, const SaColumn *source, const SaColumn *target)
{
    const gboolean is_allowed = (source->flags & NULLABILITY) == SA_COLUMN_NOT_NULL;

    if ((source->flags & NULLABILITY) == (target->flags & NULLABILITY) ||
        (!is_allowed && !(target->flags & SA_COLUMN_NOT_NULL)))
        return;
    SaFinding like = sa_pair_finding(pair, is_allowed ? SA_RULE_NULL_ALLOWED : SA_RULE_NULL_REJECTED, source);
    like.expected = nullability_of(source);
    like.actual = nullability_of(target);
    like.message =
        is_allowed
            ? "NOT NULL is lost, so the target would let NULLs in. Set NOT NULL there."
            : "The target is NOT NULL, so it would refuse rows with a NULL. Allow NULL there, or fill them first.";
    SaFinding *finding = sa_result_find(audit->result, &like);
    if (!is_allowed)
        sa_audit_ask(audit, finding, audit->job->source, pair->source, &(SaProbe){ SA_PROBE_NULLS, .column = source });
}

static void
judge_filling(SaAudit *audit, const SaPair *pair, const SaColumn *source, const SaColumn *target)
{
    static const char *const names[] = { "", "default", "identity", "", "generating expression", "ON UPDATE", NULL };
    const guint kept =
        target->flags | (target->flags & SA_COLUMN_FILLED ? SA_COLUMN_DEFAULT : 0) |
        (target->flags & SA_COLUMN_GENERATED || pair->target->flags & SA_TABLE_UPDATE_TRIGGER ? SA_COLUMN_ON_UPDATE
                                                                                              : 0);
    const guint lost = source->flags & ~kept & (SA_COLUMN_FILLED | SA_COLUMN_ON_UPDATE);

    if (target->flags & ~source->flags & SA_COLUMN_GENERATED) {
        SaFinding like = sa_pair_finding(pair, SA_RULE_COLUMN_GENERATED, source);

        like.expected = "stored";
        like.actual = "generated";
        like.message =
            "The target computes this column, so the stored values would be refused or replaced. Make it a plain one.";
        sa_result_find(audit->result, &like);
    } else if (lost) {
        SaFinding like = sa_pair_finding(pair, SA_RULE_DEFAULT_LOST, source);

        like.cause = like.expected = sa_arena_take(audit->arena, sa_mask_text(lost, names, " and "));
        sa_audit_find(
            audit, &like,
            "The %s is lost, so writes that rely on it would fail or store something else. Add it to the target%s.",
            like.cause, lost & SA_COLUMN_ON_UPDATE ? ", or a trigger" : "");
    }
}

static void
ask_sequence(SaAudit *audit, const SaPair *pair, const SaColumn *target)
{
    const SaColumn *source = sa_pair_source_column(pair, target);
    SaFinding like = sa_pair_finding(pair, SA_RULE_SEQUENCE_BEHIND, source ? source : target);

    like.tentative = TRUE;
    like.message = "The target's sequence has yet to pass values that the column holds, so an insert will collide.";
    sa_audit_ask(audit, sa_result_find(audit->result, &like), audit->job->target, pair->target,
                 &(SaProbe){ SA_PROBE_SEQUENCE, .column = target });
}

static void
report_lone_column(SaAudit *audit, const SaPair *pair, const SaColumn *column, gboolean of_target, gboolean of_view)
{
    const char *type = column->type->native;
    const gboolean refuses =
        of_target && !of_view && (column->flags & (SA_COLUMN_NOT_NULL | SA_COLUMN_FILLED)) == SA_COLUMN_NOT_NULL;
    SaFinding like = sa_pair_finding(pair, of_target ? SA_RULE_COLUMN_EXTRA : SA_RULE_COLUMN_MISSING, column);

    if ((of_target ? pair->source : pair->target)->unreadable) {
        if (!pair->is_tenant || of_target)
            g_hash_table_insert(audit->left_out, (gpointer)column, SA_HIDDEN);
        return;
    }
    *(of_target ? &like.actual : &like.expected) = type;
    like.severity = refuses ? SA_SEVERE : SA_UNSET;
    like.cause = refuses ? "not null" : NULL;
    like.message = refuses ? "Only the target has it, and nothing fills it, so every row would be refused. Give it a "
                             "default, or allow NULL."
                   : of_target
                       ? "Only the target has it. Exclude it if that is meant."
                       : "The target lacks this column, so its values have nowhere to go. Add, map or exclude it.";
    sa_result_find(audit->result, &like);
}

void
sa_judge_columns(SaAudit *audit, const SaPair *pair)
{
    const gboolean of_view = ((pair->source->flags | pair->target->flags) & SA_TABLE_VIEW) != 0;

    SA_EACH(const SaColumn, source, pair->source->columns) {
        const SaColumn *target = sa_pair_target_column(pair, source);

        if (sa_audit_skips(audit, source) || sa_audit_skips(audit, target)) {
            if (target && !sa_audit_skips(audit, target))
                g_hash_table_insert(audit->left_out, (gpointer)target, NULL);
            if (!pair->is_tenant && !sa_audit_skips(audit, source))
                g_hash_table_insert(audit->left_out, (gpointer)source, NULL);
        } else if (!target) {
            report_lone_column(audit, pair, source, FALSE, of_view);
        } else {
            judge_type(audit, pair, source, target);
            if (!of_view && source->flags != target->flags) {
                judge_nulls(audit, pair, source, target);
                judge_filling(audit, pair, source, target);
            }
        }
    }
    SA_EACH(const SaColumn, target, pair->in_source || audit->job->probe ? pair->target->columns : NULL) {
        if (sa_audit_skips(audit, target))
            continue;
        if (!sa_pair_source_column(pair, target))
            report_lone_column(audit, pair, target, TRUE, of_view);
        if (audit->job->probe && target->flags & SA_COLUMN_SEQUENCE && sa_type_is_number(target->type))
            ask_sequence(audit, pair, target);
    }
}
