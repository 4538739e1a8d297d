/* Judging a run again from what it archived, as of its own date and with no database. */
#include "job/job.h"

#include "archive/migrate.h"
#include "base/file.h"
#include "catalog/snapshot.h"
#include "config/config.h"
#include "contracts/read.h"
#include "job/judge.h"
#include "report/report.h"

typedef struct {
    SaSources *sources;
    const char *folder;
    const SaNode *report;
    const SaConfig *config;
    SaResult *result;
    const char *absent_engine; /* One whose provider is not installed. */
} Replay;

static gboolean
load_input(const Replay *replay, const SaNode *file, GError **error)
{
    SaResult *result = replay->result;
    const char *stored = sa_node_text(file, "stored"), *name = sa_node_text(file, "file"),
               *table = sa_node_text(file, "table");
    g_autoptr(GBytes) bytes =
        stored && name ? sa_file_read(sa_path_in(result->arena, replay->folder, stored), SA_INPUT_LIMIT * 2, error)
                       : NULL;

    if (!bytes)
        return !stored || !name;
    if (sa_node_has(file, "kind", "flow"))
        return sa_job_add_flow(replay->config, result, name, bytes, error);
    SaInput *input = sa_arena_make(result->arena, SaInput, 1);
    input->name = name;
    if ((table && !(input->table = sa_path_read(result->arena, &table, NULL, error))) ||
        !sa_contract_read(result->arena, input, bytes, error))
        return FALSE;
    sa_job_add_contract(result, input);
    return TRUE;
}

static gboolean
load_catalog(Replay *replay, const SaNode *source, GError **error)
{
    SaResult *result = replay->result;
    const char *name = sa_node_text(source, "name"), *sha256 = sa_node_text(source, "catalog_sha256");

    if (!name || !sha256)
        return TRUE;
    const SaSource *known = sa_config_source(replay->config, name, error);
    SaCatalog *catalog =
        known
            ? sa_modules_load_snapshot(replay->sources->modules,
                                       sa_path_in(result->arena, replay->folder, sa_catalog_path(result->arena, name)),
                                       error)
            : NULL;
    if (!catalog)
        return FALSE;
    sa_result_use_source(result, known)->catalog =
        sa_arena_own(result->arena, catalog, (GDestroyNotify)sa_catalog_unref);
    replay->absent_engine = catalog->dialect.provider ? replay->absent_engine : catalog->dialect.engine;
    return g_str_equal(catalog->sha256, sha256) ||
           sa_fail(error, "the catalog of %s is not the one that the report names", name);
}

static gboolean
load_answers(const Replay *replay, GError **error)
{
    SaResult *result = replay->result;
    const char *path = sa_path_in(result->arena, replay->folder, SA_ANSWERS);

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) /* The release that filed the run asked nothing. */
        return TRUE;
    g_autoptr(GBytes) bytes = sa_file_map(path, error);
    const SaNode *answers =
        bytes ? sa_json_read(result->arena, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL, error)
              : NULL;
    GHashTable *questions = sa_arena_map(result->arena, g_str_hash, g_str_equal);

    SA_EACH(SaFinding, finding, result->probed)
        g_hash_table_insert(questions, finding->id, finding->planned_probe);
    SA_EACH_NODE(answer, answers) {
        SaPlannedProbe *question =
            sa_node_text(answer, "id") ? g_hash_table_lookup(questions, sa_node_text(answer, "id")) : NULL;

        if (question) {
            question->rows = sa_node_count(answer, "rows_checked");
            question->probe.unfit = sa_node_count(answer, "rows_unfit");
            question->probe.partial = sa_node_has(answer, "partial", "true");
            question->probe.remark = (char *)sa_node_text(answer, "remark");
        }
    }
    return answers != NULL;
}

static gboolean
judge_again(Replay *replay, GError **error)
{
    SaResult *result = replay->result;

    result->started = sa_node_text(replay->report, "started");
    SA_EACH_NODE(file, sa_node_get(sa_node_get(replay->report, "coverage"), "files"))
        if (!load_input(replay, file, error))
            return FALSE;
    SA_EACH_NODE(source, sa_node_get(replay->report, "sources"))
        if (!load_catalog(replay, source, error))
            return FALSE;
    SA_EACH_NODE(problem, sa_node_get(replay->report, "problems"))
        g_ptr_array_add(result->problems, (gpointer)problem->text);
    sa_job_judge(result, replay->config->edges);
    if (result->probed->len && !load_answers(replay, error))
        return FALSE;
    sa_result_conclude(result);
    return TRUE;
}

/* All but what depends on the runs before it, on where jobs.ini was, or on wording. */
static gboolean
is_same_finding(const SaFinding *finding, const SaNode *archived)
{
    static const char *const keys[] = { "id",       "rule",   "severity", "schema",       "table",     "column",
                                        "expected", "actual", "verdict",  "rows_checked", "rows_unfit" };
    g_autoptr(SaArena) arena = sa_arena_new();
    g_autoptr(GString) text = g_string_new(NULL);

    sa_report_finding_json(finding, &(SaJson){ .out = &(SaOut){ .text = text } });
    const SaNode *again = sa_json_read(arena, "", text->str, text->len, NULL, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!sa_node_has(archived, keys[i], sa_node_text(again, keys[i])))
            return FALSE;
    return sa_node_has(sa_node_get(archived, "waiver"), "name", finding->waiver ? finding->waiver->section.name : NULL);
}

static gboolean
compare(const Replay *replay, GError **error)
{
    const SaResult *result = replay->result;
    const SaNode *archived = sa_node_first(sa_node_get(replay->report, "findings"));

    SA_EACH(const SaFinding, finding, result->findings) {
        if (!archived || !is_same_finding(finding, archived))
            return sa_fail(error, "it gives the %s finding %s, where the report has %s", sa_rules[finding->rule].id,
                           finding->id,
                           !archived                                  ? "none"
                           : sa_node_has(archived, "id", finding->id) ? "other details"
                                                                      : "another");
        archived = archived->next;
    }
    if (archived)
        return sa_fail(error, "it does not give the report's finding on line %u", archived->line);
    if (!sa_node_has(sa_node_get(replay->report, "lattice"), "sha256", result->lattice_sha256))
        return sa_fail(error, "its edges are not those of the report's lattice fingerprint");
    return sa_node_has(replay->report, "status", sa_status_names[sa_result_status(result)]) ||
           sa_fail(error, "it gives the status %s", sa_status_names[sa_result_status(result)]);
}

void
sa_replay(SaVerification *verification, SaSources *sources, const char *folder)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    g_autoptr(GError) error = NULL;
    const SaNode *report = sa_run_report(arena, folder, &(SaJsonOptions){ .stop_key = "coercions_accepted" }, &error);
    const gint64 version = sa_node_count(sa_node_get(report, "lattice"), "version");

    if (report && version != SA_LATTICE_VERSION) {
        g_ptr_array_add(verification->unchecked,
                        sa_arena_printf(verification->arena,
                                        "%s: not replayed: it was judged under lattice version %" G_GINT64_FORMAT
                                        ", and this program has version %d",
                                        folder, version, SA_LATTICE_VERSION));
        return;
    }
    g_autoptr(SaConfig) config =
        report ? sa_config_load(sa_path_in(arena, folder, SA_CONFIG), SA_CONFIG_VERBATIM, &error) : NULL;
    const SaJob *job = config && sa_config_resolve(config, sources, NULL, &error)
                           ? sa_config_job(config, sa_node_text(report, "job"), &error)
                           : NULL;
    if (job)
        sa_migrate_config(config, report);
    g_autoptr(SaResult) result = job ? sa_result_new(job) : NULL;
    Replay replay = { sources, folder, report, config, result, NULL };
    if (result && judge_again(&replay, &error) && compare(&replay, &error))
        return;
    const char *excuse =
        replay.absent_engine
            ? sa_arena_printf(arena, ", perhaps since the %s provider is not installed", replay.absent_engine)
        : report && !sa_node_has(sa_node_get(report, "tool"), "version", SA_VERSION)
            ? ", perhaps since another release judged it"
            : NULL;
    g_ptr_array_add(excuse ? verification->unchecked : verification->damage,
                    sa_arena_printf(verification->arena, "%s: the replay differs%s: %s", folder, excuse ? excuse : "",
                                    error->message));
}
