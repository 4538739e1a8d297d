#include "flows/field-collations.h"

#include "rules/narrowing.h"

static const char *
collation_name(const SaColumn *column)
{
    return column->collation ? column->collation : "the default collation";
}

static void
report_mix(SaStage *stage, SaPlace place, const char *field, const SaColumn *left, const SaColumn *right, SaTextUse use)
{
    SaFinding finding = {
        .rule = SA_RULE_COLLATION_MIX,
        .column = field,
        .expected = collation_name(left),
        .actual = collation_name(right),
        .place = place,
    };

    finding.identity =
        sa_arena_printf(stage->audit->arena, "%s\n%s\n%s", right->name, finding.expected, finding.actual);
    sa_stage_report(
        stage, finding, "the server refuses to %s %s (%s) with %s (%s). Give both columns the same collation.",
        use == SA_TEXTS_COMPARED ? "compare" : "combine", left->name, finding.expected, right->name, finding.actual);
}

const SaColumn *
sa_stage_mix_collations(SaStage *stage, SaPlace place, const char *field, const SaColumn *left, const SaColumn *right,
                        SaTextUse use)
{
    if (!left)
        return right;
    if (!right)
        return left;
    const SaDialect *dialect = left->type->dialect;

    if (dialect != right->type->dialect)
        return NULL;
    if (g_strcmp0(left->collation, right->collation) == 0)
        return left;
    if (!dialect->provider || !dialect->provider->mix_collations)
        return NULL;
    switch (dialect->provider->mix_collations(left->collation, right->collation, use, dialect)) {
    case SA_MIX_TAKES_LEFT:
        return left;
    case SA_MIX_TAKES_RIGHT:
        return right;
    case SA_MIX_REFUSED:
        report_mix(stage, place, field, left, right, use);
        return NULL;
    default:
        return NULL;
    }
}

/* No one server runs such a join, so which rows match depends on what does. */
static void
judge_keys_of_two_sources(SaStage *stage, SaPlace place, const SaField *left, const SaField *right)
{
    const guint differing = left->collated_as->flags ^ right->collated_as->flags;
    const guint ignored = differing & SA_COLUMN_IGNORES_CASE ? SA_COLUMN_IGNORES_CASE : SA_COLUMN_IGNORES_ACCENTS;

    if (!(differing & ignored))
        return;
    const SaField *lax = left->collated_as->flags & ignored ? left : right;
    const SaField *strict = lax == left ? right : left;
    const SaFinding finding = {
        .rule = SA_RULE_JOIN_KEY_CASE,
        .column = left->name,
        .expected = collation_name(left->collated_as),
        .actual = collation_name(right->collated_as),
        .cause = ignored == SA_COLUMN_IGNORES_CASE ? "case" : "accents",
        .identity = right->name,
        .place = place,
    };
    sa_stage_report(stage, finding,
                    "%s (%s) ignores %s and %s (%s) does not, so which rows match depends on where the join runs. "
                    "Give both columns like collations, or check the join and waive this.",
                    lax->name, collation_name(lax->collated_as), finding.cause, strict->name,
                    collation_name(strict->collated_as));
}

const SaColumn *
sa_stage_mix_key_collations(SaStage *stage, SaPlace place, const SaField *left, const SaField *right)
{
    const gboolean both_are_collated = left->collated_as && right->collated_as;

    if (both_are_collated && left->collated_as->type->dialect != right->collated_as->type->dialect)
        judge_keys_of_two_sources(stage, place, left, right);
    return sa_stage_mix_collations(stage, place, left->name, left->collated_as, right->collated_as, SA_TEXTS_COMPARED);
}

gboolean
sa_case_changes_length(const SaAudit *audit, const SaColumn *column)
{
    if (!column)
        return FALSE;
    const SaProvider *provider = column->type->dialect->provider;

    if (!provider || !provider->case_changes_length)
        return FALSE;
    const SaCollation *collation = sa_catalog_find_collation(sa_catalog_holding(audit, column), column->collation);
    return collation && provider->case_changes_length(collation);
}
