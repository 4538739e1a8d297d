/* Reading pg_catalog, in one snapshot. It shows every table to every role, and only index expressions need a lock. */
#include "postgres.h"

#include <string.h>

#define SERVER_SQL                                                                                                     \
    "SELECT current_setting('server_version'), current_setting('server_encoding'), current_database(),"                \
    " has_function_privilege('pg_control_system()', 'EXECUTE')"

#define SCHEMAS_SQL "SELECT nspname, oid FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'"

/* The partitions in scope that have no ancestor in scope. pg_partition_ancestors() would not keep to the snapshot. */
#define LONE_PARTITIONS_SQL                                                                                            \
    "WITH RECURSIVE in_scope AS NOT MATERIALIZED (SELECT oid, relkind, relispartition FROM pg_class"                   \
    "  WHERE relnamespace = ANY ('{%s}'::oid[])),"                                                                     \
    " descendant(oid) AS (SELECT inhrelid FROM pg_inherits JOIN in_scope ON oid = inhparent WHERE relkind = 'p'"       \
    "  UNION SELECT inhrelid FROM pg_inherits JOIN descendant ON oid = inhparent)"                                     \
    " SELECT oid FROM in_scope WHERE relispartition AND relkind IN ('r', 'p', 'f') EXCEPT SELECT oid FROM descendant"

/* Each query below joins this, as c. A partition is read as its ancestor; one with none in scope, as a table. */
#define RELATIONS_SQL                                                                                                  \
    "(SELECT oid, relnamespace, relname, relkind FROM pg_class WHERE relnamespace = ANY ('{%s}'::oid[])"               \
    " AND relkind IN ('r', 'p', 'v', 'm', 'f') AND (NOT relispartition OR oid = ANY ('{%s}'::oid[]))) c"

#define TABLES_SQL                                                                                                     \
    "SELECT oid, relnamespace, relname, relkind,"                                                                      \
    " oid IN (SELECT tgrelid FROM pg_trigger WHERE tgtype & 19 = 19 AND tgenabled IN ('O', 'A')) FROM %s"

#define COLUMNS_SQL                                                                                                    \
    "SELECT attrelid, attnum, attname, atttypid, atttypmod, attcollation, attnotnull,"                                 \
    " CASE WHEN attgenerated <> '' THEN 'g' WHEN attidentity <> '' THEN 'i' WHEN atthasdef THEN 'd' END"               \
    " FROM pg_attribute JOIN %s ON c.oid = attrelid WHERE attnum > 0 AND NOT attisdropped"

/* From the stored tree, since pg_get_expr() waits for locks: a call of nextval(), or a NULL under casts alone. */
#define DEFAULTS_SQL                                                                                                   \
    "SELECT adrelid, adnum, strpos(adbin, ':funcid 1574 ') > 0 FROM pg_attrdef JOIN %s ON c.oid = adrelid"             \
    " WHERE strpos(adbin, ':funcid 1574 ') > 0 OR strpos(adbin, ':constisnull true') > 0 AND adbin ~"                  \
    " '^([{](FUNCEXPR [^{]*:funcformat [12] |RELABELTYPE|[A-Z]*COERCE)[^{]*)*[{]CONST [^}]*:constisnull true'"

/* Expressions have no text without a lock on their table, so a table that is locked gives none. */
#define KEYS_SQL                                                                                                       \
    "SELECT indrelid, (SELECT relname FROM pg_class WHERE oid = indexrelid), indisprimary, indisvalid, %s,"            \
    " indnkeyatts, indkey, indcollation, complex, CASE WHEN free THEN pg_get_expr(indpred, indrelid, true) END,"       \
    " CASE WHEN NOT free THEN NULL WHEN indisexclusion"                                                                \
    "  THEN (SELECT pg_get_constraintdef(oid, true) FROM pg_constraint WHERE conindid = indexrelid"                    \
    "   AND conrelid = indrelid AND contype <> 'f')"                                                                   \
    "  ELSE (SELECT string_agg(pg_get_indexdef(indexrelid, k, true), chr(1) ORDER BY k)"                               \
    "   FROM generate_series(1, indnkeyatts) k) END, indisexclusion, indexrelid"                                       \
    " FROM pg_index JOIN %s ON c.oid = indrelid,"                                                                      \
    " LATERAL (SELECT indexprs IS NOT NULL OR indpred IS NOT NULL OR indisexclusion) x(complex),"                      \
    " LATERAL (SELECT complex AND indrelid NOT IN (SELECT relation FROM pg_locks WHERE relation IS NOT NULL"           \
    "  AND mode = 'AccessExclusiveLock'"                                                                               \
    "  AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))) y(free)"                      \
    " WHERE (indisunique OR indisexclusion) AND indisready"

/* A foreign key whose triggers are disabled enforces nothing, nor does one that is NOT ENFORCED.
 * One that refers to a partitioned table has a copy for each partition, which is left out. */
#define CONSTRAINTS_SQL                                                                                                \
    "SELECT conrelid, conname, contype, convalidated, confmatchtype = 'f', conkey, confrelid, confkey"                 \
    " FROM pg_constraint k JOIN %s ON c.oid = conrelid"                                                                \
    " WHERE (contype IN ('c', 'f') OR contype = 'n' AND NOT convalidated)"                                             \
    " AND NOT EXISTS (SELECT FROM pg_constraint p WHERE p.oid = k.conparentid AND p.conrelid = k.conrelid)"            \
    " AND CASE WHEN convalidated THEN true ELSE to_jsonb(k) ->> 'conenforced' IS DISTINCT FROM 'false' END"            \
    " AND k.oid NOT IN (SELECT tgconstraint FROM pg_trigger WHERE tgenabled NOT IN ('O', 'A'))"

/* The parents of foreign keys that lie outside the scope. */
#define PARENTS_SQL                                                                                                    \
    "SELECT attrelid, attnum, attname, nspname, relname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid"         \
    " JOIN pg_namespace n ON n.oid = relnamespace WHERE attrelid = ANY ('{%s}'::oid[]) AND attnum > 0"

typedef struct {
    SaCatalog *catalog;
    PgTypes *types;
    GHashTable *schemas, *tables; /* By OID. */
    Oid last_oid;
    SaTable *last_table;
    GHashTable *strays;          /* By the OID of a parent out of scope: a list of Stray. */
    GHashTable *printed_indexes; /* By the OID of an index whose expressions the server printed: its table. */
} Reader;

/* Fields of KEYS_SQL. */
enum {
    KEY_IS_COMPLEX = 8,
    KEY_INDEX_OID = 12,
};

/* A part of a foreign key whose parent is yet to be named. */
typedef struct {
    SaConstraint *constraint;
    SaPart *part;
    guint number;
} Stray;

static SaTable *
find_table(Reader *reader, const char *text)
{
    const Oid oid = pg_oid(text);

    if (oid != reader->last_oid) {
        reader->last_oid = oid;
        reader->last_table = g_hash_table_lookup(reader->tables, GUINT_TO_POINTER(oid));
    }
    return reader->last_table;
}

static SaColumn *
find_column(const SaTable *table, guint number)
{
    SaColumn *likely = number && number <= table->columns->len ? table->columns->pdata[number - 1] : NULL;

    if (likely && likely->position == number)
        return likely;
    SA_EACH(SaColumn, column, table->columns)
        if (column->position == number)
            return column;
    return NULL;
}

/* Reads on through "1 2" or "{1,2}". FALSE at the end. */
static gboolean
next_number(const char **at, guint *number)
{
    if (!*at || !*(*at += strcspn(*at, "-0123456789")))
        return FALSE;
    *number = pg_oid(*at);
    *at += strspn(*at, "-0123456789");
    return TRUE;
}

static void
on_table(const char *const *row, gpointer data)
{
    Reader *reader = data;
    const char *schema = g_hash_table_lookup(reader->schemas, GUINT_TO_POINTER(pg_oid(row[1])));
    const guint flags = (strchr("vm", *row[3]) ? SA_TABLE_VIEW : 0) | (*row[3] == 'p' ? SA_TABLE_PARTITIONED : 0) |
                        (pg_true(row[4]) ? SA_TABLE_UPDATE_TRIGGER : 0);

    g_hash_table_insert(reader->tables, GUINT_TO_POINTER(pg_oid(row[0])),
                        sa_catalog_add_table(reader->catalog, schema, row[2], flags));
}

static void
on_column(const char *const *row, gpointer data)
{
    Reader *reader = data;
    SaTable *table = find_table(reader, row[0]);
    const guint filling = !row[7]          ? 0
                          : *row[7] == 'g' ? SA_COLUMN_GENERATED
                          : *row[7] == 'i' ? SA_COLUMN_IDENTITY | SA_COLUMN_SEQUENCE
                                           : SA_COLUMN_DEFAULT;
    SaColumn *column = sa_catalog_add_column(reader->catalog, table, row[2], NULL,
                                             filling | (pg_true(row[6]) ? SA_COLUMN_NOT_NULL : 0));

    column->position = pg_oid(row[1]);
    pg_types_expect(reader->types, table, column, pg_oid(row[3]), pg_int(row[4]), pg_oid(row[5]));
}

static void
on_default(const char *const *row, gpointer data)
{
    SaColumn *column = find_column(find_table(data, row[0]), pg_oid(row[1]));

    if (column)
        column->flags =
            (column->flags & ~SA_COLUMN_DEFAULT) | (pg_true(row[2]) ? SA_COLUMN_IDENTITY | SA_COLUMN_SEQUENCE : 0);
}

/* An index may have a collation of its own. */
static void
add_key_column(Reader *reader, SaConstraint *key, const SaColumn *column, Oid collation)
{
    sa_catalog_add_part(reader->catalog, key, column)->comparison =
        pg_types_comparison(reader->types, collation) |
        (g_str_equal(column->type->native, "citext") ? SA_COLUMN_IGNORES_CASE : 0);
}

static void
on_key(const char *const *row, gpointer data)
{
    Reader *reader = data;
    SaTable *table = find_table(reader, row[0]);
    g_auto(GStrv) texts = g_strsplit(row[10] ? row[10] : "", "\x01", -1);
    const char *numbers = row[6], *collations = row[7];
    const guint count = pg_oid(row[5]);
    guint number = 0, collation = 0;

    if (pg_true(row[KEY_IS_COMPLEX]) && g_strv_length(texts) < (pg_true(row[11]) ? 1 : count)) {
        table->unreadable = "another session holds an exclusive lock on it, or is changing its keys";
        sa_catalog_request_retry(reader->catalog, 100);
        return;
    }
    if (pg_true(row[KEY_IS_COMPLEX]))
        g_hash_table_insert(reader->printed_indexes, GUINT_TO_POINTER(pg_oid(row[KEY_INDEX_OID])), table);
    SaConstraint *key = sa_catalog_add_constraint(reader->catalog, table, SA_KEY, row[1]);
    key->flags = (pg_true(row[2]) ? SA_CONSTRAINT_PRIMARY : 0) | (pg_true(row[3]) ? 0 : SA_CONSTRAINT_NOT_VALID) |
                 (pg_true(row[4]) ? SA_CONSTRAINT_NULLS_EQUAL : 0);
    key->predicate = sa_catalog_text(reader->catalog, row[9]);
    if (pg_true(row[11])) {
        sa_catalog_add_expression(reader->catalog, table, key, texts[0]);
        return;
    }
    for (guint i = 0; i < count && next_number(&numbers, &number) && next_number(&collations, &collation); i++) {
        const SaColumn *column = find_column(table, number);

        if (column)
            add_key_column(reader, key, column, collation);
        else if (row[10])
            sa_catalog_add_expression(reader->catalog, table, key, texts[i]);
    }
}

static void
name_parent(Reader *reader, SaConstraint *constraint, SaPart *part, Oid oid, guint number)
{
    const SaTable *parent = g_hash_table_lookup(reader->tables, GUINT_TO_POINTER(oid));
    const SaColumn *column = parent ? find_column(parent, number) : NULL;

    if (column) {
        constraint->parent_schema = parent->schema;
        constraint->parent_table = parent->name;
        part->references = column->name;
        return;
    }
    GPtrArray *strays = g_hash_table_lookup(reader->strays, GUINT_TO_POINTER(oid));
    if (!strays)
        g_hash_table_insert(reader->strays, GUINT_TO_POINTER(oid), strays = g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(strays, g_memdup2(&(Stray){ constraint, part, number }, sizeof(Stray)));
}

static void
on_constraint(const char *const *row, gpointer data)
{
    Reader *reader = data;
    SaTable *table = find_table(reader, row[0]);
    const char *numbers = row[5], *parent_numbers = row[7];
    SaConstraint *constraint = NULL;
    guint number = 0;

    if (*row[2] != 'n') {
        constraint =
            sa_catalog_add_constraint(reader->catalog, table, *row[2] == 'f' ? SA_FOREIGN_KEY : SA_CHECK, row[1]);
        constraint->flags =
            (pg_true(row[3]) ? 0 : SA_CONSTRAINT_NOT_VALID) | (pg_true(row[4]) ? SA_CONSTRAINT_MATCH_FULL : 0);
    }
    while (next_number(&numbers, &number)) {
        SaColumn *column = find_column(table, number);
        SaPart *part = column && constraint ? sa_catalog_add_part(reader->catalog, constraint, column) : NULL;

        if (column && !constraint)
            column->flags |= SA_COLUMN_OLD_NULLS;
        if (part && next_number(&parent_numbers, &number))
            name_parent(reader, constraint, part, pg_oid(row[6]), number);
    }
}

static void
on_parent(const char *const *row, gpointer data)
{
    Reader *reader = data;

    SA_EACH(const Stray, stray, g_hash_table_lookup(reader->strays, GUINT_TO_POINTER(pg_oid(row[0]))))
        if (stray->number == pg_oid(row[1])) {
            stray->part->references = sa_catalog_text(reader->catalog, row[2]);
            stray->constraint->parent_schema = sa_catalog_text(reader->catalog, row[3]);
            stray->constraint->parent_table = sa_catalog_text(reader->catalog, row[4]);
        }
}

static gboolean
read_server(SaCatalog *catalog, const PgLink *link, GError **error)
{
    g_auto(GStrv) server = NULL;
    g_auto(GStrv) system = NULL;

    if (!pg_query(link, SERVER_SQL, pg_keep_row, &server, error) ||
        (pg_true(server[3]) &&
         !pg_query(link, "SELECT system_identifier FROM pg_control_system()", pg_keep_row, &system, error)))
        return FALSE;
    g_autofree char *identity = g_strdup_printf("%s/%s", system ? system[0] : "", server[2]);
    sa_catalog_set_server(catalog, "postgresql", server[0], identity, pg_charset(server[1]));
    return TRUE;
}

static void
on_schema(const char *const *row, gpointer oids)
{
    g_hash_table_insert(oids, g_strdup(row[0]), GUINT_TO_POINTER(pg_oid(row[1])));
}

static gboolean
read_schemas(Reader *reader, const SaRequest *request, const PgLink *link, GError **error)
{
    g_autoptr(GHashTable) oids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint count = 0;

    if (!pg_query(link, SCHEMAS_SQL, on_schema, oids, error))
        return FALSE;
    g_autofree gpointer *names = g_hash_table_get_keys_as_array(oids, &count);
    g_autoptr(GPtrArray) chosen = sa_request_choose_schemas(request, reader->catalog, &(GPtrArray){ names, count });
    SA_EACH(const char, name, chosen)
        g_hash_table_insert(reader->schemas, g_hash_table_lookup(oids, name),
                            (gpointer)sa_catalog_text(reader->catalog, name));
    return TRUE;
}

static void
on_lone_partition(const char *const *row, gpointer oids)
{
    g_hash_table_add(oids, GUINT_TO_POINTER(pg_oid(row[0])));
}

/* RELATIONS_SQL, filled in. The caller frees it. */
static char *
choose_relations(const Reader *reader, const PgLink *link, GError **error)
{
    g_autoptr(GHashTable) lone_partitions = g_hash_table_new(NULL, NULL);
    g_autofree char *schemas = pg_list_oids(reader->schemas);
    g_autofree char *sql = g_strdup_printf(LONE_PARTITIONS_SQL, schemas);

    if (!pg_query(link, sql, on_lone_partition, lone_partitions, error))
        return NULL;
    g_autofree char *partitions = pg_list_oids(lone_partitions);
    return g_strdup_printf(RELATIONS_SQL, schemas, partitions);
}

static gboolean
read_tables(Reader *reader, const PgLink *link, GError **error)
{
    g_autofree char *relations = choose_relations(reader, link, error);

    if (!relations)
        return FALSE;
    const char *nulls_equal = PQserverVersion(link->connection) >= 150000 ? "indnullsnotdistinct" : "false";
    g_autofree char *tables = g_strdup_printf(TABLES_SQL, relations);
    g_autofree char *columns = g_strdup_printf(COLUMNS_SQL, relations);
    g_autofree char *defaults = g_strdup_printf(DEFAULTS_SQL, relations);
    g_autofree char *keys = g_strdup_printf(KEYS_SQL, nulls_equal, relations);
    g_autofree char *constraints = g_strdup_printf(CONSTRAINTS_SQL, relations);

    if (!pg_query(link, tables, on_table, reader, error) || !pg_query(link, columns, on_column, reader, error) ||
        !pg_types_read(reader->types, link, error) || !pg_query(link, defaults, on_default, reader, error) ||
        !pg_query(link, keys, on_key, reader, error) || !pg_query(link, constraints, on_constraint, reader, error))
        return FALSE;
    g_autofree char *strays = pg_list_oids(reader->strays);
    g_autofree char *parents = g_strdup_printf(PARENTS_SQL, strays);
    return !g_hash_table_size(reader->strays) || pg_query(link, parents, on_parent, reader, error);
}

gboolean
pg_read_catalog(const SaRequest *request, SaCatalog *catalog, GError **error)
{
    g_autoptr(PGconn) connection = pg_connect(request, error);
    g_autoptr(PgTypes) types = pg_types_new(catalog);
    g_autoptr(GHashTable) schemas = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) strays = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) printed_indexes = g_hash_table_new(NULL, NULL);
    const PgLink link = { connection, request->deadline, FALSE };
    Reader reader = { catalog, types, schemas, tables, .strays = strays, .printed_indexes = printed_indexes };

    return connection && pg_begin(&link, error) && read_server(catalog, &link, error) &&
           read_schemas(&reader, request, &link, error) && read_tables(&reader, &link, error) &&
           pg_check_index_versions(&link, catalog, printed_indexes, error) &&
           pg_query(&link, "ROLLBACK", NULL, NULL, error);
}
