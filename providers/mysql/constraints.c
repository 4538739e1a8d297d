/* Keys, foreign keys and checks. MariaDB's TABLE_CONSTRAINTS is empty for a reader, so it is not asked. */
#include "mysql-provider.h"

#include <string.h>

/* MariaDB lists the parts of each in order, and sorting would cost it a temporary table. */
#define KEYS_SQL                                                                                                       \
    "SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, COLUMN_NAME, SUB_PART, %s FROM information_schema.STATISTICS"        \
    " WHERE TABLE_SCHEMA %s AND NON_UNIQUE = 0%s"

#define FOREIGN_KEYS_SQL                                                                                               \
    "SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME,"   \
    " REFERENCED_COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE"                                                 \
    " WHERE TABLE_SCHEMA %s AND REFERENCED_TABLE_NAME IS NOT NULL%s"

#define CHECKS_SQL                                                                                                     \
    "SELECT CONSTRAINT_SCHEMA, %s, CONSTRAINT_NAME, CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS"            \
    " WHERE CONSTRAINT_SCHEMA %s"

/* MySQL's checks do not name their table, but their names are unique in a schema. */
#define OWNERS_SQL                                                                                                     \
    "SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME FROM information_schema.TABLE_CONSTRAINTS"                       \
    " WHERE TABLE_SCHEMA %s AND CONSTRAINT_TYPE = 'CHECK' AND ENFORCED = 'YES'"

/* The dearest first, so that both connections finish at about the same time. */
enum {
    FOREIGN_KEYS,
    CHECKS,
    KEYS,
    OWNERS,
    N_QUERIES
};

struct MyConstraints {
    char *queries[N_QUERIES];
    GPtrArray *rows[N_QUERIES]; /* Each row starts with schema, table and the constraint's name. */
    gint taken[N_QUERIES];
};

MyConstraints *
my_constraints_new(gboolean is_mariadb, const char *scope)
{
    MyConstraints *constraints = g_new0(MyConstraints, 1);
    char **queries = constraints->queries;

    queries[FOREIGN_KEYS] =
        g_strdup_printf(FOREIGN_KEYS_SQL, scope, is_mariadb ? "" : " ORDER BY 1, 2, 3, ORDINAL_POSITION");
    queries[CHECKS] = g_strdup_printf(CHECKS_SQL, is_mariadb ? "TABLE_NAME" : "''", scope);
    queries[KEYS] = g_strdup_printf(KEYS_SQL, is_mariadb ? "''" : "EXPRESSION", scope,
                                    is_mariadb ? "" : " ORDER BY 1, 2, 3, SEQ_IN_INDEX");
    queries[OWNERS] = is_mariadb ? NULL : g_strdup_printf(OWNERS_SQL, scope);
    return constraints;
}

void
my_constraints_free(MyConstraints *constraints)
{
    for (int i = 0; i < N_QUERIES; i++) {
        g_free(constraints->queries[i]);
        g_clear_pointer(&constraints->rows[i], g_ptr_array_unref);
    }
    g_free(constraints);
}

gboolean
my_constraints_fetch(MyConstraints *constraints, MYSQL *connection, GPtrArray *warnings, GError **error)
{
    for (int i = 0; i < N_QUERIES; i++) {
        if (!constraints->queries[i] || (i == OWNERS && !constraints->rows[CHECKS]->len) ||
            !g_atomic_int_compare_and_exchange(&constraints->taken[i], FALSE, TRUE))
            continue;
        g_autoptr(GPtrArray) rows = my_fetch(connection, constraints->queries[i], error);
        if (!rows || !my_collect_warnings(connection, warnings, error)) {
            g_atomic_int_set(&constraints->taken[i], FALSE);
            return FALSE;
        }
        constraints->rows[i] = g_steal_pointer(&rows);
    }
    return TRUE;
}

/* The constraint that a row continues, or else a new one. */
static SaConstraint *
find_constraint(MyReader *reader, SaTable *table, SaConstraintKind kind, const char *name)
{
    SaConstraint *last = table->constraints->len ? table->constraints->pdata[table->constraints->len - 1] : NULL;

    return last && last->kind == kind && g_str_equal(last->name, name)
               ? last
               : sa_catalog_add_constraint(reader->catalog, table, kind, name);
}

static SaPart *
add_part(MyReader *reader, SaTable *table, SaConstraint *constraint, const char *name)
{
    const SaColumn *column = sa_catalog_find_column(reader->catalog, table, name);

    SA_EACH(const SaColumn, other, column ? NULL : table->columns) /* A foreign key keeps the case that its DDL had. */
        column = g_ascii_strcasecmp(other->name, name) == 0 ? other : column;
    if (!column)
        my_give_up(reader, table->schema, table->name, MY_CHANGED);
    return column ? sa_catalog_add_part(reader->catalog, constraint, column) : NULL;
}

/* MySQL escapes an expression once more than its text has it. */
static void
add_expression(MyReader *reader, const SaTable *table, SaConstraint *constraint, const char *text)
{
    g_autoptr(GString) sql = g_string_new(NULL);

    for (const char *c = text; *c; c++) {
        c += !reader->is_mariadb && *c == '\\' && (c[1] == '\\' || c[1] == '\'');
        g_string_append_c(sql, *c);
    }
    sa_catalog_add_expression(reader->catalog, table, constraint, sql->str);
}

static void
add_key_row(MyReader *reader, SaTable *table, char *const *row)
{
    SaConstraint *key = find_constraint(reader, table, SA_KEY, row[2]);
    SaPart *part = *row[5] ? NULL : add_part(reader, table, key, row[3]);

    key->flags = g_str_equal(row[2], "PRIMARY") ? SA_CONSTRAINT_PRIMARY : 0;
    if (*row[5])
        add_expression(reader, table, key, row[5]);
    if (part)
        part->prefix = (guint)g_ascii_strtoull(row[4], NULL, 10);
}

static void
add_foreign_key_row(MyReader *reader, SaTable *table, char *const *row)
{
    SaConstraint *key = find_constraint(reader, table, SA_FOREIGN_KEY, row[2]);
    SaPart *part = add_part(reader, table, key, row[3]);

    key->parent_schema = sa_catalog_text(reader->catalog, row[4]);
    key->parent_table = sa_catalog_text(reader->catalog, row[5]);
    if (part)
        part->references = sa_catalog_text(reader->catalog, row[6]);
}

/* MariaDB's JSON is longtext with this check. The check's name goes stale when the column is renamed. */
static gboolean
make_json(MyReader *reader, const SaTable *table, const SaConstraint *check, const char *clause)
{
    const SaColumn *only = check->parts->len == 1 ? ((const SaPart *)check->parts->pdata[0])->column : NULL;

    if (!only || !reader->is_mariadb || !g_str_has_prefix(clause, "json_valid(`") ||
        !g_str_equal(only->type->native, "longtext"))
        return FALSE;
    g_autoptr(GString) expected = g_string_new("json_valid(");
    my_append_name(expected, reader->connection, only->name);
    if (!g_str_equal(g_string_append_c(expected, ')')->str, clause))
        return FALSE;
    SaColumn *column = sa_catalog_find_column(reader->catalog, table, only->name);
    column->type =
        sa_catalog_add_type(reader->catalog, sa_type_read("json", sa_catalog_dialect(reader->catalog)), "json", NULL);
    column->flags &= ~SA_COLUMN_COMPARISON;
    column->collation = NULL;
    return TRUE;
}

static void
add_checks(const MyConstraints *constraints, MyReader *reader)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    SA_EACH(char *, row, constraints->rows[OWNERS])
        g_hash_table_insert(owners, g_strjoin("\n", row[0], row[2], NULL), row[1]);
    SA_EACH(char *, row, constraints->rows[CHECKS]) {
        g_autofree char *key = g_strjoin("\n", row[0], row[2], NULL);
        const char *name = reader->is_mariadb ? row[1] : g_hash_table_lookup(owners, key);
        SaTable *table = name ? my_find_owner(reader, row[0], name) : NULL;
        SaConstraint *check = table ? sa_catalog_add_constraint(reader->catalog, table, SA_CHECK, row[2]) : NULL;

        if (check)
            add_expression(reader, table, check, row[3]);
        if (check && make_json(reader, table, check, row[3]))
            g_ptr_array_remove_index(table->constraints, table->constraints->len - 1);
    }
}

void
my_constraints_add(const MyConstraints *constraints, MyReader *reader)
{
    SaTable *table = NULL;

    SA_EACH(char *, row, constraints->rows[KEYS])
        if ((table = my_find_owner(reader, row[0], row[1])))
            add_key_row(reader, table, row);
    SA_EACH(char *, row, constraints->rows[FOREIGN_KEYS])
        if ((table = my_find_owner(reader, row[0], row[1])))
            add_foreign_key_row(reader, table, row);
    add_checks(constraints, reader);
}
