/* Reading value = ANY (array) as IN. */
#pragma once

#include "base/arena.h"
#include "expr/public.h"

/* NULL unless the array is a list of one or more items that are written out. */
const SaExpr *sa_expr_array_as_in(SaArena *arena, const SaExpr *value, const SaExpr *array);
