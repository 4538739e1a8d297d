/* Checking that an archive is as it was written. */
#pragma once

#include "archive/runs.h"

typedef struct {
    SaArena *arena;
    const char *public_key; /* Or NULL. */
    GPtrArray *damage;      /* Of char. */
    GPtrArray *unchecked;   /* Of char: what could not be looked at. */
    GPtrArray *sound_runs;  /* The paths of the runs whose own files are whole. */
    GPtrArray *notes;       /* Of char. */
    guint runs, files;
    GHashTable *hashes; /* By inode, since runs share the files that did not change. */
} SaVerification;

SaVerification *sa_verification_new(SaArena *arena, const char *public_key);
/* The path is a run's, a job's or a whole archive's. */
void sa_verify(SaVerification *verification, const char *path);
