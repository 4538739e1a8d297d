/* Where and how to connect: a URL, over what its option file says. */
#include "address.h"

#include <string.h>

/* The name of an option that cannot be read may be the rest of a password. */
static gboolean
may_hold_password(const char *url)
{
    return g_regex_match_simple("//[^/]*:.*@|pass|pwd|secret|token|%", url, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean
read_query(MyAddress *address, const char *query, const SaRequest *request, GError **error)
{
    g_auto(GStrv) pairs = g_strsplit(query ? query : "", "&", -1);

    for (char **pair = pairs; *pair; pair++) {
        if (!**pair)
            continue;
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        g_autofree char *value = halves[1] ? g_uri_unescape_string(halves[1], NULL) : NULL;
        const int option = my_find_option(halves[0]);

        if (option < 0 || !value)
            return sa_fail(error,
                           "the URL has an option that cannot be read (%s); the options are socket, ssl-mode, "
                           "ssl-ca, ssl-capath, ssl-cert, ssl-key, tls-version and defaults-file",
                           may_hold_password(request->url) ? "not shown" : halves[0]);
        my_address_set(address, (MyOption)option, value, request->directory);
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
    const char *path = g_uri_get_path(uri);
    my_address_set(address, MY_HOST, g_uri_get_host(uri), NULL);
    my_address_set(address, MY_PORT, port, NULL);
    my_address_set(address, MY_USER, g_uri_get_user(uri), NULL);
    my_address_set(address, MY_PASSWORD, g_uri_get_password(uri), NULL);
    my_address_set(address, MY_DATABASE, *path == '/' ? path + 1 : path, NULL);
    if (port) /* A port in the URL outranks a socket in the option file. */
        g_clear_pointer(&address->options[MY_SOCKET], g_free);
    return read_query(address, g_uri_get_query(uri), request, error);
}

static gboolean
choose_tls(MyAddress *address, GError **error)
{
    char *const *options = address->options;
    const gboolean has_ca = options[MY_SSL_CA] || options[MY_SSL_CAPATH];
    int tls = has_ca ? MY_TLS_VERIFY_CA : MY_TLS_PREFERRED;

    if (options[MY_SSL_MODE])
        tls = my_find_tls_mode(options[MY_SSL_MODE]);
    if (tls < 0)
        return sa_fail(error, "ssl-mode must be disabled, preferred, required, verify_ca or verify_identity");
    if (tls == MY_TLS_DISABLED && address->least_tls >= MY_TLS_REQUIRED)
        return sa_fail(error, "ssl-mode is disabled, but %s also asks for TLS; remove one of the two",
                       options[MY_DEFAULTS_FILE]);
    if (tls >= MY_TLS_VERIFY_CA && !has_ca)
        return sa_fail(error, "ssl-mode=%s needs ssl-ca", options[MY_SSL_MODE]);
    if (address->least_tls >= MY_TLS_VERIFY_CA && !has_ca)
        return sa_fail(error, "%s asks to verify the server's certificate, which needs ssl-ca",
                       options[MY_DEFAULTS_FILE]);
    /* Connector/C would take a list with no name that it knows as no limit at all. */
    if (options[MY_TLS_VERSION] && !g_regex_match_simple("^((TLSv1(\\.[01])?,)*TLSv1\\.[23])(,TLSv1(\\.[0-3])?)*$",
                                                         options[MY_TLS_VERSION], G_REGEX_RAW, 0))
        return sa_fail(error, "tls-version must be TLSv1.2, TLSv1.3 or TLSv1.2,TLSv1.3");
    address->tls = (MyTls)tls;
    if (address->least_tls >= MY_TLS_REQUIRED)
        address->tls = MAX(address->tls, address->least_tls);
    return TRUE;
}

static gboolean
choose_port(MyAddress *address, GError **error)
{
    char *const *options = address->options;
    guint64 port = 0;

    if (options[MY_PORT] && !g_ascii_string_to_unsigned(options[MY_PORT], 10, 1, 65535, &port, NULL))
        return sa_fail(error, "the port must be a number from 1 to 65535");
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
    if (address->options[MY_DEFAULTS_FILE]) {
        if (!my_read_option_file(address, address->options[MY_DEFAULTS_FILE], error))
            return NULL;
        if (!read_url(address, request, error))
            return NULL;
    }
    my_address_set(address, MY_PASSWORD, request->password, NULL);
    if (!address->options[MY_DATABASE] && !request->schemas) {
        sa_fail(error, "the URL names no database; add one, or list the databases under schemas");
        return NULL;
    }
    if (!choose_tls(address, error) || !choose_port(address, error))
        return NULL;
    return g_steal_pointer(&address);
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

    if (!address)
        return FALSE;
    if (address->options[MY_DEFAULTS_FILE] && address->options[MY_PASSWORD])
        g_ptr_array_add(secret_files, g_strdup(address->options[MY_DEFAULTS_FILE]));
    if (address->options[MY_SSL_KEY])
        g_ptr_array_add(secret_files, g_strdup(address->options[MY_SSL_KEY]));
    return TRUE;
}
