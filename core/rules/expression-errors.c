/* Expressions that the target cannot work out for some row of the source, which it then refuses: arithmetic that
 * overflows, and texts that it will not compare. The source's own expressions show which rows it cannot have. */
#include "diff/describe.h"
#include "expr/expr.h"
#include "expr/node.h"
#include "rules/expression-ranges.h"
#include "rules/findings.h"
#include "rules/fit-rules.h"
#include "rules/narrowing.h"
#include "rules/row-search.h"

/* A term that the source works out for each of its rows that passes the guards. */
typedef struct {
    const SaExpr *term;
    SaRange limit;
    const SaGuard *guards;
} Survived;

typedef struct {
    SaRangeWalk ranges;
    SaAudit *audit;
    GPtrArray *survived; /* Of Survived. */
    const char *failure; /* The first that the target's expression can meet. */
} Walk;

static const SaRange no_range = { .min = NULL };

static SaRange
range_of_column(SaRangeWalk *ranges, const SaColumn *column)
{
    const Walk *walk = (Walk *)ranges;
    const SaColumn *source =
        walk->ranges.side == SA_SOURCE ? column : sa_pair_counterpart(walk->ranges.pair, SA_TARGET, column);

    if (!source)
        return no_range;
    return sa_range_within(
        sa_range_of_type(&walk->ranges, column->type),
        sa_range_of_type(&walk->ranges, sa_narrowed_type(walk->audit, walk->ranges.pair->source, source)));
}

static gboolean
same_term(const Walk *walk, const SaExpr *source, const SaExpr *target)
{
    return sa_row_search_same_meaning(
        sa_row_search_new(walk->ranges.arena, walk->audit, walk->ranges.pair, SA_SOURCE, FALSE), source, target);
}

static void
note_survived(Walk *walk, const SaExpr *term, SaRange limit)
{
    Survived *survived = sa_arena_make(walk->ranges.arena, Survived, 1);

    *survived = (Survived){ term, limit, walk->ranges.guards };
    g_ptr_array_add(walk->survived, survived);
}

/* Whether each row that gets to the target's term passes one guard of the source's. */
static gboolean
passes_guard(const Walk *walk, const SaGuard *source)
{
    for (const SaGuard *own = walk->ranges.guards; own; own = own->previous)
        if (own->truth == source->truth && same_term(walk, source->condition, own->condition))
            return TRUE;
    SaRowSearch *search = sa_row_search_new(walk->ranges.arena, walk->audit, walk->ranges.pair, SA_SOURCE, FALSE);

    sa_row_search_require(search, SA_SOURCE, source->condition, SA_ANY_TRUTH & ~source->truth);
    for (const SaGuard *own = walk->ranges.guards; own; own = own->previous)
        sa_row_search_require(search, SA_TARGET, own->condition, own->truth);
    return sa_row_search_run(search, NULL) == SA_ROW_IMPOSSIBLE;
}

/* Whether the source has worked out the target's term for each row for which the target does. */
static gboolean
has_survived(const Walk *walk, const Survived *survived, const SaExpr *term)
{
    if (!same_term(walk, survived->term, term))
        return FALSE;
    for (const SaGuard *guard = survived->guards; guard; guard = guard->previous)
        if (!passes_guard(walk, guard))
            return FALSE;
    return TRUE;
}

static SaRange
apply_limit(SaRangeWalk *ranges, const SaExpr *term, SaRange range, SaRange limit)
{
    Walk *walk = (Walk *)ranges;

    if (walk->ranges.side == SA_SOURCE) {
        note_survived(walk, term, limit);
        return sa_range_within(range, limit);
    }
    SA_EACH(const Survived, survived, walk->survived)
        if (sa_range_exceeds(range, limit) && has_survived(walk, survived, term))
            range = sa_range_within(range, survived->limit);
    if (sa_range_exceeds(range, limit) && !walk->failure)
        walk->failure =
            sa_arena_printf(walk->ranges.arena, "%s can leave the range from %s to %s. Cast it to a wider type",
                            sa_expr_print(walk->ranges.arena, term), sa_number_text(walk->ranges.arena, limit.min),
                            sa_number_text(walk->ranges.arena, limit.max));
    return sa_range_within(range, limit);
}

/* That of the first column in a term that has one of its own, or NULL. */
static const SaCollation *
collation_of(const Walk *walk, const SaExpr *expr)
{
    const SaColumn *column = sa_range_walk_column(&walk->ranges, expr);

    if (column && column->collation)
        return sa_catalog_find_collation(sa_pairing_catalog(walk->audit->pairing, walk->ranges.side),
                                         column->collation);
    if (expr->kind != SA_EXPR_CAST && expr->kind != SA_EXPR_CALL)
        return NULL;
    if (sa_expr_is(expr, SA_EXPR_CALL, "char_length") || sa_expr_is(expr, SA_EXPR_CALL, "octet_length"))
        return NULL;
    SA_EACH(const SaExpr, argument, expr->arguments)
        if (collation_of(walk, argument))
            return collation_of(walk, argument);
    return NULL;
}

/* Why the server will not compare the texts, or NULL. */
static const char *
collation_failure(const Walk *walk, const SaExpr *expr)
{
    if (expr->kind != SA_EXPR_LIKE && expr->kind != SA_EXPR_COMPARE)
        return NULL;
    if (!sa_side_behaves(&walk->ranges, walk->ranges.side, SA_COLLATIONS_FAIL_AT_RUN_TIME))
        return NULL;
    const SaCollation *left = collation_of(walk, sa_expr_argument(expr, 0));
    const SaCollation *right = collation_of(walk, sa_expr_argument(expr, 1));

    if (left && right && left != right)
        return "it compares columns of two collations. Name one with COLLATE";
    if (expr->kind == SA_EXPR_LIKE && left && !left->equals_by_code_point)
        return "LIKE may refuse a nondeterministic collation. Name another with COLLATE";
    return NULL;
}

static void
check_collations(SaRangeWalk *ranges, const SaExpr *expr)
{
    Walk *walk = (Walk *)ranges;
    const char *failure = collation_failure(walk, expr);

    if (!failure || walk->failure)
        return;
    if (walk->ranges.side == SA_SOURCE) {
        note_survived(walk, expr, no_range);
        return;
    }
    SA_EACH(const Survived, survived, walk->survived)
        if (survived->term->kind == expr->kind && !survived->limit.min)
            return;
    walk->failure = failure;
}

static void
check_clamping(Walk *walk, const SaColumn *source, const SaColumn *target, SaRange range)
{
    const SaRange limit = sa_range_of_type(&walk->ranges, source->type);

    if (walk->failure || !sa_side_behaves(&walk->ranges, SA_SOURCE, SA_CLAMPS_GENERATED_VALUES))
        return;
    if (sa_range_exceeds(sa_range_within(range, sa_range_of_type(&walk->ranges, target->type)), limit))
        walk->failure = sa_arena_printf(
            walk->ranges.arena, "the source cuts its values to the range of %s. Widen it there", source->type->native);
}

static void
walk_constraint(Walk *walk, const SaConstraint *constraint)
{
    if (constraint->predicate_sql) {
        sa_range_walk_condition(&walk->ranges, constraint->predicate_sql->tree, 0);
        sa_range_walk_add_guard(&walk->ranges, constraint->predicate_sql->normal, SA_TRUE);
    }
    if (constraint->expression_sql)
        sa_range_walk_condition(&walk->ranges, constraint->expression_sql->tree,
                                constraint->kind == SA_CHECK ? SA_FALSE : 0);
    walk->ranges.guards = NULL;
}

static void
walk_source(Walk *walk)
{
    const SaTable *table = walk->ranges.pair->source;

    SA_EACH(const SaColumn, column, table->columns)
        if (sa_column_is_computed(column))
            sa_range_walk_generated(&walk->ranges, column);
    SA_EACH(const SaConstraint, constraint, table->constraints)
        walk_constraint(walk, constraint);
    SA_EACH(const SaConstraint, index, table->indexes)
        walk_constraint(walk, index);
}

static void
report_failure(const Walk *walk, const char *description)
{
    const SaDifference table = { .pair = walk->ranges.pair,
                                 .target_schema = walk->ranges.pair->target->schema,
                                 .source.table = walk->ranges.pair->source,
                                 .target.table = walk->ranges.pair->target };
    SaFinding draft = sa_finding_draft(SA_RULE_CHECK_UNKNOWN, &table);

    draft.cause = "error";
    draft.actual = description;
    draft.identity = description;
    sa_finding_add(walk->audit, &draft,
                   "The target's %s may refuse or change a row of the source, as %s, or waive this.",
                   sa_shorten(walk->audit->arena, description), walk->failure);
}

/* A check that may refuse a row anyway has its finding. */
static gboolean
has_other_finding(const Walk *walk, const SaConstraint *constraint)
{
    return constraint->kind == SA_CHECK && sa_target_check_may_refuse(walk->audit, walk->ranges.pair, constraint);
}

static void
judge_constraints(Walk *walk, const GPtrArray *constraints)
{
    SA_EACH(const SaConstraint, constraint, constraints) {
        walk->failure = NULL;
        walk_constraint(walk, constraint);
        if (walk->failure && !has_other_finding(walk, constraint))
            report_failure(walk, sa_describe_constraint(walk->audit->arena, constraint, SA_DETAIL_CHECKS));
    }
}

/* So has a column that the source stores, or computes in another way. */
static void
judge_generated(Walk *walk, const SaColumn *column)
{
    const SaColumn *source = sa_pair_counterpart(walk->ranges.pair, SA_TARGET, column);

    walk->failure = NULL;
    const SaRange range = sa_range_walk_generated(&walk->ranges, column);

    if (source)
        check_clamping(walk, source, column, range);
    if (!walk->failure || g_hash_table_contains(walk->audit->mistyped_columns, column))
        return;
    if (!source || (sa_column_is_computed(source) &&
                    same_term(walk, source->default_value->normal, column->default_value->normal)))
        report_failure(walk, sa_arena_printf(walk->audit->arena, "generated column %s", column->name));
}

static gboolean
has_expression(const GPtrArray *constraints)
{
    SA_EACH(const SaConstraint, constraint, constraints)
        if (constraint->expression_sql || constraint->predicate_sql)
            return TRUE;
    return FALSE;
}

static gboolean
computes_anything(const SaTable *table)
{
    SA_EACH(const SaColumn, column, table->columns)
        if (sa_column_is_computed(column))
            return TRUE;
    return has_expression(table->constraints) || has_expression(table->indexes);
}

void
sa_judge_expression_errors(SaAudit *audit, const SaPair *pair)
{
    const guint needed = SA_DETAIL_CHECKS | SA_DETAIL_DEFAULTS;

    if ((sa_diff_details(audit->pairing) & needed) != needed || !computes_anything(pair->target))
        return;
    g_autoptr(SaArena) scratch = sa_arena_new();
    Walk walk = {
        .ranges = { .audit = audit,
                    .arena = scratch,
                    .pair = pair,
                    .side = SA_SOURCE,
                    .range_of_column = range_of_column,
                    .apply_limit = apply_limit,
                    .visit = check_collations },
        .audit = audit,
        .survived = sa_arena_list(scratch),
    };

    walk_source(&walk);
    walk.ranges.side = SA_TARGET;
    SA_EACH(const SaColumn, column, pair->target->columns)
        if (sa_column_is_computed(column))
            judge_generated(&walk, column);
    judge_constraints(&walk, pair->target->constraints);
    judge_constraints(&walk, pair->target->indexes);
}
