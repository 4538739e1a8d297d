/* Findings by rule and cause, each group with its count and a few examples. */
#include "report/summary.h"

enum {
    MOST_EXAMPLES = 4,
    MOST_NAMED = 2,
};

/* Findings that are alike, in the order of their first. */
typedef struct {
    const SaFinding *first;
    GPtrArray *findings;
} Group;

static guint
hash_cause(gconstpointer data)
{
    const SaFinding *finding = data;

    return finding->rule * 64 + finding->severity + (finding->cause ? g_str_hash(finding->cause) : 0);
}

static gboolean
share_cause(gconstpointer a, gconstpointer b)
{
    const SaFinding *x = a, *y = b;

    return x->rule == y->rule && x->severity == y->severity && g_strcmp0(x->cause, y->cause) == 0 &&
           (x->rows_unfit > 0) == (y->rows_unfit > 0) && (x->rows_unfit < 0) == (y->rows_unfit < 0);
}

static guint
hash_message(gconstpointer data)
{
    const SaFinding *finding = data;

    /* One with a place, or with rows at stake, has a line of its own. */
    return finding->place.file || finding->rows_unfit > 0 ? g_direct_hash(finding) : g_str_hash(finding->message);
}

static gboolean
share_message(gconstpointer a, gconstpointer b)
{
    const SaFinding *x = a, *y = b;

    return x == y || (!x->place.file && x->rows_unfit <= 0 && g_str_equal(x->message, y->message));
}

static GPtrArray *
group_by(SaArena *arena, const GPtrArray *findings, GHashFunc hash, GEqualFunc equal, guint most)
{
    g_autoptr(GHashTable) found = g_hash_table_new(hash, equal);
    GPtrArray *groups = sa_arena_list(arena);

    SA_EACH(SaFinding, finding, findings) {
        Group *group = g_hash_table_lookup(found, finding);

        if (!group && groups->len == most)
            continue;
        if (!group) {
            group = sa_arena_make(arena, Group, 1);
            *group = (Group){ finding, sa_arena_list(arena) };
            g_hash_table_insert(found, finding, group);
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group->findings, finding);
    }
    return groups;
}

/* A line with a place starts with it, so that editors and CI logs link to it. */
static void
put_example(SaSummary *summary, const SaFinding *const *findings, guint count)
{
    g_autoptr(GString) line = g_string_new(NULL);
    const SaFinding *first = findings[0];

    if (first->place.file)
        g_string_printf(line, first->place.line ? "%s:%u: " : "%s: ", first->place.file, first->place.line);
    else
        g_string_append(line, "  ");
    const gsize start = line->len;
    for (guint i = 0; i < MIN(count, MOST_NAMED) && sa_summary_object(summary, findings[i]); i++)
        g_string_append_printf(line, "%s%s", i ? ", " : "", sa_summary_object(summary, findings[i]));
    if (count > MOST_NAMED)
        g_string_append_printf(line, " and %s more", sa_count_text(summary->arena, count - MOST_NAMED, ""));
    if (summary->result->tenants && first->target_schema)
        g_string_append_printf(line, " in %s", first->target_schema);
    if (first->rows_unfit > 0)
        g_string_append_printf(
            line, first->rule == SA_RULE_SEQUENCE_BEHIND ? " has %s ahead today, of %s" : " loses %s today, of %s",
            sa_count_text(summary->arena, first->rows_unfit, "row"),
            sa_count_text(summary->arena, first->rows_checked, ""));
    if (line->len > start)
        g_string_append(line, ": ");
    g_string_append(line, first->message);
    if (first->waiver)
        g_string_append_printf(line, " Waived by %s until %s [waiver %s].", first->waiver->owner,
                               first->waiver->expires, first->waiver->section.name);
    sa_append_line(summary->out->text, "%s", line->str);
    summary->is_cut = summary->is_cut || count > MOST_NAMED;
}

static void
put_heading(const SaSummary *summary, const Group *group)
{
    const SaFinding *first = group->first;
    const SaRule *rule = &sa_rules[first->rule];

    sa_summary_paint(summary, first->severity, sa_severity_names[first->severity]);
    sa_append_line(summary->out->text, " %s%s%s%s%s%s: %s%s", rule->id, rule->code ? " " : "",
                   rule->code ? rule->code : "", first->cause ? " (" : "", first->cause ? first->cause : "",
                   first->cause ? ")" : "", sa_count_text(summary->arena, group->findings->len, ""),
                   first->rows_unfit ? "" : ", no row yet");
}

static void
put_group(SaSummary *summary, const Group *group, guint examples)
{
    guint shown = 0;

    put_heading(summary, group);
    for (guint i = 0; summary->style.all && i < group->findings->len; i++, shown++) {
        put_example(summary, (const SaFinding *const *)group->findings->pdata + i, 1);
        sa_out_flush(summary->out, FALSE);
    }
    const GPtrArray *alike =
        summary->style.all ? NULL : group_by(summary->arena, group->findings, hash_message, share_message, examples);
    SA_EACH(const Group, example, alike) {
        put_example(summary, (const SaFinding *const *)example->findings->pdata, example->findings->len);
        shown += example->findings->len;
    }
    summary->is_cut = summary->is_cut || shown < group->findings->len;
}

void
sa_summary_groups(SaSummary *summary, const GPtrArray *findings, guint lines)
{
    const GPtrArray *groups = group_by(summary->arena, findings, hash_cause, share_cause, G_MAXUINT);
    g_autoptr(GString) rest = g_string_new(NULL);
    guint counts[SA_N_RULES] = { 0 }, left = groups->len;

    SA_EACH(const Group, group, groups) {
        const guint examples = MIN(CLAMP(lines / left, 2, MOST_EXAMPLES + 1) - 1, group->findings->len);

        left--;
        if (lines < 2 && !summary->style.all) {
            counts[group->first->rule] += group->findings->len;
            continue;
        }
        put_group(summary, group, examples);
        lines -= MIN(lines, examples + 1);
    }
    for (SaRuleId rule = 0; rule < SA_N_RULES; rule++)
        if (counts[rule])
            g_string_append_printf(rest, "%s %s %s", rest->len ? "," : "and",
                                   sa_count_text(summary->arena, counts[rule], ""), sa_rules[rule].id);
    if (rest->len)
        sa_append_line(summary->out->text, "%s", rest->str);
    summary->is_cut = summary->is_cut || rest->len;
}
