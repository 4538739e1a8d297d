/* What lattice.c, review.c and join.c share. */
#pragma once

#include "base/hash.h"
#include "types/lattice.h"

struct SaLattice {
    SaArena *arena;
    const GPtrArray *edges; /* Of SaEdge, by name. */
    GHashTable *verdicts;   /* By pair of types. */
    GHashTable *reviews;    /* By verdict. */
    GHashTable *used;       /* Of SaEdge. */
    GHashTable *types;      /* Those that it made. */
    char fingerprint[SA_SHA256_TEXT];
};
