/* Writing an expression of the source in the target's SQL. */
#pragma once

#include "plan/planner.h"

/* Each returns text that lives as long as the planner, or NULL if the target cannot be shown to have the like. */

/* A check, or the predicate of an index. is_of_domain says that its text calls the column VALUE. */
const char *sa_plan_write_condition(SaPlanner *planner, const SaPair *pair, const SaSql *condition,
                                    gboolean is_of_domain);
/* A term of an index. */
const char *sa_plan_write_term(SaPlanner *planner, const SaPair *pair, const SaSql *term);
/* The default, generating expression or ON UPDATE of a column of the source, for a column of the target. */
const char *sa_plan_write_value(SaPlanner *planner, const SaPair *pair, const SaSql *value, const SaColumn *source,
                                const SaColumn *target);
/* A check of the target, or of one of its domains, for the types that its columns now have. */
const char *sa_plan_write_own_check(SaPlanner *planner, const SaTable *table, const SaConstraint *check);
