/* Unique keys. A key is what it enforces, so one is kept if any key of the other side implies it. */
#include "rules/findings.h"
#include "rules/fit-rules.h"
#include "rules/probe-plan.h"

typedef enum {
    NOT_IMPLIED,
    IMPLIED_BUT_FOR_CASE, /* It would be, if both compared text alike. */
    IMPLIED,
} Implication;

/* How well the other side's keys stand for a key, and which of them does best. */
typedef struct {
    Implication implication;
    const SaConstraint *by;
} Match;

static guint
folding_of(const SaPart *part)
{
    return part->comparison & (SA_COLUMN_IGNORES_CASE | SA_COLUMN_IGNORES_ACCENTS);
}

/* Whether a prefix of the wanted part's length is at least as long as what the known part covers. */
static gboolean
prefix_is_long_enough(const SaPart *known, const SaPart *wanted)
{
    const SaType *type = known->column->type;

    if (wanted->prefix == 0)
        return TRUE;
    if (known->prefix > 0 && known->prefix <= wanted->prefix)
        return TRUE;
    return !type->labels && (int)wanted->prefix >= type->length;
}

/* Whether values that collide in the wanted part also collide in the known one. */
static Implication
part_implies(const SaPart *known, const SaPart *wanted)
{
    if (!prefix_is_long_enough(known, wanted))
        return NOT_IMPLIED;
    if (known->column->type->base != SA_STRING || wanted->column->type->base != SA_STRING)
        return IMPLIED;
    return folding_of(wanted) & ~folding_of(known) ? IMPLIED_BUT_FOR_CASE : IMPLIED;
}

static gboolean
same_sql(const SaAudit *audit, const SaPair *pair, SaSide known_side, const SaSql *known, const SaSql *wanted)
{
    if (known_side == SA_SOURCE)
        return sa_diff_same_sql(audit->pairing, pair, known, wanted);
    return sa_diff_same_sql(audit->pairing, pair, wanted, known);
}

/* Whether rows that satisfy a known key of one side also satisfy the wanted key of the other. */
static Implication
key_implies(const SaAudit *audit, const SaPair *pair, SaSide known_side, const SaConstraint *known,
            const SaConstraint *wanted)
{
    const gboolean wants_nulls_equal = wanted->flags & ~known->flags & SA_CONSTRAINT_NULLS_EQUAL;
    Implication weakest = IMPLIED;

    if (known->kind != SA_KEY || known->partition || known->flags & ~wanted->flags & SA_CONSTRAINT_NOT_VALID)
        return NOT_IMPLIED;
    if (known->predicate && !same_sql(audit, pair, known_side, known->predicate_sql, wanted->predicate_sql))
        return NOT_IMPLIED;
    if (!same_sql(audit, pair, known_side, known->expression_sql, wanted->expression_sql))
        return NOT_IMPLIED;
    SA_EACH(const SaPart, part, known->parts) {
        const SaColumn *counterpart = sa_pair_counterpart(pair, known_side, part->column);
        Implication best = NOT_IMPLIED;

        if (wants_nulls_equal && !(part->column->flags & SA_COLUMN_NOT_NULL))
            return NOT_IMPLIED;
        SA_EACH(const SaPart, wanted_part, wanted->parts)
            if (wanted_part->column == counterpart)
                best = MAX(best, part_implies(part, wanted_part));
        weakest = MIN(weakest, best);
    }
    return weakest;
}

static Match
best_match(const SaAudit *audit, const SaPair *pair, SaSide side, const SaConstraint *key)
{
    const SaSide other = sa_other_side(side);
    Match best = { NOT_IMPLIED, NULL };

    SA_EACH(const SaConstraint, candidate, sa_pair_table(pair, other)->constraints) {
        const Implication implication = key_implies(audit, pair, other, candidate, key);

        if (implication > best.implication)
            best = (Match){ implication, candidate };
    }
    return best;
}

/* A column that only the target has keeps rows apart if it numbers itself or stays NULL. */
static gboolean
keeps_rows_apart(const SaConstraint *key, const SaColumn *extra)
{
    if (extra->flags & SA_COLUMN_GENERATED)
        return FALSE;
    if (extra->flags & SA_COLUMN_DEFAULT)
        return key->parts->len == 1;
    return !(key->flags & SA_CONSTRAINT_NULLS_EQUAL) || extra->flags & SA_COLUMN_NOT_NULL;
}

static gboolean
cannot_refuse_a_row(const SaPair *pair, const SaConstraint *key)
{
    SA_EACH(const SaPart, part, key->parts)
        if (!sa_pair_counterpart(pair, SA_TARGET, part->column) && keeps_rows_apart(key, part->column))
            return TRUE;
    return FALSE;
}

static void
probe_duplicates(SaAudit *audit, const SaPair *pair, const SaConstraint *key, SaFinding *finding)
{
    if (!audit->job->probe)
        return;
    GPtrArray *parts = sa_arena_list(audit->arena);
    const SaProbe probe = { SA_PROBE_DUPLICATES, .parts = parts, .flags = key->flags & SA_CONSTRAINT_NULLS_EQUAL };

    SA_EACH(const SaPart, part, key->parts) {
        const SaColumn *source = sa_pair_counterpart(pair, SA_TARGET, part->column);

        if (source)
            g_ptr_array_add(parts,
                            sa_probe_part_new(audit->arena, source, part->column, part->prefix, part->comparison));
    }
    if (key->expression || key->predicate || parts->len < key->parts->len)
        sa_finding_say_uncounted(audit->result, finding, "only the target can work out this key");
    else
        sa_plan_probe(audit, finding, audit->job->source, pair->source, &probe);
}

/* Whether it is letter case, and not only accents, that one key ignores and the other does not. */
static gboolean
differ_in_case(const SaConstraint *ignoring, const SaConstraint *exact)
{
    guint ignored = 0;
    guint told_apart = 0;

    SA_EACH(const SaPart, part, ignoring->parts)
        ignored |= folding_of(part);
    SA_EACH(const SaPart, part, exact->parts)
        if (part->column->type->base == SA_STRING)
            told_apart |= ~folding_of(part);
    return (ignored & told_apart & SA_COLUMN_IGNORES_CASE) != 0;
}

/* The difference has both keys. */
static SaFinding
key_case_draft(SaAudit *audit, const SaDifference *difference, SaSide ignoring)
{
    SaFinding draft = sa_constraint_finding_draft(audit, SA_RULE_KEY_CASE, difference, ignoring);

    draft.expected = sa_arena_take(audit->arena, sa_constraint_describe(difference->source.constraint));
    draft.actual = sa_arena_take(audit->arena, sa_constraint_describe(difference->target.constraint));
    return draft;
}

static void
report_target_ignores_case(SaAudit *audit, SaDifference difference, const SaConstraint *source_key)
{
    difference.source.constraint = source_key;
    const gboolean is_case = differ_in_case(difference.target.constraint, source_key);
    SaFinding draft = key_case_draft(audit, &difference, SA_TARGET);

    draft.severity = SA_SEVERITY_ERROR;
    draft.cause = is_case ? "target ignores case" : "target ignores accents";
    SaFinding *finding = sa_finding_add(
        audit, &draft, "%s: the target would refuse 'a' beside '%s'. Give both sides the same collation.",
        draft.identity, is_case ? "A" : "á");
    probe_duplicates(audit, difference.pair, difference.target.constraint, finding);
}

static void
report_source_ignores_case(SaAudit *audit, SaDifference difference, const SaConstraint *target_key)
{
    difference.target.constraint = target_key;
    const gboolean is_case = differ_in_case(difference.source.constraint, target_key);
    SaFinding draft = key_case_draft(audit, &difference, SA_SOURCE);

    draft.cause = is_case ? "source ignores case" : "source ignores accents";
    sa_finding_add(audit, &draft,
                   "%s: the target would let in both 'a' and '%s'. Give both sides the same collation%s.",
                   draft.identity, is_case ? "A" : "á", is_case ? ", or index lower()" : "");
}

static void
judge_target_key(SaAudit *audit, const SaDifference *difference)
{
    const SaConstraint *key = difference->target.constraint;

    if (key->partition || cannot_refuse_a_row(difference->pair, key))
        return;
    const Match match = best_match(audit, difference->pair, SA_TARGET, key);
    if (match.implication == IMPLIED_BUT_FOR_CASE)
        report_target_ignores_case(audit, *difference, match.by);
    if (match.implication != NOT_IMPLIED)
        return;
    const SaFinding draft = sa_constraint_finding_draft(audit, SA_RULE_KEY_ADDED, difference, SA_TARGET);
    SaFinding *finding = sa_finding_add(
        audit, &draft, "Only the target has %s, so it may refuse rows. Remove duplicates first, or relax the key.",
        draft.actual);
    probe_duplicates(audit, difference->pair, key, finding);
}

static void
judge_source_key(SaAudit *audit, const SaDifference *difference)
{
    const SaConstraint *key = difference->source.constraint;

    if (key->partition || key->flags & SA_CONSTRAINT_NOT_VALID)
        return;
    const Match match = best_match(audit, difference->pair, SA_SOURCE, key);
    if (match.implication == NOT_IMPLIED) {
        const SaFinding draft = sa_constraint_finding_draft(audit, SA_RULE_KEY_LOST, difference, SA_SOURCE);

        sa_finding_add(audit, &draft, "The target does not enforce %s, so duplicates could get in. Add the key there.",
                       draft.expected);
        return;
    }
    /* Where each side ignores something that the other does not, the target's key has the one finding. */
    if (match.implication == IMPLIED_BUT_FOR_CASE &&
        best_match(audit, difference->pair, SA_TARGET, match.by).implication != IMPLIED_BUT_FOR_CASE)
        report_source_ignores_case(audit, *difference, match.by);
}

void
sa_rule_key(SaAudit *audit, const SaDifference *difference)
{
    if (difference->target.constraint)
        judge_target_key(audit, difference);
    if (difference->source.constraint)
        judge_source_key(audit, difference);
}
