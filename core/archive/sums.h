/* Reading a run's SHA256SUMS. */
#pragma once

#include "base/arena.h"
#include "base/hash.h"

typedef struct {
    char sha256[SA_SHA256_TEXT]; /* Of the file itself. */
    GPtrArray *paths;            /* Of char, from the run's folder. */
    GHashTable *hashes;          /* By path. */
} SaSums;

const SaSums *sa_sums_read(SaArena *arena, const char *folder, GError **error);
/* Adds to unlisted the path of all that the run's folder holds and its sums do not list. */
gboolean sa_sums_find_unlisted(SaArena *arena, const char *folder, const SaSums *sums, GPtrArray *unlisted,
                               GError **error);
