/* Reading what a plan needs, and writing it. */
#pragma once

#include "config/config.h"
#include "provider/sources.h"
#include "rules/result.h"

/* Writes the SQL that makes a job's target fit. If engine is not NULL, the job has no target, and the plan is for an
 * empty server of that engine. Returns SA_FAIL if the plan leaves something for a person to decide. If it returns
 * SA_INCOMPLETE, it wrote nothing, and added the reasons to problems (of char, owned). */
SaStatus sa_job_plan(const SaConfig *config, const SaJob *job, const char *engine, SaSources *sources, GString *text,
                     GPtrArray *problems);
