/* Having the source count the rows that a condition or a key of the target would refuse. Neither function does anything
 * unless the job probes. The finding may be NULL. */
#pragma once

#include "rules/audit.h"

/* Plans to count the rows for which a condition in the target's names is false; if on_elements is set, for any element
 * of the array that it names. */
void sa_probe_target_condition(SaAudit *audit, SaFinding *finding, const SaPair *pair, const SaExpr *condition,
                               gboolean on_elements);
/* Plans to count the rows that a key of the target would refuse as duplicates. */
void sa_probe_duplicates(SaAudit *audit, SaFinding *finding, const SaPair *pair, const SaConstraint *key);
