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
} SaShelf;

SaShelf *sa_shelf_new(const SaConfig *config, const SaJob *job);
/* Also releases the lock. */
void sa_shelf_free(SaShelf *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaShelf, sa_shelf_free)

/* Takes the job's lock, and clears what a run that died left behind. Sets *busy if another run has the lock. */
gboolean sa_shelf_lock(SaShelf *shelf, gboolean *busy, GError **error);
/* Names the judged result, links it to the run before, and compares its findings with the last complete run's.
 * It needs no lock, and writes nothing. */
void sa_shelf_recall(SaShelf *shelf, SaResult *result, gint64 started);
/* The path of a source's catalog in the last complete run, if it had one that differs from this. Else NULL. */
const char *sa_shelf_earlier_catalog(const SaShelf *shelf, const SaResult *result, const SaSourceUse *use);
/* Files the result, whole or not at all, and then prunes. */
gboolean sa_shelf_publish(SaShelf *shelf, SaResult *result, GError **error);

/* prune.c */

typedef struct {
    GPtrArray *runs; /* The names of those to remove, oldest first. */
    char *note;      /* The result's note that says so, or NULL. */
} SaPruning;

/* Records in the result how far the runs before it are given up, and notes which will go. */
SaPruning sa_shelf_plan_pruning(const SaShelf *shelf, SaResult *result);
gboolean sa_shelf_prune(const SaShelf *shelf, const SaPruning *pruning, GError **error);

/* metrics.c: brings the result's job up to date in the textfile. */
gboolean sa_metrics_publish(const char *path, const SaResult *result, GError **error);
