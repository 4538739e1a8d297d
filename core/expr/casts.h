/* Which casts and which digits change nothing, as far as that can be proved without the types of columns. */
#pragma once

#include "base/arena.h"
#include "expr/public.h"

/* For a cast whose argument is in normal form: the plain literal that means the same anywhere, or else the cast. */
const SaExpr *sa_expr_simplify_cast(SaArena *arena, const SaExpr *cast);
/* For a value that is stored or compared, so that its type goes into no further result. */
const SaExpr *sa_expr_simplify_final_value(SaArena *arena, const SaExpr *value);
/* For a value that is compared, so that 1.50 is also 1.5. */
const SaExpr *sa_expr_simplify_compared_value(SaArena *arena, const SaExpr *value);

/* Whether it is a string with a cast to unbounded text written on it. */
gboolean sa_expr_is_typed_text(const SaExpr *expr);
/* What is under any casts to unbounded text. The caller must know that they change nothing there. */
const SaExpr *sa_expr_under_text_casts(const SaExpr *expr);
