/* Recording what the rules find, and what they accept. */
#include "rules/audit.h"

#include "base/hash.h"
#include "base/text.h"

#include <string.h>

enum {
    /* An enum's spelling has no limit, a spreadsheet's cell has one, and a report repeats it for each column. */
    LONGEST_SIDE = 1000
};

SaFinding *
sa_result_find(SaResult *result, const SaFinding *like)
{
    const SaSeverity chosen = result->job->severities[like->rule];

    if (chosen == SA_OFF)
        return NULL;
    SaFinding *finding = sa_arena_make(result->arena, SaFinding, 1);
    *finding = *like;
    finding->severity = chosen ? chosen : like->severity ? like->severity : sa_rules[like->rule].severity;
    finding->rows_checked = finding->rows_unfit = -1;
    finding->expected = sa_abridge_to(result->arena, like->expected, LONGEST_SIDE);
    finding->actual = sa_abridge_to(result->arena, like->actual, LONGEST_SIDE);
    if (like->verdict && !like->witness)
        finding->witness = like->verdict->witness;
    if (like->verdict)
        finding->suggestion = like->verdict->suggestion;
    g_ptr_array_add(result->findings, finding);
    return finding;
}

SaFinding *
sa_audit_find(SaAudit *audit, const SaFinding *like, const char *format, ...)
{
    SaFinding *finding = sa_result_find(audit->result, like);
    va_list arguments;

    va_start(arguments, format);
    if (finding)
        finding->message = sa_arena_vprintf(audit->arena, format, arguments);
    va_end(arguments);
    return finding;
}

gboolean
sa_audit_first_time(SaAudit *audit, char *text)
{
    g_autofree char *given = text;

    return !g_hash_table_contains(audit->once, given) &&
           g_hash_table_add(audit->once, sa_arena_text(audit->arena, given));
}

void
sa_finding_identify(const SaJob *job, SaFinding *finding, GHashTable *taken)
{
    const SaVerdict *verdict = finding->verdict;
    const char *const texts[] = {
        job->section.name, sa_rules[finding->rule].id,       finding->schema, finding->table,
        finding->column,   finding->target_schema,           finding->step,   finding->cause,
        finding->identity, verdict ? verdict->digest : NULL,
    };
    guint twins = 0;
    SaHash hash;

    sa_hash_start(&hash);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        sa_hash_add_text(&hash, texts[i]);
    SaHash twin = hash;
    sa_hash_finish(&hash, finding->id, sizeof(finding->id));
    gpointer first = NULL, count = NULL;
    if (taken &&
        g_hash_table_lookup_extended(taken, finding->id, &first, &count)) { /* As of one statement made twice. */
        twins = GPOINTER_TO_UINT(count) + 1;
        sa_hash_add_number(&twin, twins);
        sa_hash_finish(&twin, finding->id, sizeof(finding->id));
    }
    if (taken)
        g_hash_table_insert(taken, first ? first : finding->id, GUINT_TO_POINTER(twins));
}

static guint
roles_of(const SaTable *table, const SaColumn *column)
{
    guint roles = column->flags & SA_COLUMN_IDENTITY ? SA_ONLY_AUTO_INCREMENT : 0;

    SA_EACH(const SaConstraint, constraint, table->constraints)
        SA_EACH(const SaPart, part, constraint->parts)
            if (part->column == column)
                roles |= constraint->kind == SA_FOREIGN_KEY          ? SA_ONLY_FOREIGN_KEY
                         : constraint->flags & SA_CONSTRAINT_PRIMARY ? SA_ONLY_PRIMARY_KEY
                                                                     : 0;
    return roles;
}

const SaVerdict *
sa_audit_judge(SaAudit *audit, const SaType *from, const SaType *to, const SaTable *table, const SaColumn *column)
{
    const SaVerdict *verdict = sa_lattice_judge(audit->lattice, from, to);

    if (!verdict->causes || !sa_lattice_edges_for(audit->lattice, verdict)->len)
        return verdict;
    const SaScope scope = { table->schema, table->name, column->name, roles_of(table, column) };
    return sa_lattice_review(audit->lattice, verdict, &scope);
}

/* It has the id that the difference would have with no edge, and stands only if a probe finds a row. */
static void
check_bets(SaAudit *audit, const SaVerdict *verdict, SaFinding template, SaColumnOf at)
{
    guint causes = 0;

    SA_EACH(const SaLoss, loss, verdict->bets)
        causes |= loss->cause;
    if (!causes || !audit->job->probe || template.step) /* A flow's values are in no table yet. */
        return;
    g_autofree char *cause_names = sa_mask_text(causes, sa_cause_names, " and ");
    template.verdict = verdict->strict;
    template.cause = verdict->strict->cause_text;
    template.tentative = TRUE;
    SaFinding *finding = sa_audit_find(audit, &template, "%s The reviewed edge %s allows %s only while every row fits.",
                                       verdict->strict->advice, verdict->edge, cause_names);
    sa_audit_ask_bets(audit, finding, at, verdict);
}

void
sa_audit_accept(SaAudit *audit, const SaVerdict *verdict, const SaFinding *like, SaColumnOf at)
{
    if (verdict->outcome == SA_WIDENING) {
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(audit->accepted, verdict));

        g_hash_table_insert(audit->accepted, (gpointer)verdict, GUINT_TO_POINTER(count + 1));
    }
    check_bets(audit, verdict, *like, at);
    if (verdict->caveats)
        sa_audit_list_caveats(audit, verdict, like, at);
}

static int
compare_coercions(gconstpointer a, gconstpointer b)
{
    const SaCoercion *x = *(SaCoercion *const *)a, *y = *(SaCoercion *const *)b;
    int order = strcmp(x->from, y->from);

    order = order ? order : strcmp(x->to, y->to);
    return order ? order : g_strcmp0(x->edge, y->edge);
}

void
sa_audit_count_coercions(SaAudit *audit)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    const SaVerdict *verdict = NULL;
    SaCoercion *last = NULL;
    gpointer count = NULL;
    GHashTableIter each;

    for (g_hash_table_iter_init(&each, audit->accepted); g_hash_table_iter_next(&each, (gpointer *)&verdict, &count);) {
        SaCoercion *coercion = sa_arena_make(audit->arena, SaCoercion, 1);

        *coercion =
            (SaCoercion){ verdict->from->neutral, verdict->to->neutral, verdict->edge, GPOINTER_TO_UINT(count) };
        g_ptr_array_add(all, coercion);
    }
    g_ptr_array_sort(all, compare_coercions);
    SA_EACH(SaCoercion, coercion, all) /* Several native pairs may be one neutral pair. */
        if (last && compare_coercions(&last, &coercion) == 0)
            last->count += coercion->count;
        else
            g_ptr_array_add(audit->result->coercions, last = coercion);
}
