/* A URL and its option file. The client libraries would run an option file's init-command, so they never see it. */
#include "mysql-provider.h"

#include <string.h>

static const char *const option_names[] = {
    "host",   "port",       "socket",   "user",    "password",      "database", "ssl-mode",
    "ssl-ca", "ssl-capath", "ssl-cert", "ssl-key", "defaults-file", NULL,
};
static const char *const tls_names[] = { "disabled", "preferred", "required", "verify-ca", "verify-identity", NULL };

/* Whatever the case, and with _ for -. */
static int
find_name(const char *const *names, const char *text)
{
    g_autofree char *name = g_strdelimit(g_strstrip(g_ascii_strdown(text, -1)), "_", '-');

    for (int i = 0; names[i]; i++)
        if (g_str_equal(names[i], name))
            return i;
    return -1;
}

static void
set_option(MyAddress *address, MyOption option, const char *value, const char *directory)
{
    const gboolean is_path = option == MY_SOCKET || option >= MY_SSL_CA;

    if (!value || (!*value && option != MY_PASSWORD))
        return;
    g_free(address->options[option]);
    address->options[option] = is_path ? g_canonicalize_filename(value, directory) : g_strdup(value);
}

/* As MySQL's own clients read it: in quotes or up to a #, with backslash escapes. */
static char *
option_value(const char *text)
{
    GString *value = g_string_new(NULL);
    const char quote = *text && strchr("'\"", *text) && strchr(text + 1, *text) ? *text++ : '\0';

    for (; *text && *text != (quote ? quote : '#'); text++) {
        static const char escapes[] = "ntrbs\\'\"";
        const char *escape = *text == '\\' && text[1] ? strchr(escapes, text[1]) : NULL;

        g_string_append_c(value, escape ? "\n\t\r\b \\'\""[escape - escapes] : *text);
        text += escape != NULL;
    }
    return quote ? g_string_free(value, FALSE) : g_strchomp(g_string_free(value, FALSE));
}

static gboolean
read_option_file(MyAddress *address, const char *path, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *text = NULL;
    gboolean wanted = FALSE;

    if (!g_file_get_contents(path, &text, NULL, error))
        return FALSE;
    g_auto(GStrv) lines = g_strsplit(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), "\n", -1);
    for (guint i = 0; lines[i]; i++) {
        char *line = g_strstrip(lines[i]), *equals = strchr(line, '=');

        if (*line == '!')
            return sa_fail(error, "%s:%u: an option file may not include another; name that one instead", path, i + 1);
        if (*line == '[')
            wanted = g_regex_match_simple("^\\[\\s*(client|schemaudit)\\s*]", line, G_REGEX_CASELESS | G_REGEX_RAW, 0);
        if (!wanted || !equals)
            continue;
        *equals = '\0';
        const int option = find_name(option_names, line);
        g_autofree char *value = option_value(g_strchug(equals + 1));
        if (option >= 0 && option != MY_DEFAULTS_FILE)
            set_option(address, (MyOption)option, value, directory);
    }
    return TRUE;
}

static gboolean
read_query(MyAddress *address, const char *query, const char *directory, GError **error)
{
    g_auto(GStrv) pairs = g_strsplit(query ? query : "", "&", -1);

    for (char **pair = pairs; *pair && **pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        g_autofree char *value = halves[1] ? g_uri_unescape_string(halves[1], NULL) : NULL;
        const int option = find_name(option_names, halves[0]);

        if (option < 0 || !value) /* After a password, it may be the rest of that. */
            return sa_fail(error,
                           "the URL has an option that cannot be read (%s); the options are socket, ssl-mode, "
                           "ssl-ca, ssl-capath, ssl-cert, ssl-key and defaults-file",
                           g_regex_match_simple("password", query, G_REGEX_CASELESS | G_REGEX_RAW, 0) ? "not shown"
                                                                                                      : halves[0]);
        set_option(address, (MyOption)option, value, directory);
    }
    return TRUE;
}

static gboolean
read_url(MyAddress *address, const SaRequest *request, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(request->url, G_URI_FLAGS_HAS_PASSWORD | G_URI_FLAGS_ENCODED_QUERY, NULL);

    if (!uri || !g_uri_get_host(uri) || g_uri_get_fragment(uri))
        return sa_fail(
            error, "the URL is not mysql://user@host:port/database; in a password, write %% and # as %%25 and %%23");
    g_autofree char *port = g_uri_get_port(uri) >= 0 ? g_strdup_printf("%d", g_uri_get_port(uri)) : NULL;
    set_option(address, MY_HOST, g_uri_get_host(uri), NULL);
    set_option(address, MY_PORT, port, NULL);
    set_option(address, MY_USER, g_uri_get_user(uri), NULL);
    set_option(address, MY_PASSWORD, g_uri_get_password(uri), NULL);
    set_option(address, MY_DATABASE, g_uri_get_path(uri) + (*g_uri_get_path(uri) == '/'), NULL);
    if (port) /* A port in the URL outranks a socket in the option file. */
        g_clear_pointer(&address->options[MY_SOCKET], g_free);
    return read_query(address, g_uri_get_query(uri), request->directory, error);
}

static gboolean
settle(MyAddress *address, GError **error)
{
    char *const *options = address->options;
    const gboolean has_ca = options[MY_SSL_CA] || options[MY_SSL_CAPATH];
    const int tls = options[MY_SSL_MODE] ? find_name(tls_names, options[MY_SSL_MODE])
                    : has_ca             ? MY_TLS_VERIFY_CA
                                         : MY_TLS_PREFERRED;
    guint64 port = 0;

    if (tls < 0)
        return sa_fail(error, "ssl-mode must be disabled, preferred, required, verify_ca or verify_identity");
    if (tls >= MY_TLS_VERIFY_CA && !has_ca)
        return sa_fail(error, "ssl-mode=%s needs ssl-ca", options[MY_SSL_MODE]);
    if (options[MY_PORT] && !g_ascii_string_to_unsigned(options[MY_PORT], 10, 1, 65535, &port, NULL))
        return sa_fail(error, "the port must be a number from 1 to 65535");
    address->tls = (MyTls)tls;
    address->port = (guint)port;
    return TRUE;
}

MyAddress *
my_address_new(const SaRequest *request, GError **error)
{
    g_autoptr(MyAddress) address = g_new0(MyAddress, 1);

    if (!read_url(address, request, error))
        return NULL;
    /* The URL names the file, and then outranks it. */
    if (address->options[MY_DEFAULTS_FILE] &&
        (!read_option_file(address, address->options[MY_DEFAULTS_FILE], error) || !read_url(address, request, error)))
        return NULL;
    set_option(address, MY_PASSWORD, request->password, NULL);
    if (!address->options[MY_DATABASE] && !request->schemas) {
        sa_fail(error, "the URL names no database; add one, or list the databases under schemas");
        return NULL;
    }
    return settle(address, error) ? g_steal_pointer(&address) : NULL;
}

void
my_address_free(MyAddress *address)
{
    for (int option = 0; option < MY_N_OPTIONS; option++)
        g_free(address->options[option]);
    g_free(address);
}

gboolean
my_check_url(const SaRequest *request, GPtrArray *secret_files, GError **error)
{
    g_autoptr(MyAddress) address = my_address_new(request, error);

    if (address && address->options[MY_DEFAULTS_FILE] && address->options[MY_PASSWORD])
        g_ptr_array_add(secret_files, g_strdup(address->options[MY_DEFAULTS_FILE]));
    if (address && address->options[MY_SSL_KEY])
        g_ptr_array_add(secret_files, g_strdup(address->options[MY_SSL_KEY]));
    return address != NULL;
}
