/* The columns that an expression names. */
#include "base/quoting.h"
#include "expr/expr.h"
#include "expr/node.h"

/* Which words of an unknown text are columns is not known, so the text cannot be rewritten. The new names are noted
 * after it instead, so that it no longer equals a text in which the old names mean other columns. */
static const char *
note_new_names(SaArena *arena, const SaExpr *unknown, const SaExpr *renamed)
{
    g_autoptr(GString) text = g_string_new(unknown->text);

    g_string_append(text, " /* renamed:");
    for (guint i = 0; i < sa_expr_count_arguments(unknown); i++) {
        const char *old_name = sa_expr_argument(unknown, i)->text;
        const char *new_name = sa_expr_argument(renamed, i)->text;

        if (g_str_equal(old_name, new_name))
            continue;
        g_string_append_c(text, ' ');
        sa_append_quoted(text, old_name, '"');
        g_string_append(text, " to ");
        sa_append_quoted(text, new_name, '"');
    }
    g_string_append(text, " */");
    return sa_arena_text(arena, text->str);
}

const SaExpr *
sa_expr_rename_columns(SaArena *arena, const SaExpr *expr, const char *(*rename)(const char *name, gconstpointer data),
                       gconstpointer data)
{
    if (expr->kind == SA_EXPR_COLUMN) {
        const char *name = rename(expr->text, data);

        if (g_str_equal(name, expr->text))
            return expr;
        return sa_expr_new_leaf(arena, SA_EXPR_COLUMN, name);
    }
    SaExpr *copy = NULL; /* Made at the first argument that changes. */
    for (guint i = 0; i < sa_expr_count_arguments(expr); i++) {
        const SaExpr *renamed = sa_expr_rename_columns(arena, sa_expr_argument(expr, i), rename, data);

        if (!copy && renamed != sa_expr_argument(expr, i)) {
            copy = sa_expr_new_branch(arena, expr->kind, expr->text);
            for (guint earlier = 0; earlier < i; earlier++)
                sa_expr_append(arena, copy, sa_expr_argument(expr, earlier));
        }
        if (copy)
            sa_expr_append(arena, copy, renamed);
    }
    if (!copy)
        return expr;
    if (expr->kind == SA_EXPR_UNKNOWN)
        copy->text = note_new_names(arena, expr, copy);
    return copy;
}

static void
add_columns(const SaExpr *expr, GPtrArray *names, GHashTable *seen)
{
    if (expr->kind == SA_EXPR_COLUMN && g_hash_table_add(seen, (gpointer)expr->text))
        g_ptr_array_add(names, (gpointer)expr->text);
    SA_EACH(const SaExpr, argument, expr->arguments)
        add_columns(argument, names, seen);
}

void
sa_expr_list_columns(const SaExpr *expr, GPtrArray *names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    SA_EACH(char, name, names)
        g_hash_table_add(seen, name);
    add_columns(expr, names, seen);
}
