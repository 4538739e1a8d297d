#include "rules/probe-conditions.h"

#include "expr/node.h"
#include "rules/collations.h"
#include "rules/partition-bounds.h"
#include "rules/probe-expressions.h"
#include "rules/probe-parts.h"
#include "rules/probe-plan.h"
#include "types/type.h"

/* Whether what can be decided of a condition may give it this value. If not, a scan would be for nothing. */
static gboolean
may_be_shown(const SaProbeExpr *condition, gboolean value)
{
    if (condition->op == SA_OP_NOT)
        return may_be_shown(condition->arguments->pdata[0], !value);
    if (condition->op == SA_OP_IS_TRUE)
        return may_be_shown(condition->arguments->pdata[0], value);
    if (condition->op != SA_OP_AND && condition->op != SA_OP_OR)
        return condition->op != SA_OP_UNKNOWN;
    const gboolean one_is_enough = condition->op == (value ? SA_OP_OR : SA_OP_AND);

    SA_EACH(const SaProbeExpr, argument, condition->arguments)
        if (may_be_shown(argument, value) == one_is_enough)
            return one_is_enough;
    return !one_is_enough;
}

static gboolean
is_array(const SaColumn *column)
{
    return column && column->type->base == SA_ARRAY;
}

static void
plan(const SaTranslation *translation, SaFinding *finding, const SaProbe *probe)
{
    SaAudit *audit = translation->audit;

    finding->left_uncounted = translation->inexact;
    sa_plan_probe(audit, finding, audit->job->source, translation->pair->source, probe);
}

void
sa_probe_target_condition(SaAudit *audit, SaFinding *finding, const SaPair *pair, const SaExpr *condition,
                          gboolean on_elements)
{
    if (!finding || !audit->job->probe)
        return;
    SaTranslation translation = sa_translation_start(audit, pair, on_elements);
    const SaProbeExpr *in_source = sa_translate_condition(&translation, condition);

    if (!may_be_shown(in_source, FALSE) || (on_elements && !is_array(translation.first_column))) {
        sa_finding_say_uncounted(audit->result, finding, "only the target can work out this condition");
        return;
    }
    SaProbeExpr *allowed = sa_probe_expr_new(audit->arena, SA_OP_AND, SA_PROBE_TRUTH, in_source, NULL);
    SA_EACH(const SaProbeExpr, test, translation.overflow_tests)
        sa_probe_expr_append(audit->arena, allowed, test);
    const SaProbe probe = { SA_PROBE_CONDITION, translation.first_column, .condition = allowed,
                            .on_elements = on_elements };
    plan(&translation, finding, &probe);
}

/* A column whose type is that of a computed value. */
static const SaColumn *
column_for_value(SaAudit *audit, const SaProbeExpr *value)
{
    SaColumn *column = sa_arena_make(audit->arena, SaColumn, 1);
    SaType *type = NULL;

    if (value->sort == SA_PROBE_TEXT)
        type = sa_type_new(0, "string");
    else if (value->sort == SA_PROBE_BYTES)
        type = sa_type_new(0, "varbinary");
    else
        type = sa_type_new_unknown("computed");
    sa_type_set_dialect(type, &audit->pairing->source->dialect);
    column->type = sa_arena_own(audit->arena, type, (GDestroyNotify)sa_type_free);
    return column;
}

static SaProbePart *
part_of_value(SaTranslation *translation, const SaTerm *term, const SaProbePart *compared_as)
{
    if (!term)
        return NULL;
    SaProbePart *part = sa_arena_make(translation->audit->arena, SaProbePart, 1);

    if (compared_as)
        *part = *compared_as;
    part->expression = term->expr;
    part->column = column_for_value(translation->audit, term->expr);
    return part;
}

static SaProbePart *
part_of_column(SaTranslation *translation, const SaPart *target)
{
    const SaColumn *source = sa_pair_counterpart(translation->pair, SA_TARGET, target->column);
    const SaTerm *term = sa_translate_column(translation, target->column);
    SaProbePart *part = sa_probe_part_new(translation->audit, source, target);

    if (source && (term->expr->op == SA_OP_COLUMN || term->expr->sort == SA_PROBE_TEXT))
        return part;
    return part_of_value(translation, term, part);
}

static SaProbePart *
part_of_index_term(SaTranslation *translation, const SaConstraint *key, const SaIndexTerm *term)
{
    if (term->expression) {
        const SaTerm *value = sa_translate_value(translation, term->expression->normal);

        if (!value || value->lowers_case)
            return NULL;
        if (term->options && value->expr->sort == SA_PROBE_TEXT)
            translation->inexact = "the key may compare text in a way of its own";
        return part_of_value(translation, value, value->compared_as);
    }
    SaPart target = sa_part_of_column(term->column);

    if (term->options) {
        SA_EACH(const SaPart, part, key->parts)
            if (part->column == term->column)
                target = *part;
    }
    target.prefix = term->prefix;
    return part_of_column(translation, &target);
}

/* Of SaProbePart; NULL if one cannot be computed. */
static GPtrArray *
translate_key(SaTranslation *translation, const SaConstraint *key)
{
    GPtrArray *parts = sa_arena_list(translation->audit->arena);

    if (key->terms) {
        SA_EACH(const SaIndexTerm, term, key->terms)
            if (!term->is_included)
                g_ptr_array_add(parts, part_of_index_term(translation, key, term));
    } else {
        SA_EACH(const SaPart, part, key->parts)
            g_ptr_array_add(parts, part_of_column(translation, part));
    }
    if (parts->len == 0 || g_ptr_array_find(parts, NULL, NULL))
        return NULL;
    return parts;
}

/* The rows to which a key applies, as an AND that may be empty. */
static const SaExpr *
scope_of_key(SaArena *arena, const SaTable *table, const SaConstraint *key)
{
    SaExpr *scope = sa_expr_new_branch(arena, SA_EXPR_AND, NULL);
    const SaExpr *unknown = sa_expr_new_leaf(arena, SA_EXPR_UNKNOWN, "");

    if (key->predicate)
        sa_expr_append(arena, scope, key->predicate_sql ? key->predicate_sql->normal : unknown);
    if (key->partition) {
        const SaExpr *in_partition = sa_partition_condition(arena, table->partitioning, key->partition);

        sa_expr_append(arena, scope, in_partition ? in_partition : unknown);
    }
    return scope;
}

/* An exclusion constraint is counted if it is WITHOUT OVERLAPS by another name: = on some columns, and && on the last.
 */
static gboolean
excludes_overlaps(const SaConstraint *key)
{
#define NAME "(?:\\w+|\"[^\"]+\")"
    static const char pattern[] = "^EXCLUDE USING \\w+ \\((?:" NAME " WITH =, )*" NAME " WITH &&\\)(?: DEFERRABLE.*)?$";

    if (key->flags & SA_CONSTRAINT_OVERLAPS)
        return TRUE;
    return key->flags & SA_CONSTRAINT_EXCLUSION && key->expression &&
           g_regex_match_simple(pattern, key->expression, 0, 0);
}

/* See SaProbe.period_parts. 0 if the source has no such period. */
static guint
count_period_parts(const GPtrArray *parts)
{
    const SaProbePart *last = parts->pdata[parts->len - 1];

    if (last->column->type->base == SA_RANGE)
        return 1;
    if (parts->len < 2)
        return 0;
    const SaProbePart *other = parts->pdata[parts->len - 2];
    if (sa_type_kind(last->column->type) != SA_TYPE_KIND_TIMESTAMP ||
        sa_type_kind(other->column->type) != SA_TYPE_KIND_TIMESTAMP)
        return 0;
    return 2;
}

/* FALSE if no query can count by the key. */
static gboolean
describe_key(SaTranslation *translation, const SaConstraint *key, SaProbe *probe)
{
    const SaExpr *scope = scope_of_key(translation->audit->arena, translation->pair->target, key);

    if (excludes_overlaps(key))
        probe->kind = SA_PROBE_OVERLAPS;
    else if (key->flags & SA_CONSTRAINT_EXCLUSION || (key->expression && !key->terms))
        return FALSE;
    probe->parts = translate_key(translation, key);
    if (!probe->parts)
        return FALSE;
    if (probe->kind == SA_PROBE_OVERLAPS) {
        probe->period_parts = count_period_parts(probe->parts);
        if (probe->period_parts == 0)
            return FALSE;
    }
    if (sa_expr_count_arguments(scope) == 0)
        return TRUE;
    probe->condition = sa_translate_condition(translation, scope);
    return may_be_shown(probe->condition, TRUE);
}

void
sa_probe_duplicates(SaAudit *audit, SaFinding *finding, const SaPair *pair, const SaConstraint *key)
{
    if (!finding || !audit->job->probe)
        return;
    SaTranslation translation = sa_translation_start(audit, pair, FALSE);
    SaProbe probe = { SA_PROBE_DUPLICATES, .flags = key->flags & SA_CONSTRAINT_NULLS_EQUAL };

    if (describe_key(&translation, key, &probe))
        plan(&translation, finding, &probe);
    else
        sa_finding_say_uncounted(audit->result, finding, "only the target can work out this key");
}
