#include "expr/arrays.h"

#include "expr/node.h"

#include <string.h>

enum {
    LONGEST_TYPE = 200, /* Each item repeats it. */
};

/* The items of '{a,b}', as an SA_EXPR_ARRAY. NULL if one is NULL, or has quotes, spaces or escapes. */
static const SaExpr *
split_array_literal(SaArena *arena, const char *text)
{
    if (!g_str_has_prefix(text, "{") || !g_str_has_suffix(text, "}"))
        return NULL;
    g_autofree char *inside = g_strndup(text + 1, strlen(text) - 2);
    g_auto(GStrv) items = g_strsplit(inside, ",", -1);
    SaExpr *array = sa_expr_new_branch(arena, SA_EXPR_ARRAY, NULL);

    for (char **item = items; *item; item++) {
        const gsize plain_length = strspn(*item, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-.");

        if (plain_length == 0 || plain_length != strlen(*item) || g_ascii_strcasecmp(*item, "NULL") == 0)
            return NULL;
        sa_expr_append(arena, array, sa_expr_new_leaf(arena, SA_EXPR_STRING, sa_arena_text(arena, *item)));
    }
    return array;
}

const SaExpr *
sa_expr_array_as_in(SaArena *arena, const SaExpr *value, const SaExpr *array)
{
    const char *item_type = NULL;

    /* A cast of the array is a cast of each item. */
    if (array->kind == SA_EXPR_CAST && g_str_has_suffix(array->text, "[]") && strlen(array->text) <= LONGEST_TYPE) {
        item_type = g_strchomp(sa_arena_text_len(arena, array->text, strlen(array->text) - strlen("[]")));
        array = sa_expr_argument(array, 0);
        if (array->kind == SA_EXPR_STRING)
            array = split_array_literal(arena, array->text);
    }
    if (!array || array->kind != SA_EXPR_ARRAY || !array->arguments)
        return NULL;
    SaExpr *in = sa_expr_new_unary(arena, SA_EXPR_IN, NULL, value);
    SA_EACH(const SaExpr, item, array->arguments) {
        if (item->kind == SA_EXPR_ARRAY)
            return NULL;
        sa_expr_append(arena, in, item_type ? sa_expr_new_unary(arena, SA_EXPR_CAST, item_type, item) : item);
    }
    return in;
}
