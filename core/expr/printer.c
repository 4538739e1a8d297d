/* A tree as standard SQL. Brackets stand wherever two engines might rank the operators differently. */
#include "base/quoting.h"
#include "expr/expr.h"
#include "expr/node.h"
#include "expr/words.h"

static void print(GString *out, const SaExpr *expr);

static gboolean
is_self_contained(const SaExpr *expr)
{
    switch (expr->kind) {
    case SA_EXPR_UNKNOWN:
    case SA_EXPR_AND:
    case SA_EXPR_OR:
    case SA_EXPR_NOT:
    case SA_EXPR_COMPARE:
    case SA_EXPR_IS_NULL:
    case SA_EXPR_IN:
    case SA_EXPR_BETWEEN:
    case SA_EXPR_LIKE:
    case SA_EXPR_OPERATOR:
    case SA_EXPR_COLLATE:
        return FALSE;
    default:
        return TRUE;
    }
}

static void
print_in_brackets_if(GString *out, const SaExpr *expr, gboolean needs_brackets)
{
    if (needs_brackets)
        g_string_append_c(out, '(');
    print(out, expr);
    if (needs_brackets)
        g_string_append_c(out, ')');
}

static void
print_operand(GString *out, const SaExpr *parent, guint position)
{
    const SaExpr *operand = sa_expr_argument(parent, position);

    print_in_brackets_if(out, operand, !is_self_contained(operand));
}

/* Where any expression may stand, as between commas. */
static void
print_item(GString *out, const SaExpr *parent, guint position)
{
    const SaExpr *item = sa_expr_argument(parent, position);

    print_in_brackets_if(out, item, item->kind == SA_EXPR_UNKNOWN);
}

static void
print_items(GString *out, const char *opening, const SaExpr *parent, guint first, const char *closing)
{
    g_string_append(out, opening);
    for (guint i = first; i < sa_expr_count_arguments(parent); i++) {
        if (i > first)
            g_string_append(out, ", ");
        print_item(out, parent, i);
    }
    g_string_append(out, closing);
}

static void
print_name(GString *out, const char *name)
{
    if (sa_sql_is_plain_name(name))
        g_string_append(out, name);
    else
        sa_append_quoted(out, name, '"');
}

static void
print_conditions(GString *out, const SaExpr *expr, const char *separator)
{
    for (guint i = 0; i < sa_expr_count_arguments(expr); i++) {
        const SaExpr *condition = sa_expr_argument(expr, i);
        const gboolean is_loose = condition->kind == SA_EXPR_AND || condition->kind == SA_EXPR_OR ||
                                  condition->kind == SA_EXPR_UNKNOWN || sa_expr_is(condition, SA_EXPR_OPERATOR, "xor");

        if (i > 0)
            g_string_append(out, separator);
        print_in_brackets_if(out, condition, is_loose);
    }
}

/* The forms that have NOT in their middle. negation is "NOT " or "". FALSE if it is not one of them. */
static gboolean
print_predicate(GString *out, const SaExpr *expr, const char *negation)
{
    switch (expr->kind) {
    case SA_EXPR_IS_NULL:
        print_operand(out, expr, 0);
        g_string_append_printf(out, " IS %sNULL", negation);
        return TRUE;
    case SA_EXPR_IN:
        print_operand(out, expr, 0);
        g_string_append_printf(out, " %sIN ", negation);
        print_items(out, "(", expr, 1, ")");
        return TRUE;
    case SA_EXPR_BETWEEN:
        print_operand(out, expr, 0);
        g_string_append_printf(out, " %sBETWEEN ", negation);
        print_operand(out, expr, 1);
        g_string_append(out, " AND ");
        print_operand(out, expr, 2);
        return TRUE;
    case SA_EXPR_LIKE:
        print_operand(out, expr, 0);
        g_string_append_printf(out, " %sLIKE ", negation);
        print_operand(out, expr, 1);
        return TRUE;
    default:
        return FALSE;
    }
}

static void
print_upper_case(GString *out, const char *text)
{
    for (const char *c = text; *c; c++)
        g_string_append_c(out, g_ascii_toupper(*c));
}

static void
print_operator(GString *out, const SaExpr *expr)
{
    const guint count = sa_expr_count_arguments(expr);
    const gboolean is_quantified = g_str_has_suffix(expr->text, " any") || g_str_has_suffix(expr->text, " all");

    if (count == 1) {
        const SaExpr *operand = sa_expr_argument(expr, 0);

        g_string_append(out, expr->text);
        print_in_brackets_if(out, operand, operand->kind != SA_EXPR_COLUMN);
        return;
    }
    print_operand(out, expr, 0);
    for (guint i = 1; i < count; i++) {
        g_string_append_c(out, ' ');
        print_upper_case(out, expr->text);
        g_string_append_c(out, ' ');
        if (is_quantified)
            print_items(out, "(", expr, i, ")");
        else
            print_operand(out, expr, i);
    }
}

static void
print_call(GString *out, const SaExpr *call)
{
    const gboolean is_bare = sa_sql_is_bare_function(call->text);

    if (is_bare)
        print_upper_case(out, call->text);
    else
        g_string_append(out, call->text);
    if (call->arguments || !is_bare)
        print_items(out, "(", call, 0, ")");
}

static void
print_case(GString *out, const SaExpr *expr)
{
    const guint count = sa_expr_count_arguments(expr);

    g_string_append(out, "CASE");
    for (guint i = 0; i + 1 < count; i += 2) {
        g_string_append(out, " WHEN ");
        print_item(out, expr, i);
        g_string_append(out, " THEN ");
        print_item(out, expr, i + 1);
    }
    if (count % 2 == 1) {
        g_string_append(out, " ELSE ");
        print_item(out, expr, count - 1);
    }
    g_string_append(out, " END");
}

static void
print(GString *out, const SaExpr *expr)
{
    switch (expr->kind) {
    case SA_EXPR_UNKNOWN:
    case SA_EXPR_NUMBER:
        g_string_append(out, expr->text);
        break;
    case SA_EXPR_NULL:
        g_string_append(out, "NULL");
        break;
    case SA_EXPR_BOOLEAN:
        print_upper_case(out, expr->text);
        break;
    case SA_EXPR_STRING:
        sa_append_quoted(out, expr->text, '\'');
        break;
    case SA_EXPR_BYTES:
        g_string_append_printf(out, "X'%s'", expr->text);
        break;
    case SA_EXPR_BITS:
        g_string_append_printf(out, "B'%s'", expr->text);
        break;
    case SA_EXPR_MINVALUE:
        g_string_append(out, "MINVALUE");
        break;
    case SA_EXPR_MAXVALUE:
        g_string_append(out, "MAXVALUE");
        break;
    case SA_EXPR_COLUMN:
        print_name(out, expr->text);
        break;
    case SA_EXPR_AND:
        print_conditions(out, expr, " AND ");
        break;
    case SA_EXPR_OR:
        print_conditions(out, expr, " OR ");
        break;
    case SA_EXPR_NOT:
        if (!print_predicate(out, sa_expr_argument(expr, 0), "NOT ")) {
            g_string_append(out, "NOT ");
            print_operand(out, expr, 0);
        }
        break;
    case SA_EXPR_IS_NULL:
    case SA_EXPR_IN:
    case SA_EXPR_BETWEEN:
    case SA_EXPR_LIKE:
        print_predicate(out, expr, "");
        break;
    case SA_EXPR_COMPARE:
    case SA_EXPR_OPERATOR:
        print_operator(out, expr);
        break;
    case SA_EXPR_CALL:
        print_call(out, expr);
        break;
    case SA_EXPR_CAST:
        print_items(out, "CAST(", expr, 0, " AS ");
        g_string_append_printf(out, "%s)", expr->text);
        break;
    case SA_EXPR_COLLATE:
        print_in_brackets_if(out, sa_expr_argument(expr, 0), sa_expr_argument(expr, 0)->kind != SA_EXPR_COLUMN);
        g_string_append(out, " COLLATE ");
        print_name(out, expr->text);
        break;
    case SA_EXPR_CASE:
        print_case(out, expr);
        break;
    case SA_EXPR_LIST:
        print_items(out, "ROW(", expr, 0, ")");
        break;
    case SA_EXPR_ARRAY:
        print_items(out, "ARRAY[", expr, 0, "]");
        break;
    }
}

const char *
sa_expr_print(SaArena *arena, const SaExpr *expr)
{
    g_autoptr(GString) out = g_string_new(NULL);

    if (expr->kind == SA_EXPR_LIST)
        print_items(out, "", expr, 0, "");
    else
        print(out, expr);
    return sa_arena_text_len(arena, out->str, out->len);
}
