/* pg_get_expr(), pg_get_indexdef() and pg_get_constraintdef() take names from the newest catalog, not from the
 * transaction's snapshot. Their text belongs to the snapshot only if nothing that it can name has changed since. */
#include "postgres.h"

/* For each index, the transactions that wrote the catalog rows of all that it depends on, and of their schemas.
 * Unlike the names, these also show a rename that a second one has undone. */
#define VERSIONS_SQL                                                                                                   \
    "SELECT objid, md5(string_agg(version, ' ' ORDER BY version)) FROM pg_depend, LATERAL ("                           \
    " SELECT xmin, relnamespace FROM pg_class WHERE (tableoid, oid) = (refclassid, refobjid) UNION ALL"                \
    " SELECT xmin, pronamespace FROM pg_proc WHERE (tableoid, oid) = (refclassid, refobjid) UNION ALL"                 \
    " SELECT xmin, oprnamespace FROM pg_operator WHERE (tableoid, oid) = (refclassid, refobjid) UNION ALL"             \
    " SELECT xmin, opcnamespace FROM pg_opclass WHERE (tableoid, oid) = (refclassid, refobjid) UNION ALL"              \
    " SELECT xmin, typnamespace FROM pg_type WHERE (tableoid, oid) = (refclassid, refobjid) UNION ALL"                 \
    " SELECT xmin, collnamespace FROM pg_collation WHERE (tableoid, oid) = (refclassid, refobjid) UNION ALL"           \
    " SELECT xmin, cfgnamespace FROM pg_ts_config WHERE (tableoid, oid) = (refclassid, refobjid) UNION ALL"            \
    " SELECT xmin, dictnamespace FROM pg_ts_dict WHERE (tableoid, oid) = (refclassid, refobjid) UNION ALL"             \
    " SELECT xmin, 0 FROM pg_attribute WHERE refclassid = 'pg_class'::regclass AND attrelid = refobjid"                \
    "  AND attnum = refobjsubid UNION ALL" /* An exclusion constraint, not its index, depends on the plain columns. */ \
    " SELECT a.xmin, 0 FROM pg_constraint k JOIN pg_attribute a ON attrelid = conrelid AND attnum = ANY (conkey)"      \
    "  WHERE (k.tableoid, k.oid) = (refclassid, refobjid) UNION ALL"                                                   \
    " SELECT e.xmin, 0 FROM pg_type t JOIN pg_enum e ON enumtypid IN (t.oid, typelem, typbasetype)"                    \
    "  WHERE (t.tableoid, t.oid) = (refclassid, refobjid)"                                                             \
    ") object(writer, namespace) LEFT JOIN pg_namespace n ON n.oid = namespace,"                                       \
    " concat(writer, '/', n.xmin) version"                                                                             \
    " WHERE classid = 'pg_class'::regclass AND objid = ANY ('{%s}'::oid[]) GROUP BY objid"

enum {
    FIELD_INDEX,
    FIELD_VERSION,
};

static void
on_version(const char *const *row, gpointer versions)
{
    g_hash_table_insert(versions, GUINT_TO_POINTER(pg_oid(row[FIELD_INDEX])), g_strdup(row[FIELD_VERSION]));
}

gboolean
pg_check_index_versions(const PgLink *link, SaCatalog *catalog, GHashTable *indexes, GError **error)
{
    if (g_hash_table_size(indexes) == 0)
        return TRUE;
    g_autoptr(GHashTable) in_snapshot = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) newest = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *oids = pg_list_oids(indexes);
    g_autofree char *sql = g_strdup_printf(VERSIONS_SQL, oids);

    if (!pg_query(link, sql, on_version, in_snapshot, error))
        return FALSE;
    if (!pg_query(link, "ROLLBACK", NULL, NULL, error))
        return FALSE;
    if (!pg_begin(link, error))
        return FALSE;
    if (!pg_query(link, sql, on_version, newest, error))
        return FALSE;

    GHashTableIter each;
    gpointer oid = NULL;
    SaTable *table = NULL;
    g_hash_table_iter_init(&each, indexes);
    while (g_hash_table_iter_next(&each, &oid, (gpointer *)&table)) {
        if (g_strcmp0(g_hash_table_lookup(in_snapshot, oid), g_hash_table_lookup(newest, oid)) == 0)
            continue;
        table->unreadable = "another session changed something that one of its keys uses while the catalog was read";
        sa_catalog_request_retry(catalog, 100);
    }
    return TRUE;
}
