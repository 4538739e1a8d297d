/* Probes: counting the rows that would not fit. Provider modules include this through provider.h. */
#pragma once

#include "catalog/public.h"

/* A column as a key of the target would compare it. */
typedef struct {
    const SaColumn *column;
    const SaColumn *parent; /* For orphans: the column in the parent table. */
    guint prefix;           /* Only so many characters or bytes are compared; 0 for all. */
    guint comparison;       /* SA_COLUMN_IGNORES_* */
    const char *collation;  /* The target's, where it is the same kind of server; else NULL. */
} SaProbePart;

/* A later release may add kinds. Leave a probe unanswered if you do not know its kind. */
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

/* All the probes of one table. */
typedef struct {
    const SaTable *table;
    GPtrArray *probes; /* Of SaProbe. */
    gint64 rows;       /* The answer: how many rows were looked at. */
} SaScan;

/* A query whose result is one row of counts. */
typedef struct {
    const char *sql;
    gint64 deadline; /* By g_get_monotonic_time(). */
    guint n_counts;
    gint64 *counts; /* The answer: the provider fills all n_counts of them. */
} SaCountQuery;

/* What the core must know of an engine's SQL to scan a table. Each function gets the provider's session, and returns
 * text from g_malloc(). A value is an SQL expression, such as a column's quoted name after its table's alias.
 * A later release may add optional members at the end. */
typedef struct {
    gsize size; /* sizeof(SaScanCallbacks), so that a later release knows which members a module has. */

    /* Required. */

    char *(*quote_name)(gpointer session, const char *name);
    /* A condition that is true where a value of this type breaks the limit. NULL if no query can decide. */
    char *(*limit_condition)(gpointer session, const char *value, const SaType *type, const SaLimit *limit);
    /* An expression that is equal for two values exactly when the target's key would take them as equal. */
    char *(*key_expression)(gpointer session, const char *value, const SaType *type, const SaProbePart *part);
    /* Runs the query, and has the server end it at its deadline. */
    gboolean (*run_query)(gpointer session, SaCountQuery *query, GError **error);

    /* Optional. */

    /* Start and end the read-only transaction of one scan. end is not called after a failure. */
    gboolean (*begin)(gpointer session, gint64 deadline, GError **error);
    gboolean (*end)(gpointer session, GError **error);
    /* The table as it stands after FROM. The default is its quoted schema and name. */
    char *(*table_reference)(gpointer session, const SaTable *table);
    /* The default is: value IS NULL. */
    char *(*null_condition)(gpointer session, const char *value);
    /* True where any element of the array meets the condition, which calls the element by the name given.
     * Without it, the limits of arrays are not counted. */
    char *(*any_element)(gpointer session, const char *array, const char *element, const char *condition);
    /* For an SA_PROBE_SEQUENCE, sets *condition and the probe's remark, unless the sequence cannot be found. */
    gboolean (*sequence_condition)(gpointer session, const SaTable *table, SaProbe *probe, const char *value,
                                   char **condition, GError **error);
    /* Packs the counts, which have commas between them, into fewer columns. run_query then unpacks them. */
    char *(*pack_counts)(gpointer session, const char *counts);
    /* Find orphans by a LEFT JOIN to the parent's distinct keys, for a server that would run a NOT EXISTS on
     * expressions once for each row. */
    gboolean finds_orphans_by_join;
} SaScanCallbacks;

/* Answers a scan within so many microseconds: one query for all the probes of single rows, and one for each key or
 * foreign key. A provider's scan() may call this, or write its own SQL. */
SA_API gboolean sa_scan_run(SaScan *scan, const SaScanCallbacks *callbacks, gpointer session, gint64 timeout,
                            GError **error);

/* For run_query: the SQL of the query that it was given, with its limits and keys written by other callbacks.
 * The probes do not change. The caller frees it. */
SA_API char *sa_count_query_rewrite(const SaCountQuery *query, const SaScanCallbacks *callbacks);

/* For a provider that writes its own SQL. */

/* An SQL condition that is true where a value breaks the limit, from g_malloc(). NULL if no query can decide. */
typedef char *(*SaLimitCondition)(const SaLimit *limit, gconstpointer data);

/* Joins the conditions for a probe's limits with OR. A limit that has none is named in the probe's remark, and makes
 * the probe partial. The caller frees the result. NULL if no limit has a condition. */
SA_API char *sa_probe_condition(SaProbe *probe, SaLimitCondition condition_of, gconstpointer data);
