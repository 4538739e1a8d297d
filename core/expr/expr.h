/* One expression tree and parser, for checks, defaults, index keys, partition bounds and flows. */
#pragma once

#include "base/arena.h"
#include "expr/public.h"

/* Reads an expression as a server prints it. It never fails: what it does not understand, and what nests too deep, is
 * an SA_EXPR_UNKNOWN. The syntax may be NULL, for standard SQL. */
const SaExpr *sa_expr_read(SaArena *arena, const char *text, const SaSyntax *syntax);
/* The same for expressions with commas between them. It gives an SA_EXPR_LIST. */
const SaExpr *sa_expr_read_list(SaArena *arena, const char *text, const SaSyntax *syntax);

/* See SaSql.normal. */
const SaExpr *sa_expr_normalize(SaArena *arena, const SaExpr *expr);
/* As standard SQL that reads back as the same tree; a list has no brackets, and reads back as a list. */
const char *sa_expr_print(SaArena *arena, const SaExpr *expr);

/* The same tree with other names for its columns. rename() returns the name itself to keep it. An unknown part in
 * which a name changes no longer equals any that was read. */
const SaExpr *sa_expr_rename_columns(SaArena *arena, const SaExpr *expr,
                                     const char *(*rename)(const char *name, gconstpointer data), gconstpointer data);
/* Adds to names (of char, borrowed) each column that it names, once, in the order written. */
void sa_expr_list_columns(const SaExpr *expr, GPtrArray *names);
