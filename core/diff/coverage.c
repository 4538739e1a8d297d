#include "diff/coverage.h"

#include "base/text.h"

SaCoverage *
sa_coverage_new(SaArena *arena)
{
    SaCoverage *coverage = sa_arena_make(arena, SaCoverage, 1);

    coverage->left_out = sa_arena_map(arena, NULL, NULL);
    return coverage;
}

void
sa_coverage_mark_unchecked(SaCoverage *coverage, gconstpointer object, const char *reason)
{
    if (object && !sa_coverage_skips(coverage, object))
        g_hash_table_insert(coverage->left_out, (gpointer)object, (gpointer)reason);
}

void
sa_coverage_exclude(SaCoverage *coverage, gconstpointer object)
{
    sa_coverage_mark_unchecked(coverage, object, NULL);
}

void
sa_coverage_mark_hidden(SaCoverage *coverage, gconstpointer object)
{
    sa_coverage_mark_unchecked(coverage, object, "the other side may hide it");
}

void
sa_coverage_apply_excludes(SaCoverage *coverage, const SaCatalog *catalog, const SaPatterns *patterns)
{
    SA_EACH(const SaTable, table, catalog->tables) {
        if (table->flags & SA_TABLE_OF_EXTENSION ||
            sa_patterns_match(patterns, table->schema, table->name, NULL, NULL)) {
            sa_coverage_exclude(coverage, table);
            continue;
        }
        if (!patterns || !sa_patterns_reach_columns(patterns))
            continue;
        SA_EACH(const SaColumn, column, table->columns)
            if (sa_patterns_match(patterns, table->schema, table->name, column->name, NULL))
                sa_coverage_exclude(coverage, column);
    }
}

static void
list_unchecked(const SaCoverageReport *report, const char *schema, const char *table, const char *column,
               const char *reason)
{
    SaUnchecked *unchecked = sa_arena_make(report->arena, SaUnchecked, 1);

    *unchecked = (SaUnchecked){ report->source, schema, table, column, reason };
    g_ptr_array_add(report->unchecked, unchecked);
}

static void
count_left_out(SaCoverageCount *count, const char *reason, guint how_many)
{
    if (reason)
        count->unreadable += how_many;
    else
        count->excluded += how_many;
}

static void
count_table(const SaCoverage *coverage, const SaTable *table, const SaCoverageReport *report)
{
    gpointer reason = NULL;

    if (g_hash_table_lookup_extended(coverage->left_out, table, NULL, &reason)) {
        count_left_out(report->tables, reason, 1);
        count_left_out(report->columns, reason, table->columns->len);
        list_unchecked(report, table->schema, table->name, NULL, reason);
        return;
    }
    if (table->unreadable) {
        report->tables->unreadable++;
        list_unchecked(report, table->schema, table->name, NULL, table->unreadable);
    } else {
        report->tables->checked++;
    }
    report->columns->checked += table->columns->len;
    if (!sa_coverage_skips_any(coverage))
        return;
    SA_EACH(const SaColumn, column, table->columns) {
        if (!g_hash_table_lookup_extended(coverage->left_out, column, NULL, &reason))
            continue;
        report->columns->checked--;
        count_left_out(report->columns, reason, 1);
        list_unchecked(report, table->schema, table->name, column->name, reason);
    }
}

/* One problem for all the tables that a source could not show, unless a gap has given the cause. */
static void
report_unreadable(const SaCoverage *coverage, const SaCatalog *catalog, const SaCoverageReport *report)
{
    SaArena *arena = report->arena;
    const SaTable *first = NULL;
    guint others = 0;

    SA_EACH(const SaTable, table, catalog->tables) {
        if (!table->unreadable || sa_coverage_skips(coverage, table) || sa_catalog_may_hide(catalog, table->schema))
            continue;
        if (first)
            others++;
        else
            first = table;
    }
    if (!first)
        return;
    char *problem = sa_arena_printf(arena, "%s: %s could not be read: %s", report->source,
                                    sa_path_text(arena, first->schema, first->name, NULL), first->unreadable);
    if (others > 0)
        problem = sa_arena_printf(arena, "%s; nor could %s, which the report lists under coverage", problem,
                                  sa_count_text(arena, others, "other table"));
    g_ptr_array_add(report->problems, problem);
}

void
sa_coverage_count(const SaCoverage *coverage, const SaCatalog *catalog, const SaCoverageReport *report)
{
    SaArena *arena = report->arena;
    const SaCoverageCount *tables = report->tables;

    SA_EACH(const SaGap, gap, catalog->gaps) {
        g_ptr_array_add(report->problems, sa_arena_printf(arena, "%s: %s", report->source, gap->reason));
        list_unchecked(report, gap->schema, NULL, NULL, gap->reason);
    }
    SA_EACH(const SaTable, table, catalog->tables)
        count_table(coverage, table, report);
    report_unreadable(coverage, catalog, report);
    if (catalog->tables->len == 0 && catalog->gaps->len == 0)
        g_ptr_array_add(report->problems,
                        sa_arena_printf(arena, "%s has no tables; check its url and schemas", report->source));
    else if (report->needs_a_table && tables->excluded > 0 && tables->excluded == catalog->tables->len)
        g_ptr_array_add(
            report->problems,
            sa_arena_printf(arena, "every table of %s is excluded, so nothing was checked", report->source));
}
