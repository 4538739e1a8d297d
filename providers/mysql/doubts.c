/* The ways in which a successful query leaves something out: warnings, and DDL between one query and the next. */
#include "mysql-provider.h"

#include <mysqld_error.h>
#include <string.h>

#define STATUS_SQL                                                                                                     \
    "SHOW GLOBAL STATUS WHERE Variable_name IN ('Threads_running', 'Com_create_table', 'Com_alter_table',"             \
    " 'Com_drop_table', 'Com_rename_table', 'Com_create_index', 'Com_drop_index', 'Com_drop_db')"

/* CREATE_TIME is when the definition was last written, by a clock that may run a tick behind. */
#define CLOCK_SQL "SELECT LEFT(NOW(6) - INTERVAL 20000 MICROSECOND, 19)"
#define CHANGES_SQL                                                                                                    \
    "SELECT TABLE_SCHEMA, TABLE_NAME, CREATE_TIME >= '%s' FROM information_schema.TABLES WHERE TABLE_SCHEMA %s"

static void
on_warning(char *const *row, gpointer warnings)
{
    if (!g_str_equal(row[0], "Note"))
        g_ptr_array_add(warnings, g_strdup_printf("%s (warning %s)", row[2], row[1]));
}

gboolean
my_collect_warnings(MYSQL *connection, GPtrArray *warnings, GError **error)
{
    return !mysql_warning_count(connection) || my_query(connection, "SHOW WARNINGS", on_warning, warnings, error);
}

/* Tries each way to read 'schema.table' or 'schema'.'table' in it, since a name may hold dots and quotes. */
static gboolean
heed(MyReader *reader, const char *warning)
{
    const gboolean is_lock = strstr(warning, "(warning " G_STRINGIFY(ER_WARN_I_S_SKIPPED_TABLE) ")") != NULL;
    const char *start = strchr(warning, '\''), *last = strrchr(warning, '\'');

    for (const char *dot = start; dot && (dot = strchr(dot + 1, '.')) && dot < last;) {
        const int quoted = dot[-1] == '\'' && dot[1] == '\'' && dot - 1 > start;
        g_autofree char *schema = g_strndup(start + 1, dot - start - 1 - quoted);

        for (const char *end = dot + quoted; (end = strchr(end + 1, '\''));) {
            g_autofree char *name = g_strndup(dot + 1 + quoted, end - dot - 1 - quoted);

            if (my_find_table(reader, schema, name) || (is_lock && quoted && end == last)) {
                my_give_up(reader, schema, name, is_lock ? MY_CHANGED : warning);
                return TRUE;
            }
        }
    }
    return FALSE;
}

gboolean
my_heed_warnings(MyReader *reader, const GPtrArray *warnings, GError **error)
{
    SA_EACH(const char, warning, warnings) {
        if (heed(reader, warning))
            continue;
        /* These come of a view that cannot be opened, which shows in that it has no columns. */
        if (g_regex_match_simple("^View |definer|command denied|doesn't exist \\(|does not exist", warning, G_REGEX_RAW,
                                 0))
            continue;
        g_set_error(error, SA_ERROR, SA_ERROR_TRANSIENT, "the server left part of its catalog out: %s", warning);
        return FALSE;
    }
    return TRUE;
}

static void
on_status(char *const *row, gpointer data)
{
    MyWatch *watch = data;
    const guint64 count = g_ascii_strtoull(row[1], NULL, 10);

    if (g_ascii_strcasecmp(row[0], "Threads_running") == 0)
        watch->busy = count > 1;
    else
        watch->statements += count;
}

static void
on_clock(char *const *row, gpointer data)
{
    g_strlcpy(((MyWatch *)data)->since, row[0], sizeof(((MyWatch *)data)->since));
}

gboolean
my_watch_start(MyWatch *watch, MYSQL *connection, GError **error)
{
    return my_query(connection, CLOCK_SQL, on_clock, watch, error) &&
           my_query(connection, STATUS_SQL, on_status, watch, error);
}

gboolean
my_watch_end(const MyWatch *watch, MyReader *reader, GError **error)
{
    g_autoptr(GHashTable) unchanged = g_hash_table_new(NULL, NULL);
    MyWatch now = { 0 };

    if (!my_query(reader->connection, STATUS_SQL, on_status, &now, error))
        return FALSE;
    if (!watch->busy && now.statements == watch->statements) /* None was under way, and none has begun. */
        return TRUE;
    g_autofree char *sql = g_strdup_printf(CHANGES_SQL, watch->since, reader->scope);
    g_autoptr(GPtrArray) rows = my_fetch(reader->connection, sql, error);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!rows || !my_collect_warnings(reader->connection, warnings, error) ||
        !my_heed_warnings(reader, warnings, error))
        return FALSE;
    SA_EACH(char *, row, rows) {
        SaTable *table = my_find_table(reader, row[0], row[1]);

        if (table && *row[2] != '1')
            g_hash_table_add(unchanged, table);
        else if (!table)
            my_give_up(reader, row[0], row[1], MY_CHANGED);
    }
    SA_EACH(const SaTable, table, sa_catalog_tables(reader->catalog))
        if (!g_hash_table_contains(unchanged, table)) {
            my_give_up(reader, table->schema, table->name, MY_CHANGED);
            if (now.statements == watch->statements) /* Most likely it is only younger than the clock can tell. */
                sa_catalog_request_retry(reader->catalog, 1050);
        }
    return TRUE;
}
