#include "archive/migrate.h"

static gboolean
is_from_first_release(const SaNode *report)
{
    return sa_node_has(sa_node_get(report, "tool"), "version", "0.1.0");
}

void
sa_migrate_config(SaConfig *config, const SaNode *report)
{
    if (!is_from_first_release(report))
        return;
    SA_EACH(SaWaiver, waiver, config->waivers)
        waiver->rows = SA_ANY_ROWS;
    SA_EACH(SaJob, job, config->jobs) {
        if (job->caveats == SA_CAVEATS_FAIL)
            job->caveats = SA_CAVEATS_FAIL_EACH_COLUMN;
        else
            job->caveats = SA_CAVEATS_REPORT;
    }
}

static gboolean
skip_finding(const SaNode *report G_GNUC_UNUSED, const SaNode *finding G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED,
             GError **error G_GNUC_UNUSED)
{
    return TRUE;
}

static void
continue_listed_caveats(SaResult *result, const SaNode *report)
{
    SA_EACH(SaFinding, finding, result->findings) {
        if (finding->rule != SA_RULE_TYPE_CAVEAT || finding->table)
            continue;
        SA_EACH_NODE(caveat, sa_node_get(report, "caveats"))
            if (sa_node_has(caveat, "name", finding->cause))
                finding->continuing = TRUE;
    }
}

static void
forget_column_caveats(SaResult *result)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    GHashTable *still_listed = sa_arena_map(arena, g_str_hash, g_str_equal);
    GPtrArray *all_gone = result->resolved;

    for (SaCaveat caveat = 0; caveat < SA_N_CAVEATS; caveat++)
        SA_EACH(const SaCaveatColumn, listed, result->caveats[caveat])
            g_hash_table_add(still_listed,
                             sa_path_text(arena, listed->table->schema, listed->table->name, listed->column->name));
    result->resolved = sa_arena_list(result->arena);
    SA_EACH(SaPastFinding, gone, all_gone) {
        const gboolean had_no_rows = sa_rule_find(gone->rule) == SA_RULE_TYPE_CAVEAT && gone->rows_unfit <= 0;

        if (had_no_rows &&
            g_hash_table_contains(still_listed, sa_path_text(arena, gone->schema, gone->table, gone->column)))
            continue;
        g_ptr_array_add(result->resolved, gone);
    }
}

void
sa_migrate_caveats(SaResult *result, const char *baseline_folder)
{
    g_autoptr(SaArena) arena = sa_arena_new();

    if (!is_from_first_release(sa_run_report(arena, baseline_folder, &(SaJsonOptions){ .stop_key = "findings" }, NULL)))
        return;
    const SaJsonOptions without_findings = { .list_key = "findings", .take = skip_finding };
    continue_listed_caveats(result, sa_run_report(arena, baseline_folder, &without_findings, NULL));
    forget_column_caveats(result);
}
