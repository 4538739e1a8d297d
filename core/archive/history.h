/* What an archive's reports say, for people. */
#pragma once

#include "archive/runs.h"
#include "base/out.h"

/* Each run of a job, oldest first, with what changed in it. A run that cannot be read is listed as such, and the
 * first such error is returned after all are listed. */
gboolean sa_history_write(const char *folder, gboolean as_json, SaOut *out, GError **error);

typedef struct {
    const char *reason, *owner, *expires;
    const char *rule; /* Or NULL for all. */
} SaWaiverTerms;

/* A [waiver] section for each open finding of the job's latest run. */
gboolean sa_waivers_write(const char *folder, const SaWaiverTerms *terms, SaOut *out, GError **error);
