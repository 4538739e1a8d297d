/* Probes: counting the rows that would not fit. Provider modules include this through provider.h. */
#pragma once

#include "catalog/public.h"

typedef struct SaProbeExpr SaProbeExpr;

/* A column as the target would compare it, in a key or in a condition. */
typedef struct {
    const SaColumn *column;
    const SaColumn *parent; /* For orphans: the column in the parent table. */
    guint prefix;           /* Only so many characters or bytes are compared; 0 for all. */
    guint comparison;       /* SA_COLUMN_IGNORES_* */
    const char *collation;  /* The target's, where it is the same kind of server; else NULL. */

    gboolean is_native;       /* The source's column has the target's collation, and its parent has too. */
    gboolean needs_collation; /* Texts of different characters may be equal, so comparison only approximates. */
    gboolean sorts_by_code_point;
    gboolean has_only_ascii_letters; /* No other character has a case, as under the collation "C". */
    /* A value that the key has in place of the column's own, or NULL. The column then only gives its type. */
    const SaProbeExpr *expression;
} SaProbePart;

/* The values that an SaProbeExpr computes with. */
typedef enum {
    SA_PROBE_OTHER, /* It can only be tested for NULL. */
    SA_PROBE_TRUTH,
    SA_PROBE_NUMBER,
    SA_PROBE_TEXT,
    SA_PROBE_BYTES,
    SA_PROBE_MOMENT, /* A date or a timestamp, in UTC where it has a zone. */
    SA_PROBE_TIME,
} SaProbeSort;

/* All that a target's expression can make a source compute. A later release may add members. */
typedef enum {
    /* The core writes these. */
    SA_OP_UNKNOWN, /* A condition that no query can decide. */
    SA_OP_NULL,
    SA_OP_AND,
    SA_OP_OR,
    SA_OP_NOT,
    SA_OP_IS_TRUE,
    SA_OP_IS_NULL,
    SA_OP_COMPARE, /* text: one of = <> < <= > >=. */
    SA_OP_IN,
    SA_OP_CASE, /* Conditions and results in turn, and perhaps a last result. */
    SA_OP_COALESCE,

    /* The provider writes these. Each is NULL if an argument is. */
    SA_OP_COLUMN,  /* Its one argument in SQL is the column, or the element of an array, which is to become its sort. */
    SA_OP_LITERAL, /* text: true or false, decimal digits, UTF-8, hexadecimal digits, or a time as in ISO 8601. */
    SA_OP_TO_NUMBER, /* 1 for true, and 0 for false. */
    SA_OP_ADD,       /* Arithmetic is exact, and must not overflow. */
    SA_OP_SUBTRACT,
    SA_OP_MULTIPLY,
    SA_OP_MODULO, /* By a literal other than 0. */
    SA_OP_ABS,
    SA_OP_ROUND, /* To so many places, and a half away from zero. */
    SA_OP_CHAR_LENGTH,
    SA_OP_UTF8_LENGTH,
    SA_OP_BYTE_LENGTH, /* Of bytes. */
    SA_OP_TRIM,        /* Each trim removes the one character that is its second argument. */
    SA_OP_LTRIM,
    SA_OP_RTRIM,
    SA_OP_PAD,       /* With spaces, to so many characters. */
    SA_OP_SUBSTRING, /* The text, a place from 1, and a count. */
    SA_OP_CONCAT,
    SA_OP_DATE,
    SA_OP_YEAR,
    SA_OP_MONTH,
    SA_OP_DAY,
    SA_OP_DAY_NUMBER, /* 1970-01-01 is 719528. */
    SA_OP_NOW,

    /* The provider writes these too, under the rules of SaProbeExpr.compared_as. */
    SA_OP_COMPARABLE, /* A text in a form that compares as the target's would. */
    SA_OP_LOWER,
    SA_OP_UPPER,
    SA_OP_LIKE,   /* The pattern is a literal, in which a backslash escapes. */
    SA_OP_REGEXP, /* The pattern is a literal from the same kind of server. */
    SA_OP_REGEXP_ANY_CASE,
} SaProbeOp;

/* An expression of the target, in the source's columns. Only a literal's text is the target's own. */
struct SaProbeExpr {
    SaProbeOp op;
    SaProbeSort sort;
    const char *text;
    const SaColumn *column;
    const SaProbePart *compared_as;
    int digits, scale;    /* The most that an exact number has before and after its point, or SA_UNBOUNDED. */
    GPtrArray *arguments; /* Of SaProbeExpr; or NULL. */
};

/* A later release may add kinds. Leave a probe unanswered if you do not know its kind. */
typedef enum {
    SA_PROBE_VALUES,     /* Rows whose column is not NULL and breaks one of the limits. */
    SA_PROBE_NULLS,      /* Rows whose column is NULL. */
    SA_PROBE_DUPLICATES, /* Rows whose parts equal those of an earlier row. */
    SA_PROBE_ORPHANS,    /* Rows whose parts match no row of the parent. */
    SA_PROBE_SEQUENCE,   /* Rows whose column holds a value that its sequence has yet to pass. */
    SA_PROBE_CONDITION,  /* Rows for which the condition is false. */
    SA_PROBE_OVERLAPS,   /* Rows whose period overlaps one that starts no later, and whose other parts equal its. */
    SA_PROBE_COUNTER,    /* No rows: it reads the column's counter, and then its answer is 0. */
    SA_PROBE_REISSUE, /* All rows, if the column's counter would hand out a value that the source's has; else none. */
} SaProbeKind;

#define SA_COUNTER_TEXT 32

/* Where a sequence or an AUTO_INCREMENT counter stands. Each value is decimal digits, perhaps with a sign. */
typedef struct {
    char next[SA_COUNTER_TEXT];   /* The next that it hands out, once any cache is used up. Empty if it was not read. */
    char passed[SA_COUNTER_TEXT]; /* The furthest that it has handed out, cached or skipped. */
    char issued[SA_COUNTER_TEXT]; /* The furthest that is sure not to be in a cache still. Empty if there is none. */
    gboolean descends;
    gboolean hides_its_cache; /* The next insert may get a value that it seems to have passed. */
} SaCounter;

/* A provider's answer about a counter. Its texts are from g_malloc(). */
typedef struct {
    SaCounter counter;
    char *sequence; /* Its quoted name, for advance_statement; or NULL. */
    char *denied;   /* If the account may not read it, the GRANT that it needs; else NULL. */
} SaCounterReading;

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

    /* For a key, the rows to which it applies, or NULL for all. Leave a key unanswered if you cannot write this, or the
     * expression of a part. */
    const SaProbeExpr *condition;
    gboolean on_elements; /* The condition is on each element of the column, which is an array. */
    guint period_parts;   /* For overlaps, the last parts: 1 for a range, and 2 for its two ends in either order. */

    gboolean is_optional;            /* If it cannot be answered, the run is complete all the same. */
    SaCounter counter;               /* The answer to an SA_PROBE_COUNTER. */
    const SaCounter *source_counter; /* For a probe of the target's counter: the source's, read earlier; or NULL. */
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
    /* Reads the counter that numbers a column, and never advances it. The reading stays empty if there is none. */
    gboolean (*read_counter)(gpointer session, const SaTable *table, const SaColumn *column, SaCounterReading *reading,
                             GError **error);
    /* Packs the counts, which have commas between them, into fewer columns. run_query then unpacks them. */
    char *(*pack_counts)(gpointer session, const char *counts);
    /* Find orphans by a LEFT JOIN to the parent's distinct keys, for a server that would run a NOT EXISTS on
     * expressions once for each row. */
    gboolean finds_orphans_by_join;
    /* One operation of an expression, given the SQL of its arguments. NULL if the server cannot compute it, and then
     * the count is partial. Without it, conditions are not counted. */
    char *(*write_operation)(gpointer session, const SaProbeExpr *expr, const char *const *arguments);
    /* SaProbePart.collation is applied, so that a count under it is exact. */
    gboolean applies_collations;
    /* "a AS era, b AS place, c AS tie": three values by which the start or the end of a range sorts among all others,
     * so that two ranges overlap exactly if each starts before the other ends. era is NULL for an empty range. */
    char *(*range_edge)(gpointer session, const char *range, gboolean is_end);
    /* Required with read_counter: a statement that moves the counter past the column's values, and past one more value
     * unless that is NULL. */
    char *(*advance_statement)(gpointer session, const SaTable *table, const SaColumn *column,
                               const SaCounterReading *reading, const char *value);
} SaScanCallbacks;

/* Answers a scan within so many microseconds: one query for all the probes of single rows, and one for each key or
 * foreign key. A provider's scan() may call this, or write its own SQL. */
SA_API gboolean sa_scan_run(SaScan *scan, const SaScanCallbacks *callbacks, gpointer session, gint64 timeout,
                            GError **error);

/* For write_operation: fills each %s or %1$s of a format with the arguments, of which there are at most three. The
 * caller frees the result. */
SA_API char *sa_operation_format(const char *format, const char *const *arguments);

/* For run_query: the SQL of the query that it was given, with its limits and keys written by other callbacks.
 * The probes do not change. The caller frees it. */
SA_API char *sa_count_query_rewrite(const SaCountQuery *query, const SaScanCallbacks *callbacks);

/* For a provider that writes its own SQL. */

/* An SQL condition that is true where a value breaks the limit, from g_malloc(). NULL if no query can decide. */
typedef char *(*SaLimitCondition)(const SaLimit *limit, gconstpointer data);

/* Joins the conditions for a probe's limits with OR. A limit that has none is named in the probe's remark, and makes
 * the probe partial. The caller frees the result. NULL if no limit has a condition. */
SA_API char *sa_probe_condition(SaProbe *probe, SaLimitCondition condition_of, gconstpointer data);
