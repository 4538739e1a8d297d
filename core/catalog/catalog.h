/* A catalog: what one source holds, and where that was read. Providers build it through provider.h. */
#pragma once

#include "base/arena.h"
#include "base/hash.h"
#include "catalog/public.h"

#define SA_COLUMNS_WORTH_A_MAP 32 /* Up to so many, looking through them all is quicker than hashing. */

typedef struct {
    const char *schema; /* NULL where whole schemas may be hidden. */
    const char *reason;
} SaGap;

/* The SaDetail bits that every audit reads, and that catalog_sha256 covers. */
#define SA_USUAL_DETAILS                                                                                               \
    (SA_DETAIL_DEFAULTS | SA_DETAIL_CHECKS | SA_DETAIL_INDEXES | SA_DETAIL_FOREIGN_KEY_ACTIONS |                       \
     SA_DETAIL_PARTITIONS | SA_DETAIL_SEQUENCES | SA_DETAIL_TABLE_KINDS | SA_DETAIL_COLLATIONS | SA_DETAIL_TRIGGERS |  \
     SA_DETAIL_ROUTINES)

/* A detail that the account may not see in full. */
typedef struct {
    SaDetail detail;
    gint64 count; /* Or -1. */
    const char *reason;
} SaHiddenDetail;

struct SaCatalog {
    SaArena *arena;
    SaDialect dialect;
    const char *provider_version, *module_sha256, *client_library;
    guint abi;
    const char *server_version, *identity;

    /* After sa_catalog_finish(), each is in an order that depends on the schema alone. */
    GPtrArray *schemas;        /* Of char. */
    GPtrArray *types;          /* Of SaType: those in use. */
    GPtrArray *tables;         /* Of SaTable. */
    GPtrArray *gaps;           /* Of SaGap. */
    GPtrArray *collations;     /* Of SaCollation. */
    GPtrArray *sequences;      /* Of SaSequence. */
    GPtrArray *objects;        /* Of SaObject. */
    GPtrArray *hidden_details; /* Of SaHiddenDetail. */
    guint details;             /* The SaDetail bits that it records in full. */
    SaSyntax syntax;
    guint snapshot_format; /* Of the snapshot that it was read from; 0 if it was read from a server. */
    guint n_columns;
    guint pause; /* Milliseconds before another read may do better; 0 if none would. */

    /* Set by sa_snapshot_seal(). */
    char sha256[SA_SHA256_TEXT];
    GBytes *snapshot;
    char snapshot_sha256[SA_SHA256_TEXT];

    GHashTable *texts, *type_set, *table_set, *schema_set, *column_maps;
    GHashTable *sql_by_text, *sql_list_by_text, *collation_by_name;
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
/* NULL if the catalog does not describe it. A NULL name is the default collation. */
const SaCollation *sa_catalog_find_collation(const SaCatalog *catalog, const char *name);
/* An order by what a constraint enforces, not by its name. */
int sa_constraint_compare(const SaConstraint *a, const SaConstraint *b);
/* "unique (a, lower(b))", "foreign key (a) references t (id)". The caller frees it. */
char *sa_constraint_describe(const SaConstraint *constraint);

/* The names of the SaDetail bits, lowest first, and of each SaObjectKind and SaAction. Each ends in NULL. */
extern const char *const sa_detail_names[], *const sa_object_kind_names[], *const sa_action_names[];
/* The names of the flags and kinds in provider.h, lowest first, ending in NULL. */
extern const char *const sa_column_flag_names[], *const sa_table_flag_names[], *const sa_constraint_flag_names[],
                                                                                   *const sa_constraint_kind_names[];
