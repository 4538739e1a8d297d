/* The interface between schemaudit and a provider module; see schemaudit-providers(7).
 *
 * A module exports one SaProvider. The functions declared here are in the program that loads it.
 * All text is UTF-8. A const pointer is borrowed. Any function of a provider may run on several threads at once.
 */
#pragma once

#include <glib.h>

#define SA_PROVIDER_ABI 1 /* Raise on any change to this file that would break a module built before it. */
#define SA_API __attribute__((visibility("default")))

/* Runs the next statement for each element of a GPtrArray, which may be NULL. */
#define SA_EACH(Type, item, array)                                                                                     \
    for (__typeof__(Type) *item, **item##_at = (void *)sa_each_start(array),                                           \
                                 **item##_end = (void *)sa_each_end(array);                                            \
         item##_at != item##_end && (item = *item##_at, TRUE); item##_at++)
SA_API gpointer *sa_each_start(const GPtrArray *array) G_GNUC_PURE;
SA_API gpointer *sa_each_end(const GPtrArray *array) G_GNUC_PURE;

/* Errors */

#define SA_ERROR (g_quark_from_static_string("schemaudit"))

typedef enum {
    SA_ERROR_FAILED,
    SA_ERROR_TRANSIENT, /* Worth another try: a refused or dropped connection, a catalog that moved. */
} SaErrorCode;

/* Sets an SA_ERROR_FAILED and returns FALSE. */
SA_API gboolean sa_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Types */

typedef enum {
    SA_UNKNOWN,
    SA_BOOLEAN,
    SA_INTEGER,
    SA_DECIMAL,
    SA_FLOAT,
    SA_NUMBER, /* Any number, however it is stored. Only contracts state it. */
    SA_STRING,
    SA_BINARY,
    SA_BITS,     /* A string of bits: 01 is not 1. */
    SA_BITFIELD, /* Bits that make a number: 01 is 1. */
    SA_DATE,
    SA_TIMESTAMP,
    SA_TIME,     /* 00:00:00 to 24:00:00 */
    SA_DURATION, /* -838:59:59 to 838:59:59 */
    SA_INTERVAL,
    SA_YEAR,
    SA_UUID,
    SA_JSON,
    SA_ENUM,
    SA_SET,
    SA_ARRAY,
} SaBase;

/* Special values that a type holds besides the ordinary ones. Those that a target lacks are caveats. */
typedef enum {
    SA_HOLDS_NUL = 1 << 0,
    SA_HOLDS_ZERO_DATE = 1 << 1,
    SA_HOLDS_ZERO_IN_DATE = 1 << 2, /* Dates that no calendar has, such as 2024-00-15. */
    SA_HOLDS_NAN = 1 << 3,
    SA_HOLDS_INFINITY = 1 << 4,
    SA_HOLDS_FAR_DATE = 1 << 5,  /* Before year 1, after year 9999, or infinite. */
    SA_HOLDS_VAST_DATE = 1 << 6, /* After year 294276. */
    SA_HOLDS_HUGE = 1 << 7,      /* Values of a gigabyte and more. */
    SA_HOLDS_JSON_DUPLICATES = 1 << 8,
    SA_HOLDS_JSON_LONG_NUMBERS = 1 << 9, /* More digits than a double or a 64-bit integer keeps. */
    SA_HOLDS_JSON_DEPTH_32 = 1 << 10,
    SA_HOLDS_JSON_DEPTH_101 = 1 << 11,
    SA_HOLDS_JSON_TYPED = 1 << 12,     /* Scalars of SQL types, which turn into strings when read. */
    SA_HOLDS_JSON_MALFORMED = 1 << 13, /* Text that is nearly JSON. */
    SA_HOLDS_EMPTY_ENUM = 1 << 14,     /* An empty string that is no label. */
    SA_HOLDS_ANY_UUID = 1 << 15,       /* Version 8 and up, with a variant byte of 0x01 to 0x80. */
    SA_MEANS_BOOLEAN = 1 << 16,        /* An integer that is a boolean by custom. */
    SA_UNSURE_LABELS = 1 << 17,        /* A ? in a label may stand for a character that the catalog cannot show. */
} SaTrait;

/* An interval's finest unit, in SaType.scale, when it is coarser than a second. */
enum {
    SA_UNIT_YEAR = -5,
    SA_UNIT_MONTH,
    SA_UNIT_DAY,
    SA_UNIT_HOUR,
    SA_UNIT_MINUTE,
};

#define SA_UNBOUNDED G_MAXINT32

typedef struct SaProvider SaProvider;

/* What a spelling means depends on where it is read. */
typedef struct {
    const char *engine;         /* The provider's name. */
    const SaProvider *provider; /* NULL for a snapshot whose module is not installed. */
    const char *server;         /* Which of the provider's servers: "mariadb". */
    guint version;              /* 101119 for 10.11.19; 0 when no server is known. */
    const char *charset;        /* The neutral name of the default character set; NULL for utf8. */
} SaDialect;

/* A set of values. Only sa_type_new() makes one, and nothing changes one that a catalog holds. */
typedef struct SaType {
    SaBase base;
    guint traits;
    char *neutral;
    char *native;             /* As the engine spells it; the neutral spelling where there is no engine. */
    char *alias;              /* The name of the domain or enum type, or NULL. */
    const SaDialect *dialect; /* NULL for a neutral type. */
    int bits;                 /* Integers and floats; 0 for any width. */
    int precision;            /* Decimal digits, or SA_UNBOUNDED. */
    int scale;                /* Digits after the point, of a number or of a second; or SA_UNBOUNDED. */
    char *min, *max;          /* Numbers, as decimal text; NULL for no bound. */
    int length;               /* Characters, bytes or bits, or SA_UNBOUNDED. */
    gboolean in_bytes;        /* A string's length counts bytes of its character set. */
    gboolean fixed;           /* Values are padded to the length. */
    const char *charset;      /* Strings: the neutral name. */
    gboolean zoned;
    int last_year;     /* A timestamp that counts seconds from 1970 ends in 2038 or 2106; else 0. */
    GPtrArray *labels; /* Of char. */
    struct SaType *element;
    guint number; /* Its place among a finished catalog's types, from 1. */
} SaType;

/* Makes a type from a neutral spelling, as in schemaudit-types(7). NULL if it is not one. */
SA_API SaType *sa_type_new(guint traits, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* An SA_ENUM or SA_SET of these labels. */
SA_API SaType *sa_type_new_labels(guint traits, SaBase base, const GPtrArray *labels);
/* A type that is not modelled. It equals only the same identity on the same engine. */
SA_API SaType *sa_type_new_unknown(const char *identity);
/* Takes the element. NULL if that is NULL. */
SA_API SaType *sa_type_new_array(SaType *element);
SA_API void sa_type_free(SaType *type);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaType, sa_type_free)

/* A type's spelling, split: "Timestamp(3) with time zone[]" is four words, one parameter and one dimension. */
typedef struct {
    GPtrArray *words;      /* In lower case. A "quoted name" keeps its quotes and its case. */
    GPtrArray *parameters; /* 'Labels' are unquoted. */
    gboolean labelled;     /* The parameters were in quotes. */
    guint dimensions;
} SaSpelling;

/* Removes the words of a phrase, wherever they stand together. FALSE if they do not. */
SA_API gboolean sa_spelling_take(SaSpelling *spelling, const char *phrase);
/* Removes a phrase and the word after it, which the caller frees. NULL if they are not there. */
SA_API char *sa_spelling_take_after(SaSpelling *spelling, const char *phrase);
/* Whether the words that remain are one of the phrases in "int|integer|double precision". */
SA_API gboolean sa_spelling_is(const SaSpelling *spelling, const char *phrases);
/* Reads a parameter into value, which an absent one leaves alone. FALSE if it is no number from min to max. */
SA_API gboolean sa_spelling_number(const SaSpelling *spelling, guint index, gint64 min, gint64 max, gint64 *value);
/* Splits a spelling and has the dialect's provider read it; a NULL dialect reads a neutral one. NULL if it cannot. */
SA_API SaType *sa_type_read(const char *text, const SaDialect *dialect);

/* Catalogs */

typedef enum {
    SA_COLUMN_NOT_NULL = 1 << 0,
    SA_COLUMN_DEFAULT = 1 << 1,  /* Other than NULL. */
    SA_COLUMN_IDENTITY = 1 << 2, /* Numbers itself. */
    SA_COLUMN_SEQUENCE = 1 << 3, /* From a counter that inserted values do not advance. */
    SA_COLUMN_GENERATED = 1 << 4,
    SA_COLUMN_ON_UPDATE = 1 << 5,
    SA_COLUMN_IGNORES_CASE = 1 << 6,
    SA_COLUMN_IGNORES_ACCENTS = 1 << 7,
    SA_COLUMN_IGNORES_PADDING = 1 << 8, /* Compares as if trailing spaces were absent. */
    SA_COLUMN_OLD_NULLS = 1 << 9,       /* NOT NULL holds for new rows only. */
} SaColumnFlag;

#define SA_COLUMN_COMPARISON (SA_COLUMN_IGNORES_CASE | SA_COLUMN_IGNORES_ACCENTS | SA_COLUMN_IGNORES_PADDING)
#define SA_COLUMN_FILLED (SA_COLUMN_DEFAULT | SA_COLUMN_IDENTITY | SA_COLUMN_GENERATED)

typedef struct {
    const char *name;
    const SaType *type;
    const char *collation; /* Or NULL. */
    guint flags;
    guint position; /* The core sorts a table's columns by it, then makes it their index. */
} SaColumn;

typedef enum {
    SA_KEY,
    SA_FOREIGN_KEY,
    SA_CHECK,
} SaConstraintKind;

typedef enum {
    SA_CONSTRAINT_PRIMARY = 1 << 0,
    SA_CONSTRAINT_NOT_VALID = 1 << 1,   /* May refuse new rows, but promises nothing of those that are there. */
    SA_CONSTRAINT_NULLS_EQUAL = 1 << 2, /* A key under which two NULLs collide. */
    SA_CONSTRAINT_MATCH_FULL = 1 << 3,  /* A foreign key whose columns are all NULL or none. */
    SA_CONSTRAINT_OF_DOMAIN = 1 << 4,   /* A check that comes with the column's type, and is named after that. */
} SaConstraintFlag;

typedef struct {
    const SaColumn *column;
    guint prefix;     /* A key on the first so many characters; 0 for all. */
    guint comparison; /* SA_COLUMN_IGNORES_*: the column's, unless the key has a collation or lower() of its own. */
    const char *references; /* A foreign key's column in the parent. */
} SaPart;

typedef struct {
    SaConstraintKind kind;
    guint flags;
    const char *name;
    GPtrArray *parts;       /* Of SaPart. */
    const char *expression; /* A key on something computed from its parts: the text. */
    const char *predicate;  /* A key on some rows only: the text. */
    const char *parent_schema, *parent_table;
} SaConstraint;

typedef enum {
    SA_TABLE_VIEW = 1 << 0,
    SA_TABLE_UPDATE_TRIGGER = 1 << 1,
    SA_TABLE_PARTITIONED = 1 << 2, /* Its partitions are not listed. */
} SaTableFlag;

typedef struct {
    const char *schema, *name;
    guint flags;
    GPtrArray *columns;     /* Of SaColumn. */
    GPtrArray *constraints; /* Of SaConstraint. */
    const char *unreadable; /* Why it may have more columns than these, or NULL. The core drops its constraints. */
} SaTable;

/* Owns all that is added to it, and copies the text that it is given. One thread builds it. */
typedef struct SaCatalog SaCatalog;

/* Describes the server, before any type is added. identity tells it from other servers, and may be NULL. */
SA_API void sa_catalog_set_server(SaCatalog *catalog, const char *server, const char *version, const char *identity,
                                  const char *charset);
SA_API const SaDialect *sa_catalog_dialect(const SaCatalog *catalog);
/* A copy that lives as long as the catalog, for the text fields above. NULL stays NULL. */
SA_API const char *sa_catalog_text(SaCatalog *catalog, const char *text);
/* Takes a type, and returns the catalog's one copy of it. A NULL type is an unknown one. */
SA_API const SaType *sa_catalog_add_type(SaCatalog *catalog, SaType *type, const char *native, const char *alias);
/* Records a schema that was in scope, though it may hold no table. */
SA_API void sa_catalog_add_schema(SaCatalog *catalog, const char *schema);
/* Records that part of the scope could not be seen, with the way out. A NULL schema leaves open which part. */
SA_API void sa_catalog_add_gap(SaCatalog *catalog, const char *schema, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Says that another read, after a pause, may find fewer tables unreadable. */
SA_API void sa_catalog_unsettle(SaCatalog *catalog, guint milliseconds);
SA_API SaTable *sa_catalog_add_table(SaCatalog *catalog, const char *schema, const char *name, guint flags);
SA_API SaTable *sa_catalog_find_table(const SaCatalog *catalog, const char *schema, const char *name);
/* Of SaTable. */
SA_API const GPtrArray *sa_catalog_tables(const SaCatalog *catalog);
SA_API SaColumn *sa_catalog_add_column(SaCatalog *catalog, SaTable *table, const char *name, const SaType *type,
                                       guint flags);
SA_API SaColumn *sa_catalog_find_column(SaCatalog *catalog, const SaTable *table, const char *name);
SA_API SaConstraint *sa_catalog_add_constraint(SaCatalog *catalog, SaTable *table, SaConstraintKind kind,
                                               const char *name);
SA_API SaPart *sa_catalog_add_part(SaCatalog *catalog, SaConstraint *constraint, const SaColumn *column);
/* Adds a part for each of the table's columns that an SQL expression names. For a key, lower(column) and
 * upper(column) become a part that ignores case, and anything else goes into its expression. */
SA_API void sa_catalog_add_expression(SaCatalog *catalog, const SaTable *table, SaConstraint *constraint,
                                      const char *sql);

/* Requests */

typedef struct SaStop SaStop;

typedef struct {
    const char *url;
    const char *password;       /* From password_file, or NULL. It outranks any other. */
    const char *directory;      /* Absolute. Where relative paths in the URL start. */
    const char *const *schemas; /* Patterns with * and ?, ending in NULL; NULL for the engine's default. */
    gint64 deadline;            /* By g_get_monotonic_time(). */
    gint64 probe_timeout;       /* Microseconds for each scan. */
    SaStop *stop;
} SaRequest;

/* Milliseconds left, and at least 1. */
SA_API int sa_milliseconds_until(gint64 deadline);
/* Which of a server's schemas the request's patterns name. The caller frees the array, which borrows the names.
 * Records each in the catalog, and a gap for each pattern that matches nothing. */
SA_API GPtrArray *sa_request_choose_schemas(const SaRequest *request, SaCatalog *catalog, const GPtrArray *names);
/* Whether a pattern with * and ? matches a name, with case folded. */
SA_API gboolean sa_glob_matches(const char *pattern, const char *name);
/* Has cancel(data) called, on another thread, if the program is interrupted before sa_stop_forget(). */
SA_API void sa_stop_watch(SaStop *stop, void (*cancel)(gpointer data), gpointer data);
SA_API void sa_stop_forget(SaStop *stop, gpointer data);

/* Probes */

/* One thing that a value must satisfy to arrive unchanged. An array satisfies it when each element does. */
typedef enum {
    SA_LIMIT_MIN,       /* Not below text: a number, a time, or a timestamp in UTC. */
    SA_LIMIT_MAX,       /* Not above text. */
    SA_LIMIT_SCALE,     /* At most number digits after the point, of a number or a second; or an SA_UNIT. */
    SA_LIMIT_FLOAT,     /* A binary float of number bits holds it exactly. */
    SA_LIMIT_LONGEST,   /* At most number characters, bytes or bits. */
    SA_LIMIT_SHORTEST,  /* At least as many. */
    SA_LIMIT_BYTES,     /* At most number bytes in the character set text. */
    SA_LIMIT_CHARSET,   /* Only characters of the character set text. */
    SA_LIMIT_TRIMMED,   /* No trailing space. */
    SA_LIMIT_MIDNIGHT,  /* No time of day. */
    SA_LIMIT_CLOCK,     /* An interval with no months or days. */
    SA_LIMIT_LABELS,    /* One of labels; if number is 1, a set of them. */
    SA_LIMIT_ORDINARY,  /* Not the special value of the SaTrait number. */
    SA_LIMIT_NOTHING,   /* No value does. */
    SA_LIMIT_UNCOUNTED, /* No query can decide. Never reaches a provider. */
} SaLimitKind;

typedef struct {
    SaLimitKind kind;
    gint64 number;
    const char *text;
    const GPtrArray *labels;
} SaLimit;

/* A regular expression that matches any character that a set lacks. Each code point is written in hexadecimal, eight
 * digits wide, between before and after. The caller frees it. */
SA_API char *sa_charset_strangers(const char *charset, const char *before, const char *after);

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
    const SaLimit *limits;
    guint n_limits;
    const SaProbePart *parts;
    guint n_parts;
    guint flags; /* SA_CONSTRAINT_NULLS_EQUAL, SA_CONSTRAINT_MATCH_FULL */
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

/* The provider */

struct SaProvider {
    guint32 abi; /* Stays first, so that a module of any age can be refused safely. */
    const char *name;
    const char *version;
    gboolean backslash_escapes; /* In the labels of its type spellings. */

    /* Called once, before anything else. Returns the client library's name and version, which is never freed. */
    const char *(*start)(void);

    /* Optional. Refuses a URL that could never work, without connecting. Adds to secret_files (of char, owned) the
     * path of any file with a password that the URL names. No message may hold a password. */
    gboolean (*check_url)(const SaRequest *request, GPtrArray *secret_files, GError **error);

    /* Fills the catalog with all that is in scope, or records what could not be seen. */
    gboolean (*read_catalog)(const SaRequest *request, SaCatalog *catalog, GError **error);

    /* Reads a spelling, which it may change. NULL if the engine's DDL would refuse it. */
    SaType *(*read_type)(SaSpelling *spelling, const SaDialect *dialect);

    /* Optional. Adds native spellings (of char, owned) that may hold a type's values, best first.
     * The core suggests the first that does. */
    void (*propose_types)(const SaType *type, const SaDialect *dialect, GPtrArray *spellings);

    /* Optional, all three or none. scan() answers each probe of one table within request->probe_timeout.
     * After it fails, the session is closed and another is opened. No message may hold a row's value. */
    gpointer (*open_session)(const SaRequest *request, GError **error);
    gboolean (*scan)(gpointer session, SaScan *scan, GError **error);
    void (*close_session)(gpointer session);
};

SA_API extern const SaProvider sa_provider; /* A module's only export. */
