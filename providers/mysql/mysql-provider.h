/* The parts of the provider for MySQL and MariaDB. It builds against Oracle's libmysqlclient and Connector/C. */
#pragma once

#include "address.h"
#include "connection.h"
#include "grants.h"

/* catalog.c */

gboolean my_read_catalog(const SaRequest *request, SaCatalog *catalog, GError **error);

/* types.c */

SaType *my_read_type(SaSpelling *spelling, const SaDialect *dialect);
void my_propose_types(const SaType *type, const SaDialect *dialect, GPtrArray *spellings);
/* The server's name for a neutral character set, or NULL if it has none. */
const char *my_charset(const char *neutral);
/* SA_COLUMN_IGNORES_* */
guint my_comparison(const char *collation);

/* limits.c */

/* A condition that is true where the column breaks the limit. The caller frees it. NULL if no query can decide. */
char *my_breach(MYSQL *connection, const char *column, const SaType *type, const SaLimit *limit);

/* probes.c */

gpointer my_open_session(const SaRequest *request, GError **error);
gboolean my_scan(gpointer data, SaScan *scan, GError **error);
void my_close_session(gpointer data);
