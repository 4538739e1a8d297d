/* What the files that read pg_catalog share. catalog.c calls each step in turn, within one snapshot. */
#pragma once

#include "postgres.h"

/* A table of the catalog, or one of its partitions. */
typedef struct {
    SaTable *table;                 /* For a partition, the table at the top. */
    SaPartition *partition;         /* NULL for a table. */
    GHashTable *renumbered_columns; /* SaColumn by attnum, where a partition's differs from its table's; or NULL. */
} PgRelation;

typedef struct PgCollation PgCollation;
typedef struct PgTypes PgTypes;

typedef struct {
    const SaRequest *request;
    SaCatalog *catalog;
    PgLink link;
    GHashTable *fragments; /* The SQL that each ${name} in a query stands for. */

    /* By OID. */
    GHashTable *schemas;    /* The names of those in scope. */
    GHashTable *relations;  /* PgRelation. */
    GHashTable *collations; /* PgCollation. */
    GHashTable *sequences;  /* SaSequence. */
    GHashTable *printed;    /* For each object whose text the server printed: its SaTable, or NULL. */

    PgTypes *types;
    gboolean has_partitioned_table;
    gboolean has_generated_column;
    gboolean lacks_a_text; /* Of an object that belongs to no one table, so the whole read must be repeated. */
} PgReader;

/* reader.c */

PgReader *pg_reader_new(const SaRequest *request, SaCatalog *catalog, PGconn *connection);
void pg_reader_free(PgReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PgReader, pg_reader_free)
/* Says what ${name} stands for in later queries. */
void pg_define(PgReader *reader, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Defines ${name} as an oid[] of the keys of a hash table. */
void pg_define_oids(PgReader *reader, const char *name, GHashTable *by_oid);
/* pg_query(), after each ${name} is filled in. */
gboolean pg_read(const PgReader *reader, const char *sql, PgRow on_row, gpointer data, GError **error);
gboolean pg_wants(const PgReader *reader, SaDetail detail);
/* Looks an OID up, as a row spells it. */
gpointer pg_lookup(GHashTable *by_oid, const char *oid);
void pg_insert(GHashTable *by_oid, const char *oid, gpointer value);
/* A GPtrArray for each OID. It frees its items with g_free(). */
GHashTable *pg_lists_new(void);
void pg_lists_add(GHashTable *lists, const char *oid, gpointer item);
/* NULL for a system column, an expression or a whole row. */
SaColumn *pg_find_column(const PgRelation *relation, guint attnum);
SaConstraint *pg_add_constraint(PgReader *reader, const PgRelation *relation, SaConstraintKind kind, const char *name);
/* Reads the next number of "1 2" or "{1,2}", and moves on. 0 at the end, and for a negative number. */
guint pg_next_number(const char **list);
gboolean pg_has_number(const char *list);

/* catalog.c */

void pg_set_syntax(SaCatalog *catalog);

/* sql-text.c */

/* The end of the word, quoted text or other character that starts here. */
const char *pg_token_end(const char *start);
/* The name with which the text starts. The caller frees it. */
char *pg_unquote_name(const char *sql);
/* The text without "qualifier." before any name. The caller frees it. */
char *pg_remove_qualifier(const char *sql, const char *qualifier);
/* The catalog's copy of a text, without the name of its own schema. NULL stays NULL. */
const char *pg_local_text(PgReader *reader, const char *sql, const char *schema);
/* The same for a definition, which is compared as text, and so must read the same after a dump and a restore. */
const char *pg_definition_text(PgReader *reader, const char *sql, const char *schema);
/* The items between commas, up to the end or an unmatched closing bracket, at which *sql is left. The caller frees
 * the array, which is of char. */
GPtrArray *pg_split_list(const char **sql);

/* torn-reads.c */

/* Records that the server printed a text for this object. table is NULL if it belongs to no one table. */
void pg_note_printed(PgReader *reader, Oid object, SaTable *table);
/* Records that the server gave no text for an object, because of a lock or a DROP. table may be NULL. */
void pg_note_unprinted(PgReader *reader, SaTable *table);
/* Gives up each table that has a text which may be newer than the snapshot. */
gboolean pg_check_printed_texts(PgReader *reader, GError **error);

/* collations.c */

gboolean pg_read_collations(PgReader *reader, GError **error);
gboolean pg_bytes_sort_by_code_point(const SaCatalog *catalog);
/* Adds it to the catalog. NULL for the OID 0, which stands for a type that has no collation. */
const SaCollation *pg_use_collation(PgReader *reader, Oid oid);

/* column-types.c */

PgTypes *pg_types_new(void);
void pg_types_free(PgTypes *types);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PgTypes, pg_types_free)
/* Leaves a column for pg_read_column_types() to complete. */
void pg_expect_type(PgReader *reader, SaTable *table, SaColumn *column, Oid type, int modifier);
gboolean pg_read_column_types(PgReader *reader, GError **error);

/* A condition on a default's stored tree: it is NULL, under nothing but casts. */
#define PG_IS_NULL_DEFAULT(tree)                                                                                       \
    "(strpos(" tree ", ':constisnull true') > 0 AND " tree " ~"                                                        \
    " '^([{](FUNCEXPR [^{]*:funcformat [12] |RELABELTYPE|[A-Z]*COERCE)[^{]*)*[{]CONST [^}]*:constisnull true')"

/* tables.c */

gboolean pg_read_tables(PgReader *reader, GError **error);
/* The SaTableFlag bits that say where a relation keeps its rows. */
guint pg_storage_flags(char relkind, gboolean is_unlogged);

/* The other steps, each in the file of its name. */

gboolean pg_read_columns(PgReader *reader, GError **error);
gboolean pg_read_partitions(PgReader *reader, GError **error);
gboolean pg_read_sequences(PgReader *reader, GError **error);
gboolean pg_read_defaults(PgReader *reader, GError **error);
gboolean pg_read_indexes(PgReader *reader, GError **error);
gboolean pg_read_constraints(PgReader *reader, GError **error);
gboolean pg_read_triggers(PgReader *reader, GError **error);
gboolean pg_read_routines(PgReader *reader, GError **error);
gboolean pg_read_definitions(PgReader *reader, GError **error);
gboolean pg_read_privileges(PgReader *reader, GError **error);
