/* [waiver] sections for a run's open findings, ready to append to jobs.ini. */
#include "archive/history.h"

#include "base/text.h"
#include "types/spelling.h"

#include <string.h>

typedef struct {
    const SaWaiverTerms *terms;
    const char *common; /* The lines that every section ends with. */
    SaOut *out;
} Writer;

/* A line that jobs.ini reads back as the same text. */
static void
append_key(GString *out, const char *key, const char *value)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (strpbrk(value, ";#\"'`"))
        sa_append_quoted(text, value, '"');
    else
        g_string_append(text, value);
    g_string_replace(text, "${", "$${", 0);
    g_string_append_printf(out, "%s = %s\n", key, text->str);
}

static gboolean
put_waiver(const SaNode *report, const SaNode *finding, gpointer data, GError **error G_GNUC_UNUSED)
{
    const Writer *writer = data;
    const char *id = sa_node_text(finding, "id"), *rule = sa_node_text(finding, "rule"),
               *message = sa_node_text(finding, "message");
    g_autoptr(GString) object = g_string_new(NULL);
    GString *out = writer->out->text;

    if (!id || !rule || !message || !sa_node_text(report, "job") || sa_node_first(sa_node_get(finding, "waiver")) ||
        g_str_has_prefix(rule, "waiver-") || (writer->terms->rule && !g_str_equal(rule, writer->terms->rule)))
        return TRUE;
    sa_path_append(object, sa_node_text(finding, "schema"));
    sa_path_append(object, sa_node_text(finding, "table"));
    sa_path_append(object, sa_node_text(finding, "column"));
    g_string_append_c(out, '\n');
    sa_append_line(out, "; %s %s: %s", rule, object->str, message);
    /* With the date and the rows in its name, it can stand beside the waiver that it renews or raises. */
    const gint64 rows = MAX(sa_node_count(finding, "rows_unfit"), 0);
    if (rows > 0)
        sa_append_line(out, "[waiver %s-%s-%" G_GINT64_FORMAT "]", id, writer->terms->expires, rows);
    else
        sa_append_line(out, "[waiver %s-%s]", id, writer->terms->expires);
    append_key(out, "job", sa_node_text(report, "job"));
    sa_append_line(out, "finding = %s", id);
    sa_append_line(out, "rows = %" G_GINT64_FORMAT, rows);
    g_string_append(out, writer->common);
    sa_out_flush(writer->out, FALSE);
    return TRUE;
}

/* An incomplete run may have missed findings, and rows behind those that it has. */
static gboolean
check_complete(SaArena *arena, const char *run, GError **error)
{
    const SaNode *head = sa_run_head(arena, run, error);

    if (!head)
        return FALSE;
    if (!sa_node_has(head, "status", "incomplete"))
        return TRUE;
    const SaNode *problem = sa_node_first(sa_node_get(head, "problems"));
    return sa_fail(error,
                   "the latest run, %s, is incomplete, so nothing is waived. Mend this and run the job again: %s",
                   sa_node_text(head, "run"), problem && problem->text ? problem->text : "see its report");
}

gboolean
sa_waivers_write(const char *folder, const SaWaiverTerms *terms, SaOut *out, GError **error)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    g_autoptr(GString) common = g_string_new(NULL);
    const GPtrArray *runs = sa_runs_list(arena, folder, NULL);

    if (!runs || !runs->len)
        return sa_fail(error, "%s holds no run; run the job first", folder);
    const char *latest = sa_path_in(arena, folder, runs->pdata[runs->len - 1]);
    if (!check_complete(arena, latest, error))
        return FALSE;
    append_key(common, "reason", terms->reason);
    append_key(common, "owner", terms->owner);
    append_key(common, "expires", terms->expires);
    const SaJsonOptions plan = { "coverage", "findings", put_waiver, &(Writer){ terms, common->str, out } };
    return sa_run_report(arena, latest, &plan, error) != NULL;
}
