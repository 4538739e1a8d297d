/* Conditions, in the target's columns, that hold for a row which is small enough. */
#pragma once

#include "rules/row-layout.h"

/* It never holds for a row that is too large, and if is_exact is set, it holds for all others. NULL if the size of some
 * value has no bound and cannot be asked for. */
const SaExpr *sa_layout_condition(SaArena *arena, const SaLayout *layout, gboolean *is_exact);
/* Whether that condition is on each element of an array. */
gboolean sa_layout_is_of_elements(const SaLayout *layout);
const SaExpr *sa_length_condition(SaArena *arena, const SaColumn *column, gint64 most_bytes);
