/* One job from start to end: read, judge, write. */
#pragma once

#include "archive/job-archive.h"
#include "archive/verify.h"
#include "base/out.h"
#include "contracts/statements.h"
#include "provider/sources.h"

typedef enum {
    SA_FILE_RUNS,   /* Lock, compare with the last complete run, and file. */
    SA_RECALL_RUNS, /* Compare only. */
    SA_IGNORE_RUNS,
} SaArchiving;

typedef struct {
    const SaConfig *config;
    SaSources *sources;
    SaArchiving archiving;
    guint width; /* How many jobs may run at a time. */
    /* Called for each result, on any thread and in any order. Writes to out, which is passed on in the jobs' order. */
    void (*emit)(const SaResult *result, SaOut *out, gconstpointer data);
    gconstpointer data;
    SaOut *out;
} SaRunOptions;

/* schedule.c: runs jobs (of SaJob), reading each source once. Returns the worst status. */
SaStatus sa_jobs_run(const SaRunOptions *plan, const GPtrArray *jobs);

/* prepare.c */

/* Checks what only a provider can, its URLs and its types, and gives edges their providers' own names.
 * Adds the files that hold secrets to secret_files (of char, owned), unless that is NULL. */
gboolean sa_config_resolve(SaConfig *config, SaSources *sources, GPtrArray *secret_files, GError **error);
/* The dialect of an ENGINE:spelling, in the arena. */
const SaDialect *sa_dialect_named(SaArena *arena, SaModules *modules, const char *engine, GError **error);
/* A result with the job's flows read, and so with all its sources known. What cannot be read is a problem. */
SaResult *sa_job_prepare(const SaConfig *config, const SaJob *job);
void sa_job_load_contracts(const SaConfig *config, SaResult *result);
/* Adds an input from bytes that sa_file_read() gave. */
gboolean sa_job_add_flow(const SaConfig *config, SaResult *result, const char *name, GBytes *bytes, GError **error);
void sa_job_add_contract(SaResult *result, SaInput *input);

/* job.c: the steps that the schedule puts around the reading of the sources. */

typedef struct {
    const SaRunOptions *plan;
    SaResult *result;
    SaJobArchive *shelf;
    GError *archive_error;
    gint64 started, started_monotonic;
} SaJobRun;

/* FALSE if another run has the job's lock, so that it must not read. */
gboolean sa_job_begin(SaJobRun *run);
void sa_job_end(SaJobRun *run, gboolean began);

/* replay.c: judges a run's archived catalogs and inputs again, and compares the findings. */
void sa_replay(SaVerification *verification, SaSources *sources, const char *folder);
