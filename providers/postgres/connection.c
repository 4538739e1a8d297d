/* Reading a URL, and connecting by a deadline that the client keeps. */
#include "postgres.h"

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PQconninfoOption, PQconninfoFree)

enum {
    OLDEST_SERVER_VERSION = 130000,
};

static gboolean
may_hold_secret(const char *url)
{
    return g_regex_match_simple("//[^/]*:.*@|pass|pwd|secret|token|%", url, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static PQconninfoOption *
parse_url(const char *url, GError **error)
{
    g_autofree char *plain = g_strconcat("postgresql", strchr(url, ':'), NULL);
    PQconninfoOption *options = NULL;
    char *reason = NULL;

    if (g_str_has_prefix(plain, "postgresql://"))
        options = PQconninfoParse(plain, &reason);
    if (options)
        return options;
    /* libpq quotes the part that it cannot read, which may be the password. */
    if (reason && !may_hold_secret(plain))
        sa_fail(error, "%s", g_strchomp(reason));
    else
        sa_fail(error, "libpq cannot read the URL; check its options, and write %% in a password as %%25");
    PQfreemem(reason);
    return NULL;
}

static gboolean
is_path(const PQconninfoOption *option)
{
    static const char *const keywords[] = {
        "passfile", "sslcert", "sslkey", "sslrootcert", "sslcrl", "sslcrldir", NULL
    };

    if (*option->val == '\0' || g_str_equal(option->val, "system"))
        return FALSE;
    return g_strv_contains(keywords, option->keyword);
}

static char *
option_value(const PQconninfoOption *option, const SaRequest *request)
{
    if (is_path(option))
        return g_canonicalize_filename(option->val, request->directory);
    return g_strdup(option->val);
}

gboolean
pg_check_url(const SaRequest *request, GPtrArray *secret_files, GError **error)
{
    static const char *const secret_keywords[] = { "passfile", "sslkey", NULL };
    g_autoptr(PQconninfoOption) options = parse_url(request->url, error);

    if (!options)
        return FALSE;
    for (const PQconninfoOption *option = options; option->keyword; option++)
        if (option->val && g_strv_contains(secret_keywords, option->keyword))
            g_ptr_array_add(secret_files, option_value(option, request));
    return TRUE;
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

    pg_set_error(error, may_connect_later(connection), message);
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
        GPollFD socket = { .fd = PQsocket(connection), .events = status == PGRES_POLLING_READING ? G_IO_IN : G_IO_OUT };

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

/* What libpq is to connect with. The last value of a keyword wins. */
typedef struct {
    GPtrArray *keywords;
    GPtrArray *values;
} Parameters;

static void
add_parameter(const Parameters *parameters, const char *keyword, const char *value)
{
    g_ptr_array_add(parameters->keywords, (gpointer)keyword);
    g_ptr_array_add(parameters->values, g_strdup(value));
}

static PGconn *
connect_with_options(const SaRequest *request, const PQconninfoOption *options)
{
    g_autoptr(GPtrArray) keywords = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    const Parameters parameters = { .keywords = keywords, .values = values };
    /* A third of the time for each host leaves some for the next one in a list. */
    g_autofree char *seconds = g_strdup_printf("%d", sa_milliseconds_until(request->deadline) / 3000 + 2);

    add_parameter(&parameters, "connect_timeout", seconds);
    for (const PQconninfoOption *option = options; option->keyword; option++) {
        if (!option->val)
            continue;
        g_autofree char *value = option_value(option, request);
        add_parameter(&parameters, option->keyword, value);
    }
    add_parameter(&parameters, "fallback_application_name", "schemaudit");
    add_parameter(&parameters, "client_encoding", "UTF8");
    add_parameter(&parameters, "password", request->password);
    add_parameter(&parameters, NULL, NULL);
    return connect_verbosely((const char *const *)keywords->pdata, (const char *const *)values->pdata,
                             request->deadline);
}

PGconn *
pg_connect(const SaRequest *request, GError **error)
{
    g_autoptr(PQconninfoOption) options = parse_url(request->url, error);

    if (!options)
        return NULL;
    g_autoptr(PGconn) connection = connect_with_options(request, options);
    if (PQstatus(connection) != CONNECTION_OK) {
        fail_to_connect(connection, error);
        return NULL;
    }
    if (PQserverVersion(connection) < OLDEST_SERVER_VERSION) {
        sa_fail(error, "the server is older than PostgreSQL 13");
        return NULL;
    }
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    return g_steal_pointer(&connection);
}
