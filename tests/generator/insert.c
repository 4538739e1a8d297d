#include "generator/insert.h"

#include "generator/ddl.h"

#include <libpq-fe.h>
#include <mysql.h>

static Outcome
outcome_of_error(const char *code, const char *statements, const char *message)
{
    /* PostgreSQL's SQLSTATEs, and MySQL's error numbers. */
    static const struct {
        const char *start;
        Outcome outcome;
    } errors[] = {
        { "23502", REFUSED_NULL },
        { "23514", REFUSED_BY_CHECK },
        { "23505", REFUSED_BY_KEY },
        { "23503", REFUSED_BY_FOREIGN_KEY },
        { "23001", REFUSED_BY_FOREIGN_KEY },
        { "22", REFUSED_VALUE },
        { "0A000", REFUSED_VALUE }, /* LIKE under a nondeterministic collation. */
        { "42P22", REFUSED_VALUE }, /* Two columns' collations conflict. */
        { "1048", REFUSED_NULL },
        { "1364", REFUSED_NULL },
        { "3819", REFUSED_BY_CHECK },
        { "4025", REFUSED_BY_CHECK },
        { "1526", REFUSED_BY_CHECK },
        { "1062", REFUSED_BY_KEY },
        { "1761", REFUSED_BY_KEY },
        { "1451", REFUSED_BY_FOREIGN_KEY },
        { "1452", REFUSED_BY_FOREIGN_KEY },
        { "1264", REFUSED_VALUE },
        { "1265", REFUSED_VALUE },
        { "1292", REFUSED_VALUE },
        { "1366", REFUSED_VALUE },
        { "1406", REFUSED_VALUE },
        { "1441", REFUSED_VALUE },
        { "1690", REFUSED_VALUE },
    };

    for (gsize i = 0; i < G_N_ELEMENTS(errors); i++)
        if (g_str_has_prefix(code, errors[i].start))
            return errors[i].outcome;
    fail_msg("%s failed with an error that is no refusal of a row: %s %s", statements, code, message);
    return REFUSED_VALUE;
}

static void
drop_zeros_of_fraction(GString *value)
{
    if (!strchr(value->str, '.'))
        return;
    while (g_str_has_suffix(value->str, "0"))
        g_string_truncate(value, value->len - 1);
    if (g_str_has_suffix(value->str, "."))
        g_string_truncate(value, value->len - 1);
}

static const char *
literal_of_field(Kind kind, const char *field)
{
    if (!field)
        return g_intern_string("NULL");
    g_autoptr(GString) value = g_string_new(field);

    switch (kind) {
    case BOOLEANS:
        if (g_str_equal(field, "t") || g_str_equal(field, "1"))
            return g_intern_string("true");
        if (g_str_equal(field, "f") || g_str_equal(field, "0"))
            return g_intern_string("false");
        return g_intern_string(field); /* MySQL's tinyint(1) holds other numbers too. */
    case BYTES:
        return intern_printf("X'%s'", field);
    case TEXTS:
        g_string_replace(value, "'", "''", 0);
        return intern_printf("'%s'", value->str);
    case MOMENTS:
        drop_zeros_of_fraction(value);
        g_string_replace(value, " 00:00:00", strchr(value->str, '.') ? " 00:00:00" : "", 1);
        return intern_printf("'%s'", value->str);
    default:
        if (g_str_equal(field, "NaN"))
            return g_intern_string("'NaN'");
        if (strchr(field, 'e'))
            g_string_printf(value, "%.15f", g_ascii_strtod(field, NULL));
        drop_zeros_of_fraction(value);
        return g_intern_string(value->str);
    }
}

static void
refuse(Answer *answer, const char *code, const char *statements, const char *message)
{
    answer->outcome = outcome_of_error(code, statements, message);
    g_strlcpy(answer->error, message, sizeof(answer->error));
}

static Answer
run_on_postgres(Side side, const char *statements)
{
    PGresult *result = PQexec(side.db->connection, statements);
    Answer answer = { TAKEN };

    if (PQresultStatus(result) == PGRES_FATAL_ERROR)
        refuse(&answer, PQresultErrorField(result, PG_DIAG_SQLSTATE), statements,
               PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    for (int i = 0; PQntuples(result) > 0 && i < side.table->n_columns; i++) {
        const char *field = PQgetisnull(result, 0, i) ? NULL : PQgetvalue(result, 0, i);

        answer.stored.values[i] = literal_of_field(kind_of_column(side.table, i), field);
    }
    PQclear(result);
    return answer;
}

static Answer
run_on_mysql(Side side, const char *statements)
{
    MYSQL *connection = side.db->connection;
    Answer answer = { TAKEN };
    int status = mysql_query(connection, statements);

    for (; status == 0; status = mysql_next_result(connection)) {
        MYSQL_RES *result = mysql_store_result(connection);
        MYSQL_ROW fields = result ? mysql_fetch_row(result) : NULL;

        for (int i = 0; fields && i < side.table->n_columns; i++)
            answer.stored.values[i] = literal_of_field(kind_of_column(side.table, i), fields[i]);
        mysql_free_result(result);
    }
    if (status > 0)
        refuse(&answer, intern_printf("%u", mysql_errno(connection)), statements, mysql_error(connection));
    return answer;
}

static Answer
run(Side side, const char *statements)
{
    return side.db->engine == PG ? run_on_postgres(side, statements) : run_on_mysql(side, statements);
}

static void
append_values(GString *out, const Table *table, const Row *row)
{
    for (int i = 0; i < table->n_columns; i++) {
        const gboolean is_given = row->values[i] && !table->columns[i].generated;

        g_string_append(out, i == 0 ? "(" : ", ");
        g_string_append(out, is_given ? literal_for(table->engine, row->values[i]) : "DEFAULT");
    }
    g_string_append_c(out, ')');
}

static void
append_insert(GString *out, const Table *table, const Row *row)
{
    g_string_append_printf(out, "INSERT INTO %s VALUES ", table->name);
    append_values(out, table, row);
}

static void
append_select(GString *out, const Table *table)
{
    for (int i = 0; i < table->n_columns; i++) {
        const Kind kind = kind_of_column(table, i);
        const char *format = "c%d";

        if (kind == BYTES)
            format = table->engine == PG ? "encode(c%d, 'hex')" : "lower(hex(c%d))";
        else if (kind == TEXTS && table->engine == PG)
            format = "c%d::text"; /* Without the padding of char(n). */
        g_string_append(out, i == 0 ? "SELECT " : ", ");
        g_string_append_printf(out, format, i);
    }
    g_string_append_printf(out, " FROM %s", table->name);
}

Answer
try_rows(Side side, const Row *rows, int count, const char *further)
{
    g_autoptr(GString) statements = g_string_new("ROLLBACK AND CHAIN; ");

    if (side.db->engine == PG && PQtransactionStatus(side.db->connection) == PQTRANS_IDLE)
        g_string_assign(statements, "BEGIN; ");
    for (int i = 0; i < count; i++) {
        append_insert(statements, side.table, &rows[i]);
        g_string_append(statements, "; ");
    }
    if (further)
        g_string_append_printf(statements, "%s; ", further);
    append_select(statements, side.table);
    return run(side, statements->str);
}

void
end_tries(const Db *db)
{
    sql(db, "ROLLBACK");
}

Outcome
keep_row(Side side, const Row *row)
{
    g_autoptr(GString) statement = g_string_new(NULL);

    append_insert(statement, side.table, row);
    return run(side, statement->str).outcome;
}

void
enforce_foreign_keys(const Db *db, gboolean enforced)
{
    if (db->engine == PG)
        sql(db, "SET session_replication_role = %s", enforced ? "origin" : "replica");
    else
        sql(db, "SET foreign_key_checks = %d", enforced);
}

const char *
row_text(const Table *table, const Row *row)
{
    g_autoptr(GString) values = g_string_new(NULL);

    append_values(values, table, row);
    return text("%s", values->str);
}
