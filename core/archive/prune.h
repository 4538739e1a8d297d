/* Removing old runs. The run that does so records it first, under its own hash and signature. */
#pragma once

#include "archive/job-archive.h"

typedef struct {
    GPtrArray *runs; /* The names of those to remove, oldest first. */
    char *note;      /* The result's note that says so, or NULL. */
} SaPruning;

/* Records in the result how far the runs before it are given up, and notes which will go. */
SaPruning sa_job_archive_plan_pruning(const SaJobArchive *archive, SaResult *result);
gboolean sa_job_archive_prune(const SaJobArchive *archive, const SaPruning *pruning, GError **error);
