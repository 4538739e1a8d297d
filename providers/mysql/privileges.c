/* What every account is granted on the databases, tables and columns in scope. */
#include "batch.h"

/* The schema of a grant on a database is a pattern, so it is matched here. */
#define PRIVILEGES_SQL                                                                                                 \
    "SELECT TABLE_SCHEMA, '', '', GRANTEE, PRIVILEGE_TYPE, IS_GRANTABLE FROM information_schema.SCHEMA_PRIVILEGES"     \
    " UNION ALL SELECT TABLE_SCHEMA, TABLE_NAME, '', GRANTEE, PRIVILEGE_TYPE, IS_GRANTABLE"                            \
    " FROM information_schema.TABLE_PRIVILEGES WHERE TABLE_SCHEMA %s"                                                  \
    " UNION ALL SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, GRANTEE, PRIVILEGE_TYPE, IS_GRANTABLE"                   \
    " FROM information_schema.COLUMN_PRIVILEGES WHERE TABLE_SCHEMA %s ORDER BY 5, 3, 6"
enum {
    PRIVILEGE_COLUMN = MY_ROW_REST,
    PRIVILEGE_GRANTEE,
    PRIVILEGE_TYPE,
    PRIVILEGE_IS_GRANTABLE,
};

/* The name of a privilege on a database, as in GRANT. Its own name would tell two equal databases apart. */
#define WHOLE_DATABASE "*"

static char *
write_sql(const MyScope *scope)
{
    if (!(scope->details & SA_DETAIL_PRIVILEGES))
        return NULL;
    return g_strdup_printf(PRIVILEGES_SQL, scope->condition, scope->condition);
}

/* Adds the row's privilege to the one object for its grantee. table is NULL for a database. */
static void
add_privilege(SaCatalog *catalog, GHashTable *objects, const char *schema, const char *table, char *const *row)
{
    const char *column = row[PRIVILEGE_COLUMN];
    const char *name = table ? table : WHOLE_DATABASE;
    g_autoptr(GString) granted = g_string_new(row[PRIVILEGE_TYPE]);

    if (*column) {
        name = column;
        g_string_append_printf(granted, " (%s)", column);
    }
    if (g_str_equal(row[PRIVILEGE_IS_GRANTABLE], "YES"))
        g_string_append(granted, " WITH GRANT OPTION");

    g_autofree char *key = g_strjoin("\n", schema, row[MY_ROW_TABLE], name, row[PRIVILEGE_GRANTEE], NULL);
    SaObject *object = g_hash_table_lookup(objects, key);
    if (!object) {
        object = sa_catalog_add_object(catalog, SA_OBJECT_PRIVILEGE, schema, table, name);
        object->signature = sa_catalog_text(catalog, row[PRIVILEGE_GRANTEE]);
        object->definition = sa_catalog_text(catalog, granted->str);
        g_hash_table_insert(objects, g_steal_pointer(&key), object);
        return;
    }
    g_auto(GStrv) earlier = g_strsplit(object->definition, ", ", -1);
    if (g_strv_contains((const char *const *)earlier, granted->str)) /* Two patterns may match one database. */
        return;
    g_autofree char *all = g_strjoin(", ", object->definition, granted->str, NULL);
    object->definition = sa_catalog_text(catalog, all);
}

static void
add_rows(MyReader *reader, const GPtrArray *rows, const GPtrArray *follow_up_rows G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) objects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    SA_EACH(char *, row, rows) {
        if (*row[MY_ROW_TABLE]) {
            /* A grant outlives its table. */
            const SaTable *table = my_find_table(reader, row[MY_ROW_SCHEMA], row[MY_ROW_TABLE]);

            if (table)
                add_privilege(reader->catalog, objects, table->schema, table->name, row);
            continue;
        }
        SA_EACH(const char, schema, reader->scope.schemas)
            if (my_grant_pattern_matches(reader->scope.grants, row[MY_ROW_SCHEMA], schema))
                add_privilege(reader->catalog, objects, schema, NULL, row);
    }
}

const MyCatalogQuery my_privileges_query = { .write_sql = write_sql, .add_rows = add_rows };
