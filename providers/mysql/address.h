/* Where and how to connect. */
#pragma once

#include <provider.h>

typedef enum {
    MY_HOST,
    MY_PORT,
    MY_SOCKET,
    MY_USER,
    MY_PASSWORD,
    MY_DATABASE,
    MY_SSL_MODE,
    MY_SSL_CA,
    MY_SSL_CAPATH,
    MY_SSL_CERT,
    MY_SSL_KEY,
    MY_TLS_VERSION,
    MY_DEFAULTS_FILE,
    MY_N_OPTIONS,
} MyOption;

typedef enum {
    MY_TLS_DISABLED,
    MY_TLS_PREFERRED,
    MY_TLS_REQUIRED,
    MY_TLS_VERIFY_CA,
    MY_TLS_VERIFY_IDENTITY,
} MyTls;

/* All that a URL and its option file say. */
typedef struct {
    char *options[MY_N_OPTIONS];
    guint port;
    MyTls tls;
    MyTls least_tls; /* What the option file asks for by other means than our own groups' ssl-mode. */
} MyAddress;

MyAddress *my_address_new(const SaRequest *request, GError **error);
void my_address_free(MyAddress *address);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MyAddress, my_address_free)
gboolean my_check_url(const SaRequest *request, GPtrArray *secret_files, GError **error);

/* options.c */

/* A MyOption or a MyTls, whatever the name's case and with _ for -. Negative if it is none. */
int my_find_option(const char *name);
int my_find_tls_mode(const char *name);
/* A path starts at the directory. An empty value sets nothing but a password. */
void my_address_set(MyAddress *address, MyOption option, const char *value, const char *directory);

/* option-file.c */

/* Fails on an option that asks for a safeguard which is not supported. */
gboolean my_read_option_file(MyAddress *address, const char *path, GError **error);
