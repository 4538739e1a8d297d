/* Writing single values in the target's SQL. Each returns NULL if a column of that type cannot take the value. */
#pragma once

#include "plan/planner.h"
#include "rules/default-value.h"

/* A type with no dialect stands only for its kind. */
const char *sa_plan_write_literal(SaPlanner *planner, const SaExpr *literal, const SaType *type);
/* A default of the kind SA_DEFAULT_LITERAL, from a column of the source's type. */
const char *sa_plan_write_default_literal(SaPlanner *planner, const SaExpr *expr, SaDefault meaning,
                                          const SaType *source, const SaType *type);
/* A default that reads the clock, or makes a UUID. */
const char *sa_plan_write_generator(SaPlanner *planner, SaDefault meaning, const SaType *type);
