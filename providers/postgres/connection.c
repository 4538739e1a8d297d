/* Connecting, and running queries against a deadline that the client keeps. */
#include "postgres.h"

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PQconninfoOption, PQconninfoFree)

enum {
    LOCK_WAIT_MS = 2000,
    GRACE_US = G_USEC_PER_SEC / 2, /* For the server to report its own timeout, which is the cleaner end. */
};

static PQconninfoOption *
parse_url(const char *url, GError **error)
{
    g_autofree char *plain = g_strconcat("postgresql", strchr(url, ':'), NULL);
    char *reason = NULL;
    PQconninfoOption *options = g_str_has_prefix(plain, "postgresql://") ? PQconninfoParse(plain, &reason) : NULL;

    /* libpq quotes the part that it cannot read, which may be the password. */
    if (!options && reason &&
        !g_regex_match_simple("//[^/]*:.*@|pass|pwd|secret|token|%", plain, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        sa_fail(error, "%s", g_strchomp(reason));
    else if (!options)
        sa_fail(error, "libpq cannot read the URL; check its options, and write %% in a password as %%25");
    PQfreemem(reason);
    return options;
}

static char *
option_value(const PQconninfoOption *option, const SaRequest *request)
{
    static const char *const paths[] = { "passfile", "sslcert", "sslkey", "sslrootcert", "sslcrl", "sslcrldir", NULL };

    if (g_strv_contains(paths, option->keyword) && *option->val && !g_str_equal(option->val, "system"))
        return g_canonicalize_filename(option->val, request->directory);
    return g_strdup(option->val);
}

gboolean
pg_check_url(const SaRequest *request, GPtrArray *secret_files, GError **error)
{
    g_autoptr(PQconninfoOption) options = parse_url(request->url, error);

    for (const PQconninfoOption *option = options; option && option->keyword; option++)
        if (option->val && (g_str_equal(option->keyword, "passfile") || g_str_equal(option->keyword, "sslkey")))
            g_ptr_array_add(secret_files, option_value(option, request));
    return options != NULL;
}

/* libpq's messages run over several lines. */
static void
fail_with(GError **error, gboolean transient, const char *message)
{
    g_autofree char *text = g_utf8_make_valid(message, -1);
    g_autoptr(GRegex) breaks = g_regex_new("\\s*\\n\\s*", 0, 0, NULL);
    g_autofree char *line = g_regex_replace_literal(breaks, g_strchomp(text), -1, 0, " ", 0, NULL);

    g_set_error_literal(error, SA_ERROR, transient ? SA_ERROR_TRANSIENT : SA_ERROR_FAILED, line);
}

/* A failed connection has no result to ask for the SQLSTATE, but a verbose message holds it, in any language. What
 * libpq says by itself has none, and is in English, since the program leaves LC_MESSAGES alone. */
static gboolean
may_connect_later(PGconn *connection)
{
    /* Out of connections or memory; shutting down or starting up. */
    const char *states = ":  (53[0-9]{3}|57P0[123]): ";
    const char *network = "Is the server running|closed the connection|Connection reset|timeout expired|"
                          "SYSCALL error|Temporary failure";
    const char *message = PQerrorMessage(connection);

    if (PQconnectionNeedsPassword(connection))
        return FALSE;
    if (g_regex_match_simple(states, message, G_REGEX_RAW, 0))
        return TRUE;
    return g_regex_match_simple(network, message, G_REGEX_RAW, 0);
}

static void
fail_to_connect(PGconn *connection, GError **error)
{
    /* A verbose message also has a line that names a place in the server's source code. */
    g_autoptr(GRegex) location = g_regex_new("^.*\\.c:[0-9]+$", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *message = g_regex_replace_literal(location, PQerrorMessage(connection), -1, 0, "", 0, NULL);

    fail_with(error, may_connect_later(connection), message);
}

/* As the URL, a service file or the environment has set it; empty if none has. */
static const char *
setting_of(const PQconninfoOption *settings, const char *keyword)
{
    for (const PQconninfoOption *option = settings; option && option->keyword; option++)
        if (option->val && g_str_equal(option->keyword, keyword))
            return option->val;
    return "";
}

/* Returns FALSE if the connection is neither made nor refused by the deadline. */
static gboolean
poll_connection(PGconn *connection, gint64 deadline)
{
    PostgresPollingStatusType status = PGRES_POLLING_WRITING;

    while (status != PGRES_POLLING_OK && status != PGRES_POLLING_FAILED) {
        GPollFD socket = { PQsocket(connection), status == PGRES_POLLING_READING ? G_IO_IN : G_IO_OUT, 0 };

        if (g_get_monotonic_time() >= deadline)
            return FALSE;
        if (g_poll(&socket, 1, sa_milliseconds_until(deadline)) > 0)
            status = PQconnectPoll(connection);
    }
    return TRUE;
}

/* PQconnectdbParams() leaves no moment at which to ask for verbose messages. But only libpq's blocking calls go on
 * from a silent address to the next, so PQreset() takes over where that is needed. */
static PGconn *
connect_verbosely(const char *const *keys, const char *const *values, gint64 deadline)
{
    PGconn *connection = PQconnectStartParams(keys, values, 0);

    if (PQstatus(connection) == CONNECTION_BAD)
        return connection;
    g_autoptr(PQconninfoOption) settings = PQconninfo(connection);
    const gboolean has_several_hosts =
        strchr(setting_of(settings, "host"), ',') || strchr(setting_of(settings, "hostaddr"), ',');
    const gint64 seconds = g_ascii_strtoll(setting_of(settings, "connect_timeout"), NULL, 10);
    if (seconds > 0 && seconds <= G_MAXINT)
        deadline = g_get_monotonic_time() + seconds * G_USEC_PER_SEC;

    PQsetErrorVerbosity(connection, PQERRORS_VERBOSE);
    if (has_several_hosts || !poll_connection(connection, deadline))
        PQreset(connection);
    PQsetErrorVerbosity(connection, PQERRORS_DEFAULT);
    return connection;
}

static void
ignore_notice(void *data G_GNUC_UNUSED, const char *message G_GNUC_UNUSED)
{
}

PGconn *
pg_connect(const SaRequest *request, GError **error)
{
    g_autoptr(PQconninfoOption) options = parse_url(request->url, error);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

    if (!options)
        return NULL;
    /* The last value of a key wins. A third of the time for each host leaves some for the next one in a list. */
    g_ptr_array_add(keys, "connect_timeout");
    g_ptr_array_add(values, g_strdup_printf("%d", sa_milliseconds_until(request->deadline) / 3000 + 2));
    for (const PQconninfoOption *option = options; option->keyword; option++)
        if (option->val) {
            g_ptr_array_add(keys, option->keyword);
            g_ptr_array_add(values, option_value(option, request));
        }
    const char *const ours[][2] = {
        { "fallback_application_name", "schemaudit" },
        { "client_encoding", "UTF8" },
        { "password", request->password },
        { NULL, NULL },
    };
    for (gsize i = 0; i < G_N_ELEMENTS(ours); i++) {
        g_ptr_array_add(keys, (gpointer)ours[i][0]);
        g_ptr_array_add(values, g_strdup(ours[i][1]));
    }
    g_autoptr(PGconn) connection =
        connect_verbosely((const char *const *)keys->pdata, (const char *const *)values->pdata, request->deadline);
    if (PQstatus(connection) != CONNECTION_OK) {
        fail_to_connect(connection, error);
        return NULL;
    }
    if (PQserverVersion(connection) < 130000) {
        sa_fail(error, "the server is older than PostgreSQL 13");
        return NULL;
    }
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    return g_steal_pointer(&connection);
}

gboolean
pg_begin(const PgLink *link, GError **error)
{
    g_autofree char *sql = g_strdup_printf(
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL search_path = ''; SET LOCAL lock_timeout = %d; "
        "SET LOCAL statement_timeout = %d; SET LOCAL quote_all_identifiers = off; SET LOCAL jit = off; "
        "SET LOCAL standard_conforming_strings = on; SET LOCAL row_security = off; SET LOCAL TimeZone = 'UTC'; "
        "SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres'; SET LOCAL extra_float_digits = 3",
        LOCK_WAIT_MS, sa_milliseconds_until(link->deadline));

    return pg_query(link, sql, NULL, NULL, error);
}

static gboolean
fail_query(const PgLink *link, const PGresult *result, GError **error)
{
    static const struct {
        const char *state;
        gboolean transient;
        const char *meaning;
    } states[] = {
        { "57014", FALSE, "timed out" },
        { "42501", FALSE, "the account may not read every row: it needs SELECT, and BYPASSRLS if there are policies" },
        { "55P03", TRUE, "another session holds a lock" },
        { "42P01", TRUE, "a table was dropped or renamed" },
        { "42703", TRUE, "a column was dropped or renamed" },
        { "XX000", TRUE, "an internal error of the server" }, /* As when an object is dropped under its reader. */
        { "40", TRUE, "a conflict with recovery or with another session" },
        { "57P", TRUE, "the server ended the connection" },
        { "08", TRUE, "the connection was lost" },
    };
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *meaning = "the query failed";
    gboolean transient = FALSE;

    if (!state) {
        fail_with(error, TRUE, link->discreet ? "the connection was lost" : PQerrorMessage(link->connection));
        return FALSE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(states); i++)
        if (g_str_has_prefix(state, states[i].state)) {
            transient = states[i].transient;
            meaning = states[i].meaning;
        }
    g_autofree char *text = g_strdup_printf("%s (SQLSTATE %s)", link->discreet || !message ? meaning : message, state);
    fail_with(error, transient, text);
    return FALSE;
}

static gboolean
await_input(const PgLink *link, GError **error)
{
    GPollFD socket = { PQsocket(link->connection), G_IO_IN, 0 };

    if (g_get_monotonic_time() > link->deadline + GRACE_US)
        return sa_fail(error, "timed out");
    return g_poll(&socket, 1, sa_milliseconds_until(link->deadline + GRACE_US)) <= 0 ||
           PQconsumeInput(link->connection) || fail_query(link, NULL, error);
}

/* Splits a line of COPY's text format in place. */
static void
split_row(char *line, const char **fields)
{
    static const char escapes[] = "bfnrtv";

    for (int i = 0; i < PG_MOST_FIELDS && *line; i++, line++) {
        char *end = line;

        fields[i] = line[0] == '\\' && line[1] == 'N' ? NULL : line;
        for (; *line != '\t' && *line != '\n' && *line; line++) {
            const char *escape = *line == '\\' && line[1] ? strchr(escapes, *++line) : NULL;

            *end++ = (char)(escape ? "\b\f\n\r\t\v"[escape - escapes] : *line);
        }
        if (!*line)
            break;
        *end = '\0';
    }
}

static gboolean
read_rows(const PgLink *link, PgRow on_row, gpointer data, GError **error)
{
    for (;;) {
        const char *fields[PG_MOST_FIELDS + 1] = { NULL };
        char *line = NULL;
        const int length = PQgetCopyData(link->connection, &line, TRUE);

        if (length < 0) /* The result that follows tells whether that was all. */
            return length == -1 || fail_query(link, NULL, error);
        if (!length && !await_input(link, error))
            return FALSE;
        if (length) {
            split_row(line, fields);
            on_row(fields, data);
            PQfreemem(line);
        }
    }
}

/* Rows come through COPY, which streams them at a fraction of what a result for each row costs. */
gboolean
pg_query(const PgLink *link, const char *sql, PgRow on_row, gpointer data, GError **error)
{
    g_autofree char *copy = on_row ? g_strconcat("COPY (", sql, ") TO STDOUT", NULL) : NULL;

    if (!PQsendQuery(link->connection, copy ? copy : sql))
        return fail_query(link, NULL, error);
    for (;;) {
        while (PQisBusy(link->connection))
            if (!await_input(link, error))
                return FALSE;
        g_autoptr(PGresult) result = PQgetResult(link->connection);
        if (!result)
            return TRUE;
        if (on_row && PQresultStatus(result) == PGRES_COPY_OUT
                ? !read_rows(link, on_row, data, error)
                : PQresultStatus(result) != PGRES_COMMAND_OK && !fail_query(link, result, error))
            return FALSE;
    }
}

void
pg_keep_row(const char *const *fields, gpointer data)
{
    GStrv *kept = data;

    g_strfreev(*kept);
    *kept = g_new0(char *, PG_MOST_FIELDS + 1);
    for (int i = 0; i < PG_MOST_FIELDS; i++)
        (*kept)[i] = g_strdup(fields[i] ? fields[i] : "");
}

static void
append_escaped(GString *sql, char *escaped)
{
    g_string_append(sql, escaped);
    PQfreemem(escaped);
}

void
pg_append_name(GString *sql, PGconn *connection, const char *name)
{
    append_escaped(sql, PQescapeIdentifier(connection, name, strlen(name)));
}

void
pg_append_literal(GString *sql, PGconn *connection, const char *text)
{
    append_escaped(sql, PQescapeLiteral(connection, text, strlen(text)));
}

char *
pg_list_oids(GHashTable *by_oid)
{
    GString *list = g_string_new("0");
    GHashTableIter each;
    gpointer oid = NULL;

    for (g_hash_table_iter_init(&each, by_oid); g_hash_table_iter_next(&each, &oid, NULL);)
        g_string_append_printf(list, ",%u", GPOINTER_TO_UINT(oid));
    return g_string_free(list, FALSE);
}
