/* From the edits that were made to the steps of a plan, in an order that works. */
#pragma once

#include "plan/planner.h"

/* Of SaPlanStep. It lives as long as the planner. */
GPtrArray *sa_plan_list_steps(SaPlanner *planner);
