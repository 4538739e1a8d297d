/* A run's clock.json, which records what the clocks said when it started. */
#pragma once

#include "archive/elapsed.h"
#include "archive/runs.h"
#include "base/out.h"

SaClockReading sa_clock_now(SaArena *arena);
/* An SaWriteFunc for an SaClockReading. */
void sa_clock_write(gconstpointer reading, SaOut *out);
/* The reading of the run in that folder. Without a clock.json, it is the report's start alone. FALSE if neither can be
 * read. */
gboolean sa_clock_of_run(SaArena *arena, const char *folder, SaClockReading *reading);
