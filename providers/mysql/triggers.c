/* Triggers, and the columns that they may set. */
#include "batch.h"
#include "sql-text.h"

#include <string.h>

/* The server cuts a body down to the names that follow NEW., a line each, so that the body is not read. Nothing in
 * the pattern backtracks far, but MySQL counts every step against regexp_time_limit, so a long body is left alone. */
#define NEW_COLUMN "(?i)new[`\"]?\\\\s*\\\\.\\\\s*(`(?:[^`]|``)*`|\"[^\"]*\"|[\\\\w$]+)|[^n]+|n"
#define TRIGGERS_SQL                                                                                                   \
    "SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE, TRIGGER_NAME, ACTION_TIMING, EVENT_MANIPULATION, ACTION_ORDER,"   \
    " IF(ACTION_TIMING = 'BEFORE' AND LENGTH(ACTION_STATEMENT) <= 32768,"                                              \
    " CONCAT('\\n', REGEXP_REPLACE(ACTION_STATEMENT, '" NEW_COLUMN "', '%s\\n')), ''), %s"                             \
    " FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA %s"
enum {
    TRIGGER_NAME = MY_ROW_REST,
    TRIGGER_TIMING,
    TRIGGER_EVENTS,
    TRIGGER_ORDER,
    TRIGGER_COLUMNS, /* Empty if they are not known. */
    TRIGGER_BODY,
};

static char *
write_sql(const MyScope *scope)
{
    const char *first_group = scope->is_mariadb ? "\\\\1" : "$1";
    const char *body = scope->details & SA_DETAIL_DEFINITIONS ? "ACTION_STATEMENT" : "''";

    if (!(scope->details & SA_DETAIL_TRIGGERS))
        return NULL;
    return g_strdup_printf(TRIGGERS_SQL, first_group, body, scope->condition);
}

static guint
read_flags(char *const *row)
{
    guint flags = SA_TRIGGER_EACH_ROW;

    if (g_str_equal(row[TRIGGER_TIMING], "BEFORE"))
        flags |= SA_TRIGGER_BEFORE;
    if (strstr(row[TRIGGER_EVENTS], "INSERT"))
        flags |= SA_TRIGGER_INSERT;
    if (strstr(row[TRIGGER_EVENTS], "UPDATE"))
        flags |= SA_TRIGGER_UPDATE;
    if (strstr(row[TRIGGER_EVENTS], "DELETE"))
        flags |= SA_TRIGGER_DELETE;
    return flags;
}

/* In the table's order. */
static GPtrArray *
read_columns(MyReader *reader, const SaTable *table, const char *lines)
{
    g_auto(GStrv) names = g_strsplit(lines, "\n", -1);
    g_autoptr(GHashTable) mentioned = g_hash_table_new(NULL, NULL);
    GPtrArray *columns = sa_catalog_list(reader->catalog);

    for (char **line = names; *line; line++) {
        const char *at = *line;

        if (!*at)
            continue;
        g_autofree char *name = strchr("`\"", *at) ? my_read_name(&at) : g_strdup(at);
        g_hash_table_add(mentioned, my_find_column(reader, table, name));
    }
    SA_EACH(const SaColumn, column, table->columns)
        if (g_hash_table_contains(mentioned, column))
            g_ptr_array_add(columns, (gpointer)column->name);
    return columns;
}

static void
set_definition(SaCatalog *catalog, SaObject *trigger, char *const *row)
{
    g_autoptr(GString) definition = g_string_new(NULL);
    g_autofree char *body = my_plain_body(row[TRIGGER_BODY], trigger->schema);

    g_string_printf(definition, "%s %s FOR EACH ROW", row[TRIGGER_TIMING], row[TRIGGER_EVENTS]);
    if (!g_str_equal(row[TRIGGER_ORDER], "1"))
        g_string_append_printf(definition, " /* number %s to fire */", row[TRIGGER_ORDER]);
    trigger->definition = sa_catalog_text(catalog, definition->str);
    trigger->body = sa_catalog_text(catalog, body);
}

static void
add_rows(MyReader *reader, const GPtrArray *rows, const GPtrArray *follow_up_rows G_GNUC_UNUSED)
{
    SA_EACH(char *, row, rows) {
        SaTable *table = my_table_of_row(reader, row);

        if (!table)
            continue;
        SaObject *trigger =
            sa_catalog_add_object(reader->catalog, SA_OBJECT_TRIGGER, table->schema, table->name, row[TRIGGER_NAME]);
        trigger->flags = read_flags(row);
        if (trigger->flags & SA_TRIGGER_BEFORE && trigger->flags & SA_TRIGGER_UPDATE)
            table->flags |= SA_TABLE_UPDATE_TRIGGER;
        if (*row[TRIGGER_COLUMNS])
            trigger->columns = read_columns(reader, table, row[TRIGGER_COLUMNS]);
        if (reader->scope.details & SA_DETAIL_DEFINITIONS)
            set_definition(reader->catalog, trigger, row);
    }
}

const MyCatalogQuery my_triggers_query = { .write_sql = write_sql, .add_rows = add_rows };
