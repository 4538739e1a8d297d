/* What the core needs of MySQL and MariaDB to count the rows that would not fit. */
#include "probes.h"

#include "probe-counters.h"
#include "probe-expressions.h"
#include "probe-limits-conversions.h"
#include "probe-warnings.h"

#include <errmsg.h>
#include <mysqld_error.h>
#include <string.h>

/* Notes would count as warnings. MySQL would show the AUTO_INCREMENT of up to a day ago. */
#define SESSION_SQL "SET sql_notes = 0 /*!80003 , information_schema_stats_expiry = 0 */"

enum {
    MARIADB_STATEMENT_TIMEOUT = 1969,
    MYSQL_QUERY_TIMEOUT = 3024,
    MILLISECONDS_TO_CANCEL = 1000,
};

typedef struct {
    const SaRequest *request;
    MyAddress *address;
    MYSQL *connection;
    unsigned long connection_id;
} Session;

static void
cancel_query(gpointer data)
{
    const Session *session = data;
    g_autoptr(MYSQL) connection = my_connect(session->address, MILLISECONDS_TO_CANCEL, NULL);
    g_autofree char *sql = g_strdup_printf("KILL QUERY %lu", session->connection_id);

    if (connection)
        my_query(connection, sql, NULL, NULL, NULL);
}

/* Reading the grants also activates the role that shows the most. */
static gboolean
activate_role(MYSQL *connection, const SaRequest *request, const MyAddress *address, GError **error)
{
    const char *const database[] = { address->options[MY_DATABASE], NULL };
    const char *const *schemas = request->schemas ? request->schemas : database;
    g_autoptr(MyGrants) grants = my_grants_read(connection, schemas, error);

    return grants != NULL;
}

gpointer
my_open_session(const SaRequest *request, GError **error)
{
    const int milliseconds = (int)MIN(request->probe_timeout / 1000, G_MAXINT32);
    g_autoptr(MyAddress) address = my_address_new(request, error);

    if (!address)
        return NULL;
    g_autoptr(MYSQL) connection = my_connect(address, milliseconds, error);
    if (!connection)
        return NULL;
    if (!activate_role(connection, request, address, error))
        return NULL;
    if (!my_query(connection, SESSION_SQL, NULL, NULL, error))
        return NULL;

    Session *session = g_new0(Session, 1);
    session->request = request;
    session->connection_id = mysql_thread_id(connection);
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

static gboolean
begin(gpointer data, gint64 deadline G_GNUC_UNUSED, GError **error)
{
    const Session *session = data;

    return my_query(session->connection, "START TRANSACTION READ ONLY", NULL, NULL, error);
}

static gboolean
end(gpointer data, GError **error)
{
    const Session *session = data;

    return my_query(session->connection, "ROLLBACK", NULL, NULL, error);
}

static char *
quote_name(gpointer data, const char *name)
{
    const Session *session = data;
    GString *sql = g_string_new(NULL);

    my_append_name(sql, session->connection, name);
    return g_string_free(sql, FALSE);
}

static char *
limit_condition(gpointer data, const char *value, const SaType *type, const SaLimit *limit)
{
    const Session *session = data;

    return my_limit_condition(session->connection, value, type, limit);
}

/* The same, with no conversion to the target's character set. The value is still read, as a view's column may warn. */
static char *
limit_condition_in_unicode(gpointer data, const char *value, const SaType *type, const SaLimit *limit)
{
    if (limit->kind == SA_LIMIT_UTF8 || limit->kind == SA_LIMIT_AS_TEXT)
        return g_strdup_printf("LENGTH(%s) < 0", value);
    if (limit->kind == SA_LIMIT_CHARSET || limit->kind == SA_LIMIT_BYTES)
        return g_strdup_printf("LENGTH(%s) < 0", value);
    return limit_condition(data, value, type, limit);
}

static char *
write_operation(gpointer data, const SaProbeExpr *expr, const char *const *arguments)
{
    const Session *session = data;

    return my_write_operation(session->connection, expr, arguments);
}

/* The same, with no conversion to the target's character set. */
static char *
write_operation_in_unicode(gpointer data, const SaProbeExpr *expr, const char *const *arguments)
{
    if (!expr->compared_as || !expr->compared_as->collation)
        return write_operation(data, expr, arguments);
    SaProbePart rules = *expr->compared_as;
    SaProbeExpr in_unicode = *expr;

    rules.collation = MY_UNICODE_COLLATION;
    in_unicode.compared_as = &rules;
    return write_operation(data, &in_unicode, arguments);
}

/* Text and bytes are hashed, since the server sorts long values only by their start. */
static char *
key_under_collation(Session *session, const char *value, const SaType *type, const SaProbePart *part,
                    const char *collation)
{
    g_autofree char *cut = part->prefix > 0 ? g_strdup_printf("LEFT(%s, %u)", value, part->prefix) : g_strdup(value);

    if (type->base == SA_BINARY)
        return g_strdup_printf("UNHEX(SHA2(%s, 256))", cut);
    if (type->base != SA_STRING && !type->labels)
        return g_steal_pointer(&cut);

    const gboolean ignores_padding = (part->comparison & SA_COLUMN_IGNORES_PADDING) != 0;
    g_autofree char *trimmed = ignores_padding ? g_strdup_printf("RTRIM(%s)", cut) : g_strdup(cut);
    g_autofree char *comparable = my_text_weights(session->connection, trimmed, collation, part->comparison);
    return g_strdup_printf("UNHEX(SHA2(%s, 256))", comparable);
}

static char *
key_expression(gpointer data, const char *value, const SaType *type, const SaProbePart *part)
{
    return key_under_collation(data, value, type, part, part->needs_collation ? part->collation : NULL);
}

/* The same under a collation of Unicode, instead of the target's. */
static char *
key_expression_in_unicode(gpointer data, const char *value, const SaType *type, const SaProbePart *part)
{
    return key_under_collation(data, value, type, part, part->collation ? MY_UNICODE_COLLATION : NULL);
}

/* The server's own words may quote a row. */
static const char *
describe_error(guint code)
{
    switch (code) {
    case MARIADB_STATEMENT_TIMEOUT:
    case MYSQL_QUERY_TIMEOUT:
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

/* Runs a query of one row. The caller frees the row. */
static char **
fetch_row(const Session *session, const char *sql, gint64 deadline, GError **error)
{
    g_autoptr(GPtrArray) rows = NULL;

    if (my_limit_time(session->connection, sa_milliseconds_until(deadline), NULL))
        rows = my_fetch(session->connection, sql, NULL);
    if (rows && rows->len > 0)
        return g_ptr_array_steal_index(rows, 0);
    const guint code = mysql_errno(session->connection);
    sa_fail(error, "%s (error %u)", describe_error(code), code);
    return NULL;
}

/* Where text is converted to a character set that lacks some of it, harmless warnings can crowd the others out of the
 * server's list. These then show in the same query without the conversions. */
static gboolean
check_hidden_warnings(const Session *session, const SaCountQuery *query, GError **error)
{
    static const SaScanCallbacks in_unicode = {
        .size = sizeof(SaScanCallbacks),
        .quote_name = quote_name,
        .limit_condition = limit_condition_in_unicode,
        .key_expression = key_expression_in_unicode,
        .finds_orphans_by_join = TRUE,
        .write_operation = write_operation_in_unicode,
        .applies_collations = TRUE,
    };
    g_autofree char *sql = sa_count_query_rewrite(query, &in_unicode);
    g_autofree char **row = fetch_row(session, sql, query->deadline, error);
    gboolean all_seen = FALSE;

    if (!row)
        return FALSE;
    if (!my_check_probe_warnings(session->connection, &all_seen, error))
        return FALSE;
    if (!all_seen)
        return sa_fail(
            error,
            "the server gave more warnings than it lists, so the counts may be wrong; raise its max_error_count");
    return TRUE;
}

/* Fails if the server warns that the answer may be wrong. */
static gboolean
run_query(gpointer data, SaCountQuery *query, GError **error)
{
    const Session *session = data;
    g_autofree char **row = fetch_row(session, query->sql, query->deadline, error);
    gboolean all_seen = FALSE;

    if (!row)
        return FALSE;
    if (!my_check_probe_warnings(session->connection, &all_seen, error))
        return FALSE;
    if (!all_seen && !check_hidden_warnings(session, query, error))
        return FALSE;
    for (guint i = 0; i < query->n_counts; i++)
        query->counts[i] = g_ascii_strtoll(row[i], NULL, 10);
    return TRUE;
}

static gboolean
read_counter(gpointer data, const SaTable *table, const SaColumn *column, SaCounterReading *reading, GError **error)
{
    const Session *session = data;

    return my_read_counter(session->connection, table, column, reading, error);
}

static char *
advance_statement(gpointer data, const SaTable *table, const SaColumn *column, const SaCounterReading *reading,
                  const char *value)
{
    const Session *session = data;

    return my_advance_statement(session->connection, table, column, reading, value);
}

static const SaScanCallbacks callbacks = {
    .size = sizeof(SaScanCallbacks),
    .quote_name = quote_name,
    .limit_condition = limit_condition,
    .key_expression = key_expression,
    .run_query = run_query,
    .begin = begin,
    .end = end,
    .finds_orphans_by_join = TRUE,
    .write_operation = write_operation,
    .applies_collations = TRUE,
    .read_counter = read_counter,
    .advance_statement = advance_statement,
};

gboolean
my_scan(gpointer data, SaScan *scan, GError **error)
{
    Session *session = data;

    return sa_scan_run(scan, &callbacks, session, session->request->probe_timeout, error);
}
