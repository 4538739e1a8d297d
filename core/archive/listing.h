/* A job's folder as it was at one moment, for readers that hold no lock while runs are filed and pruned. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *names;  /* Of all that it holds, sorted. */
    char *latest;      /* What SA_LATEST links to, or NULL. */
    char *next_latest; /* What SA_NEXT_LATEST links to, or NULL. */
} SaListing;

SaListing *sa_listing_take(const char *folder, GError **error);
void sa_listing_free(SaListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaListing, sa_listing_free)
