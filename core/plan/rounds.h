/* Auditing the target as the plan would leave it, again and again. */
#pragma once

#include "plan/plan.h"
#include "rules/audit.h"

typedef struct SaRounds SaRounds;

/* It ends with the arena. */
SaRounds *sa_rounds_new(SaArena *arena, const SaPlanRequest *request);
/* An audit to which no rule has been applied. It and its result last until the next one begins. */
SaAudit *sa_rounds_begin(SaRounds *rounds);
/* Applies the rules to that audit, and concludes its result. A probe is run only the first time that it is asked. */
void sa_rounds_judge(SaRounds *rounds, gboolean is_target_unchanged);
