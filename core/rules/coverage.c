/* Which tables and columns were checked, excluded or unreadable, and what that leaves incomplete. */
#include "rules/audit.h"

void
sa_audit_exclude(SaAudit *audit)
{
    const SaPatterns *excluded = audit->job->excluded;

    SA_EACH(const SaSourceUse, use, excluded ? audit->result->sources : NULL)
        SA_EACH(SaTable, table, use->catalog ? use->catalog->tables : NULL) {
            const gboolean whole = sa_patterns_match(excluded, table->schema, table->name, NULL, NULL);

            if (whole)
                g_hash_table_insert(audit->left_out, table, NULL);
            SA_EACH(SaColumn, column, !whole && sa_patterns_reach_columns(excluded) ? table->columns : NULL)
                if (sa_patterns_match(excluded, table->schema, table->name, column->name, NULL))
                    g_hash_table_insert(audit->left_out, column, NULL);
        }
}

static void
omit(SaAudit *audit, const SaSourceUse *use, const SaTable *table, const SaColumn *column, const char *reason)
{
    SaOmission *omission = sa_arena_make(audit->arena, SaOmission, 1);

    *omission = (SaOmission){ use->source->section.name, table ? table->schema : NULL, table ? table->name : NULL,
                              column ? column->name : NULL, reason };
    g_ptr_array_add(audit->result->omissions, omission);
}

static void
tally_table(SaAudit *audit, SaSourceUse *use, const SaTable *table)
{
    gpointer reason = NULL;

    if (g_hash_table_lookup_extended(audit->left_out, table, NULL, &reason)) {
        ++*(reason ? &use->tables.unreadable : &use->tables.excluded);
        *(reason ? &use->columns.unreadable : &use->columns.excluded) += table->columns->len;
        omit(audit, use, table, NULL, reason);
        return;
    }
    ++*(table->unreadable ? &use->tables.unreadable : &use->tables.checked);
    use->columns.checked += table->columns->len;
    if (table->unreadable)
        omit(audit, use, table, NULL, table->unreadable);
    SA_EACH(const SaColumn, column, g_hash_table_size(audit->left_out) ? table->columns : NULL)
        if (g_hash_table_lookup_extended(audit->left_out, column, NULL, &reason)) {
            use->columns.checked--;
            ++*(reason ? &use->columns.unreadable : &use->columns.excluded);
            omit(audit, use, table, column, reason);
        }
}

/* One problem for all the tables that a source could not show, unless a gap has given the cause. */
static void
report_unreadable(SaAudit *audit, const SaSourceUse *use)
{
    const SaTable *first = NULL;
    guint count = 0;

    SA_EACH(const SaTable, table, use->catalog->tables)
        if (table->unreadable && !sa_audit_skips(audit, table) && !sa_catalog_may_hide(use->catalog, table->schema) &&
            !count++)
            first = table;
    if (first)
        sa_result_add_problem(audit->result, "%s: %s could not be read: %s%s", use->source->section.name,
                              sa_path_text(audit->arena, first->schema, first->name, NULL), first->unreadable,
                              count > 1 ? sa_arena_printf(audit->arena,
                                                          "; nor could %s, which the report lists under coverage",
                                                          sa_count_text(audit->arena, count - 1, "other table"))
                                        : "");
}

void
sa_audit_tally(SaAudit *audit)
{
    SA_EACH(SaSourceUse, use, audit->result->sources) {
        const char *name = use->source->section.name;

        if (!use->catalog)
            continue;
        SA_EACH(const SaGap, gap, use->catalog->gaps) {
            sa_result_add_problem(audit->result, "%s: %s", name, gap->reason);
            omit(audit, use, &(SaTable){ .schema = gap->schema }, NULL, gap->reason);
        }
        SA_EACH(const SaTable, table, use->catalog->tables)
            tally_table(audit, use, table);
        report_unreadable(audit, use);
        if (!use->catalog->tables->len && !use->catalog->gaps->len)
            sa_result_add_problem(audit->result, "%s has no tables; check its url and schemas", name);
        else if (use->source == audit->job->source && use->tables.excluded && !use->tables.checked &&
                 !use->tables.unreadable)
            sa_result_add_problem(audit->result, "every table of %s is excluded, so nothing was checked", name);
    }
}
