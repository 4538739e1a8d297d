/* The connection options that a URL and an option file can set. */
#include "address.h"

static const char *const option_names[] = {
    [MY_HOST] = "host",
    [MY_PORT] = "port",
    [MY_SOCKET] = "socket",
    [MY_USER] = "user",
    [MY_PASSWORD] = "password",
    [MY_DATABASE] = "database",
    [MY_SSL_MODE] = "ssl-mode",
    [MY_SSL_CA] = "ssl-ca",
    [MY_SSL_CAPATH] = "ssl-capath",
    [MY_SSL_CERT] = "ssl-cert",
    [MY_SSL_KEY] = "ssl-key",
    [MY_TLS_VERSION] = "tls-version",
    [MY_DEFAULTS_FILE] = "defaults-file",
    [MY_N_OPTIONS] = NULL,
};
/* In the order of MyTls. */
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

int
my_find_option(const char *name)
{
    return find_name(option_names, name);
}

int
my_find_tls_mode(const char *name)
{
    return find_name(tls_names, name);
}

static gboolean
is_path(MyOption option)
{
    switch (option) {
    case MY_SOCKET:
    case MY_SSL_CA:
    case MY_SSL_CAPATH:
    case MY_SSL_CERT:
    case MY_SSL_KEY:
    case MY_DEFAULTS_FILE:
        return TRUE;
    default:
        return FALSE;
    }
}

void
my_address_set(MyAddress *address, MyOption option, const char *value, const char *directory)
{
    if (!value)
        return;
    if (!*value && option != MY_PASSWORD)
        return;
    g_free(address->options[option]);
    address->options[option] = is_path(option) ? g_canonicalize_filename(value, directory) : g_strdup(value);
}
