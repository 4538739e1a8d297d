/* Following a flow's record formats from step to step. */
#pragma once

#include "flows/steps.h"
#include "rules/audit.h"

void sa_judge_flow(SaAudit *audit, const SaFlow *flow);
