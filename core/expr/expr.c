#include "expr/expr.h"

const SaExpr *
sa_expr_normalize(SaArena *arena G_GNUC_UNUSED, const SaExpr *expr)
{
    return expr;
}

const char *
sa_expr_print(SaArena *arena G_GNUC_UNUSED, const SaExpr *expr)
{
    return expr->text;
}

const SaExpr *
sa_expr_rename_columns(SaArena *arena G_GNUC_UNUSED, const SaExpr *expr,
                       const char *(*rename)(const char *name, gconstpointer data)G_GNUC_UNUSED,
                       gconstpointer data G_GNUC_UNUSED)
{
    return expr;
}

const SaExpr *
sa_expr_read(SaArena *arena, const char *text, const SaSyntax *syntax G_GNUC_UNUSED)
{
    SaExpr *expr = sa_arena_make(arena, SaExpr, 1);

    *expr = (SaExpr){ SA_EXPR_UNKNOWN, sa_arena_text(arena, text), NULL };
    return expr;
}

const SaExpr *
sa_expr_read_list(SaArena *arena, const char *text, const SaSyntax *syntax)
{
    return sa_expr_read(arena, text, syntax);
}
