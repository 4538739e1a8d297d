/* Counters that would run out, or hand out a value which their column already holds. */
#include "rules/findings.h"
#include "rules/fit-rules.h"
#include "rules/probe-plan.h"
#include "types/decimal.h"
#include "types/type.h"

static const SaSequence *
sequence_of(const SaColumn *column)
{
    return column->extras ? column->extras->sequence : NULL;
}

static const char *
end_of_sequence(SaArena *arena, const SaSequence *sequence, int direction)
{
    /* One engine's widest sequence stops one short of another's, which is no difference to anyone. */
    if (direction > 0 && sequence->max == G_MAXINT64 - 1)
        return "9223372036854775807";
    return sa_arena_printf(arena, "%" G_GINT64_FORMAT, direction > 0 ? sequence->max : sequence->min);
}

/* direction is 1 for a counter that rises, and -1 for one that falls. An end of NULL is none. */
static gboolean
ends_before(const char *end, const char *other, int direction)
{
    return end && (!other || sa_decimal_compare(end, other) * direction < 0);
}

static const char *
end_of_type(const SaType *type, int direction)
{
    return direction > 0 ? type->max : type->min;
}

static void
judge_range(SaAudit *audit, const SaDifference *difference)
{
    const SaColumn *source = difference->source.column;
    const SaColumn *target = difference->target.column;
    const SaSequence *sequence = sequence_of(target);
    const int direction = sequence->increment < 0 ? -1 : 1;
    const char *target_end = end_of_sequence(audit->arena, sequence, direction);
    const char *source_end = end_of_type(source->type, direction);

    if (sequence_of(source) &&
        ends_before(end_of_sequence(audit->arena, sequence_of(source), direction), source_end, direction))
        source_end = end_of_sequence(audit->arena, sequence_of(source), direction);
    /* Where the column's type ends first, that is the one cause. */
    if (!ends_before(target_end, source_end, direction) ||
        !ends_before(target_end, end_of_type(target->type, direction), direction))
        return;
    SaFinding draft = sa_finding_draft(SA_RULE_SEQUENCE_RANGE, difference);

    draft.expected = source_end ? source_end : "no end";
    draft.actual = target_end;
    draft.identity = sa_arena_printf(audit->arena, "%s %s", draft.expected, draft.actual);
    sa_finding_add(
        audit, &draft,
        "The target's sequence %s ends at %s, and the source's counter at %s. Raise its limit with ALTER SEQUENCE.",
        sequence->name, draft.actual, draft.expected);
}

void
sa_judge_sequence_ranges(SaAudit *audit, const SaPair *pair)
{
    if (!(sa_diff_details(audit->pairing) & SA_DETAIL_SEQUENCES) || audit->pairing->target->sequences->len == 0)
        return;
    SA_EACH(const SaColumn, column, pair->target->columns) {
        if (!sequence_of(column) || sa_coverage_skips(audit->coverage, column))
            continue;
        const SaDifference difference = sa_column_difference(pair, SA_DIFF_COLUMN_SEQUENCE, SA_TARGET, column);
        const SaColumn *source = difference.source.column;

        if (source && source->flags & SA_COLUMN_IDENTITY && sa_type_is_number(source->type))
            judge_range(audit, &difference);
    }
}

void
sa_probe_sequences(SaAudit *audit, const SaPair *pair)
{
    if (!audit->job->probe)
        return;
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
