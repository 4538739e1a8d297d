/* Foreign keys: that both sides enforce the same ones, and that each can hold the key that it joins. */
#include "rules/pairing.h"

/* A foreign key, with the pair that its parent is in. */
typedef struct {
    const SaConstraint *key;
    const SaTable *parent; /* NULL if that lies outside what was read. */
    const SaPair *parents; /* NULL if the parent has no counterpart. */
} Link;

static Link
link_of(const SaPairing *pairing, const SaPair *pair, const SaConstraint *key, gboolean of_target)
{
    const SaTable *parent = sa_audit_parent(pairing->audit, of_target ? pairing->target : pairing->source, key);

    return (Link){ key, parent,
                   !parent     ? NULL
                   : of_target ? g_hash_table_lookup(pairing->by_target, parent)
                               : sa_pair_beside(pairing, pair, parent) };
}

static gboolean
refer_alike(SaAudit *audit, const Link *ours, const SaPart *our_part, const Link *theirs, const SaPart *their_part)
{
    if (!ours->parent || !theirs->parent) /* Only the names are known. */
        return sa_name_equal(ours->key->parent_table, theirs->key->parent_table) &&
               sa_name_equal(our_part->references, their_part->references);
    if (!ours->parents || ours->parents->source->unreadable || ours->parents->target->unreadable)
        return TRUE; /* That has been reported, and is the one cause. */
    const SaColumn *column = sa_audit_parent_column(audit, ours->parent, our_part);
    const SaColumn *counterpart = column ? sa_pair_target_column(ours->parents, column) : NULL;
    return ours->parents->target == theirs->parent &&
           (!counterpart || counterpart == sa_audit_parent_column(audit, theirs->parent, their_part));
}

static gboolean
are_alike(SaAudit *audit, const SaPair *pair, const Link *ours, const Link *theirs)
{
    guint alike = 0;

    SA_EACH(const SaPart, our_part, ours->key->parts->len == theirs->key->parts->len ? ours->key->parts : NULL)
        SA_EACH(const SaPart, their_part, theirs->key->parts)
            alike += sa_pair_target_column(pair, our_part->column) == their_part->column &&
                     refer_alike(audit, ours, our_part, theirs, their_part);
    return alike >= ours->key->parts->len;
}

/* Whether a key of the same columns and parent promises all that another demands. */
static gboolean
promises(const SaConstraint *key, const SaConstraint *other)
{
    gboolean may_mix_nulls = FALSE;

    SA_EACH(const SaPart, part, key->parts->len > 1 ? key->parts : NULL)
        may_mix_nulls = may_mix_nulls || !(part->column->flags & SA_COLUMN_NOT_NULL);
    return !(key->flags & ~other->flags & SA_CONSTRAINT_NOT_VALID) &&
           !(may_mix_nulls && other->flags & ~key->flags & SA_CONSTRAINT_MATCH_FULL);
}

static gboolean
is_kept(const SaPairing *pairing, const SaPair *pair, const Link *link, gboolean of_target)
{
    SA_EACH(const SaConstraint, key, (of_target ? pair->source : pair->target)->constraints) {
        if (key->kind != SA_FOREIGN_KEY || !promises(key, link->key))
            continue;
        const Link other = link_of(pairing, pair, key, !of_target);
        if (are_alike(pairing->audit, pair, of_target ? &other : link, of_target ? link : &other))
            return TRUE;
    }
    return FALSE;
}

static void
ask_orphans(SaAudit *audit, const SaPair *pair, const Link *link, SaFinding *finding)
{
    SaProbePart *parts = sa_arena_make(audit->arena, SaProbePart, link->key->parts->len);
    SaProbe probe = { SA_PROBE_ORPHANS, .parts = parts, .flags = link->key->flags & SA_CONSTRAINT_MATCH_FULL };

    SA_EACH(const SaPart, part, link->key->parts) {
        const SaColumn *target = link->parents ? sa_audit_parent_column(audit, link->parent, part) : NULL;
        const SaColumn *child = sa_pair_source_column(pair, part->column),
                       *parent = target ? sa_pair_source_column(link->parents, target) : NULL;

        if (child && parent && sa_lattice_same_kind(child->type, parent->type)) {
            parts[probe.n_parts] = sa_probe_part(child, target, 0, target->flags & SA_COLUMN_COMPARISON);
            parts[probe.n_parts++].parent = parent;
            probe.parent = link->parents->source;
        }
    }
    if (probe.n_parts < link->key->parts->len)
        sa_finding_uncounted(audit->result, finding, "the source has no parent columns to compare with");
    else
        sa_audit_ask(audit, finding, audit->job->source, pair->source, &probe);
}

/* A column that only the target has, and that stays NULL, refers to nothing. */
static gboolean
cannot_refuse(const SaPair *pair, const SaConstraint *key)
{
    SA_EACH(const SaPart, part, key->parts)
        if (!sa_pair_source_column(pair, part->column) &&
            !(part->column->flags & (SA_COLUMN_DEFAULT | SA_COLUMN_GENERATED)))
            return TRUE;
    return FALSE;
}

void
sa_judge_foreign_keys(const SaPairing *pairing, const SaPair *pair)
{
    SaAudit *audit = pairing->audit;

    SA_EACH(const SaConstraint, key, pair->target->constraints) {
        if (key->kind != SA_FOREIGN_KEY || sa_pair_skips(audit, pair, key, TRUE) || cannot_refuse(pair, key))
            continue;
        const Link link = link_of(pairing, pair, key, TRUE);
        if (is_kept(pairing, pair, &link, TRUE))
            continue;
        const SaFinding like = sa_constraint_finding(audit, pair, SA_RULE_FOREIGN_KEY_ADDED, key, TRUE);
        ask_orphans(
            audit, pair, &link,
            sa_audit_find(audit, &like,
                          "Only the target has %s, so it may refuse rows. Remove orphans first, or drop the key.",
                          like.actual));
    }
    SA_EACH(const SaConstraint, key, pair->source->constraints) {
        if (key->kind != SA_FOREIGN_KEY || key->flags & SA_CONSTRAINT_NOT_VALID ||
            sa_pair_skips(audit, pair, key, FALSE))
            continue;
        const Link link = link_of(pairing, pair, key, FALSE);
        if ((link.parent && !link.parents) || is_kept(pairing, pair, &link, FALSE))
            continue;
        const SaFinding like = sa_constraint_finding(audit, pair, SA_RULE_FOREIGN_KEY_LOST, key, FALSE);
        sa_audit_find(audit, &like, "The target does not enforce %s, so orphans could get in. Add the key there.",
                      like.expected);
    }
}

static void
judge_key_type(SaAudit *audit, const SaSourceUse *use, const SaTable *table, const SaTable *parent, const SaPart *part)
{
    const SaColumn *key = sa_audit_parent_column(audit, parent, part), *column = part->column;

    if (!parent || !key || key->type == column->type || sa_audit_skips(audit, column) ||
        g_hash_table_contains(audit->explained, column))
        return;
    const SaVerdict *verdict = sa_audit_judge(audit, key->type, column->type, table, column);
    if (sa_verdict_is_safe(verdict))
        return;
    g_autofree char *folded_table = sa_name_loosen(table->name);
    g_autofree char *folded_column = sa_name_loosen(column->name);
    /* What the target merely takes over from the source, and each tenant from a template, is one cause. */
    if (!sa_audit_first_time(audit, g_strjoin("\n", "joins", folded_table, folded_column, key->type->neutral,
                                              column->type->neutral, audit->job->target ? NULL : table->schema, NULL)))
        return;
    const SaFinding like = { SA_RULE_FOREIGN_KEY_TYPE,      .schema = table->schema, table->name, column->name,
                             .expected = key->type->native, column->type->native,    verdict,     verdict->cause_text,
                             use->source->section.name };
    sa_audit_find(audit, &like, "In %s it cannot refer to every row of %s: %s", use->source->section.name,
                  sa_path_text(audit->arena, parent->name, key->name, NULL), verdict->advice);
}

void
sa_judge_foreign_key_types(SaAudit *audit, const SaSourceUse *use)
{
    SA_EACH(const SaTable, table, use->catalog->tables)
        SA_EACH(const SaConstraint, key, sa_audit_skips(audit, table) ? NULL : table->constraints) {
            const SaTable *parent = key->kind == SA_FOREIGN_KEY ? sa_audit_parent(audit, use->catalog, key) : NULL;

            SA_EACH(const SaPart, part, parent ? key->parts : NULL)
                judge_key_type(audit, use, table, parent, part);
        }
}
