#include "archive/history.h"

#include "base/text.h"
#include "report/report.h"

#include <string.h>

enum {
    MOST_PROBLEMS_SHOWN = 1,
    MOST_CHANGES_SHOWN = 3,
    NARROWEST_COUNT = 8,
};

static const struct {
    const char *key, *heading;
} count_columns[] = {
    { "error", "errors" }, { "warning", "warnings" },  { "notice", "notices" },        { "waived", "waived" },
    { "new", "new" },      { "resolved", "resolved" }, { "suppressed", "suppressed" }, { "drift", "changes" },
};

/* A report with no suppressed findings need not mention them. */
static void
put_json(SaJson *json, const char *run, const SaNode *report)
{
    static const char *const keys[] = { "started", "finished", "status", "problems" };
    const SaNode *counts = sa_node_get(report, "counts");
    const SaNode *suppressed = sa_node_get(report, "suppressed");

    sa_json_open(json, NULL, '{', TRUE);
    sa_json_text(json, "run", run);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        sa_json_node(json, keys[i], sa_node_get(report, keys[i]));
    if (counts) {
        sa_json_open(json, "counts", '{', TRUE);
        for (gsize i = 0; i < G_N_ELEMENTS(count_columns); i++)
            sa_json_count(json, count_columns[i].key, MAX(sa_node_count(counts, count_columns[i].key), 0));
        sa_json_close(json, '}');
    } else {
        sa_json_raw(json, "counts", NULL);
    }
    sa_json_node(json, "resolved", sa_node_get(report, "resolved"));
    if (report && !suppressed)
        sa_json_raw(json, "suppressed", "[]");
    else
        sa_json_node(json, "suppressed", suppressed);
    sa_json_node(json, "drift", sa_node_get(report, "drift"));
    sa_json_close(json, '}');
}

static int
column_width(gsize column)
{
    return MAX((int)strlen(count_columns[column].heading), NARROWEST_COUNT);
}

static void
put_headings(GString *out)
{
    g_string_append_printf(out, "%-23s  %-20s  %-10s", "run", "started", "status");
    for (gsize i = 0; i < G_N_ELEMENTS(count_columns); i++)
        g_string_append_printf(out, " %*s", column_width(i), count_columns[i].heading);
    g_string_append_c(out, '\n');
}

/* A run's name is not its start once the clock has been set back, so both are shown. */
static void
put_row(GString *out, const char *run, const SaNode *report)
{
    g_autoptr(GString) counts = g_string_new(NULL);

    if (!report) {
        sa_append_line(out, "%s  %-20s  unreadable", run, "");
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(count_columns); i++) {
        const gint64 count = sa_node_count(sa_node_get(report, "counts"), count_columns[i].key);

        g_string_append_printf(counts, " %*" G_GINT64_FORMAT, column_width(i), MAX(count, 0));
    }
    sa_append_line(out, "%s  %-20s  %-10s%s", run, sa_node_text(report, "started"), sa_node_text(report, "status"),
                   counts->str);
}

static GPtrArray *
problem_texts(SaArena *arena, const SaNode *report)
{
    GPtrArray *texts = sa_arena_list(arena);

    SA_EACH_NODE(problem, sa_node_get(report, "problems"))
        if (problem->text)
            g_ptr_array_add(texts, (gpointer)problem->text);
    return texts;
}

static GPtrArray *
change_texts(SaArena *arena, const SaNode *report)
{
    GPtrArray *texts = sa_arena_list(arena);

    SA_EACH_NODE(node, sa_node_get(report, "drift")) {
        const SaDrift drift = { sa_node_text(node, "source"), sa_node_text(node, "change"),
                                sa_node_text(node, "schema"), sa_node_text(node, "table"),
                                sa_node_text(node, "column"), sa_node_text(node, "before"),
                                sa_node_text(node, "after") };

        if (drift.source && drift.change)
            g_ptr_array_add(texts, (gpointer)sa_drift_text(arena, &drift));
    }
    return texts;
}

static void
put_details(GString *out, const char *label, const GPtrArray *texts, guint most)
{
    for (guint i = 0; i < MIN(texts->len, most); i++)
        sa_append_line(out, "    %s: %s", label, (const char *)texts->pdata[i]);
    if (texts->len > most)
        sa_append_line(out, "    %s: and %u more, which history --all lists", label, texts->len - most);
}

static void
put_text(SaArena *arena, GString *out, const char *run, const SaNode *report, gboolean all)
{
    put_row(out, run, report);
    put_details(out, "not checked", problem_texts(arena, report), all ? G_MAXUINT : MOST_PROBLEMS_SHOWN);
    put_details(out, "changed", change_texts(arena, report), all ? G_MAXUINT : MOST_CHANGES_SHOWN);
}

gboolean
sa_history_write(const char *folder, SaHistoryForm form, SaOut *out, GError **error)
{
    g_autoptr(SaArena) names = sa_arena_new();
    const GPtrArray *runs = sa_runs_list(names, folder, error);
    SaJson json = { .out = out };
    gboolean all_read = TRUE;

    if (!runs)
        return FALSE;
    if (form == SA_HISTORY_JSON)
        sa_json_open(&json, NULL, '[', FALSE);
    else
        put_headings(out->text);
    SA_EACH(const char, run, runs) {
        g_autoptr(SaArena) arena = sa_arena_new();
        g_autoptr(GError) failure = NULL;
        const char *path = sa_path_in(arena, folder, run);
        const SaNode *report = sa_run_report(arena, path, &(SaJsonOptions){ .stop_key = "tool" }, &failure);

        if (!report && sa_run_is_gone(path))
            continue;
        if (!report && all_read) {
            g_propagate_error(error, g_steal_pointer(&failure));
            all_read = FALSE;
        }
        if (form == SA_HISTORY_JSON)
            put_json(&json, run, report);
        else
            put_text(arena, out->text, run, report, form == SA_HISTORY_FULL);
        sa_out_flush(out, FALSE);
    }
    if (form == SA_HISTORY_JSON)
        sa_json_close(&json, ']');
    return all_read;
}
