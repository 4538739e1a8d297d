/* One job's folder in the archive, for the length of one run. */
#pragma once

#include "archive/elapsed.h"
#include "archive/runs.h"

typedef struct {
    SaArena *arena;
    const SaConfig *config;
    const char *folder;
    SaClockReading clock;   /* When this run started. */
    int lock;               /* -1 while it is not held. */
    GPtrArray *runs;        /* Oldest first. */
    const SaNode *baseline; /* The last complete run's report, without its findings; or NULL. */
} SaJobArchive;

SaJobArchive *sa_job_archive_new(const SaConfig *config, const SaJob *job);
/* Also releases the lock. */
void sa_job_archive_free(SaJobArchive *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaJobArchive, sa_job_archive_free)

/* Takes the job's lock, and clears what a run that died left behind. Sets *busy if another run has the lock. */
gboolean sa_job_archive_lock(SaJobArchive *shelf, gboolean *busy, GError **error);
/* Names the judged result, links it to the run before, and compares its findings with the last complete run's.
 * It needs no lock, and writes nothing. */
void sa_job_archive_recall(SaJobArchive *shelf, SaResult *result, gint64 started);
/* The path of a source's catalog in the last complete run, if it had one that differs from this. Else NULL. */
const char *sa_job_archive_earlier_catalog(const SaJobArchive *shelf, const SaResult *result, const SaSourceUse *use);
/* Files the result, whole or not at all, and then prunes. */
gboolean sa_job_archive_publish(SaJobArchive *shelf, SaResult *result, GError **error);

/* prune.c */

typedef struct {
    GPtrArray *runs; /* The names of those to remove, oldest first. */
    char *note;      /* The result's note that says so, or NULL. */
} SaPruning;

/* Records in the result how far the runs before it are given up, and notes which will go. */
SaPruning sa_job_archive_plan_pruning(const SaJobArchive *shelf, SaResult *result);
gboolean sa_job_archive_prune(const SaJobArchive *shelf, const SaPruning *pruning, GError **error);

/* metrics.c: brings the result's job up to date in the textfile. */
gboolean sa_metrics_publish(const char *path, const SaResult *result, GError **error);
