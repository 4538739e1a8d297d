/* Checking that an archive is as it was written. */
#pragma once

#include "archive/runs.h"

typedef struct SaVerification SaVerification;

struct SaVerification {
    SaArena *arena;
    const char *public_key; /* Or NULL. */
    GPtrArray *damage;      /* Of char. */
    GPtrArray *unchecked;   /* Of char: what could not be looked at. */
    GPtrArray *notes;       /* Of char. */
    guint runs;
    guint files;
    GHashTable *hashes; /* By inode, since runs share the files that did not change. */
    /* Unless it is NULL, this is called for each run whose own files are whole. It may add to the lists. */
    void (*replay)(SaVerification *verification, const char *folder, gpointer data);
    gpointer replay_data;
};

SaVerification *sa_verification_new(SaArena *arena, const char *public_key);
/* Adds a line to one of its lists. */
void sa_verification_add(const SaVerification *verification, GPtrArray *list, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* The path is a run's, a job's or a whole archive's. It takes no lock and writes nothing, and runs may be filed and
 * pruned meanwhile. */
void sa_verify(SaVerification *verification, const char *path);
