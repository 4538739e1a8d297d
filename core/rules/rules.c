/* The order in which a job is judged. */
#include "rules/audit.h"

static guint
hash_question(gconstpointer data)
{
    const SaProbe *probe = &((const SaQuestion *)data)->probe;

    return g_direct_hash(probe->column) * 31 + g_direct_hash(probe->parts) + probe->kind;
}

static gboolean
equal_limits(const SaLimit *a, const SaLimit *b)
{
    return a->kind == b->kind && a->number == b->number && a->text == b->text && a->labels == b->labels;
}

static gboolean
equal_questions(gconstpointer a, gconstpointer b)
{
    const SaProbe *x = &((const SaQuestion *)a)->probe, *y = &((const SaQuestion *)b)->probe;
    gboolean equal = x->kind == y->kind && x->column == y->column && x->parts == y->parts && x->n_limits == y->n_limits;

    for (guint i = 0; equal && i < x->n_limits; i++)
        equal = equal_limits(&x->limits[i], &y->limits[i]);
    return equal;
}

static void
judge(SaAudit *audit)
{
    const SaResult *result = audit->result;
    const SaCatalog *source = sa_result_catalog(result, audit->job->source);
    const SaCatalog *target = sa_result_catalog(result, audit->job->target);

    sa_audit_exclude(audit);
    /* An empty catalog is more likely a wrong address than a schema with every table missing. */
    if (source && target && source->tables->len && target->tables->len)
        sa_judge_target(audit, source, target);
    if (source && source->tables->len)
        sa_judge_contracts(audit, source);
    SA_EACH(const SaFlow, flow, result->flows)
        sa_judge_flow(audit, flow);
    SA_EACH(const SaSourceUse, use, result->sources)
        if (use->catalog)
            sa_judge_foreign_key_types(audit, use);
    sa_audit_tally(audit);
    sa_audit_count_coercions(audit);
}

void
sa_rules_apply(SaResult *result, const GPtrArray *edges)
{
    g_autoptr(SaArena) scratch = sa_arena_new();
    SaAudit audit = { result, result->job, result->arena, .lattice = sa_lattice_new(result->arena, edges) };
    GHashTable **const by_address[] = { &audit.left_out, &audit.explained, &audit.accepted, &audit.directories,
                                        &audit.indexes };

    for (gsize i = 0; i < G_N_ELEMENTS(by_address); i++)
        *by_address[i] = sa_arena_map(scratch, NULL, NULL);
    for (SaCaveat caveat = 0; caveat < SA_N_CAVEATS; caveat++)
        audit.caveat_columns[caveat] = sa_arena_map(scratch, NULL, NULL);
    audit.needs_column_caveats = sa_job_needs_column_caveats(result->job);
    audit.questions = sa_arena_map(scratch, hash_question, equal_questions);
    audit.once = sa_arena_map(scratch, g_str_hash, g_str_equal);
    result->edges = edges;
    result->lattice_version = SA_LATTICE_VERSION;
    result->lattice_sha256 = sa_lattice_fingerprint(audit.lattice);
    judge(&audit);
    SA_EACH(SaEdge, edge, result->job->target && !result->problems->len ? edges : NULL)
        if (!sa_lattice_used(audit.lattice, edge))
            g_ptr_array_add(result->unused_edges, edge);
    GHashTable *ids = sa_arena_map(scratch, g_str_hash, g_str_equal);
    SA_EACH(SaFinding, finding, result->findings)
        sa_finding_identify(result->job, finding, ids);
}

/* Rows at stake come first, and a finding that has none today last. */
static int
stake_of(const SaFinding *finding)
{
    return finding->rows_unfit > 0 ? 0 : finding->rows_unfit < 0 ? 1 : 2;
}

static int
compare_findings(gconstpointer a, gconstpointer b)
{
    const SaFinding *x = *(SaFinding *const *)a, *y = *(SaFinding *const *)b;
    int order = (x->waiver != NULL) - (y->waiver != NULL);

    order = order ? order : (int)y->severity - (int)x->severity;
    order = order ? order : stake_of(x) - stake_of(y);
    order = order ? order : (int)x->rule - (int)y->rule;
    return order ? order : (y->rows_unfit > x->rows_unfit) - (y->rows_unfit < x->rows_unfit);
}

static void
drop_tentative_findings(SaResult *result)
{
    guint kept = 0;

    SA_EACH(SaFinding, finding, result->findings)
        if (!finding->tentative)
            result->findings->pdata[kept++] = finding;
    g_ptr_array_set_size(result->findings, (int)kept);
}

void
sa_rules_conclude(SaResult *result)
{
    g_autoptr(SaArena) scratch = sa_arena_new();
    SaWaivers *waivers = sa_waivers_new(scratch, result);

    sa_settle_questions(result);
    SA_EACH(SaFinding, finding, result->findings)
        if (!finding->tentative)
            sa_waivers_apply(waivers, finding);
    sa_conclude_caveats(result, waivers);
    drop_tentative_findings(result);
    sa_waivers_report(waivers);
    g_ptr_array_sort(result->findings, compare_findings);
}
