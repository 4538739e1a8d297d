/* The parts of the PostgreSQL provider. */
#pragma once

#include <libpq-fe.h>
#include <provider.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

/* connection.c */

gboolean pg_check_url(const SaRequest *request, GPtrArray *secret_files, GError **error);
PGconn *pg_connect(const SaRequest *request, GError **error);

/* query.c */

enum {
    PG_MOST_FIELDS = 24,
};

/* A NULL field is SQL's NULL. */
typedef void (*PgRow)(const char *const *fields, gpointer data);

typedef struct {
    PGconn *connection;
    gint64 deadline;
    gboolean discreet; /* The server's messages may quote a row, so errors do not repeat them. */
} PgLink;

/* Sets an error from one of libpq's messages, which may run over several lines. */
void pg_set_error(GError **error, gboolean transient, const char *message);
/* Starts a read-only transaction. Each setting ends with it, so a pooler passes none on to another client. */
gboolean pg_begin(const PgLink *link, GError **error);
/* Hands each row to on_row as it arrives. For statements that have no rows, it is NULL. */
gboolean pg_query(const PgLink *link, const char *sql, PgRow on_row, gpointer data, GError **error);
/* A PgRow that keeps the last row's fields, NULL as empty, in the GStrv that data points to. */
void pg_keep_row(const char *const *fields, gpointer data);

/* types.c */

SaType *pg_read_type(SaSpelling *spelling, const SaDialect *dialect);
void pg_propose_types(const SaType *type, const SaDialect *dialect, GPtrArray *spellings);
/* The neutral name of a server encoding, or the encoding itself where it has none. */
const char *pg_charset(const char *encoding);

/* catalog.c */

gboolean pg_read_catalog(const SaRequest *request, SaCatalog *catalog, GError **error);

/* Appends text, quoted by libpq. */
void pg_append_name(GString *sql, PGconn *connection, const char *name);
void pg_append_literal(GString *sql, PGconn *connection, const char *text);

static inline Oid
pg_oid(const char *text)
{
    Oid oid = 0;

    for (; text && g_ascii_isdigit(*text); text++)
        oid = oid * 10 + (Oid)(*text - '0');
    return oid;
}

static inline int
pg_int(const char *text)
{
    if (text && *text == '-')
        return -(int)pg_oid(text + 1);
    return (int)pg_oid(text);
}

static inline gboolean
pg_true(const char *text)
{
    return text && *text == 't';
}
