/* What jobs.ini says. All of it lives in the config's arena, and none of it changes once jobs run. */
#pragma once

#include "model/patterns.h"
#include "model/rule.h"

/* Where something was written. */
typedef struct {
    const char *file; /* NULL on the command line. */
    guint line;
} SaPlace;

/* What each named section starts with. */
typedef struct {
    const char *name;
    SaPlace place;
    GString *text; /* The section as it goes into the archive, with no secret in it. */
} SaSection;

typedef struct {
    SaSection section;
    const char *url, *scheme;
    const char *directory; /* Of the file that names it. */
    const char *password_file;
    GPtrArray *schemas; /* Of char; or NULL. */
    gint64 timeout;     /* Microseconds; 0 if it is not stated. */
} SaSource;

typedef struct {
    const SaPath *from, *to;
} SaMap;

/* A key that names files. */
typedef struct {
    SaPlace place;
    const char *pattern, *directory;
    const SaPath *table; /* From FILE -> TABLE, or NULL. */
} SaFileKey;

typedef struct {
    SaPlace place;
    const SaPath *table;
    guint count;
    const char *details; /* A JSON object that travels to the finding, or NULL. */
} SaFieldCount;

typedef enum {
    SA_ONLY_AUTO_INCREMENT = 1 << 0,
    SA_ONLY_FOREIGN_KEY = 1 << 1,
    SA_ONLY_PRIMARY_KEY = 1 << 2,
} SaOnly;

typedef struct {
    const char *text;   /* As written. */
    const char *engine; /* NULL for a neutral spelling. */
    const char *spelling;
} SaTypeName;

typedef struct {
    SaSection section;
    SaTypeName from, to;
    guint allow;             /* Bits, by SaCause. */
    GPtrArray *column_paths; /* Of SaPath; or NULL. */
    SaPatterns *columns;
    guint only;
    const char *reason, *reviewed_by;
} SaEdge;

#define SA_ANY_ROWS G_MAXINT64

typedef struct {
    SaSection section;
    const char *job; /* NULL for every job. */
    GPtrArray *ids;  /* Of char; or NULL. */
    gboolean has_rule;
    SaRuleId rule;
    GPtrArray *matches; /* Of SaPath; or NULL. */
    const char *reason, *owner;
    const char *expires; /* YYYY-MM-DD: the last day that it covers, in UTC. */
    gint64 rows;         /* It covers a finding while at most so many rows do not fit; or SA_ANY_ROWS. */
} SaWaiver;

typedef enum {
    SA_CAVEATS_UNSTATED, /* Acts as SA_CAVEATS_FAIL. */
    SA_CAVEATS_REPORT,
    SA_CAVEATS_FAIL,
    SA_CAVEATS_FAIL_EACH_COLUMN, /* What fail means in a run that release 0.1.0 archived. */
} SaCaveatPolicy;

typedef struct {
    SaSection section;
    const char *source_name, *target_name;
    const SaSource *source, *target; /* Either may be NULL. */
    GPtrArray *maps;                 /* Of SaMap. Any list here may be NULL. */
    gboolean loose, probe;
    SaCaveatPolicy caveats_fail;
    SaPatterns *excluded;
    gint64 probe_timeout;
    SaSeverity fail_on, severities[SA_N_RULES];
    GPtrArray *expects, *flows; /* Of SaFileKey. */
    GPtrArray *field_counts;    /* Of SaFieldCount. */
    GPtrArray *waivers;         /* Of SaWaiver. */
} SaJob;

typedef struct {
    SaArena *arena;
    const char *archive, *metrics, *signing_key;
    gint64 keep;                                 /* Microseconds; 0 keeps everything. */
    GPtrArray *sources, *jobs, *edges, *waivers; /* In the order written. */
    SaIndex *source_index, *job_index;
    GPtrArray *secret_files; /* Of char: the config's own files that hold a password. */
} SaConfig;

/* The names of the SaOnly bits, ending in NULL. */
extern const char *const sa_only_names[];

/* Puts "file:line: " before the error, and returns FALSE. */
gboolean sa_locate(GError **error, SaPlace place);
gboolean sa_fail_at(GError **error, SaPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Splits ENGINE:spelling. */
SaTypeName sa_type_name_split(SaArena *arena, const char *text);
/* The SaAsker bits of a job. */
guint sa_job_askers(const SaJob *job);
