/* The sections and keys of jobs.ini, as a table for config.c. */
#pragma once

#include "config/config.h"

typedef enum {
    SA_SECTION_MAIN,
    SA_SECTION_SOURCE,
    SA_SECTION_JOB,
    SA_SECTION_COERCION,
    SA_SECTION_WAIVER,
    SA_N_SECTIONS,
} SaSectionKind;

/* One value on its way into the config. */
typedef struct {
    SaArena *arena;
    SaPlace place;
    const char *key;
    const char *directory;
    const char *raw;   /* Expanded, with its quotes. */
    const char *value; /* Without quotes around all of it. */
    gpointer owner;    /* The section's struct. */
    gpointer field;    /* The key's member of that. */
} SaSetting;

typedef struct {
    SaSectionKind section;
    const char *name;                                          /* One that ends in a dot is followed by a rule's id. */
    gboolean (*set)(const SaSetting *setting, GError **error); /* NULL for include, which config.c follows. */
    gsize offset;
    gboolean repeats, required;
} SaKey;

extern const SaKey sa_keys[]; /* Ends with a row that has no name. */
