/* What an operator reads at 7 a.m.: the verdict and the coverage, then what is new, on about one screen. */
#include "report/summary.h"

#include <string.h>

enum {
    FINDING_LINES = 30,
    MOST_OF_A_LIST = 5,
};

void
sa_summary_paint(const SaSummary *summary, SaSeverity severity, const char *word)
{
    static const char *const colours[] = {
        [SA_SEVERITY_OFF] = "32", [SA_SEVERITY_NOTICE] = "36", [SA_SEVERITY_WARNING] = "33", [SA_SEVERITY_ERROR] = "31"
    };

    if (summary->style.colour)
        g_string_append_printf(summary->out->text, "\033[1;%sm%s\033[0m", colours[severity], word);
    else
        g_string_append(summary->out->text, word);
}

const char *
sa_summary_object(const SaSummary *summary, const SaFinding *finding)
{
    return finding->table && !finding->step
               ? sa_path_text(summary->arena,
                              g_strcmp0(finding->schema, summary->schema) == 0 || summary->result->tenants
                                  ? NULL
                                  : finding->schema,
                              finding->table, finding->column)
               : NULL;
}

static void
put_verdict(const SaSummary *summary)
{
    static const SaSeverity colours[] = { SA_SEVERITY_OFF, SA_SEVERITY_ERROR, SA_SEVERITY_WARNING };
    static const char *const words[] = { "PASS", "FAIL", "INCOMPLETE" };
    const SaResult *result = summary->result;
    const SaStatus status = sa_result_status(result);
    const SaCounts counts = sa_result_counts(result);
    GString *out = summary->out->text;

    g_string_append_printf(out, "%s: ", result->job->section.name);
    sa_summary_paint(summary, colours[status], words[status]);
    for (SaSeverity severity = SA_SEVERITY_ERROR; severity >= SA_SEVERITY_NOTICE; severity--)
        if (counts.open[severity])
            g_string_append_printf(out, ", %s",
                                   sa_count_text(summary->arena, counts.open[severity], sa_severity_names[severity]));
    if (counts.waived)
        g_string_append_printf(out, ", %s waived", sa_count_text(summary->arena, counts.waived, ""));
    if (result->baseline) {
        g_string_append_printf(out, " (%s new, %s resolved", sa_count_text(summary->arena, counts.fresh, ""),
                               sa_count_text(summary->arena, result->resolved->len, ""));
        if (result->suppressed->len > 0)
            g_string_append_printf(out, ", %s suppressed", sa_count_text(summary->arena, result->suppressed->len, ""));
        g_string_append_printf(out, " since %s)", result->baseline);
    }
    g_string_append_c(out, '\n');
}

static const char *
left_out(SaArena *arena, guint tables, guint columns, const char *how)
{
    return tables || columns
               ? sa_arena_printf(arena, "; %s %s",
                                 sa_count_text(arena, tables ? tables : columns, tables ? "table" : "column"), how)
               : "";
}

static void
put_coverage(const SaSummary *summary)
{
    const SaResult *result = summary->result;
    SaArena *arena = summary->arena;
    gint64 files = 0, statements = 0, unjudged = 0;

    SA_EACH(const SaSourceUse, use, result->sources)
        if (use->catalog)
            sa_append_line(summary->out->text, "  %s %s (%s %.*s): checked %s, %s%s%s",
                           use->source == result->job->target && use->source != result->job->source ? "to  " : "from",
                           use->source->section.name, use->catalog->dialect.server,
                           (int)strcspn(use->catalog->server_version, " -"), use->catalog->server_version,
                           sa_count_text(arena, use->tables.checked, "table"),
                           sa_count_text(arena, use->columns.checked, "column"),
                           left_out(arena, use->tables.excluded, use->columns.excluded, "excluded"),
                           left_out(arena, use->tables.unreadable, use->columns.unreadable, "unreadable"));
    SA_EACH(const SaInput, input, result->inputs) {
        files += !input->is_flow;
        statements += sa_input_statements(input);
        unjudged += sa_input_unjudged(input);
    }
    if (files)
        sa_append_line(summary->out->text, "  contracts: %s in %s; %s with no type to judge",
                       sa_count_text(arena, statements, "statement"), sa_count_text(arena, files, "file"),
                       sa_count_text(arena, unjudged, ""));
    if (result->flows->len)
        sa_append_line(summary->out->text, "  flows: %s in %s", sa_count_text(arena, result->formats->len, "step"),
                       sa_count_text(arena, result->flows->len, "file"));
}

/* Whether a list's item is shown. In place of the first that is not, says how many are left. */
static gboolean
shows_item(const SaSummary *summary, const GPtrArray *list, guint index, const char *label)
{
    if (summary->style.all || index < MOST_OF_A_LIST)
        return index < list->len;
    if (index < list->len)
        sa_append_line(summary->out->text, "%s: and %s more", label,
                       sa_count_text(summary->arena, list->len - index, ""));
    return FALSE;
}

static void
put_texts(const SaSummary *summary, const GPtrArray *texts, const char *label)
{
    for (guint i = 0; shows_item(summary, texts, i, label); i++)
        sa_append_line(summary->out->text, "%s: %s", label, (const char *)texts->pdata[i]);
}

static void
put_findings(SaSummary *summary)
{
    const SaResult *result = summary->result;
    GPtrArray *fresh = sa_arena_list(summary->arena), *old = sa_arena_list(summary->arena),
              *tenants = sa_arena_list(summary->arena);

    SA_EACH(SaFinding, finding, result->findings)
        if (!finding->waiver)
            g_ptr_array_add(result->tenants && finding->target_schema && !summary->style.all ? tenants
                            : finding->continuing                                            ? old
                                                                                             : fresh,
                            finding);
    const guint parts = (fresh->len > 0) + (old->len > 0) + (tenants->len > 0);
    if (parts)
        g_string_append_c(summary->out->text, '\n');
    if (fresh->len && result->baseline)
        g_string_append(summary->out->text, "New:\n");
    sa_summary_groups(summary, fresh, FINDING_LINES / MAX(parts, 1));
    sa_summary_tenants(summary, tenants, FINDING_LINES / MAX(parts, 1));
    if (old->len && fresh->len)
        g_string_append(summary->out->text, "Continuing:\n");
    sa_summary_groups(summary, old, FINDING_LINES / MAX(parts, 1));
    if (parts)
        g_string_append_c(summary->out->text, '\n');
}

static void
put_waived(SaSummary *summary)
{
    GPtrArray *waived = sa_arena_list(summary->arena);

    SA_EACH(SaFinding, finding, summary->result->findings)
        if (finding->waiver)
            g_ptr_array_add(waived, finding);
    if (waived->len == 0)
        return;
    g_string_append(summary->out->text, "Waived:\n");
    sa_summary_groups(summary, waived, FINDING_LINES);
    g_string_append_c(summary->out->text, '\n');
}

static void
put_suppressed(const SaSummary *summary)
{
    const GPtrArray *suppressed = summary->result->suppressed;

    for (guint i = 0; shows_item(summary, suppressed, i, "suppressed"); i++) {
        const SaPastFinding *gone = suppressed->pdata[i];
        const char *object = sa_path_text(summary->arena, gone->schema, gone->table, gone->column);

        sa_append_line(summary->out->text, "suppressed: %s%s%s is hidden by the config, not mended", gone->rule,
                       *object ? " " : "", object);
    }
}

/* Names the columns that no probe has settled and no finding tells of. */
static void
put_caveat(const SaSummary *summary, SaCaveat caveat)
{
    SaArena *arena = summary->arena;
    const SaCaveatColumn *first = NULL;
    guint others = 0;

    SA_EACH(const SaCaveatColumn, listed, summary->result->caveats[caveat]) {
        if (!sa_caveat_is_open(listed))
            continue;
        if (first)
            others++;
        else
            first = listed;
    }
    if (!first)
        return;
    const char *columns = sa_path_text(arena, first->table->name, first->column->name, NULL);
    if (others > 0)
        columns = sa_arena_printf(arena, "%s and %s more", columns, sa_count_text(arena, others, ""));
    sa_append_line(summary->out->text, "caveat %s (%s): %s", sa_caveat_names[caveat], columns,
                   sa_caveat_effects[caveat]);
}

static void
put_accepted(const SaSummary *summary)
{
    const SaResult *result = summary->result;
    SaArena *arena = summary->arena;
    gint64 accepted = 0, reviewed = 0;

    for (SaCaveat caveat = 0; caveat < SA_N_CAVEATS; caveat++)
        put_caveat(summary, caveat);
    SA_EACH(const SaCoercion, coercion, result->coercions) {
        accepted += coercion->count;
        reviewed += coercion->edge ? coercion->count : 0;
    }
    if (accepted)
        sa_append_line(summary->out->text, "accepted: %s%s", sa_count_text(arena, accepted, "widening"),
                       reviewed ? sa_arena_printf(arena, ", %s by reviewed edges", sa_count_text(arena, reviewed, ""))
                                : "");
    for (guint i = 0; shows_item(summary, result->unused_edges, i, "note"); i++)
        sa_append_line(summary->out->text, "note: [coercion %s] is unused: it accepted nothing in this job",
                       ((const SaSection *)result->unused_edges->pdata[i])->name);
}

const char *
sa_drift_text(SaArena *arena, const SaDrift *drift)
{
    return sa_arena_printf(
        arena, "%s %s %s%s%s%s%s", drift->source, sa_path_text(arena, drift->schema, drift->table, drift->column),
        drift->change, drift->before || drift->after ? ": " : "", drift->before ? sa_shorten(arena, drift->before) : "",
        drift->before && drift->after ? " -> " : "", drift->after ? sa_shorten(arena, drift->after) : "");
}

/* That of all the first source's tables. */
static const char *
only_schema(const SaResult *result)
{
    const SaCatalog *catalog = result->sources->len ? ((const SaSourceUse *)result->sources->pdata[0])->catalog : NULL;

    if (!catalog || !catalog->tables->len)
        return NULL;
    const SaTable *first = catalog->tables->pdata[0], *last = catalog->tables->pdata[catalog->tables->len - 1];
    return first->schema == last->schema ? first->schema : NULL;
}

void
sa_report_summary(const SaResult *result, SaStyle style, SaOut *out)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    SaSummary summary = { result, style, out, arena, only_schema(result), FALSE };

    put_verdict(&summary);
    put_coverage(&summary);
    put_texts(&summary, result->problems, "not checked");
    put_findings(&summary);
    if (style.all)
        put_waived(&summary);
    put_suppressed(&summary);
    for (guint i = 0; shows_item(&summary, result->drift, i, "changed"); i++)
        sa_append_line(out->text, "changed: %s", sa_drift_text(arena, result->drift->pdata[i]));
    put_accepted(&summary);
    put_texts(&summary, result->notes, "note");
    if (summary.is_cut)
        g_string_append(out->text, "--all lists every finding.\n");
    if (result->folder)
        sa_append_line(out->text, "report: %s", result->folder);
}
