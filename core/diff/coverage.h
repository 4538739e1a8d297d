/* Which tables and columns are checked, excluded or unreadable. Only coverage.c records and counts that. */
#pragma once

#include "base/patterns.h"
#include "catalog/catalog.h"

typedef struct {
    /* Tables and columns that are not judged, to why they cannot be; or to NULL if they are excluded. */
    GHashTable *left_out;
} SaCoverage;

typedef struct {
    guint checked, excluded, unreadable;
} SaCoverageCount;

/* A schema, table or column that was not checked. */
typedef struct {
    const char *source, *schema, *table, *column;
    const char *reason; /* NULL if it was excluded. */
} SaUnchecked;

SaCoverage *sa_coverage_new(SaArena *arena);
/* Excludes the catalog's tables and columns that the patterns match, which may be NULL, and the tables that an
 * extension owns. */
void sa_coverage_apply_excludes(SaCoverage *coverage, const SaCatalog *catalog, const SaPatterns *patterns);

/* Each of these takes a table or a column, and does nothing for NULL or for one that is left out already. */
void sa_coverage_exclude(SaCoverage *coverage, gconstpointer object);
/* It has no counterpart, but the other side could not be read in full. */
void sa_coverage_mark_hidden(SaCoverage *coverage, gconstpointer object);
void sa_coverage_mark_unchecked(SaCoverage *coverage, gconstpointer object, const char *reason);

static inline gboolean
sa_coverage_skips_any(const SaCoverage *coverage)
{
    return g_hash_table_size(coverage->left_out) > 0;
}

static inline gboolean
sa_coverage_skips(const SaCoverage *coverage, gconstpointer object)
{
    return sa_coverage_skips_any(coverage) && g_hash_table_contains(coverage->left_out, object);
}

/* Where sa_coverage_count() puts what it finds for one source. */
typedef struct {
    SaArena *arena;
    const char *source;
    gboolean needs_a_table; /* It is a problem if every table is excluded. */
    SaCoverageCount *tables, *columns;
    GPtrArray *unchecked; /* Of SaUnchecked. */
    GPtrArray *problems;  /* Of char. */
} SaCoverageReport;

void sa_coverage_count(const SaCoverage *coverage, const SaCatalog *catalog, const SaCoverageReport *report);
