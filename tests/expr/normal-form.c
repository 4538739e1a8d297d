/* Properties of random expressions: printing loses nothing, and the normal form keeps the value. */
#include "expr/expr.h"
#include "expr/node.h"
#include "support/support.h"

#include <math.h>

/* Values are doubles. Conditions are 1 and 0, and any number may stand for one. */
#define SQL_NULL NAN

enum {
    EXPRESSIONS = 1000,
    DEPTH = 4,
};

static const char *
pick(GRand *random, const char *const *choices)
{
    return choices[g_rand_int_range(random, 0, (int)g_strv_length((char **)choices))];
}

/* Each @ in a form becomes a smaller expression. */
static void
generate(GRand *random, int depth, GString *out)
{
    static const char *const leaves[] = {
        "a", "b", "a", "b", "0", "1", "2", "1.0", "1.50", "'-1'::integer", "-(1)", "(2)::numeric", "NULL", "TRUE", NULL,
    };
    static const char *const forms[] = {
        "(@ AND @)",
        "(@ OR @)",
        "(@ AND @ OR @)",
        "(NOT @)",
        "(!@)",
        "(@ = @)",
        "(@ <> @)",
        "(@ < @)",
        "(@ <= @)",
        "(@ > @)",
        "(@ >= @)",
        "(@ IS NULL)",
        "(@ IS NOT NULL)",
        "(@ IN (@))",
        "(@ NOT IN (@, @, @))",
        "(@ = ANY (ARRAY[@, @]))",
        "(@ BETWEEN @ AND @)",
        "(@ NOT BETWEEN @ AND @)",
        "(@ - @ - @)",
        "(- @)",
        "CASE WHEN @ THEN @ ELSE @ END",
        "coalesce(@, @)",
        NULL,
    };

    if (depth == 0) {
        g_string_append(out, pick(random, leaves));
        return;
    }
    for (const char *c = pick(random, forms); *c; c++) {
        if (*c == '@')
            generate(random, g_rand_int_range(random, 0, depth), out);
        else
            g_string_append_c(out, *c);
    }
}

static double
sql_not(double value)
{
    return isnan(value) ? SQL_NULL : value == 0;
}

static double
sql_and(double left, double right)
{
    if (left == 0 || right == 0)
        return 0;
    return isnan(left) || isnan(right) ? SQL_NULL : 1;
}

static double
sql_or(double left, double right)
{
    return sql_not(sql_and(sql_not(left), sql_not(right)));
}

static double
sql_compare(double left, const char *symbol, double right)
{
    if (isnan(left) || isnan(right))
        return SQL_NULL;
    if (left == right)
        return strchr(symbol, '=') != NULL;
    return strchr(symbol, left < right ? '<' : '>') != NULL;
}

static double
apply(const SaExpr *expr, const double *values, guint count)
{
    double result = values[0];

    switch (expr->kind) {
    case SA_EXPR_AND:
        for (guint i = 1; i < count; i++)
            result = sql_and(result, values[i]);
        return result;
    case SA_EXPR_OR:
        for (guint i = 1; i < count; i++)
            result = sql_or(result, values[i]);
        return result;
    case SA_EXPR_NOT:
        return sql_not(values[0]);
    case SA_EXPR_COMPARE:
        return sql_compare(values[0], expr->text, values[1]);
    case SA_EXPR_IS_NULL:
        return isnan(values[0]) ? 1 : 0;
    case SA_EXPR_IN:
        result = 0;
        for (guint i = 1; i < count; i++)
            result = sql_or(result, sql_compare(values[0], "=", values[i]));
        return result;
    case SA_EXPR_BETWEEN:
        return sql_and(sql_compare(values[0], ">=", values[1]), sql_compare(values[0], "<=", values[2]));
    case SA_EXPR_OPERATOR:
        for (guint i = 1; i < count; i++)
            result -= values[i];
        return count == 1 ? -result : result;
    case SA_EXPR_CASE:
        if (sql_not(values[0]) == 0)
            return values[1];
        return count == 3 ? values[2] : SQL_NULL;
    case SA_EXPR_CALL:
        return isnan(values[0]) ? values[1] : values[0];
    default:
        assert_int_equal(expr->kind, SA_EXPR_CAST);
        return result;
    }
}

static double
evaluate(const SaExpr *expr, double a, double b)
{
    const guint count = sa_expr_count_arguments(expr);

    if (expr->kind == SA_EXPR_COLUMN)
        return g_str_equal(expr->text, "a") ? a : b;
    if (expr->kind == SA_EXPR_NULL)
        return SQL_NULL;
    if (expr->kind == SA_EXPR_BOOLEAN)
        return g_str_equal(expr->text, "true");
    if (expr->kind == SA_EXPR_NUMBER || expr->kind == SA_EXPR_STRING)
        return g_ascii_strtod(expr->text, NULL);
    g_autofree double *values = g_new0(double, count + 3);
    for (guint i = 0; i < count; i++)
        values[i] = evaluate(sa_expr_argument(expr, i), a, b);
    return apply(expr, values, count);
}

static void
for_random_expressions(void (*check)(SaArena *arena, const SaExpr *expr))
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < EXPRESSIONS; i++) {
        g_autoptr(SaArena) arena = sa_arena_new();
        g_autoptr(GString) sql = g_string_new(NULL);

        generate(random, DEPTH, sql);
        check(arena, sa_expr_read(arena, sql->str, NULL));
    }
}

static void
check_printing(SaArena *arena, const SaExpr *expr)
{
    const char *printed = sa_expr_print(arena, expr);

    if (sa_expr_compare(sa_expr_read(arena, printed, NULL), expr) != 0)
        fail_msg("%s reads back as another tree", printed);
}

static void
check_normalising_twice(SaArena *arena, const SaExpr *expr)
{
    const SaExpr *normal = sa_expr_normalize(arena, expr);

    assert_string_equal(sa_expr_print(arena, sa_expr_normalize(arena, normal)), sa_expr_print(arena, normal));
}

static void
check_values(SaArena *arena, const SaExpr *expr)
{
    static const double values[] = { SQL_NULL, -1, 0, 1, 2 };
    const SaExpr *normal = sa_expr_normalize(arena, expr);

    for (gsize a = 0; a < G_N_ELEMENTS(values); a++) {
        for (gsize b = 0; b < G_N_ELEMENTS(values); b++) {
            const double before = evaluate(expr, values[a], values[b]);
            const double after = evaluate(normal, values[a], values[b]);

            if (before != after && !(isnan(before) && isnan(after)))
                fail_msg("for a = %g and b = %g, %s is %g but %s is %g", values[a], values[b],
                         sa_expr_print(arena, expr), before, sa_expr_print(arena, normal), after);
        }
    }
}

TEST(what_is_printed_reads_as_the_same_tree)
{
    for_random_expressions(check_printing);
}

TEST(normalising_twice_changes_nothing)
{
    for_random_expressions(check_normalising_twice);
}

TEST(the_normal_form_has_the_same_value)
{
    for_random_expressions(check_values);
}

int
main(void)
{
    ADD(what_is_printed_reads_as_the_same_tree);
    ADD(normalising_twice_changes_nothing);
    ADD(the_normal_form_has_the_same_value);
    return run_added_tests();
}
