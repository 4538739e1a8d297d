/* One job's folder in the archive, for the length of one run: its lock, and what earlier runs tell this one. */
#pragma once

#include "archive/elapsed.h"
#include "archive/runs.h"
#include "archive/stored-report.h"
#include "config/config.h"

typedef struct {
    SaArena *arena;
    const SaConfig *config;
    const char *folder;
    SaClockReading clock;           /* When this run started. */
    int lock;                       /* -1 while it is not held. */
    GPtrArray *runs;                /* Their names, oldest first. */
    const SaStoredReport *baseline; /* The last complete run's, with its SA_REPORT_SETUP; or NULL. */
} SaJobArchive;

SaJobArchive *sa_job_archive_new(const SaConfig *config, const SaJob *job);
/* Also releases the lock. */
void sa_job_archive_free(SaJobArchive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaJobArchive, sa_job_archive_free)

const char *sa_job_archive_run_folder(const SaJobArchive *archive, const char *run);
/* Takes the job's lock, and clears what a run that died left behind. Sets *busy if another run has the lock. */
gboolean sa_job_archive_lock(SaJobArchive *archive, gboolean *busy, GError **error);
/* Names the judged result, links it to the run before, and compares its findings with the last complete run's.
 * It needs no lock, and writes nothing. */
void sa_job_archive_compare(SaJobArchive *archive, SaResult *result, gint64 started);
/* The path of a source's catalog in the last complete run, if it had one that differs from this. Else NULL. */
const char *sa_job_archive_earlier_catalog(const SaJobArchive *archive, const SaSourceUse *use);
