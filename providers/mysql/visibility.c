#include "visibility.h"

/* It shows every routine with its body, and lets the account run or change none. */
static char *
routines_grant(const MyGrants *grants)
{
    const char *privilege = grants->is_mariadb ? "SELECT ON mysql.proc" : "SHOW_ROUTINE ON *.*";

    return g_strdup_printf("GRANT %s TO %s;", privilege, grants->account);
}

static gboolean
sees_routines_of(const MyGrants *grants, const char *schema)
{
    if (my_grants_cover(grants, MY_USE_ROUTINES | MY_SHOW_ROUTINES, schema))
        return TRUE;
    if (!grants->is_mariadb)
        return my_grants_cover_globally(grants, MY_SELECT, schema);
    return grants->reads_proc_table || my_grants_cover(grants, MY_SELECT, "mysql");
}

static gboolean
sees_routines(const MyScope *scope)
{
    SA_EACH(const char, schema, scope->schemas)
        if (!sees_routines_of(scope->grants, schema))
            return FALSE;
    return TRUE;
}

static void
report(const MyReader *reader, SaDetail detail, gint64 count, const char *what, const char *grant)
{
    sa_catalog_add_hidden_detail(reader->catalog, detail, count, "the account may not see %s; to show them, run: %s",
                                 what, grant);
}

static void
drop_detail(MyReader *reader, SaDetail detail, const char *what, const char *grant)
{
    if (!(reader->scope.details & detail))
        return;
    report(reader, detail, -1, what, grant);
    reader->scope.details &= ~detail;
}

void
my_drop_hidden_details(MyReader *reader)
{
    const MyGrants *grants = reader->scope.grants;
    const char *hides_triggers = my_schema_without(&reader->scope, MY_TRIGGER);

    if (hides_triggers) {
        g_autofree char *grant = my_grant_statement(grants, "TRIGGER", hides_triggers);

        drop_detail(reader, SA_DETAIL_TRIGGERS, "triggers", grant);
    }
    if (!sees_routines(&reader->scope)) {
        g_autofree char *grant = routines_grant(grants);

        drop_detail(reader, SA_DETAIL_ROUTINES, "routines", grant);
    }
    if (!my_grants_cover(grants, MY_SELECT, "mysql")) {
        g_autofree char *grant = my_grant_statement(grants, "SELECT", "mysql");

        drop_detail(reader, SA_DETAIL_PRIVILEGES, "the privileges of other accounts", grant);
    }
}

void
my_report_hidden_routine_bodies(const MyReader *reader, gint64 count)
{
    g_autofree char *grant = routines_grant(reader->scope.grants);

    report(reader, SA_DETAIL_DEFINITIONS, count, "the bodies of routines", grant);
}

void
my_report_hidden_views(const MyReader *reader, const char *schema, gint64 count)
{
    g_autofree char *grant = my_grant_statement(reader->scope.grants, "SELECT, SHOW VIEW", schema);

    report(reader, SA_DETAIL_DEFINITIONS, count, "the queries of views", grant);
}

/* Only a check, which the account cannot see, would tell MariaDB's JSON from such text. */
static void
drop_columns_that_may_be_json(const SaTable *table)
{
    for (guint i = table->columns->len; i > 0; i--) {
        const SaColumn *column = table->columns->pdata[i - 1];

        if (g_str_equal(column->type->native, "longtext") && g_strcmp0(column->collation, "utf8mb4_bin") == 0)
            g_ptr_array_remove_index(table->columns, i - 1);
    }
}

/* The columns that were seen can still be judged, so they stay. */
void
my_mark_ungranted_tables(const MyReader *reader)
{
    g_autoptr(GHashTable) ungranted = g_hash_table_new(g_str_hash, g_str_equal);

    SA_EACH(char, schema, reader->scope.schemas)
        if (!my_grants_cover(reader->scope.grants, MY_SHOWS_TABLES, schema))
            g_hash_table_add(ungranted, schema);
    SA_EACH(SaTable, table, sa_catalog_tables(reader->catalog)) {
        if (!g_hash_table_contains(ungranted, table->schema))
            continue;
        if (!table->unreadable)
            table->unreadable = "the account may not see all of it";
        table->indexes = NULL;
        table->partitioning = NULL;
        if (reader->scope.is_mariadb)
            drop_columns_that_may_be_json(table);
    }
}
