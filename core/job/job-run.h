/* What happens to one job before and after its sources are read. */
#pragma once

#include "archive/job-archive.h"
#include "job/job.h"

/* Start with its options, and the result that sa_job_prepare() gave. */
typedef struct {
    const SaRunOptions *options;
    SaResult *result;
    SaJobArchive *archive; /* NULL if runs are ignored. */
    GError *archive_error;
    gboolean is_locked_out; /* Another run has the job's lock, so this one must not read its sources. */
    gint64 started;
    gint64 started_monotonic;
} SaJobRun;

void sa_job_begin(SaJobRun *run);
/* Judges the result's catalogs, compares with the last complete run, and files. */
void sa_job_end(SaJobRun *run);
