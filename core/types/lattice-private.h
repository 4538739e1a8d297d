#pragma once

#include "base/hash.h"
#include "types/inquiry.h"

struct SaLattice {
    SaArena *arena;
    const GPtrArray *edges;
    GHashTable *verdicts; /* By pair of types. */
    GHashTable *reviews;  /* By verdict. */
    GHashTable *used;     /* Of SaEdge. */
    GHashTable *types;    /* Those that it made. */
    char fingerprint[SA_SHA256_TEXT];
};

/* Works out all of a verdict that follows from its losses. A safe one is a widening. */
void sa_verdict_conclude(SaLattice *lattice, SaVerdict *verdict);
