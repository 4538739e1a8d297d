/* Having the source count the rows that a condition of the target would refuse. */
#pragma once

#include "rules/audit.h"

/* A condition of the target in the source's names, with the default of each column that only the target has. Adds to
 * parts (of SaProbePart) how the target compares each column. NULL if some column's value is not known. */
const SaExpr *sa_condition_in_source(SaAudit *audit, const SaPair *pair, const SaExpr *condition, GPtrArray *parts);
/* Plans to count the rows for which it is false; if on_elements is set, for any element of the array that it names.
 * It does nothing unless the job probes. The finding may be NULL. */
void sa_probe_target_condition(SaAudit *audit, SaFinding *finding, const SaPair *pair, const SaExpr *condition,
                               gboolean on_elements);
/* Plans to count the rows that a key of the target would refuse as duplicates. */
void sa_probe_duplicates(SaAudit *audit, SaFinding *finding, const SaPair *pair, const SaConstraint *key);
