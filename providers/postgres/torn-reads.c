/* pg_get_expr() and its kin take names from the newest catalog, not from the transaction's snapshot. Their text belongs
 * to the snapshot only if nothing that it can name has changed since.
 *
 * A row that the snapshot still shows, though the transaction in its xmax has committed, is such a change. That also
 * shows a rename which a second one has undone. */
#include "reader.h"

enum {
    RETRY_PAUSE_MS = 100,
};

/* The objects that changed, and those that depend on one. Where no transaction has written since the snapshot, the age
 * of its horizon is 0, and no catalog is scanned. */
static const char changed_objects_sql[] =
    "WITH RECURSIVE horizon AS MATERIALIZED ("
    " SELECT id, age((id % 4294967296)::text::xid) FROM txid_snapshot_xmin(txid_current_snapshot()) id),"
    "catalog_row(class, object, attnum, writer) AS ("
    " SELECT tableoid, oid, 0, xmax FROM pg_class"
    " UNION ALL SELECT 'pg_class'::regclass::oid, attrelid, attnum::int, xmax FROM pg_attribute"
    " UNION ALL SELECT 'pg_type'::regclass::oid, enumtypid, 0, xmax FROM pg_enum"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_type"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_namespace"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_proc"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_operator"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_opclass"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_collation"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_ts_config"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_ts_dict"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_rewrite"
    " UNION ALL SELECT tableoid, oid, 0, xmax FROM pg_trigger),"
    "changed(class, object, attnum) AS ("
    " SELECT class, object, attnum FROM catalog_row WHERE (SELECT age FROM horizon) > 0"
    "  AND CASE WHEN age(writer) BETWEEN 1 AND (SELECT age FROM horizon)"
    "   THEN txid_status((SELECT id + age FROM horizon) - age(writer)) = 'committed' END"
    /* A schema's name is part of its objects' names, and a type's labels are those of its arrays and domains. */
    " UNION SELECT d.* FROM changed, LATERAL (SELECT classid, objid, 0 FROM pg_depend"
    "  WHERE refclassid = class AND refobjid = object"
    "  AND (class = 'pg_namespace'::regclass OR classid = 'pg_type'::regclass AND attnum = 0) OFFSET 0) d)"
    "SELECT object FROM changed"
    " UNION SELECT objid FROM changed, LATERAL (SELECT objid FROM pg_depend"
    "  WHERE refclassid = class AND refobjid = object"
    /* These depend on a column, and print its table's name too. */
    "  AND (refobjsubid = attnum OR attnum = 0 AND classid IN"
    "   ('pg_rewrite'::regclass, 'pg_policy'::regclass, 'pg_proc'::regclass)) OFFSET 0) d";

enum {
    CHANGED_OID,
};

void
pg_note_printed(PgReader *reader, Oid object, SaTable *table)
{
    g_hash_table_insert(reader->printed, GUINT_TO_POINTER(object), table);
}

static void
give_up(PgReader *reader, SaTable *table, const char *reason)
{
    if (!table) {
        reader->lacks_a_text = TRUE;
        return;
    }
    if (!table->unreadable)
        table->unreadable = reason;
    sa_catalog_request_retry(reader->catalog, RETRY_PAUSE_MS);
}

void
pg_note_unprinted(PgReader *reader, SaTable *table)
{
    give_up(reader, table, "another session holds an exclusive lock on it, or is changing its definition");
}

static void
on_changed_object(const char *const *row, gpointer data)
{
    PgReader *reader = data;
    gpointer table = NULL;

    if (g_hash_table_lookup_extended(reader->printed, GUINT_TO_POINTER(pg_oid(row[CHANGED_OID])), NULL, &table))
        give_up(reader, table, "another session changed something that its definition uses while the catalog was read");
}

gboolean
pg_check_printed_texts(PgReader *reader, GError **error)
{
    if (g_hash_table_size(reader->printed) > 0) {
        if (!pg_read(reader, changed_objects_sql, on_changed_object, reader, error))
            return FALSE;
    }
    if (reader->lacks_a_text) {
        g_set_error_literal(error, SA_ERROR, SA_ERROR_TRANSIENT,
                            "another session changed or locked something that a type or a routine uses while the "
                            "catalog was read; try again when its DDL has ended");
        return FALSE;
    }
    return TRUE;
}
