/* The rules of a target: can it hold the source's data? */
#pragma once

#include "rules/audit.h"

/* Pairs the catalogs, and gives each difference to its rule. */
void sa_judge_fit(SaAudit *audit, const SaCatalog *source, const SaCatalog *target);
