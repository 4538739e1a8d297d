/* Foreign keys: whether both sides enforce the same ones. */
#include "rules/findings.h"
#include "rules/fit-rules.h"
#include "rules/probe-plan.h"

/* A foreign key, with the table that it refers to. */
typedef struct {
    const SaConstraint *key;
    const SaTable *parent; /* NULL if that lies outside what was read. */
    const SaPair *parents; /* The parent's pair; NULL if it has no counterpart. */
} Reference;

static Reference
reference_of(const SaAudit *audit, const SaPair *pair, SaSide side, const SaConstraint *key)
{
    Reference reference = { key,
                            .parent = sa_lookup_parent(audit->lookup, sa_pairing_catalog(audit->pairing, side), key) };

    if (reference.parent)
        reference.parents = sa_pair_of_table(audit->pairing, pair, side, reference.parent);
    return reference;
}

static gboolean
refer_to_same_column(const SaAudit *audit, const Reference *source, const SaPart *source_part, const Reference *target,
                     const SaPart *target_part)
{
    if (!source->parent || !target->parent) /* Only the names are known. */
        return sa_name_equal(source->key->parent_table, target->key->parent_table) &&
               sa_name_equal(source_part->references, target_part->references);
    /* A parent that is missing or unreadable has been reported, and is the one cause. So has a missing column. */
    if (!source->parents || source->parents->source->unreadable || source->parents->target->unreadable)
        return TRUE;
    if (source->parents->target != target->parent)
        return FALSE;
    const SaColumn *column = sa_lookup_parent_column(audit->lookup, source->parent, source_part);
    const SaColumn *counterpart = column ? sa_pair_counterpart(source->parents, SA_SOURCE, column) : NULL;
    return !counterpart || counterpart == sa_lookup_parent_column(audit->lookup, target->parent, target_part);
}

/* Whether they join the same columns, in whatever order. */
static gboolean
join_same_columns(const SaAudit *audit, const SaPair *pair, const Reference *source, const Reference *target)
{
    guint alike = 0;

    if (source->key->parts->len != target->key->parts->len)
        return FALSE;
    SA_EACH(const SaPart, source_part, source->key->parts)
        SA_EACH(const SaPart, target_part, target->key->parts) {
            if (sa_pair_counterpart(pair, SA_SOURCE, source_part->column) != target_part->column)
                continue;
            if (refer_to_same_column(audit, source, source_part, target, target_part))
                alike++;
        }
    return alike >= source->key->parts->len;
}

static gboolean
may_be_partly_null(const SaConstraint *key)
{
    if (key->parts->len == 1)
        return FALSE;
    SA_EACH(const SaPart, part, key->parts)
        if (!(part->column->flags & SA_COLUMN_NOT_NULL))
            return TRUE;
    return FALSE;
}

/* Whether a known key promises all that a wanted one of the same columns and parent demands. */
static gboolean
is_as_strict(const SaConstraint *known, const SaConstraint *wanted)
{
    if (known->partition || known->flags & ~wanted->flags & SA_CONSTRAINT_NOT_VALID)
        return FALSE;
    return !(wanted->flags & ~known->flags & SA_CONSTRAINT_MATCH_FULL) || !may_be_partly_null(known);
}

static gboolean
is_enforced_by_other_side(const SaAudit *audit, const SaPair *pair, SaSide side, const Reference *reference)
{
    const SaSide other_side = sa_other_side(side);

    SA_EACH(const SaConstraint, key, sa_pair_table(pair, other_side)->constraints) {
        if (key->kind != SA_FOREIGN_KEY || !is_as_strict(key, reference->key))
            continue;
        Reference both[2];
        both[side] = *reference;
        both[other_side] = reference_of(audit, pair, other_side, key);
        if (join_same_columns(audit, pair, &both[SA_SOURCE], &both[SA_TARGET]))
            return TRUE;
    }
    return FALSE;
}

/* A part of the target's key in the source's columns; NULL if the source has none that could be joined. */
static SaProbePart *
probe_part_in_source(SaAudit *audit, const SaPair *pair, const Reference *target, const SaPart *part)
{
    const SaColumn *child = sa_pair_counterpart(pair, SA_TARGET, part->column);
    const SaColumn *target_parent = sa_lookup_parent_column(audit->lookup, target->parent, part);

    if (!child || !target_parent || !target->parents)
        return NULL;
    const SaColumn *parent = sa_pair_counterpart(target->parents, SA_TARGET, target_parent);
    if (!parent || !sa_lattice_same_kind(child->type, parent->type))
        return NULL;
    SaProbePart *probe_part =
        sa_probe_part_new(audit->arena, child, target_parent, 0, target_parent->flags & SA_COLUMN_COMPARISON);
    probe_part->parent = parent;
    return probe_part;
}

static void
probe_orphans(SaAudit *audit, const SaPair *pair, const Reference *target, SaFinding *finding)
{
    if (!audit->job->probe)
        return;
    GPtrArray *parts = sa_arena_list(audit->arena);
    SaProbe probe = { SA_PROBE_ORPHANS, .parts = parts, .flags = target->key->flags & SA_CONSTRAINT_MATCH_FULL };

    SA_EACH(const SaPart, part, target->key->parts) {
        SaProbePart *probe_part = probe_part_in_source(audit, pair, target, part);

        if (!probe_part) {
            sa_finding_say_uncounted(audit->result, finding, "the source has no parent columns to compare with");
            return;
        }
        g_ptr_array_add(parts, probe_part);
        probe.parent = target->parents->source;
    }
    sa_plan_probe(audit, finding, audit->job->source, pair->source, &probe);
}

/* A column that only the target has, and that stays NULL, refers to nothing. */
static gboolean
cannot_refuse_a_row(const SaPair *pair, const SaConstraint *key)
{
    SA_EACH(const SaPart, part, key->parts) {
        if (sa_pair_counterpart(pair, SA_TARGET, part->column))
            continue;
        if (!(part->column->flags & (SA_COLUMN_DEFAULT | SA_COLUMN_GENERATED)))
            return TRUE;
    }
    return FALSE;
}

static void
judge_target_key(SaAudit *audit, const SaDifference *difference)
{
    const SaPair *pair = difference->pair;
    const Reference target = reference_of(audit, pair, SA_TARGET, difference->target.constraint);

    if (target.key->partition || cannot_refuse_a_row(pair, target.key))
        return;
    if (is_enforced_by_other_side(audit, pair, SA_TARGET, &target))
        return;
    const SaFinding draft = sa_constraint_finding_draft(audit, SA_RULE_FOREIGN_KEY_ADDED, difference, SA_TARGET);
    SaFinding *finding = sa_finding_add(
        audit, &draft, "Only the target has %s, so it may refuse rows. Remove orphans first, or drop the key.",
        draft.actual);
    probe_orphans(audit, pair, &target, finding);
}

static void
judge_source_key(SaAudit *audit, const SaDifference *difference)
{
    const Reference source = reference_of(audit, difference->pair, SA_SOURCE, difference->source.constraint);

    if (source.key->partition || source.key->flags & SA_CONSTRAINT_NOT_VALID)
        return;
    if (source.parent && !source.parents) /* The missing parent is the one cause. */
        return;
    if (is_enforced_by_other_side(audit, difference->pair, SA_SOURCE, &source))
        return;
    const SaFinding draft = sa_constraint_finding_draft(audit, SA_RULE_FOREIGN_KEY_LOST, difference, SA_SOURCE);
    sa_finding_add(audit, &draft, "The target does not enforce %s, so orphans could get in. Add the key there.",
                   draft.expected);
}

void
sa_rule_foreign_key(SaAudit *audit, const SaDifference *difference)
{
    if (difference->target.constraint)
        judge_target_key(audit, difference);
    if (difference->source.constraint)
        judge_source_key(audit, difference);
}
