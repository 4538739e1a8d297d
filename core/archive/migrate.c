#include "archive/migrate.h"

static gboolean
is_of_first_release(const SaStoredReport *report)
{
    return g_strcmp0(report->tool_version, "0.1.0") == 0;
}

static void
use_defaults_of_first_release(SaConfig *config)
{
    SA_EACH(SaWaiver, waiver, config->waivers)
        waiver->rows = SA_ANY_ROWS;
    SA_EACH(SaJob, job, config->jobs) {
        if (job->caveats == SA_CAVEATS_FAIL)
            job->caveats = SA_CAVEATS_FAIL_EACH_COLUMN;
        else
            job->caveats = SA_CAVEATS_REPORT;
    }
}

void
sa_migrate_config(SaConfig *config, const SaStoredReport *report)
{
    if (sa_stored_report_is_of_this_release(report))
        return;
    if (is_of_first_release(report))
        use_defaults_of_first_release(config);
    SA_EACH(SaJob, job, config->jobs)
        for (SaRuleId rule = 0; rule < SA_N_RULES; rule++)
            if (!g_hash_table_contains(report->rules, sa_rules[rule].id))
                job->severities[rule] = SA_SEVERITY_OFF;
}

static void
continue_listed_caveats(SaResult *result, GHashTable *listed_caveats)
{
    SA_EACH(SaFinding, finding, result->findings) {
        if (finding->rule != SA_RULE_TYPE_CAVEAT || finding->table)
            continue;
        if (g_hash_table_contains(listed_caveats, finding->cause))
            finding->continuing = TRUE;
    }
}

static gboolean
is_covered_by_common_warning(SaArena *arena, const SaPastFinding *gone, GHashTable *columns_with_caveats)
{
    if (sa_rule_find(gone->rule) != SA_RULE_TYPE_CAVEAT)
        return FALSE;
    if (gone->rows_unfit > 0)
        return FALSE;
    return g_hash_table_contains(columns_with_caveats, sa_path_text(arena, gone->schema, gone->table, gone->column));
}

static void
drop_column_caveats_from_resolved(SaArena *arena, SaResult *result)
{
    GHashTable *columns_with_caveats = sa_arena_map(arena, g_str_hash, g_str_equal);
    const GPtrArray *all_gone = result->resolved;

    for (SaCaveat caveat = 0; caveat < SA_N_CAVEATS; caveat++)
        SA_EACH(const SaCaveatColumn, listed, result->caveats[caveat])
            g_hash_table_add(columns_with_caveats,
                             sa_path_text(arena, listed->table->schema, listed->table->name, listed->column->name));
    result->resolved = sa_arena_list(result->arena);
    SA_EACH(SaPastFinding, gone, all_gone)
        if (!is_covered_by_common_warning(arena, gone, columns_with_caveats))
            g_ptr_array_add(result->resolved, gone);
}

void
sa_migrate_caveats(SaResult *result, const SaStoredReport *baseline)
{
    if (!is_of_first_release(baseline))
        return;
    g_autoptr(SaArena) arena = sa_arena_new();
    const SaStoredReport *whole = sa_stored_report_read(arena, baseline->folder, SA_REPORT_COVERAGE, NULL);
    if (whole)
        continue_listed_caveats(result, whole->caveats);
    drop_column_caveats_from_resolved(arena, result);
}
