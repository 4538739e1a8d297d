/* A catalog: what one source holds, and where that was read. Providers build it through provider.h. */
#pragma once

#include "model/arena.h"
#include "model/provider.h"

#define SA_SHA256_TEXT 65 /* 64 hexadecimal digits and a NUL. */

#define SA_COLUMNS_WORTH_A_MAP 32 /* Up to so many, looking through them all is quicker than hashing. */

typedef struct {
    const char *schema; /* NULL where whole schemas may be hidden. */
    const char *reason;
} SaGap;

struct SaCatalog {
    SaArena *arena;
    SaDialect dialect;
    const char *provider_version, *module_sha256, *client_library;
    guint abi;
    const char *server_version, *identity;

    /* After sa_catalog_finish(), each is in an order that depends on the schema alone. */
    GPtrArray *schemas; /* Of char. */
    GPtrArray *types;   /* Of SaType: those in use. */
    GPtrArray *tables;  /* Of SaTable. */
    GPtrArray *gaps;    /* Of SaGap. */
    guint n_columns;
    guint pause; /* Milliseconds before another read may do better; 0 if none would. */

    /* Set by sa_snapshot_seal(). */
    char sha256[SA_SHA256_TEXT];
    GBytes *snapshot;
    char snapshot_sha256[SA_SHA256_TEXT];

    GHashTable *texts, *type_set, *table_set, *schema_set, *column_maps;
};

SaCatalog *sa_catalog_new(void);
/* Threads may share a finished catalog. */
SaCatalog *sa_catalog_ref(SaCatalog *catalog);
void sa_catalog_unref(SaCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaCatalog, sa_catalog_unref)

/* Checks what a provider or a snapshot built, and sorts it. */
gboolean sa_catalog_finish(SaCatalog *catalog, GError **error);
/* Whether a table that the catalog lacks may be there all the same. A NULL schema is any. */
gboolean sa_catalog_may_hide(const SaCatalog *catalog, const char *schema);
/* An order by what a constraint enforces, not by its name. */
int sa_constraint_compare(const SaConstraint *a, const SaConstraint *b);
/* "unique (a, lower(b))", "foreign key (a) references t (id)". The caller frees it. */
char *sa_constraint_describe(const SaConstraint *constraint);

/* The names of the flags and kinds in provider.h, lowest first, ending in NULL. */
extern const char *const sa_column_flag_names[], *const sa_table_flag_names[], *const sa_constraint_flag_names[],
                                                                                   *const sa_constraint_kind_names[];
