/* The parts of the provider for MySQL and MariaDB. It builds against Oracle's libmysqlclient and Connector/C. */
#pragma once

#include <mysql.h>
#include <provider.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MYSQL, mysql_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MYSQL_RES, mysql_free_result)

/* address.c */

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

/* A MyOption or a MyTls, whatever the name's case and with _ for -. Negative if it is none. */
int my_find_option(const char *name);
int my_find_tls_mode(const char *name);
/* A path starts at the directory. An empty value sets nothing but a password. */
void my_address_set(MyAddress *address, MyOption option, const char *value, const char *directory);

/* option-file.c */

/* Fails on an option that asks for a safeguard which is not supported. */
gboolean my_read_option_file(MyAddress *address, const char *path, GError **error);

/* connection.c */

typedef void (*MyRow)(char *const *fields, gpointer data);

/* A read-only session whose reads, on both ends, give up after so many milliseconds. */
MYSQL *my_connect(const MyAddress *address, int milliseconds, GError **error);
gboolean my_ask_is_mariadb(MYSQL *connection, gboolean *is_mariadb, GError **error);
/* Has the server end any later statement after so many milliseconds. */
gboolean my_limit_time(MYSQL *connection, int milliseconds, GError **error);
/* Hands each row to on_row, which may be NULL, as it arrives. */
gboolean my_query(MYSQL *connection, const char *sql, MyRow on_row, gpointer data, GError **error);
/* All the rows, each an array of texts in one block, with NULL as empty. The caller frees the array. */
GPtrArray *my_fetch(MYSQL *connection, const char *sql, GError **error);
/* Appends text, quoted by the client library. */
void my_append_name(GString *sql, MYSQL *connection, const char *name);
void my_append_literal(GString *sql, MYSQL *connection, const char *text);

/* types.c */

SaType *my_read_type(SaSpelling *spelling, const SaDialect *dialect);
void my_propose_types(const SaType *type, const SaDialect *dialect, GPtrArray *spellings);
/* The server's name for a neutral character set, or NULL if it has none. */
const char *my_charset(const char *neutral);
/* SA_COLUMN_IGNORES_* */
guint my_comparison(const char *collation);

/* grants.c */

typedef struct MyGrants MyGrants;

/* Also takes up any role of the account's that shows more of what the patterns name. */
MyGrants *my_grants_read(MYSQL *connection, const char *const *patterns, GError **error);
void my_grants_free(MyGrants *grants);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MyGrants, my_grants_free)
/* Gives another connection the same role. */
gboolean my_grants_share(const MyGrants *grants, MYSQL *connection, GError **error);
/* Whether the account sees every table and column of a database. */
gboolean my_grants_cover(const MyGrants *grants, const char *database);
/* Records a gap, with its GRANT, for each pattern and each chosen database that may hold what the account cannot see.
 */
void my_grants_report(const MyGrants *grants, const char *const *patterns, const GPtrArray *chosen, SaCatalog *catalog);

/* catalog.c */

typedef struct {
    SaCatalog *catalog;
    MYSQL *connection;
    gboolean is_mariadb;
    GHashTable *schemas;     /* Those in scope. */
    const char *only_schema; /* If there is just one. */
    const char *scope;       /* What follows a schema's name in a WHERE. */
    GHashTable *others;      /* The names of sequences, which are listed as tables and are none. */
    GHashTable *types;       /* By spelling and collation. */
    SaTable *last_table;
    GString *key;
} MyReader;

gboolean my_read_catalog(const SaRequest *request, SaCatalog *catalog, GError **error);
/* NULL if it is not in scope or was not listed. */
SaTable *my_find_table(MyReader *reader, const char *schema, const char *name);
/* Marks a table that could not be read whole, adding it if need be, and drops its columns. */
void my_give_up(MyReader *reader, const char *schema, const char *name, const char *reason);
/* The table of a row; NULL if that was given up, as one that was not listed now is. */
SaTable *my_find_owner(MyReader *reader, const char *schema, const char *name);
#define MY_CHANGED "it was locked or changed while the catalog was read"

/* constraints.c: keys, foreign keys and checks, which another connection may fetch while the columns arrive. */

typedef struct MyConstraints MyConstraints;

MyConstraints *my_constraints_new(gboolean is_mariadb, const char *scope);
/* Runs each query that no other connection has taken. One that fails is left for the next call. */
gboolean my_constraints_fetch(MyConstraints *constraints, MYSQL *connection, GPtrArray *warnings, GError **error);
void my_constraints_add(const MyConstraints *constraints, MyReader *reader);
void my_constraints_free(MyConstraints *constraints);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MyConstraints, my_constraints_free)

/* doubts.c: the ways in which a successful query leaves something out. */

/* Adds the last statement's warnings (of char, owned) to the list. */
gboolean my_collect_warnings(MYSQL *connection, GPtrArray *warnings, GError **error);
/* Gives up each table that a warning names. Fails on one that names none. */
gboolean my_heed_warnings(MyReader *reader, const GPtrArray *warnings, GError **error);

/* MariaDB's information_schema has no snapshot, so these go before and after the read. */
typedef struct {
    guint64 statements; /* How many that change a table the server has begun. */
    gboolean busy;
    char since[32];
} MyWatch;

gboolean my_watch_start(MyWatch *watch, MYSQL *connection, GError **error);
/* Gives up each table that may have changed since. */
gboolean my_watch_end(const MyWatch *watch, MyReader *reader, GError **error);

/* limits.c */

/* A condition that is true where the column breaks the limit. The caller frees it. NULL if no query can decide. */
char *my_breach(MYSQL *connection, const char *column, const SaType *type, const SaLimit *limit);

/* probes.c */

gpointer my_open_session(const SaRequest *request, GError **error);
gboolean my_scan(gpointer data, SaScan *scan, GError **error);
void my_close_session(gpointer data);
