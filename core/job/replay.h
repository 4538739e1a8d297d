/* Judging a run again from what it archived, as of its own date and with no database. */
#pragma once

#include "archive/verify.h"
#include "provider/sources.h"

/* Compares the findings with the run's report, and adds any difference to the verification. */
void sa_replay(SaVerification *verification, SaSources *sources, const char *folder);
