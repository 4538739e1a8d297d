/* The order in which a job is judged. */
#pragma once

#include "rules/audit.h"

/* Applies the job's rules to the result's catalogs, contracts and flows. Findings that a probe should count are also
 * listed in result->probed; call sa_result_conclude() once those are answered. */
void sa_job_judge(SaResult *result, const GPtrArray *edges);
