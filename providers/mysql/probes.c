/* Counting the rows that would not fit. */
#include "probe-warnings.h"

#include <errmsg.h>
#include <mysqld_error.h>
#include <string.h>

typedef struct {
    const SaRequest *request;
    MyAddress *address;
    MYSQL *connection;
    unsigned long id;
    gint64 deadline;
} Session;

static void
cancel_query(gpointer data)
{
    const Session *session = data;
    g_autoptr(MYSQL) connection = my_connect(session->address, 1000, NULL);
    g_autofree char *sql = g_strdup_printf("KILL QUERY %lu", session->id);

    if (connection)
        my_query(connection, sql, NULL, NULL, NULL);
}

gpointer
my_open_session(const SaRequest *request, GError **error)
{
    g_autoptr(MyAddress) address = my_address_new(request, error);
    g_autoptr(MYSQL) connection =
        address ? my_connect(address, (int)MIN(request->probe_timeout / 1000, G_MAXINT32), error) : NULL;

    if (!connection)
        return NULL;
    const char *const database[] = { address->options[MY_DATABASE], NULL };
    g_autoptr(MyGrants) grants = my_grants_read(connection, request->schemas ? request->schemas : database, error);
    if (!grants) /* Read for the role that it takes up. */
        return NULL;
    if (!my_query(connection, "SET sql_notes = 0", NULL, NULL, error)) /* Notes would count as warnings. */
        return NULL;
    Session *session = g_new0(Session, 1);
    session->request = request;
    session->id = mysql_thread_id(connection);
    session->address = g_steal_pointer(&address);
    session->connection = g_steal_pointer(&connection);
    sa_stop_watch(request->stop, cancel_query, session);
    return session;
}

void
my_close_session(gpointer data)
{
    Session *session = data;

    sa_stop_forget(session->request->stop, session);
    mysql_close(session->connection);
    mysql_thread_end();
    my_address_free(session->address);
    g_free(session);
}

/* The server's own words may quote a row. */
static const char *
meaning_of(guint code)
{
    switch (code) {
    case 1969: /* MariaDB's */
    case 3024: /* MySQL's */
        return "timed out";
    case ER_TABLEACCESS_DENIED_ERROR:
    case ER_COLUMNACCESS_DENIED_ERROR:
        return "the account may not read every row: it needs SELECT";
    case ER_LOCK_WAIT_TIMEOUT:
        return "another session holds a lock";
    case CR_SERVER_LOST:
    case CR_SERVER_GONE_ERROR:
        return "timed out, or the connection was lost";
    default:
        return "the query failed";
    }
}

/* Runs a query of one row, in the time that the table has left. */
static char **
fetch_row(const Session *session, const char *sql, GError **error)
{
    g_autoptr(GPtrArray) rows = my_limit_time(session->connection, sa_milliseconds_until(session->deadline), NULL)
                                    ? my_fetch(session->connection, sql, NULL)
                                    : NULL;
    const guint code = mysql_errno(session->connection);

    if (rows && rows->len &&
        g_get_monotonic_time() < session->deadline) /* A function that is cut short may not say so. */
        return g_ptr_array_steal_index(rows, 0);
    if (code)
        sa_fail(error, "%s (error %u)", meaning_of(code), code);
    else
        sa_fail(error, "timed out");
    return NULL;
}

/* The same, but it fails if the server warns that the answer may be wrong. Where text is converted to a character set
 * that lacks some of it, harmless warnings can crowd out the others. These then show in sql_without_conversions. */
static char **
ask(const Session *session, const char *sql, const char *sql_without_conversions, GError **error)
{
    const char *const queries[] = { sql, sql_without_conversions };
    g_autofree char **answer = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_autofree char **row = fetch_row(session, queries[i], error);
        gboolean all_seen = FALSE;

        if (!row || !my_check_probe_warnings(session->connection, &all_seen, error))
            return NULL;
        if (!answer)
            answer = g_steal_pointer(&row);
        if (all_seen)
            return g_steal_pointer(&answer);
    }
    sa_fail(error,
            "the server gave more warnings than it lists, so the counts may be wrong; raise its max_error_count");
    return NULL;
}

static char *
quote(const Session *session, const char *before, const char *name)
{
    GString *sql = g_string_new(before);

    my_append_name(sql, session->connection, name);
    return g_string_free(sql, FALSE);
}

static char *
quote_table(const Session *session, const SaTable *table)
{
    g_autofree char *schema = quote(session, "", table->schema);
    g_autofree char *name = quote(session, ".", table->name);

    return g_strconcat(schema, name, NULL);
}

typedef struct {
    MYSQL *connection;
    const char *sql;
    const SaType *type;
    GString *without_conversions; /* Gathers the conditions that convert to no other character set. */
} Column;

static char *
breach_of(const SaLimit *limit, gconstpointer data)
{
    const Column *column = data;
    char *breach = my_breach(column->connection, column->sql, column->type, limit);

    if (!breach)
        return NULL;
    if (limit->kind != SA_LIMIT_CHARSET && limit->kind != SA_LIMIT_BYTES)
        g_string_append_printf(column->without_conversions, ", SUM(%s)", breach);
    return breach;
}

static char *
condition_of(const Session *session, SaProbe *probe, GString *without_conversions)
{
    if (!probe->column)
        return NULL;
    g_autofree char *name = quote(session, "t.", probe->column->name);
    const Column column = { session->connection, name, probe->column->type, without_conversions };

    g_string_append_printf(without_conversions, ", COUNT(%s)", name); /* A view's column may warn by itself. */
    if (probe->kind == SA_PROBE_NULLS)
        return g_strdup_printf("%s IS NULL", name);
    return sa_probe_condition(probe, breach_of, &column);
}

/* One pass for all that can be told from a row alone. */
static gboolean
scan_columns(const Session *session, SaScan *scan, GError **error)
{
    g_autoptr(GString) sql = g_string_new("SELECT COUNT(*)");
    g_autoptr(GString) without_conversions = g_string_new("SELECT COUNT(*)");
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    g_autofree char *table = quote_table(session, scan->table);

    SA_EACH(SaProbe, probe, scan->probes) {
        g_autofree char *condition = condition_of(session, probe, without_conversions);

        if (condition) {
            g_string_append_printf(sql, ", COUNT(CASE WHEN %s THEN 1 END)", condition);
            g_ptr_array_add(asked, probe);
        }
    }
    g_string_append_printf(sql, " FROM %s t", table);
    g_string_append_printf(without_conversions, " FROM %s t", table);
    g_autofree char **row = ask(session, sql->str, without_conversions->str, error);
    if (!row)
        return FALSE;
    scan->rows = g_ascii_strtoll(row[0], NULL, 10);
    for (guint i = 0; i < asked->len; i++)
        ((SaProbe *)asked->pdata[i])->unfit = g_ascii_strtoll(row[i + 1], NULL, 10);
    return TRUE;
}

/* A column as the target's key would see it. Long values are hashed, as the server sorts only by their start. */
static void
append_compared(GString *sql, const Session *session, const SaColumn *column, const SaProbePart *part)
{
    g_autofree char *name = quote(session, "", column->name);
    g_autofree char *cut = part->prefix ? g_strdup_printf("LEFT(%s, %u)", name, part->prefix) : g_strdup(name);
    g_autofree char *trimmed = g_strdup_printf(part->comparison & SA_COLUMN_IGNORES_PADDING ? "RTRIM(%s)" : "%s", cut);
    g_autofree char *charset = part->collation ? g_strndup(part->collation, strcspn(part->collation, "_")) : NULL;

    if (column->type->base != SA_STRING && !column->type->labels) {
        g_string_append_printf(sql, column->type->base == SA_BINARY ? "UNHEX(SHA2(%s, 256))" : "%s", cut);
        return;
    }
    g_string_append(sql, "UNHEX(SHA2(");
    if (charset && part->comparison & SA_COLUMN_IGNORES_CASE) {
        g_string_append_printf(sql, "WEIGHT_STRING(CONVERT(%s USING ", trimmed);
        my_append_name(sql, session->connection, charset);
        my_append_name(g_string_append(sql, ") COLLATE "), session->connection, part->collation);
        g_string_append_c(sql, ')');
    } else {
        g_string_append_printf(sql,
                               part->comparison & SA_COLUMN_IGNORES_ACCENTS
                                   ? "WEIGHT_STRING(CONVERT(%s USING utf8mb4) COLLATE utf8mb4_unicode_520_ci)"
                               : part->comparison & SA_COLUMN_IGNORES_CASE ? "LOWER(CONVERT(%s USING utf8mb4))"
                                                                           : "CONVERT(%s USING utf8mb4)",
                               trimmed);
    }
    g_string_append(sql, ", 256))");
}

/* The rows of a table in which at most so many of the parts are NULL, with the parts as k0, k1 and so on. */
static void
append_rows(GString *sql, const Session *session, const SaTable *table, const SaProbe *probe, gboolean of_parent,
            guint nulls)
{
    g_autofree char *name = quote_table(session, table);
    g_autoptr(GString) count = g_string_new("0");

    g_string_append(sql, of_parent ? "(SELECT DISTINCT " : "(SELECT ");
    for (guint i = 0; i < probe->parts->len; i++) {
        const SaProbePart *part = probe->parts->pdata[i];
        const SaColumn *column = of_parent ? part->parent : part->column;

        append_compared(g_string_append(sql, i ? ", " : ""), session, column, part);
        g_string_append_printf(sql, " k%u", i);
        my_append_name(g_string_append(count, " + ISNULL("), session->connection, column->name);
        g_string_append_c(count, ')');
    }
    g_string_append_printf(sql, " FROM %s WHERE %s <= %u) %s", name, count->str, nulls, of_parent ? "p" : "t");
}

static char *
key_query(const Session *session, const SaTable *table, const SaProbe *probe)
{
    GString *sql = g_string_new(probe->parent ? "SELECT COUNT(*) FROM "
                                              : "SELECT COALESCE(SUM(n - 1), 0) FROM (SELECT COUNT(*) n FROM ");

    append_rows(sql, session, table, probe, FALSE,
                probe->flags & SA_CONSTRAINT_NULLS_EQUAL  ? probe->parts->len
                : probe->flags & SA_CONSTRAINT_MATCH_FULL ? probe->parts->len - 1
                                                          : 0);
    if (probe->parent)
        append_rows(g_string_append(sql, " LEFT JOIN "), session, probe->parent, probe, TRUE, 0);
    for (guint i = 0; i < probe->parts->len; i++)
        if (probe->parent)
            g_string_append_printf(sql, " %s t.k%u = p.k%u", i ? "AND" : "ON", i, i);
        else
            g_string_append_printf(sql, "%s k%u", i ? "," : " GROUP BY", i);
    return g_string_free(g_string_append(sql, probe->parent ? " WHERE p.k0 IS NULL" : ") g"), FALSE);
}

/* The same query under Unicode's collation instead of the target's, whose character set may lack some characters. */
static char *
key_query_without_conversions(const Session *session, const SaTable *table, const SaProbe *probe)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    SaProbe copy = *probe;

    SA_EACH(const SaProbePart, original, probe->parts) {
        SaProbePart *part = g_memdup2(original, sizeof(*original));

        if (part->collation && part->comparison & SA_COLUMN_IGNORES_CASE)
            part->comparison |= SA_COLUMN_IGNORES_ACCENTS;
        part->collation = NULL;
        g_ptr_array_add(parts, part);
    }
    copy.parts = parts;
    return key_query(session, table, &copy);
}

gboolean
my_scan(gpointer data, SaScan *scan, GError **error)
{
    Session *session = data;

    session->deadline = g_get_monotonic_time() + session->request->probe_timeout;
    if (!my_query(session->connection, "START TRANSACTION READ ONLY", NULL, NULL, error) ||
        !scan_columns(session, scan, error))
        return FALSE;
    SA_EACH(SaProbe, probe, scan->probes) {
        if (!probe->parts)
            continue;
        g_autofree char *sql = key_query(session, scan->table, probe);
        g_autofree char *without_conversions = key_query_without_conversions(session, scan->table, probe);
        g_autofree char **row = ask(session, sql, without_conversions, error);
        if (!row)
            return FALSE;
        probe->unfit = g_ascii_strtoll(row[0], NULL, 10);
    }
    return my_query(session->connection, "ROLLBACK", NULL, NULL, error);
}
