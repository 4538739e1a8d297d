/* Preloaded into the program: appends each query, and a NUL, to $TRACE/ENGINE-CONNECTION, for the floor to send. */
#include <dlfcn.h>
#include <libpq-fe.h>
#include <mysql.h>
#include <stdio.h>
#include <stdlib.h>

static void
record(const char *engine, const void *connection, const char *query)
{
    char path[4096];

    snprintf(path, sizeof(path), "%s/%s-%p", getenv("TRACE"), engine, connection);
    FILE *file = fopen(path, "ae");
    if (!file)
        abort();
    fprintf(file, "%s%c", query, 0);
    fclose(file);
}

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

int
PQsendQuery(PGconn *conn, const char *query)
{
    record("postgres", conn, query);
    return REAL(PQsendQuery)(conn, query);
}

int
mysql_real_query(MYSQL *mysql, const char *q, unsigned long length)
{
    record("mysql", mysql, q);
    return REAL(mysql_real_query)(mysql, q, length);
}
