/* The server refuses to change the type of a column that a view, rule, policy or trigger uses. So a plan drops those
 * first, and creates them again last. */
#include "ddl.h"

/* Adds each after all that use it. */
static void
gather(GPtrArray *ordered, GHashTable *seen, const GPtrArray *dependents)
{
    SA_EACH(PgDependent, dependent, dependents) {
        if (!g_hash_table_add(seen, dependent))
            continue;
        gather(ordered, seen, dependent->dependents);
        g_ptr_array_add(ordered, dependent);
    }
}

static void
gather_for_column(GPtrArray *ordered, GHashTable *seen, const SaCatalog *catalog, const SaTable *table,
                  const char *column)
{
    gather(ordered, seen, pg_column_facts(catalog, table, column)->dependents);
    gather(ordered, seen, pg_column_facts(catalog, table, NULL)->dependents);
}

GPtrArray *
pg_column_dependents(const SaCatalog *catalog, const SaTable *table, const char *column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *ordered = g_ptr_array_new();

    gather_for_column(ordered, seen, catalog, table, column);
    return ordered;
}

GPtrArray *
pg_drop_dependents(const PgWriter *writer)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *ordered = g_ptr_array_new();

    SA_EACH(const SaPlanStep, step, writer->plan->steps)
        SA_EACH(const SaColumnChange, column, step->columns)
            if (column->before && pg_changes_type(column->before, column->after))
                gather_for_column(ordered, seen, writer->plan->catalog, step->table, column->before->name);
    if (ordered->len == 0)
        return ordered;
    sa_script_blank_line(writer->script);
    sa_script_comment(writer->script, "These use a column whose type changes. They are created again at the end.");
    SA_EACH(const PgDependent, dependent, ordered)
        pg_write_statement(writer, "%s", dependent->drop);
    return ordered;
}

void
pg_restore_dependents(const PgWriter *writer, const GPtrArray *dropped)
{
    for (guint i = dropped->len; i > 0; i--) {
        const PgDependent *dependent = dropped->pdata[i - 1];

        sa_script_blank_line(writer->script);
        sa_script_comment(writer->script, "Restores the %s.%s", dependent->description,
                          dependent->is_materialized ? " Its query is run again, to fill it." : "");
        SA_EACH(const char, statement, dependent->statements)
            pg_write_statement(writer, "%s", statement);
    }
}
