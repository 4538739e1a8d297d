/* Whether the CHECKs on a target's column allow a field's values. */
#pragma once

#include "flows/stage.h"

/* The draft names the column, and a finding is made from it. */
void sa_judge_target_checks(SaStage *stage, SaFinding draft, SaColumnOf target, const SaField *field);
