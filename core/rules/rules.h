/* From catalogs and statements to findings. Nothing here does I/O or knows an engine. */
#pragma once

#include "lattice/lattice.h"
#include "model/result.h"

/* Applies the job's rules to the result's catalogs, contracts and flows. Findings that a probe should count are
 * also listed in result->probed. */
void sa_rules_apply(SaResult *result, const GPtrArray *edges);
/* Once the questions are answered: settles those findings, applies waivers, and sorts. */
void sa_rules_conclude(SaResult *result);
/* Gives it an id that is not among those taken, which may be NULL. */
void sa_finding_identify(const SaJob *job, SaFinding *finding, GHashTable *taken);
/* Lists what changed in a source's catalog. */
void sa_rules_drift(SaResult *result, const char *source, const SaCatalog *before, const SaCatalog *after);
