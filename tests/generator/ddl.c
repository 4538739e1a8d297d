#include "generator/ddl.h"

#define PARENTS                                                                                                        \
    "CREATE TABLE numbers (id int PRIMARY KEY); INSERT INTO numbers VALUES (-1), (0), (1), (2), (3), (5), (10), "      \
    "(100);"                                                                                                           \
    "CREATE TABLE other_numbers (id int PRIMARY KEY); INSERT INTO other_numbers VALUES (0), (2), (4), (9), (127);"     \
    "CREATE TABLE words (id varchar(4) PRIMARY KEY); INSERT INTO words VALUES (''), ('a'), ('b'), ('on'), ('ss');"

typedef struct {
    GString *out;
    const Table *table;
    gboolean is_mariadb;
    gboolean is_in_domain; /* The column is called VALUE. */
} Writer;

const char *
shared_ddl(Engine engine)
{
    if (engine == MY)
        return PARENTS;
    return "CREATE COLLATION ignoring_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"
           "CREATE COLLATION ignoring_accents (provider = icu, locale = 'und-u-ks-level1', deterministic = false);"
           "CREATE TYPE few_labels AS ENUM ('a', 'b', 'on');"
           "CREATE TYPE more_labels AS ENUM ('on', 'off', 'b', 'a', 'é');" PARENTS;
}

const char *
literal_for(Engine engine, const char *value)
{
    if (engine == PG && g_str_has_prefix(value, "X'"))
        return intern_printf("'\\x%s", value + strlen("X'"));
    return value;
}

static const char *
collation_name(const Writer *writer, Collation collation)
{
    static const struct {
        const char *postgres, *mariadb, *mysql;
    } names[] = {
        [BY_CODE_POINT] = { "\"C\"", "utf8mb4_nopad_bin", "utf8mb4_0900_bin" },
        [SERVER_DEFAULT] = { NULL, NULL, NULL },
        [PADDED_BINARY] = { "\"und-x-icu\"", "utf8mb4_bin", "utf8mb4_bin" },
        [IGNORING_CASE] = { "ignoring_case", "latin1_general_ci", "utf8mb4_0900_as_ci" },
        [IGNORING_ACCENTS] = { "ignoring_accents", "utf8mb4_unicode_ci", "utf8mb4_general_ci" },
    };

    if (writer->table->engine == PG)
        return names[collation].postgres;
    return writer->is_mariadb ? names[collation].mariadb : names[collation].mysql;
}

static const char *
column_name(const Writer *writer, int column)
{
    return writer->is_in_domain ? "VALUE" : intern_printf("c%d", column);
}

/* PostgreSQL compares an enum only with its own labels. */
static gboolean
needs_cast_to_text(const Writer *writer, const Condition *test, int column)
{
    const Type *type = writer->table->columns[column].type;

    if (writer->table->engine != PG || !is_enum(type))
        return FALSE;
    if (test->term || test->op == COMPARE_COLUMNS || writer->table->columns[column].in_domain)
        return TRUE;
    for (int i = 0; i < test->n_literals; i++)
        if (!strstr(type->edges, test->literals[i]))
            return TRUE;
    return FALSE;
}

static const char *
operand(const Writer *writer, const Condition *test, int column)
{
    return intern_printf("%s%s", column_name(writer, column), needs_cast_to_text(writer, test, column) ? "::text" : "");
}

static const char *
term_text(const Writer *writer, const Term *term, const char *first, const char *second)
{
    g_autoptr(GString) written = g_string_new(term ? term->spelling[writer->table->engine] : "@");

    g_string_replace(written, "@", first, 0);
    g_string_replace(written, "#", second, 0);
    return g_intern_string(written->str);
}

static void
write_literals(const Writer *writer, const char *const *literals, int count, const char *separator)
{
    for (int i = 0; i < count; i++)
        g_string_append_printf(writer->out, "%s%s", i > 0 ? separator : "",
                               literal_for(writer->table->engine, literals[i]));
}

static void
write_comparison(const Writer *writer, const Condition *test, const char *left, const char *right)
{
    static const struct {
        const char *plain, *mirrored;
    } symbols[] = {
        [EQUAL] = { "=", "=" },      [UNEQUAL] = { "<>", "!=" }, [LESS] = { "<", ">" },
        [AT_LEAST] = { ">=", "<=" }, [GREATER] = { ">", "<" },   [AT_MOST] = { "<=", ">=" },
    };

    if (test->is_mirrored)
        g_string_append_printf(writer->out, "%s %s %s", right, symbols[test->comparison].mirrored, left);
    else
        g_string_append_printf(writer->out, "%s %s %s", left, symbols[test->comparison].plain, right);
}

static void
write_test(const Writer *writer, const Condition *test)
{
    const char *second = test->second_column == NO_COLUMN ? "" : operand(writer, test, test->second_column);
    const char *value = term_text(writer, test->term, operand(writer, test, test->column), second);
    const char *negation = test->is_negated ? "NOT " : "";

    if (test->op == COMPARE) {
        write_comparison(writer, test, value, literal_for(writer->table->engine, test->literals[0]));
    } else if (test->op == COMPARE_COLUMNS) {
        write_comparison(writer, test, value, second);
    } else if (test->op == IS_NULL) {
        g_string_append_printf(writer->out, "%s IS %sNULL", value, negation);
    } else if (test->op == MATCHES) {
        g_string_append_printf(writer->out, "%s %sLIKE %s", value, negation, test->literals[0]);
    } else if (test->op == BETWEEN) {
        g_string_append_printf(writer->out, "%s %sBETWEEN ", value, negation);
        write_literals(writer, test->literals, test->n_literals, " AND ");
    } else {
        g_string_append_printf(writer->out, "%s %sIN (", value, negation);
        write_literals(writer, test->literals, test->n_literals, ", ");
        g_string_append_c(writer->out, ')');
    }
}

/* In parentheses. */
static void
write_condition(const Writer *writer, const Condition *condition)
{
    g_string_append(writer->out, condition->op == NOT ? "(NOT " : "(");
    if (condition->left)
        write_condition(writer, condition->left);
    else
        write_test(writer, condition);
    if (condition->right) {
        g_string_append(writer->out, condition->op == AND ? " AND " : " OR ");
        write_condition(writer, condition->right);
    }
    g_string_append_c(writer->out, ')');
}

static void
write_type_and_default(const Writer *writer, const Column *column)
{
    const Engine engine = writer->table->engine;
    const Kind kind = column->type->kind;
    const char *collation = collation_name(writer, column->collation);

    g_string_append(writer->out, column->type->spelling[engine]);
    if (kind == TEXTS && collation && !(engine == PG && is_enum(column->type)))
        g_string_append_printf(writer->out, " COLLATE %s", collation);
    if (column->generated) {
        g_string_append_printf(writer->out, " GENERATED ALWAYS AS (%s) STORED",
                               term_text(writer, column->generated, column_name(writer, column->generated_from), ""));
        return;
    }
    if (column->not_null)
        g_string_append(writer->out, " NOT NULL");
    if (!column->default_value)
        return;
    if (column->quotes_default && (kind == INTEGERS || kind == DECIMALS))
        g_string_append_printf(writer->out, " DEFAULT '%s'", column->default_value);
    else
        g_string_append_printf(writer->out, " DEFAULT %s", literal_for(engine, column->default_value));
}

static gboolean
has_domain(const Table *table, int column)
{
    return table->engine == PG && table->columns[column].in_domain && !table->columns[column].generated;
}

/* The column whose domain has the check, or NO_COLUMN. */
static int
domain_with(const Table *table, const Condition *check)
{
    for (int column = 0; column < table->n_columns; column++)
        if (has_domain(table, column) && columns_in(check) == 1U << column)
            return column;
    return NO_COLUMN;
}

static void
write_checks(const Writer *writer, int domain_column)
{
    for (int i = 0; i < writer->table->n_checks; i++) {
        if (domain_with(writer->table, writer->table->checks[i]) != domain_column)
            continue;
        g_string_append(writer->out, writer->is_in_domain ? " CHECK " : ", CHECK ");
        write_condition(writer, writer->table->checks[i]);
    }
}

static void
write_domain(const Writer *writer, int column)
{
    Writer inside = *writer;

    inside.is_in_domain = TRUE;
    g_string_append_printf(writer->out, "CREATE DOMAIN %s_c%d AS ", writer->table->name, column);
    write_type_and_default(writer, &writer->table->columns[column]);
    write_checks(&inside, column);
    g_string_append(writer->out, "; ");
}

static void
write_first_key_part(const Writer *writer, const Key *key)
{
    const Table *table = writer->table;
    const int column = key->columns[0];
    const gboolean is_text = kind_of_column(table, column) == TEXTS && !is_enum(table->columns[column].type);
    const gboolean takes_expressions = !writer->is_mariadb && table->partitioning.method == UNPARTITIONED;

    if (is_text && key->prefix > 0 && table->engine == MY)
        g_string_append_printf(writer->out, "c%d(%d)", column, key->prefix);
    else if (is_text && key->prefix > 0 && takes_expressions)
        g_string_append_printf(writer->out, "left(c%d, %d)", column, key->prefix);
    else if (is_text && key->on_lower && takes_expressions)
        g_string_append_printf(writer->out, "(lower(c%d))", column);
    else
        g_string_append_printf(writer->out, "c%d", column);
}

/* Both engines want the partitions' column in every key. */
static void
write_key_parts(const Writer *writer, const Key *key)
{
    const Partitioning *partitioning = &writer->table->partitioning;
    gboolean lacks_partition_column = partitioning->method != UNPARTITIONED;

    g_string_append_c(writer->out, '(');
    write_first_key_part(writer, key);
    for (int i = 0; i < key->n_columns; i++) {
        if (i > 0)
            g_string_append_printf(writer->out, ", c%d", key->columns[i]);
        if (key->columns[i] == partitioning->column)
            lacks_partition_column = FALSE;
    }
    if (lacks_partition_column)
        g_string_append_printf(writer->out, ", c%d", partitioning->column);
    g_string_append_c(writer->out, ')');
}

static void
write_key(const Writer *writer, const Key *key)
{
    if (writer->table->engine == MY) {
        g_string_append(writer->out, ", UNIQUE ");
        write_key_parts(writer, key);
        return;
    }
    g_string_append_printf(writer->out, "; CREATE UNIQUE INDEX ON %s ", writer->table->name);
    write_key_parts(writer, key);
    if (key->nulls_equal && postgres_major() >= 15)
        g_string_append(writer->out, " NULLS NOT DISTINCT");
    if (key->where) {
        g_string_append(writer->out, " WHERE ");
        write_condition(writer, key->where);
    }
}

static void
write_keys(const Writer *writer)
{
    for (int i = 0; i < writer->table->n_keys; i++)
        write_key(writer, &writer->table->keys[i]);
}

static void
write_foreign_key(const Writer *writer, const ForeignKey *key)
{
    static const char *const actions[] = { "NO ACTION", "RESTRICT", "CASCADE", "SET NULL" };

    if (key->parent)
        g_string_append_printf(writer->out, ", FOREIGN KEY (c%d) REFERENCES %s (id) ON DELETE %s ON UPDATE %s",
                               key->column, key->parent, actions[key->on_delete], actions[key->on_update]);
}

static void
write_list(const Writer *writer, const Partitioning *partitioning)
{
    g_string_append(writer->out, partitioning->takes_lowest ? "VALUES IN (NULL, " : "VALUES IN (");
    write_literals(writer, partitioning->bounds, partitioning->n_bounds, ", ");
    g_string_append_c(writer->out, ')');
}

static void
write_mysql_partitions(const Writer *writer, const Partitioning *partitioning)
{
    GString *out = writer->out;

    if (partitioning->method == BY_HASH) {
        g_string_append_printf(out, " PARTITION BY KEY (c%d) PARTITIONS 2", partitioning->column);
    } else if (partitioning->method == BY_LIST) {
        g_string_append_printf(out, " PARTITION BY LIST COLUMNS (c%d) (PARTITION listed ", partitioning->column);
        write_list(writer, partitioning);
        g_string_append(out, partitioning->takes_rest && writer->is_mariadb ? ", PARTITION rest DEFAULT)" : ")");
    } else if (partitioning->method == BY_RANGE) {
        g_string_append_printf(out, " PARTITION BY RANGE COLUMNS (c%d) (", partitioning->column);
        for (int i = 0; i < partitioning->n_bounds; i++)
            g_string_append_printf(out, "%sPARTITION p%d VALUES LESS THAN (%s)", i > 0 ? ", " : "", i,
                                   partitioning->bounds[i]);
        g_string_append(out, partitioning->takes_rest ? ", PARTITION rest VALUES LESS THAN (MAXVALUE))" : ")");
    }
}

static void
start_partition(const Writer *writer, int number)
{
    g_string_append_printf(writer->out, "; CREATE TABLE %s_p%d PARTITION OF %s ", writer->table->name, number,
                           writer->table->name);
}

static void
write_postgres_partitions(const Writer *writer, const Partitioning *partitioning)
{
    GString *out = writer->out;

    if (partitioning->method == BY_HASH) {
        g_string_append_printf(out, " PARTITION BY HASH (c%d)", partitioning->column);
        for (int i = 0; i < (partitioning->takes_rest ? 2 : 1); i++) {
            start_partition(writer, i);
            g_string_append_printf(out, "FOR VALUES WITH (MODULUS 2, REMAINDER %d)", i);
        }
    } else if (partitioning->method == BY_LIST) {
        g_string_append_printf(out, " PARTITION BY LIST (c%d)", partitioning->column);
        start_partition(writer, 0);
        g_string_append(out, "FOR ");
        write_list(writer, partitioning);
        if (partitioning->takes_rest) {
            start_partition(writer, 1);
            g_string_append(out, "DEFAULT");
        }
    } else if (partitioning->method == BY_RANGE) {
        const int last = partitioning->takes_rest ? partitioning->n_bounds : partitioning->n_bounds - 1;

        g_string_append_printf(out, " PARTITION BY RANGE (c%d)", partitioning->column);
        for (int i = partitioning->takes_lowest ? 0 : 1; i <= last; i++) {
            start_partition(writer, i);
            g_string_append_printf(out, "FOR VALUES FROM (%s) TO (%s)",
                                   i == 0 ? "MINVALUE" : partitioning->bounds[i - 1],
                                   i == partitioning->n_bounds ? "MAXVALUE" : partitioning->bounds[i]);
        }
    }
}

char *
table_ddl(const Table *table)
{
    const Writer writer = { g_string_new(NULL), table, table->engine == MY && is_mariadb() };

    for (int i = 0; i < table->n_columns; i++)
        if (has_domain(table, i))
            write_domain(&writer, i);
    g_string_append_printf(writer.out, "CREATE TABLE %s (", table->name);
    for (int i = 0; i < table->n_columns; i++) {
        g_string_append_printf(writer.out, "%sc%d ", i > 0 ? ", " : "", i);
        if (has_domain(table, i))
            g_string_append_printf(writer.out, "%s_c%d", table->name, i);
        else
            write_type_and_default(&writer, &table->columns[i]);
    }
    write_checks(&writer, NO_COLUMN);
    write_foreign_key(&writer, &table->foreign_key);
    if (table->engine == MY) {
        write_keys(&writer);
        g_string_append_c(writer.out, ')');
        write_mysql_partitions(&writer, &table->partitioning);
    } else {
        g_string_append_c(writer.out, ')');
        write_postgres_partitions(&writer, &table->partitioning);
        write_keys(&writer);
    }
    return g_string_free(writer.out, FALSE);
}
