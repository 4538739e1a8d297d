#include "rows/key-queries.h"

typedef enum {
    SIDE_TABLE,
    SIDE_PARENT,
} Side;

static const char *
alias_of(Side side)
{
    return side == SIDE_PARENT ? SA_PARENT_ALIAS : SA_TABLE_ALIAS;
}

static const SaColumn *
column_of(const SaProbePart *part, Side side)
{
    return side == SIDE_PARENT ? part->parent : part->column;
}

static char *
key_expression(const SaSqlWriter *writer, const SaProbePart *part, Side side)
{
    const SaColumn *column = column_of(part, side);
    g_autofree char *value = sa_sql_write_column(writer, alias_of(side), column);

    return writer->callbacks.key_expression(writer->session, value, column->type, part);
}

/* How many of a row's parts may be NULL, for the key or foreign key still to apply to that row. */
static guint
most_nulls(const SaProbe *probe, Side side)
{
    if (side == SIDE_PARENT)
        return 0;
    if (probe->flags & SA_CONSTRAINT_NULLS_EQUAL)
        return probe->parts->len;
    if (probe->flags & SA_CONSTRAINT_MATCH_FULL)
        return probe->parts->len - 1;
    return 0;
}

/* "table t WHERE ...": the rows to which the key applies. */
static char *
keyed_rows(const SaSqlWriter *writer, const SaTable *table, const SaProbe *probe, Side side)
{
    g_autofree char *from = sa_sql_write_table(writer, table, alias_of(side));
    g_autoptr(GString) nulls = g_string_new(NULL);

    SA_EACH(const SaProbePart, part, probe->parts) {
        g_autofree char *value = sa_sql_write_column(writer, alias_of(side), column_of(part, side));
        g_autofree char *is_null = sa_sql_write_is_null(writer, value);

        if (nulls->len > 0)
            g_string_append(nulls, " + ");
        g_string_append_printf(nulls, "CASE WHEN %s THEN 1 ELSE 0 END", is_null);
    }
    return g_strdup_printf("%s WHERE %s <= %u", from, nulls->str, most_nulls(probe, side));
}

/* "a AS k0, b AS k1 FROM ...": the keys of those rows, as they are compared. */
static char *
keys_of_rows(const SaSqlWriter *writer, const SaTable *table, const SaProbe *probe, Side side)
{
    g_autofree char *rows = keyed_rows(writer, table, probe, side);
    g_autoptr(GString) keys = g_string_new(NULL);

    for (guint i = 0; i < probe->parts->len; i++) {
        g_autofree char *key = key_expression(writer, probe->parts->pdata[i], side);

        if (i > 0)
            g_string_append(keys, ", ");
        g_string_append_printf(keys, "%s AS k%u", key, i);
    }
    return g_strdup_printf("%s FROM %s", keys->str, rows);
}

char *
sa_duplicates_query(const SaSqlWriter *writer, const SaTable *table, const SaProbe *probe)
{
    g_autofree char *keys = keys_of_rows(writer, table, probe, SIDE_TABLE);
    g_autoptr(GString) from = g_string_new(NULL);

    g_string_printf(from, "(SELECT COUNT(*) AS n FROM (SELECT %s) child GROUP BY k0", keys);
    for (guint i = 1; i < probe->parts->len; i++)
        g_string_append_printf(from, ", k%u", i);
    g_string_append(from, ") same_key");
    return sa_sql_write_counts(writer, "COALESCE(SUM(n - 1), 0)", from->str);
}

static char *
orphans_by_join(const SaSqlWriter *writer, const SaTable *table, const SaProbe *probe)
{
    g_autofree char *keys = keys_of_rows(writer, table, probe, SIDE_TABLE);
    g_autofree char *parent_keys = keys_of_rows(writer, probe->parent, probe, SIDE_PARENT);
    GString *from = g_string_new(NULL);

    g_string_printf(from, "(SELECT %s) child LEFT JOIN (SELECT DISTINCT %s) parent ON child.k0 = parent.k0", keys,
                    parent_keys);
    for (guint i = 1; i < probe->parts->len; i++)
        g_string_append_printf(from, " AND child.k%u = parent.k%u", i, i);
    g_string_append(from, " WHERE parent.k0 IS NULL");
    return g_string_free(from, FALSE);
}

static char *
orphans_by_not_exists(const SaSqlWriter *writer, const SaTable *table, const SaProbe *probe)
{
    g_autofree char *rows = keyed_rows(writer, table, probe, SIDE_TABLE);
    g_autofree char *parent = sa_sql_write_table(writer, probe->parent, SA_PARENT_ALIAS);
    g_autoptr(GString) matches = g_string_new(NULL);

    SA_EACH(const SaProbePart, part, probe->parts) {
        g_autofree char *key = key_expression(writer, part, SIDE_TABLE);
        g_autofree char *parent_key = key_expression(writer, part, SIDE_PARENT);

        if (matches->len > 0)
            g_string_append(matches, " AND ");
        g_string_append_printf(matches, "(%s) = (%s)", key, parent_key);
    }
    return g_strdup_printf("%s AND NOT EXISTS (SELECT 1 FROM %s WHERE %s)", rows, parent, matches->str);
}

char *
sa_orphans_query(const SaSqlWriter *writer, const SaTable *table, const SaProbe *probe)
{
    g_autofree char *from = NULL;

    if (writer->callbacks.finds_orphans_by_join)
        from = orphans_by_join(writer, table, probe);
    else
        from = orphans_by_not_exists(writer, table, probe);
    return sa_sql_write_counts(writer, "COUNT(*)", from);
}
