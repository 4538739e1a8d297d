#include "archive/history.h"

#include "base/text.h"
#include "report/report.h"

enum {
    MOST_CHANGES_SHOWN = 3,
};

static void
put_json(SaJson *json, const char *run, const SaNode *report)
{
    static const char *const keys[] = { "started", "finished", "status", "problems", "counts", "resolved", "drift" };

    sa_json_open(json, NULL, '{', TRUE);
    sa_json_text(json, "run", run);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        sa_json_node(json, keys[i], sa_node_get(report, keys[i]));
    sa_json_close(json, '}');
}

static void
put_text(SaArena *arena, GString *out, const char *run, const SaNode *report)
{
    static const char *const keys[] = { "error", "warning", "notice", "waived", "new", "resolved", "drift" };
    const SaNode *problem = sa_node_first(sa_node_get(report, "problems"));
    g_autoptr(GString) counts = g_string_new(NULL);
    guint shown = 0;

    for (gsize i = 0; report && i < G_N_ELEMENTS(keys); i++)
        g_string_append_printf(counts, " %8" G_GINT64_FORMAT, sa_node_count(sa_node_get(report, "counts"), keys[i]));
    sa_append_line(out, "%s  %-10s%s", run, report ? sa_node_text(report, "status") : "unreadable", counts->str);
    if (problem && problem->text)
        sa_append_line(out, "    not checked: %s", problem->text);
    SA_EACH_NODE(node, sa_node_get(report, "drift")) {
        const SaDrift drift = { sa_node_text(node, "source"), sa_node_text(node, "change"),
                                sa_node_text(node, "schema"), sa_node_text(node, "table"),
                                sa_node_text(node, "column"), sa_node_text(node, "before"),
                                sa_node_text(node, "after") };

        if (drift.source && drift.change && shown++ < MOST_CHANGES_SHOWN)
            sa_append_line(out, "    changed: %s", sa_drift_text(arena, &drift));
    }
}

gboolean
sa_history_write(const char *folder, gboolean as_json, SaOut *out, GError **error)
{
    g_autoptr(SaArena) names = sa_arena_new();
    const GPtrArray *runs = sa_runs_list(names, folder, error);
    SaJson json = { .out = out };
    gboolean all_read = TRUE;

    if (!runs)
        return FALSE;
    if (as_json)
        sa_json_open(&json, NULL, '[', FALSE);
    else
        g_string_append(
            out->text,
            "run                      status       errors warnings  notices   waived      new resolved  changes\n");
    SA_EACH(const char, run, runs) {
        g_autoptr(SaArena) arena = sa_arena_new();
        const SaNode *report = sa_run_report(arena, sa_path_in(arena, folder, run), &(SaJsonPlan){ .stop_key = "tool" },
                                             all_read ? error : NULL);

        all_read = all_read && report;
        if (as_json)
            put_json(&json, run, report);
        else
            put_text(arena, out->text, run, report);
        sa_out_flush(out, FALSE);
    }
    if (as_json)
        sa_json_close(&json, ']');
    return all_read;
}
