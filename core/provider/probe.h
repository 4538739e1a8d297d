/* Probes: counting the rows that would not fit. Provider modules include this through provider.h. */
#pragma once

#include "catalog/public.h"

/* A column as a key of the target would compare it. */
typedef struct {
    const SaColumn *column;
    const SaColumn *parent; /* For orphans: the column in the parent table. */
    guint prefix;
    guint comparison;      /* SA_COLUMN_IGNORES_* */
    const char *collation; /* The target's, where it is the same kind of server; else NULL. */
} SaProbePart;

typedef enum {
    SA_PROBE_VALUES,     /* Rows whose column is not NULL and breaks one of the limits. */
    SA_PROBE_NULLS,      /* Rows whose column is NULL. */
    SA_PROBE_DUPLICATES, /* Rows whose parts equal those of an earlier row. */
    SA_PROBE_ORPHANS,    /* Rows whose parts match no row of the parent. */
    SA_PROBE_SEQUENCE,   /* Rows whose column holds a value that its sequence has yet to pass. */
} SaProbeKind;

typedef struct {
    SaProbeKind kind;
    const SaColumn *column;
    const GPtrArray *limits; /* Of SaLimit; or NULL. */
    const GPtrArray *parts;  /* Of SaProbePart; or NULL. */
    guint flags;             /* SA_CONSTRAINT_NULLS_EQUAL, SA_CONSTRAINT_MATCH_FULL */
    const SaTable *parent;

    gint64 unfit;     /* The answer. It stays -1 where no query can decide. */
    char *remark;     /* Then why not, or what a partial count left out; for a sequence, the statement that mends it.
                       * From g_malloc(). */
    gboolean partial; /* The count leaves out some limit, so it is a lower bound. */
} SaProbe;

/* An SQL condition that is true where a value breaks the limit, from g_malloc(). NULL if no query can decide. */
typedef char *(*SaBreach)(const SaLimit *limit, gconstpointer data);

/* Joins the conditions for a probe's limits with OR. A limit that has none is named in the probe's remark, and makes
 * the probe partial. The caller frees the result. NULL if no limit has a condition. */
SA_API char *sa_probe_condition(SaProbe *probe, SaBreach breach, gconstpointer data);

typedef struct {
    const SaTable *table;
    GPtrArray *probes; /* Of SaProbe. */
    gint64 rows;       /* The answer: how many rows were looked at. */
} SaScan;
