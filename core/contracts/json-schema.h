/* What the three files that read JSON Schema share. */
#pragma once

#include "contracts/reader.h"

typedef struct {
    SaContractReader *contract;
    const SaNode *root;
    GHashTable *indexes;      /* By container: its children by key, since $defs may have thousands. */
    GHashTable *unresolved;   /* The references that were reported as leading nowhere. */
    gboolean used_unresolved; /* One of them was met since this was last cleared. */
    guint depth;
    GError *error;
} SaJsonSchema;

/* json-schema-refs.c */

/* Counts work toward the limits on depth and expansion. FALSE, with the reader's error set, once it is past them. */
gboolean sa_json_schema_spend(SaJsonSchema *reader, const SaNode *node, gsize cost);
/* What a schema's $ref names; NULL if it has none, or names nothing in this file. */
const SaNode *sa_json_schema_follow(SaJsonSchema *reader, const SaNode *schema);

/* json-schema-types.c */

/* The neutral types that all of some schemas and any of some others allow; NULL if that is every type. */
const char *sa_json_schema_type(SaJsonSchema *reader, const GPtrArray *all_of, const GPtrArray *any_of);
