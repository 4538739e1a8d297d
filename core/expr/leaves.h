/* The parts of the grammar that hold no expression: literals, names and types. None of these returns NULL; after a
 * failure, which they leave in the tokens, what they return means nothing. */
#pragma once

#include "expr/tokens.h"

const SaExpr *sa_expr_read_number(SaTokens *tokens);
/* Also bits and bytes, as in b'01' and x'ff'. */
const SaExpr *sa_expr_read_string(SaTokens *tokens);
/* A string after a word, which names its type or its character set. */
const SaExpr *sa_expr_read_labelled_string(SaTokens *tokens);
const SaExpr *sa_expr_negate_number(SaArena *arena, const SaExpr *number);

/* One name, without its quotes. */
const char *sa_expr_read_name(SaTokens *tokens);
/* Names with dots between them, without their quotes. */
const char *sa_expr_read_dotted_name(SaTokens *tokens);
/* The standard name of a function, perhaps with its schema. A part that needs quotes keeps them. */
const char *sa_expr_read_function_name(SaTokens *tokens);
/* The type after ::, as written. */
const char *sa_expr_read_type(SaTokens *tokens);
gboolean sa_expr_at_time_unit(const SaTokens *tokens);

/* An SA_EXPR_UNKNOWN of what was taken from start on. */
const SaExpr *sa_expr_new_unknown(const SaTokens *tokens, const char *start);
