/* The first run after an upgrade. What comes or goes only because the rules have changed is neither new nor resolved.
 */
#pragma once

#include "archive/stored-report.h"
#include "provider/sources.h"
#include "rules/result.h"

/* The baseline is of another release, and the result has its drift. Says in notes what it changes. */
void sa_job_allow_for_upgrade(SaResult *result, SaSources *sources, const SaStoredReport *baseline);
