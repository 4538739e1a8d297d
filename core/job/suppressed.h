/* Telling findings that were fixed from findings that the config now hides. */
#pragma once

#include "archive/stored-report.h"
#include "provider/sources.h"

/* Moves from result->resolved to result->suppressed each finding that is gone only because the config changed. */
void sa_job_find_suppressed(SaResult *result, SaSources *sources, const SaStoredReport *baseline);
