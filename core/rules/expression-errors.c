/* Expressions that the target cannot work out for some row of the source, which it then refuses: arithmetic that
 * overflows, and texts that it will not compare. The source's own expressions show which rows it cannot have. */
#include "rules/expression-errors.h"

#include "diff/describe.h"
#include "expr/expr.h"
#include "expr/node.h"
#include "rules/findings.h"
#include "rules/fit-rules.h"
#include "rules/narrowing.h"
#include "rules/row-search.h"

#include <string.h>

/* The values of a term. min is NULL unless it is known to be a whole number. */
typedef struct {
    mpq_srcptr min, max;
    int bits;
    gboolean is_unsigned;
} Range;

/* A server goes on to a term only where the conditions before it came out in some way, as in an OR. */
typedef struct Guard {
    const SaExpr *condition;
    guint truth;                  /* SaTruth bits. */
    const struct Guard *previous; /* Or NULL. */
} Guard;

/* A term that the source works out for each of its rows that passes the guards. */
typedef struct {
    const SaExpr *term;
    Range limit;
    const Guard *guards;
} Survived;

typedef struct {
    SaAudit *audit;
    SaArena *arena;
    const SaPair *pair;
    SaSide side;
    GPtrArray *survived;         /* Of Survived. */
    const char *failure;         /* The first that the target's expression can meet. */
    const Guard *guards;         /* Of the term being walked. */
    SaNumberInRow number_in_row; /* Set if the walk is over one row, and not over all that the source may have. */
    gpointer row;
    gboolean row_overflows;
} Walk;

static const Range no_range = { .min = NULL };

static Range range_of(Walk *walk, const SaExpr *expr);

static const SaDialect *
dialect_of(const Walk *walk, SaSide side)
{
    return &sa_pairing_catalog(walk->audit->pairing, side)->dialect;
}

static gboolean
is_postgres(const Walk *walk)
{
    return g_str_equal(dialect_of(walk, walk->side)->engine, "postgres");
}

static const SaColumn *
column_named(const Walk *walk, const SaExpr *expr)
{
    const SaColumn *column = NULL;

    if (expr->kind == SA_EXPR_COLUMN)
        sa_lookup_column(walk->audit->lookup, sa_pair_table(walk->pair, walk->side), expr->text, &column);
    return column;
}

static Range
range_of_type(const Walk *walk, const SaType *type)
{
    if (type->base != SA_INTEGER || !type->min || !type->max)
        return no_range;
    return (Range){ sa_number_read(walk->arena, type->min), sa_number_read(walk->arena, type->max), type->bits,
                    g_str_equal(type->min, "0") };
}

static Range
range_of_bits(const Walk *walk, int bits, gboolean is_unsigned)
{
    mpq_ptr min = sa_number_new(walk->arena);
    mpq_ptr max = sa_number_new(walk->arena);

    mpz_ui_pow_ui(mpq_numref(max), 2, is_unsigned ? bits : bits - 1);
    if (!is_unsigned)
        mpq_neg(min, max);
    mpz_sub_ui(mpq_numref(max), mpq_numref(max), 1);
    return (Range){ min, max, bits, is_unsigned };
}

static gboolean
exceeds(Range range, Range limit)
{
    return range.min && limit.min && (mpq_cmp(range.min, limit.min) < 0 || mpq_cmp(range.max, limit.max) > 0);
}

static Range
within(Range range, Range limit)
{
    if (!range.min || !limit.min)
        return range;
    if (mpq_cmp(range.min, limit.min) < 0)
        range.min = limit.min;
    if (mpq_cmp(range.max, limit.max) > 0)
        range.max = limit.max;
    return range;
}

static void
include(Range *range, mpq_srcptr number)
{
    if (!range->min || mpq_cmp(number, range->min) < 0)
        range->min = number;
    if (!range->max || mpq_cmp(number, range->max) > 0)
        range->max = number;
}

static Range
range_in_row(const Walk *walk, const SaColumn *column)
{
    Range range = range_of_type(walk, column->type);

    if (range.min) {
        range.min = walk->number_in_row(column, walk->row);
        range.max = range.min;
    }
    return range;
}

static Range
range_of_column(const Walk *walk, const SaColumn *column)
{
    if (walk->number_in_row)
        return range_in_row(walk, column);
    const SaColumn *source = walk->side == SA_SOURCE ? column : sa_pair_counterpart(walk->pair, SA_TARGET, column);

    if (!source)
        return no_range;
    return within(range_of_type(walk, column->type),
                  range_of_type(walk, sa_narrowed_type(walk->audit, walk->pair->source, source)));
}

/* 0 unless it is a cast to an integer. */
static int
bits_of_cast(const SaExpr *expr)
{
    if (sa_expr_is(expr, SA_EXPR_CAST, "smallint"))
        return 16;
    if (sa_expr_is(expr, SA_EXPR_CAST, "integer"))
        return 32;
    return sa_expr_is(expr, SA_EXPR_CAST, "bigint") ? 64 : 0;
}

static Range
range_of_literal(const Walk *walk, const SaExpr *literal)
{
    mpq_srcptr number = strchr(literal->text, '.') ? NULL : sa_number_read(walk->arena, literal->text);
    Range range = { .min = number, .max = number, .bits = 32 };

    if (exceeds(range, range_of_bits(walk, 32, FALSE)))
        range.bits = 64;
    return range;
}

/* The least and the greatest result lie where both operands are at an end. */
static Range
combine(const Walk *walk, Range left, Range right, void (*apply)(mpq_ptr, mpq_srcptr, mpq_srcptr))
{
    Range range = { .bits = MAX(left.bits, right.bits), .is_unsigned = left.is_unsigned || right.is_unsigned };
    const mpq_srcptr lefts[] = { left.min, left.max };
    const mpq_srcptr rights[] = { right.min, right.max };

    for (gsize i = 0; i < G_N_ELEMENTS(lefts); i++) {
        for (gsize j = 0; j < G_N_ELEMENTS(rights); j++) {
            mpq_ptr result = sa_number_new(walk->arena);

            apply(result, lefts[i], rights[j]);
            include(&range, result);
        }
    }
    return range;
}

static Range
negated(const Walk *walk, Range range)
{
    mpq_srcptr zero = sa_number_new(walk->arena);

    range.is_unsigned = FALSE;
    return combine(walk, (Range){ .min = zero, .max = zero }, range, mpq_sub);
}

static Range
range_of_operation(const Walk *walk, const SaExpr *expr, Range left, Range right)
{
    const gboolean is_unary = sa_expr_count_arguments(expr) == 1;

    if (sa_expr_is(expr, SA_EXPR_CALL, "abs")) {
        if (mpq_sgn(left.min) < 0) {
            include(&left, negated(walk, left).max);
            left.min = sa_number_new(walk->arena);
        }
        return left;
    }
    if (sa_expr_is(expr, SA_EXPR_OPERATOR, "-"))
        return is_unary ? negated(walk, left) : combine(walk, left, right, mpq_sub);
    if (sa_expr_is(expr, SA_EXPR_OPERATOR, "+") && !is_unary)
        return combine(walk, left, right, mpq_add);
    if (sa_expr_is(expr, SA_EXPR_OPERATOR, "*"))
        return combine(walk, left, right, mpq_mul);
    return no_range;
}

static gboolean
same_term(const Walk *walk, const SaExpr *source, const SaExpr *target)
{
    return sa_row_search_same_meaning(sa_row_search_new(walk->arena, walk->audit, walk->pair, SA_SOURCE, FALSE), source,
                                      target);
}

static void
note_survived(Walk *walk, const SaExpr *term, Range limit)
{
    Survived *survived = sa_arena_make(walk->arena, Survived, 1);

    *survived = (Survived){ term, limit, walk->guards };
    g_ptr_array_add(walk->survived, survived);
}

static void
add_guard(Walk *walk, const SaExpr *condition, guint truth)
{
    Guard *guard = sa_arena_make(walk->arena, Guard, 1);

    *guard = (Guard){ condition, truth, walk->guards };
    walk->guards = guard;
}

/* Whether each row that gets to the target's term passes one guard of the source's. */
static gboolean
passes_guard(const Walk *walk, const Guard *source)
{
    for (const Guard *own = walk->guards; own; own = own->previous)
        if (own->truth == source->truth && same_term(walk, source->condition, own->condition))
            return TRUE;
    SaRowSearch *search = sa_row_search_new(walk->arena, walk->audit, walk->pair, SA_SOURCE, FALSE);

    sa_row_search_require(search, SA_SOURCE, source->condition, SA_ANY_TRUTH & ~source->truth);
    for (const Guard *own = walk->guards; own; own = own->previous)
        sa_row_search_require(search, SA_TARGET, own->condition, own->truth);
    return sa_row_search_run(search, NULL) == SA_ROW_IMPOSSIBLE;
}

/* Whether the source has worked out the target's term for each row for which the target does. */
static gboolean
has_survived(const Walk *walk, const Survived *survived, const SaExpr *term)
{
    if (!same_term(walk, survived->term, term))
        return FALSE;
    for (const Guard *guard = survived->guards; guard; guard = guard->previous)
        if (!passes_guard(walk, guard))
            return FALSE;
    return TRUE;
}

/* Holds a term's values against the most that its server can keep them in. */
static Range
apply_limit(Walk *walk, const SaExpr *term, Range range, Range limit)
{
    if (walk->number_in_row) {
        /* Under a guard, or from a COALESCE, the row may not have the value that overflows. */
        if (!walk->guards && mpq_equal(range.min, range.max) && exceeds(range, limit))
            walk->row_overflows = TRUE;
        return range;
    }
    if (walk->side == SA_SOURCE) {
        note_survived(walk, term, limit);
        return within(range, limit);
    }
    SA_EACH(const Survived, survived, walk->survived)
        if (exceeds(range, limit) && has_survived(walk, survived, term))
            range = within(range, survived->limit);
    if (exceeds(range, limit) && !walk->failure)
        walk->failure = sa_arena_printf(walk->arena, "%s can leave the range from %s to %s. Cast it to a wider type",
                                        sa_expr_print(walk->arena, term), sa_number_text(walk->arena, limit.min),
                                        sa_number_text(walk->arena, limit.max));
    return within(range, limit);
}

/* That of the first column in a term that has one of its own, or NULL. */
static const SaCollation *
collation_of(const Walk *walk, const SaExpr *expr)
{
    const SaColumn *column = column_named(walk, expr);

    if (column && column->collation)
        return sa_catalog_find_collation(sa_pairing_catalog(walk->audit->pairing, walk->side), column->collation);
    if (expr->kind != SA_EXPR_CAST && expr->kind != SA_EXPR_CALL)
        return NULL;
    if (sa_expr_is(expr, SA_EXPR_CALL, "char_length") || sa_expr_is(expr, SA_EXPR_CALL, "octet_length"))
        return NULL;
    SA_EACH(const SaExpr, argument, expr->arguments)
        if (collation_of(walk, argument))
            return collation_of(walk, argument);
    return NULL;
}

/* Why PostgreSQL will not compare the texts, or NULL. */
static const char *
collation_failure(const Walk *walk, const SaExpr *expr)
{
    if (!is_postgres(walk) || (expr->kind != SA_EXPR_LIKE && expr->kind != SA_EXPR_COMPARE))
        return NULL;
    const SaCollation *left = collation_of(walk, sa_expr_argument(expr, 0));
    const SaCollation *right = collation_of(walk, sa_expr_argument(expr, 1));

    if (left && right && left != right)
        return "it compares columns of two collations. Name one with COLLATE";
    if (expr->kind == SA_EXPR_LIKE && left && !left->equals_by_code_point)
        return "LIKE takes no nondeterministic collation before PostgreSQL 18. Name another with COLLATE";
    return NULL;
}

static void
check_collations(Walk *walk, const SaExpr *expr)
{
    const char *failure = collation_failure(walk, expr);

    if (!failure || walk->failure || walk->number_in_row)
        return;
    if (walk->side == SA_SOURCE) {
        note_survived(walk, expr, no_range);
        return;
    }
    SA_EACH(const Survived, survived, walk->survived)
        if (survived->term->kind == expr->kind && !survived->limit.min)
            return;
    walk->failure = failure;
}

static Range
range_of_call(Walk *walk, const SaExpr *expr)
{
    Range operands[2] = { no_range, no_range };
    Range all = no_range;
    gboolean all_whole = TRUE;

    for (guint i = 0; i < sa_expr_count_arguments(expr); i++) {
        const Range operand = range_of(walk, sa_expr_argument(expr, i));

        if (i < G_N_ELEMENTS(operands))
            operands[i] = operand;
        if (!operand.min) {
            all_whole = FALSE;
            continue;
        }
        include(&all, operand.min);
        include(&all, operand.max);
        all.bits = MAX(all.bits, operand.bits);
    }
    if (!all_whole || !all.min)
        return no_range;
    if (sa_expr_is(expr, SA_EXPR_CALL, "coalesce"))
        return all;
    if (bits_of_cast(expr) > 0) {
        all.bits = bits_of_cast(expr);
        return apply_limit(walk, expr, all, range_of_bits(walk, all.bits, FALSE));
    }
    const Range range = range_of_operation(walk, expr, operands[0], operands[1]);

    if (!range.min)
        return no_range;
    /* PostgreSQL works in its operands' type, and the others in 64 bits. */
    return apply_limit(walk, expr, range, range_of_bits(walk, is_postgres(walk) ? range.bits : 64, range.is_unsigned));
}

/* Its arguments are conditions and results in turn, and perhaps a last result. */
static void
walk_case(Walk *walk, const SaExpr *expr)
{
    const Guard *outer = walk->guards;
    const guint count = sa_expr_count_arguments(expr);

    for (guint i = 0; i + 1 < count; i += 2) {
        const SaExpr *condition = sa_expr_argument(expr, i);
        const Guard *earlier = walk->guards;

        range_of(walk, condition);
        add_guard(walk, condition, SA_TRUE);
        range_of(walk, sa_expr_argument(expr, i + 1));
        walk->guards = earlier;
        add_guard(walk, condition, SA_NOT_TRUE);
    }
    if (count % 2 == 1)
        range_of(walk, sa_expr_argument(expr, count - 1));
    walk->guards = outer;
}

static Range
range_of(Walk *walk, const SaExpr *expr)
{
    const SaColumn *column = column_named(walk, expr);

    if (column)
        return range_of_column(walk, column);
    if (expr->kind == SA_EXPR_NUMBER)
        return range_of_literal(walk, expr);
    if (!expr->arguments || expr->kind == SA_EXPR_UNKNOWN)
        return no_range;
    if (expr->kind == SA_EXPR_CASE) {
        walk_case(walk, expr);
        return no_range;
    }
    check_collations(walk, expr);
    return range_of_call(walk, expr);
}

/* Follows a condition in the order in which it is written, which its normal form forgets. A server stops at the first
 * part that settles an AND or an OR. refused is the truth of this part that no stored row has, or 0. */
static void
walk_condition(Walk *walk, const SaExpr *tree, guint refused)
{
    if (tree->kind == SA_EXPR_NOT) {
        const guint opposite = refused == SA_TRUE ? SA_FALSE : SA_TRUE;

        walk_condition(walk, sa_expr_argument(tree, 0), refused ? opposite : 0);
        return;
    }
    if (tree->kind != SA_EXPR_AND && tree->kind != SA_EXPR_OR) {
        range_of(walk, sa_expr_normalize(walk->arena, tree));
        return;
    }
    const guint settling = tree->kind == SA_EXPR_AND ? SA_FALSE : SA_TRUE;
    const Guard *outer = walk->guards;

    SA_EACH(const SaExpr, part, tree->arguments) {
        if (settling == refused) {
            walk_condition(walk, part, refused);
            continue;
        }
        walk_condition(walk, part, 0);
        add_guard(walk, sa_expr_normalize(walk->arena, part), SA_ANY_TRUTH & ~settling);
    }
    walk->guards = outer;
}

static gboolean
is_generated(const SaColumn *column)
{
    return column && column->flags & SA_COLUMN_GENERATED && column->default_value;
}

/* MariaDB stores the nearest value that a generated column holds, in strict mode too. */
static gboolean
clamps_generated_values(const Walk *walk, SaSide side)
{
    return g_strcmp0(dialect_of(walk, side)->server, "mariadb") == 0;
}

/* Returns the values of its expression. */
static Range
walk_generated(Walk *walk, const SaColumn *column)
{
    const Range range = range_of(walk, column->default_value->normal);
    const Range limit = range_of_type(walk, column->type);

    if (range.min && limit.min && !clamps_generated_values(walk, walk->side))
        apply_limit(walk, column->default_value->normal, range, limit);
    return range;
}

gboolean
sa_row_overflows(const SaAudit *audit, const SaPair *pair, SaSide side, SaNumberInRow number_in_row, gpointer data)
{
    g_autoptr(SaArena) scratch = sa_arena_new();
    /* A walk over one row changes nothing in the audit. */
    Walk walk = { .audit = (SaAudit *)audit,
                  .arena = scratch,
                  .pair = pair,
                  .side = side,
                  .number_in_row = number_in_row,
                  .row = data };

    SA_EACH(const SaColumn, column, sa_pair_table(pair, side)->columns)
        if (is_generated(column))
            walk_generated(&walk, column);
    return walk.row_overflows;
}

static void
check_clamping(Walk *walk, const SaColumn *source, const SaColumn *target, Range range)
{
    const Range limit = range_of_type(walk, source->type);

    if (walk->failure || !clamps_generated_values(walk, SA_SOURCE))
        return;
    if (exceeds(within(range, range_of_type(walk, target->type)), limit))
        walk->failure = sa_arena_printf(walk->arena, "the source cuts its values to the range of %s. Widen it there",
                                        source->type->native);
}

static void
walk_constraint(Walk *walk, const SaConstraint *constraint)
{
    if (constraint->predicate_sql) {
        walk_condition(walk, constraint->predicate_sql->tree, 0);
        add_guard(walk, constraint->predicate_sql->normal, SA_TRUE);
    }
    if (constraint->expression_sql)
        walk_condition(walk, constraint->expression_sql->tree, constraint->kind == SA_CHECK ? SA_FALSE : 0);
    walk->guards = NULL;
}

static void
walk_source(Walk *walk)
{
    const SaTable *table = walk->pair->source;

    SA_EACH(const SaColumn, column, table->columns)
        if (is_generated(column))
            walk_generated(walk, column);
    SA_EACH(const SaConstraint, constraint, table->constraints)
        walk_constraint(walk, constraint);
    SA_EACH(const SaConstraint, index, table->indexes)
        walk_constraint(walk, index);
}

static void
report_failure(const Walk *walk, const char *description)
{
    const SaDifference table = { .pair = walk->pair,
                                 .target_schema = walk->pair->target->schema,
                                 .source.table = walk->pair->source,
                                 .target.table = walk->pair->target };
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
    return constraint->kind == SA_CHECK && sa_target_check_may_refuse(walk->audit, walk->pair, constraint);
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
    const SaColumn *source = sa_pair_counterpart(walk->pair, SA_TARGET, column);

    walk->failure = NULL;
    const Range range = walk_generated(walk, column);

    if (source)
        check_clamping(walk, source, column, range);
    if (!walk->failure || g_hash_table_contains(walk->audit->mistyped_columns, column))
        return;
    if (!source ||
        (is_generated(source) && same_term(walk, source->default_value->normal, column->default_value->normal)))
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
        if (is_generated(column))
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
        .audit = audit, .arena = scratch, .pair = pair, .side = SA_SOURCE, .survived = sa_arena_list(scratch)
    };

    walk_source(&walk);
    walk.side = SA_TARGET;
    SA_EACH(const SaColumn, column, pair->target->columns)
        if (is_generated(column))
            judge_generated(&walk, column);
    judge_constraints(&walk, pair->target->constraints);
    judge_constraints(&walk, pair->target->indexes);
}
