/* Changing a column's type or collation, together with the columns that foreign keys tie to it. */
#pragma once

#include "plan/planner.h"

/* Each of these changes nothing if it fails. */

/* wanted is a copy of the column with another type or collation. */
gboolean sa_plan_retype(SaPlanner *planner, SaTable *table, SaColumn *column, const SaColumn *wanted);
/* Gives it the first type that holds these values and its present ones, and that the server takes. */
gboolean sa_plan_widen(SaPlanner *planner, SaTable *table, SaColumn *column, const SaType *values);
/* Gives it the type and collation of another column, unless that would narrow it. */
gboolean sa_plan_match_type(SaPlanner *planner, SaTable *table, SaColumn *column, const SaColumn *other);
/* Gives it its domain's base type, and makes the domain's checks its own, except the one given, which may be NULL. */
gboolean sa_plan_leave_domain(SaPlanner *planner, SaTable *table, SaColumn *column, const SaConstraint *without);
/* For a column that the plan adds: gives it the next of the types that lose something, from *position on. */
gboolean sa_plan_settle_for_less(SaPlanner *planner, SaTable *table, SaColumn *column, const SaColumn *source,
                                 guint *position);
