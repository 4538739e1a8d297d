#include "report/summary-findings.h"

#include "base/text.h"
#include "report/groups.h"

enum {
    FINDING_LINES = 30,
    MOST_EXAMPLES = 4,
    MOST_OBJECTS_NAMED = 2,
    MOST_TENANTS_NAMED = 3,
};

typedef struct {
    const SaResult *result;
    SaStyle style;
    SaOut *out;
    SaArena *arena;
    const char *usual_schema; /* The one that goes without saying, or NULL. */
    gboolean is_cut;          /* Some finding is not shown. */
} Printer;

void
sa_summary_paint(GString *text, SaStyle style, SaSeverity severity, const char *word)
{
    static const char *const colours[] = {
        [SA_SEVERITY_OFF] = "32",
        [SA_SEVERITY_NOTICE] = "36",
        [SA_SEVERITY_WARNING] = "33",
        [SA_SEVERITY_ERROR] = "31",
    };

    if (style.colour)
        g_string_append_printf(text, "\033[1;%sm%s\033[0m", colours[severity], word);
    else
        g_string_append(text, word);
}

static const char *
number(const Printer *printer, gint64 count)
{
    return sa_count_text(printer->arena, count, "");
}

/* "orders.total", or NULL for a finding with no such object. */
static const char *
object_of(const Printer *printer, const SaFinding *finding)
{
    const char *schema = finding->schema;

    if (!finding->table || finding->step)
        return NULL;
    if (printer->result->tenants > 0 || g_strcmp0(schema, printer->usual_schema) == 0)
        schema = NULL;
    return sa_path_text(printer->arena, schema, finding->table, finding->column);
}

static void
append_objects(Printer *printer, GString *line, const SaFinding *const *findings, guint count)
{
    for (guint i = 0; i < MIN(count, MOST_OBJECTS_NAMED); i++) {
        const char *object = object_of(printer, findings[i]);

        if (!object)
            break;
        if (i > 0)
            g_string_append(line, ", ");
        g_string_append(line, object);
    }
    if (count > MOST_OBJECTS_NAMED) {
        g_string_append_printf(line, " and %s more", number(printer, count - MOST_OBJECTS_NAMED));
        printer->is_cut = TRUE;
    }
}

static void
append_rows(const Printer *printer, GString *line, const SaFinding *finding)
{
    const char *unfit = sa_count_text(printer->arena, finding->rows_unfit, "row");
    const char *checked = number(printer, finding->rows_checked);

    if (finding->rule == SA_RULE_SEQUENCE_BEHIND)
        g_string_append_printf(line, " has %s ahead today, of %s", unfit, checked);
    else
        g_string_append_printf(line, " loses %s today, of %s", unfit, checked);
}

/* One line for findings that have the same message. It starts with their place, if they have one, so that editors and
 * CI logs link to it. */
static void
put_line(Printer *printer, const SaFinding *const *findings, guint count)
{
    const SaFinding *first = findings[0];
    g_autoptr(GString) line = g_string_new("  ");

    if (first->place.file && first->place.line)
        g_string_printf(line, "%s:%u: ", first->place.file, first->place.line);
    else if (first->place.file)
        g_string_printf(line, "%s: ", first->place.file);
    const gsize start = line->len;
    append_objects(printer, line, findings, count);
    if (printer->result->tenants > 0 && first->target_schema)
        g_string_append_printf(line, " in %s", first->target_schema);
    if (first->rows_unfit > 0)
        append_rows(printer, line, first);
    if (line->len > start)
        g_string_append(line, ": ");
    g_string_append(line, first->message);
    if (first->waiver)
        g_string_append_printf(line, " Waived by %s until %s [waiver %s].", first->waiver->owner,
                               first->waiver->expires, first->waiver->section.name);
    sa_append_line(printer->out->text, "%s", line->str);
}

static void
put_heading(const Printer *printer, const SaGroup *group)
{
    const SaFinding *first = group->first;
    const SaRule *rule = &sa_rules[first->rule];
    g_autoptr(GString) heading = g_string_new(rule->id);

    if (rule->code)
        g_string_append_printf(heading, " %s", rule->code);
    if (first->cause)
        g_string_append_printf(heading, " (%s)", first->cause);
    g_string_append_printf(heading, ": %s", number(printer, group->findings->len));
    if (first->rows_unfit == 0)
        g_string_append(heading, "; no existing row is affected");
    sa_summary_paint(printer->out->text, printer->style, first->severity, sa_severity_names[first->severity]);
    sa_append_line(printer->out->text, " %s", heading->str);
}

static void
put_whole_groups(Printer *printer, const GPtrArray *groups)
{
    SA_EACH(const SaGroup, group, groups) {
        put_heading(printer, group);
        SA_EACH(const SaFinding, finding, group->findings) {
            put_line(printer, &finding, 1);
            sa_out_flush(printer->out, FALSE);
        }
    }
}

static void
put_examples(Printer *printer, const SaGroup *group, guint most)
{
    const GPtrArray *examples = sa_group_split_by_message(printer->arena, group, most);
    guint shown = 0;

    put_heading(printer, group);
    SA_EACH(const SaGroup, example, examples) {
        put_line(printer, (const SaFinding *const *)example->findings->pdata, example->findings->len);
        shown += example->findings->len;
    }
    if (shown < group->findings->len)
        printer->is_cut = TRUE;
}

static void
put_counts_of_the_rest(Printer *printer, const guint counts[SA_N_RULES])
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();

    for (SaRuleId rule = 0; rule < SA_N_RULES; rule++)
        if (counts[rule] > 0)
            g_ptr_array_add(parts,
                            sa_arena_printf(printer->arena, "%s %s", number(printer, counts[rule]), sa_rules[rule].id));
    if (parts->len == 0)
        return;
    sa_append_line(printer->out->text, "and %s", sa_list_join(printer->arena, parts, ", "));
    printer->is_cut = TRUE;
}

/* In about so many lines, which the groups share. */
static void
put_groups(Printer *printer, const GPtrArray *groups, guint lines)
{
    guint not_shown[SA_N_RULES] = { 0 };

    if (printer->style.all) {
        put_whole_groups(printer, groups);
        return;
    }
    for (guint i = 0; i < groups->len; i++) {
        const SaGroup *group = groups->pdata[i];
        const guint share = CLAMP(lines / (groups->len - i), 2, MOST_EXAMPLES + 1);
        const guint examples = MIN(share - 1, group->findings->len);

        if (lines < 2) {
            not_shown[group->first->rule] += group->findings->len;
            continue;
        }
        put_examples(printer, group, examples);
        lines -= MIN(lines, examples + 1);
    }
    put_counts_of_the_rest(printer, not_shown);
}

static void
put_tenant_group(Printer *printer, const SaTenantGroup *group)
{
    const SaFinding *worst = group->findings->pdata[0];
    g_autoptr(GString) line = g_string_new(group->schemas->pdata[0]);

    for (guint i = 1; i < MIN(group->schemas->len, MOST_TENANTS_NAMED); i++)
        g_string_append_printf(line, ", %s", (const char *)group->schemas->pdata[i]);
    if (group->schemas->len > MOST_TENANTS_NAMED) {
        g_string_append_printf(line, " and %s more", number(printer, group->schemas->len - MOST_TENANTS_NAMED));
        printer->is_cut = TRUE;
    }
    if (group->has_new_finding && printer->result->baseline)
        g_string_append(line, " (new)");
    g_string_append_printf(line, ": %s %s: %s", sa_rules[group->example->rule].id, object_of(printer, group->example),
                           group->example->message);
    if (group->findings->len > 1) {
        g_string_append_printf(line, " (and %s)",
                               sa_count_text(printer->arena, group->findings->len - 1, "other finding"));
        printer->is_cut = TRUE;
    }
    sa_summary_paint(printer->out->text, printer->style, worst->severity, sa_severity_names[worst->severity]);
    sa_append_line(printer->out->text, " %s", line->str);
}

static void
put_tenants(Printer *printer, const SaGroups *groups, guint lines)
{
    const GPtrArray *ways = groups->tenant_groups;

    if (ways->len == 0)
        return;
    sa_append_line(printer->out->text, "Tenants that differ: %s of %s, in %s.",
                   number(printer, groups->differing_tenants),
                   number(printer, MAX(printer->result->tenants, groups->differing_tenants)),
                   sa_count_text(printer->arena, ways->len, "way"));
    for (guint i = 0; i < MIN(ways->len, lines); i++)
        put_tenant_group(printer, ways->pdata[i]);
    if (ways->len > lines)
        printer->is_cut = TRUE;
}

static void
put_open_findings(Printer *printer, const SaGroups *groups)
{
    const GPtrArray *const parts[] = { groups->new_findings, groups->tenant_groups, groups->continuing };
    GString *text = printer->out->text;
    guint parts_in_use = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i]->len > 0)
            parts_in_use++;
    if (parts_in_use == 0)
        return;
    g_string_append_c(text, '\n');
    if (groups->new_findings->len > 0 && printer->result->baseline)
        g_string_append(text, "New:\n");
    put_groups(printer, groups->new_findings, FINDING_LINES / parts_in_use);
    put_tenants(printer, groups, FINDING_LINES / parts_in_use);
    if (groups->continuing->len > 0 && groups->new_findings->len > 0)
        g_string_append(text, "Continuing:\n");
    put_groups(printer, groups->continuing, FINDING_LINES / parts_in_use);
    g_string_append_c(text, '\n');
}

/* The schema of all the first source's tables, or NULL if they have several. */
static const char *
only_schema(const SaResult *result)
{
    if (result->sources->len == 0)
        return NULL;
    const SaCatalog *catalog = ((const SaSourceUse *)result->sources->pdata[0])->catalog;

    if (!catalog || catalog->tables->len == 0)
        return NULL;
    const SaTable *first = catalog->tables->pdata[0];
    const SaTable *last = catalog->tables->pdata[catalog->tables->len - 1];
    return first->schema == last->schema ? first->schema : NULL;
}

gboolean
sa_summary_findings(const SaResult *result, SaStyle style, SaOut *out)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    Printer printer = {
        .result = result, .style = style, .out = out, .arena = arena, .usual_schema = only_schema(result)
    };
    const SaGroups *groups = sa_groups_new(arena, result, !style.all);

    put_open_findings(&printer, groups);
    if (style.all && groups->waived->len > 0) {
        g_string_append(out->text, "Waived:\n");
        put_whole_groups(&printer, groups->waived);
        g_string_append_c(out->text, '\n');
    }
    return !printer.is_cut;
}
