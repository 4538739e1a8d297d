/* Counting the rows that would not fit. */
#include "postgres.h"

#include <string.h>

/* A collation whose lower() knows more than ASCII, where the server has one. */
#define FOLDING_SQL                                                                                                    \
    "SELECT coalesce(max(quote_ident(collname)), '\"default\"') FROM pg_collation WHERE collnamespace = 11"            \
    " AND collname IN ('und-x-icu', 'pg_c_utf8', 'C.utf8') AND current_setting('server_encoding') = 'UTF8'"

/* The sequence of an identity column, or the one that a default calls. A default that names it as text leaves no
 * dependency; without a schema, that name is looked for beside the table. */
#define SEQUENCE_SQL                                                                                                   \
    "SELECT seqrelid::regclass, seqincrement > 0 FROM pg_sequence, pg_attribute a"                                     \
    " WHERE attrelid = %s::regclass AND attname = %s AND (seqrelid IN (SELECT objid FROM pg_depend"                    \
    "  WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid = attrelid"                          \
    "  AND refobjsubid = attnum AND deptype = 'i') OR seqrelid IN (SELECT refobjid FROM pg_depend JOIN pg_attrdef d"   \
    "  ON classid = 'pg_attrdef'::regclass AND objid = d.oid WHERE adrelid = attrelid AND adnum = attnum)"             \
    " OR seqrelid IN (SELECT to_regclass(CASE strpos(name, '.') WHEN 0 THEN relnamespace::regnamespace || '.'"         \
    "  ELSE '' END || name) FROM pg_attrdef JOIN pg_class c ON c.oid = adrelid, substring(pg_get_expr(adbin, "         \
    "adrelid),"                                                                                                        \
    "  '^nextval[(][(]''([^'']+)''::text[)]::regclass[)]$') name WHERE adrelid = attrelid AND adnum = attnum))"

typedef struct {
    const SaRequest *request;
    PgLink link;
    PGcancel *cancel;
    GStrv folding;
} Session;

static void
cancel_query(gpointer data)
{
    char reason[256];

    PQcancel(((Session *)data)->cancel, reason, sizeof(reason));
}

gpointer
pg_open_session(const SaRequest *request, GError **error)
{
    PGconn *connection = pg_connect(request, error);

    if (!connection)
        return NULL;
    Session *session = g_new(Session, 1);
    *session = (Session){ request, { connection, 0, TRUE }, PQgetCancel(connection), NULL };
    sa_stop_watch(request->stop, cancel_query, session);
    return session;
}

void
pg_close_session(gpointer data)
{
    Session *session = data;

    sa_stop_forget(session->request->stop, session);
    PQfreeCancel(session->cancel);
    PQfinish(session->link.connection);
    g_strfreev(session->folding);
    g_free(session);
}

static char *
quote(const Session *session, const char *before, const char *name)
{
    GString *sql = g_string_new(before);

    pg_append_name(sql, session->link.connection, name);
    return g_string_free(sql, FALSE);
}

static char *
quote_literal(const Session *session, const char *text)
{
    GString *sql = g_string_new(NULL);

    pg_append_literal(sql, session->link.connection, text);
    return g_string_free(sql, FALSE);
}

/* A table that inherits from another is scanned on its own, so the other's scan leaves it out. */
static char *
quote_table(const Session *session, const SaTable *table, gboolean to_scan)
{
    g_autofree char *schema =
        quote(session, to_scan && !(table->flags & SA_TABLE_PARTITIONED) ? "ONLY " : "", table->schema);
    g_autofree char *name = quote(session, ".", table->name);

    return g_strconcat(schema, name, NULL);
}

/* Runs a query of one row, in the time that the table has left. */
static GStrv
ask(Session *session, const char *sql, GError **error)
{
    g_autofree char *timeout =
        g_strdup_printf("SET LOCAL statement_timeout = %d", sa_milliseconds_until(session->link.deadline));
    g_auto(GStrv) row = NULL;

    if (!pg_query(&session->link, timeout, NULL, NULL, error) ||
        !pg_query(&session->link, sql, pg_keep_row, &row, error))
        return NULL;
    return row ? g_steal_pointer(&row) : g_new0(char *, 1);
}

typedef struct {
    PGconn *connection;
    const char *sql;
    const SaType *type;
} Value;

static char *
breach_of(const SaLimit *limit, gconstpointer data)
{
    const Value *value = data;

    return pg_breach(value->connection, value->sql, value->type, limit);
}

static char *
values_condition(const Session *session, SaProbe *probe, const char *column)
{
    const SaType *type = probe->column->type;

    if (!type->element)
        return sa_probe_condition(probe, breach_of, &(Value){ session->link.connection, column, type });
    g_autofree char *any =
        sa_probe_condition(probe, breach_of, &(Value){ session->link.connection, "e.v", type->element });
    if (!any)
        return NULL;
    return g_strdup_printf("EXISTS (SELECT FROM unnest(%s) e(v) WHERE %s)", column, any);
}

/* Sets *condition, unless the column's sequence is gone. */
static gboolean
sequence_condition(Session *session, const SaTable *table, SaProbe *probe, char **condition, GError **error)
{
    g_autofree char *name = quote_table(session, table, FALSE);
    g_autofree char *name_text = quote_literal(session, name);
    g_autofree char *column = quote(session, "", probe->column->name);
    g_autofree char *column_text = quote_literal(session, probe->column->name);
    g_autofree char *sql = g_strdup_printf(SEQUENCE_SQL, name_text, column_text);
    g_auto(GStrv) sequence = ask(session, sql, error);

    if (!sequence || !*sequence)
        return sequence != NULL;
    g_autofree char *sequence_text = quote_literal(session, sequence[0]);
    const gboolean rises = pg_true(sequence[1]);
    /* pg_sequences cannot tell a sequence that was never used from one that the role may not read. */
    *condition = g_strdup_printf("t.%s %c (SELECT last_value::numeric %c (NOT is_called)::int FROM %s)", column,
                                 rises ? '>' : '<', rises ? '-' : '+', sequence[0]);
    probe->remark = g_strdup_printf("SELECT setval(%s, %s(%s)::bigint) FROM %s;", sequence_text, rises ? "max" : "min",
                                    column, name);
    return TRUE;
}

/* One pass for all that can be told from a row alone. The counts come as an array, since a row has room for few. */
static gboolean
scan_columns(Session *session, SaScan *scan, GError **error)
{
    g_autoptr(GString) sql = g_string_new("SELECT array_to_string(ARRAY[count(*)");
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    g_autofree char *table = quote_table(session, scan->table, TRUE);

    SA_EACH(SaProbe, probe, scan->probes) {
        if (!probe->column)
            continue;
        g_autofree char *column = quote(session, "t.", probe->column->name);
        g_autofree char *condition = probe->kind == SA_PROBE_VALUES  ? values_condition(session, probe, column)
                                     : probe->kind == SA_PROBE_NULLS ? g_strdup_printf("num_nulls(%s) = 1", column)
                                                                     : NULL;

        if (probe->kind == SA_PROBE_SEQUENCE && !sequence_condition(session, scan->table, probe, &condition, error))
            return FALSE;
        if (condition) {
            g_string_append_printf(sql, ", count(*) FILTER (WHERE %s)", condition);
            g_ptr_array_add(asked, probe);
        }
    }
    g_string_append_printf(sql, "], ' ') FROM %s t", table);
    g_auto(GStrv) row = ask(session, sql->str, error);
    if (!row)
        return FALSE;
    char *at = row[0];
    scan->rows = g_ascii_strtoll(at, &at, 10);
    SA_EACH(SaProbe, probe, asked)
        probe->unfit = g_ascii_strtoll(at, &at, 10);
    return TRUE;
}

/* A column as the target's key would see it. */
static void
append_compared(GString *sql, const Session *session, const char *table, const SaColumn *column,
                const SaProbePart *part)
{
    g_autofree char *name = quote(session, table, column->name);
    const gboolean unicode = g_strcmp0(column->type->dialect->charset, "utf8") == 0;
    const gboolean accents = part->comparison & SA_COLUMN_IGNORES_ACCENTS && unicode;

    if (column->type->base != SA_STRING) {
        if (part->prefix && column->type->base == SA_BINARY)
            g_string_append_printf(sql, "substr(%s, 1, %u)", name, part->prefix);
        else
            g_string_append_printf(sql, column->type->base == SA_JSON || column->type->labels ? "%s::text" : "%s",
                                   name);
        return;
    }
    g_autofree char *cut =
        part->prefix ? g_strdup_printf("left(%s::text, %u)", name, part->prefix) : g_strdup_printf("%s::text", name);
    g_string_append_printf(
        sql, "%s%s%s(%s COLLATE %s) COLLATE \"C\"%s)", part->comparison & SA_COLUMN_IGNORES_PADDING ? "rtrim(" : "(",
        accents ? "regexp_replace(normalize(" : "", part->comparison & SA_COLUMN_IGNORES_CASE ? "lower" : "", cut,
        session->folding[0], accents ? ", NFD), '[\\u0300-\\u036f]', '', 'g')" : "");
}

static char *
key_query(const Session *session, const SaTable *table, const SaProbe *probe)
{
    g_autofree char *name = quote_table(session, table, TRUE);
    g_autoptr(GString) columns = g_string_new(NULL);
    g_autoptr(GString) compared = g_string_new(NULL);

    SA_EACH(const SaProbePart, part, probe->parts) {
        pg_append_name(g_string_append(columns, columns->len ? ", t." : "t."), session->link.connection,
                       part->column->name);
        g_string_append(compared, !compared->len ? "" : probe->parent ? " AND " : ", ");
        append_compared(compared, session, "t.", part->column, part);
        if (probe->parent)
            append_compared(g_string_append(compared, " = "), session, "p.", part->parent, part);
    }
    if (!probe->parent)
        return g_strdup_printf(
            "SELECT coalesce(sum(n - 1), 0) FROM (SELECT count(*) FROM %s t WHERE num_nulls(%s) <= %u"
            " GROUP BY %s) g(n)",
            name, columns->str, probe->flags & SA_CONSTRAINT_NULLS_EQUAL ? probe->parts->len : 0, compared->str);
    g_autofree char *parent = quote_table(session, probe->parent, TRUE);
    return g_strdup_printf(
        "SELECT count(*) FROM %s t WHERE num_nulls(%s) <= %u AND NOT EXISTS (SELECT FROM %s p WHERE %s)", name,
        columns->str, probe->flags & SA_CONSTRAINT_MATCH_FULL ? probe->parts->len - 1 : 0, parent, compared->str);
}

gboolean
pg_scan(gpointer data, SaScan *scan, GError **error)
{
    Session *session = data;

    session->link.deadline = g_get_monotonic_time() + session->request->probe_timeout;
    if (!pg_begin(&session->link, error) ||
        (!session->folding && !pg_query(&session->link, FOLDING_SQL, pg_keep_row, &session->folding, error)) ||
        !scan_columns(session, scan, error))
        return FALSE;
    SA_EACH(SaProbe, probe, scan->probes) {
        if (!probe->parts)
            continue;
        g_autofree char *sql = key_query(session, scan->table, probe);
        g_auto(GStrv) row = ask(session, sql, error);
        if (!row)
            return FALSE;
        probe->unfit = g_ascii_strtoll(row[0], NULL, 10);
    }
    return pg_query(&session->link, "ROLLBACK", NULL, NULL, error);
}
