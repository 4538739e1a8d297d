#include "rules/collations.h"

#include "expr/value.h"
#include "rules/narrowing.h"

SaPart
sa_part_of_column(const SaColumn *column)
{
    return (
        SaPart){ .column = column, .comparison = column->flags & SA_COLUMN_COMPARISON, .collation = column->collation };
}

SaFoldingWords
sa_folding_words(guint folding)
{
    if (folding & SA_FOLDS_CASE)
        return (SaFoldingWords){ "case", "'a' and 'A'" };
    if (folding & SA_FOLDS_ACCENTS)
        return (SaFoldingWords){ "accents", "'a' and 'á'" };
    if (folding & SA_FOLDS_OTHERWISE)
        return (SaFoldingWords){ "other differences", "some other letters, such as 'ß' and 'ss' or 'ä' and 'a'," };
    return (SaFoldingWords){ "trailing spaces", "'a' and 'a '" };
}

static gboolean
labels_collide(const GPtrArray *labels, const SaTextRules *rules)
{
    g_autoptr(GHashTable) folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    SA_EACH(const char, label, labels)
        if (!g_hash_table_add(folded, sa_text_fold(label, rules)))
            return TRUE;
    return FALSE;
}

/* Labels are few, so it can be tried whether any two collide. */
static guint
folding_of_labels(const GPtrArray *labels, guint comparison)
{
    SaTextRules rules = { .ignores_padding = (comparison & SA_COLUMN_IGNORES_PADDING) != 0 };

    if (labels_collide(labels, &rules))
        return SA_FOLDS_PADDING;
    rules.ignores_case = (comparison & SA_COLUMN_IGNORES_CASE) != 0;
    if (labels_collide(labels, &rules))
        return SA_FOLDS_CASE;
    rules.ignores_accents = (comparison & SA_COLUMN_IGNORES_ACCENTS) != 0;
    return labels_collide(labels, &rules) ? SA_FOLDS_ACCENTS : 0;
}

static gboolean
has_rules_of_its_own(const SaAudit *audit, SaSide side, const SaPart *part, const SaPart *other)
{
    const SaCollation *own = sa_catalog_find_collation(sa_pairing_catalog(audit->pairing, side), part->collation);
    const SaCollation *others =
        sa_catalog_find_collation(sa_pairing_catalog(audit->pairing, sa_other_side(side)), other->collation);

    if (!own || own->equals_by_code_point)
        return FALSE;
    return !others || g_strcmp0(own->identity, others->identity) != 0;
}

guint
sa_part_folds_more(SaAudit *audit, const SaPair *pair, SaSide side, const SaPart *part, const SaPart *other)
{
    const SaColumn *source = side == SA_SOURCE ? part->column : other->column;
    const SaType *values = sa_narrowed_type(audit, pair->source, source);
    const gboolean has_collations = (sa_diff_details(audit->pairing) & SA_DETAIL_COLLATIONS) != 0;
    const guint compared = sa_diff_comparable_bits(audit->pairing, part->collation, other->collation);
    const guint more = part->comparison & ~other->comparison & compared;
    guint folding = 0;

    if (part->column->type->base != SA_STRING)
        return 0;
    if (values->base == SA_ENUM)
        return side == SA_TARGET && has_collations ? folding_of_labels(values->labels, more) : 0;
    if (other->column->type->base != SA_STRING)
        return 0;
    const gboolean is_ascii = has_collations && g_strcmp0(values->charset, "ascii") == 0;

    if (more & SA_COLUMN_IGNORES_CASE)
        folding |= SA_FOLDS_CASE;
    if (more & SA_COLUMN_IGNORES_ACCENTS && !is_ascii)
        folding |= SA_FOLDS_ACCENTS;
    if (!has_collations)
        return folding;
    if (!is_ascii && has_rules_of_its_own(audit, side, part, other))
        folding |= SA_FOLDS_OTHERWISE;
    /* Padded text has no trailing spaces of its own. */
    if (more & SA_COLUMN_IGNORES_PADDING && !part->column->type->fixed && !other->column->type->fixed)
        folding |= SA_FOLDS_PADDING;
    return folding;
}
