/* Unique keys. A key is what it enforces, so one is kept if any key of the other side implies it. */
#include "rules/pairing.h"

#define FOLDING (SA_COLUMN_IGNORES_CASE | SA_COLUMN_IGNORES_ACCENTS)

typedef enum {
    NOT_IMPLIED,
    BUT_FOR_CASE, /* It would be, if both compared alike. */
    IMPLIED,
} Implication;

static guint
folding_of(const SaPart *part)
{
    return part->comparison & FOLDING;
}

/* Whether values that collide in the other part also collide in this one. */
static Implication
part_implies(const SaPart *part, const SaPart *other)
{
    const gboolean is_whole = !other->prefix || (int)other->prefix >= part->column->type->length;
    const gboolean both_text = part->column->type->base == SA_STRING && other->column->type->base == SA_STRING;

    if (!(part->column->type->labels ? !other->prefix : is_whole) && (!part->prefix || part->prefix > other->prefix))
        return NOT_IMPLIED;
    return both_text && folding_of(other) & ~folding_of(part) ? BUT_FOR_CASE : IMPLIED;
}

/* Whether rows that satisfy a key also satisfy another, which is the target's if of_target is set. */
static Implication
key_implies(const SaPair *pair, const SaConstraint *key, const SaConstraint *other, gboolean of_target)
{
    Implication weakest = IMPLIED;

    if (key->kind != SA_KEY || key->flags & ~other->flags & SA_CONSTRAINT_NOT_VALID ||
        (key->predicate && g_strcmp0(key->predicate, other->predicate) != 0) ||
        g_strcmp0(key->expression, other->expression) != 0)
        return NOT_IMPLIED;
    SA_EACH(const SaPart, part, key->parts) {
        const SaColumn *counterpart = (of_target ? sa_pair_target_column : sa_pair_source_column)(pair, part->column);
        Implication best = NOT_IMPLIED;

        if (other->flags & ~key->flags & SA_CONSTRAINT_NULLS_EQUAL && !(part->column->flags & SA_COLUMN_NOT_NULL))
            return NOT_IMPLIED;
        SA_EACH(const SaPart, other_part, other->parts)
            if (other_part->column == counterpart)
                best = MAX(best, part_implies(part, other_part));
        weakest = MIN(weakest, best);
    }
    return weakest;
}

/* The best that any key of the other side does, and that key. */
static Implication
best_implication(const SaPair *pair, const SaConstraint *key, gboolean of_target, const SaConstraint **by)
{
    Implication best = NOT_IMPLIED;

    SA_EACH(const SaConstraint, candidate, (of_target ? pair->source : pair->target)->constraints) {
        const Implication implication = key_implies(pair, candidate, key, of_target);

        *by = implication > best ? candidate : *by;
        best = MAX(best, implication);
    }
    return best;
}

/* A column that only the target has keeps rows apart if it numbers itself or stays NULL. */
static gboolean
cannot_refuse(const SaPair *pair, const SaConstraint *key)
{
    SA_EACH(const SaPart, part, key->parts)
        if (!sa_pair_source_column(pair, part->column) && !(part->column->flags & SA_COLUMN_GENERATED) &&
            (!(part->column->flags & SA_COLUMN_DEFAULT)
                 ? !(key->flags & SA_CONSTRAINT_NULLS_EQUAL) || part->column->flags & SA_COLUMN_NOT_NULL
                 : key->parts->len == 1))
            return TRUE;
    return FALSE;
}

static void
ask_duplicates(SaAudit *audit, const SaPair *pair, const SaConstraint *key, SaFinding *finding)
{
    SaProbePart *parts = sa_arena_make(audit->arena, SaProbePart, key->parts->len);
    SaProbe probe = { SA_PROBE_DUPLICATES, .parts = parts, .flags = key->flags & SA_CONSTRAINT_NULLS_EQUAL };

    SA_EACH(const SaPart, part, key->parts) {
        const SaColumn *source = sa_pair_source_column(pair, part->column);

        if (source)
            parts[probe.n_parts++] = sa_probe_part(source, part->column, part->prefix, part->comparison);
    }
    if (key->expression || key->predicate || probe.n_parts < key->parts->len)
        sa_finding_uncounted(audit->result, finding, "only the target can work out this key");
    else
        sa_audit_ask(audit, finding, audit->job->source, pair->source, &probe);
}

static void
report_case(SaAudit *audit, const SaPair *pair, const SaConstraint *ours, const SaConstraint *theirs,
            gboolean target_ignores)
{
    SaFinding like =
        sa_constraint_finding(audit, pair, SA_RULE_KEY_CASE, target_ignores ? theirs : ours, target_ignores);
    guint ignored = 0, heeded = 0;

    SA_EACH(const SaPart, part, (target_ignores ? theirs : ours)->parts)
        ignored |= folding_of(part);
    SA_EACH(const SaPart, part, (target_ignores ? ours : theirs)->parts)
        heeded |= part->column->type->base == SA_STRING ? ~folding_of(part) : 0;
    const gboolean is_case = ignored & heeded & SA_COLUMN_IGNORES_CASE;
    like.expected = sa_arena_take(audit->arena, sa_constraint_describe(ours));
    like.actual = sa_arena_take(audit->arena, sa_constraint_describe(theirs));
    like.severity = target_ignores ? SA_SEVERE : SA_UNSET;
    like.cause = sa_arena_printf(audit->arena, "%s ignores %s", target_ignores ? "target" : "source",
                                 is_case ? "case" : "accents");
    SaFinding *finding =
        sa_audit_find(audit, &like, "%s: the target %s 'a' %s '%s'. Give both sides a like collation%s.", like.identity,
                      target_ignores ? "would refuse" : "would let in both", target_ignores ? "beside" : "and",
                      is_case ? "A" : "á", is_case && !target_ignores ? ", or index lower()" : "");
    if (target_ignores)
        ask_duplicates(audit, pair, theirs, finding);
}

void
sa_judge_keys(SaAudit *audit, const SaPair *pair)
{
    const SaConstraint *by = NULL, *back = NULL;

    SA_EACH(const SaConstraint, key, pair->target->constraints) {
        if (key->kind != SA_KEY || sa_pair_skips(audit, pair, key, TRUE) ||
            (pair->in_source && cannot_refuse(pair, key)))
            continue;
        const Implication implication = best_implication(pair, key, TRUE, &by);
        if (implication == BUT_FOR_CASE)
            report_case(audit, pair, by, key, TRUE);
        if (implication != NOT_IMPLIED)
            continue;
        const SaFinding like = sa_constraint_finding(audit, pair, SA_RULE_KEY_ADDED, key, TRUE);
        ask_duplicates(
            audit, pair, key,
            sa_audit_find(audit, &like,
                          "Only the target has %s, so it may refuse rows. Remove duplicates first, or relax the key.",
                          like.actual));
    }
    SA_EACH(const SaConstraint, key, pair->source->constraints) {
        if (key->kind != SA_KEY || key->flags & SA_CONSTRAINT_NOT_VALID || sa_pair_skips(audit, pair, key, FALSE))
            continue;
        const Implication implication = best_implication(pair, key, FALSE, &by);
        if (implication == BUT_FOR_CASE && best_implication(pair, by, TRUE, &back) != BUT_FOR_CASE)
            report_case(audit, pair, key, by, FALSE);
        if (implication != NOT_IMPLIED)
            continue;
        const SaFinding like = sa_constraint_finding(audit, pair, SA_RULE_KEY_LOST, key, FALSE);
        sa_audit_find(audit, &like, "The target does not enforce %s, so duplicates could get in. Add the key there.",
                      like.expected);
    }
}
