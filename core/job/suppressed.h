/* Telling findings that were mended from findings that the config now hides. */
#pragma once

#include "provider/sources.h"
#include "rules/result.h"

/* Moves from result->resolved to result->suppressed each finding that is gone only because the config changed. */
void sa_job_find_suppressed(SaResult *result, SaSources *sources, const char *baseline_folder);
