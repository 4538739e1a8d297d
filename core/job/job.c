/* What happens to a job before and after its sources are read. */
#include "job/job.h"

#include "archive/migrate.h"
#include "base/hash.h"
#include "base/stop.h"
#include "catalog/snapshot.h"
#include "job/judge.h"
#include "job/suppressed.h"
#include "rows/probes.h"
#include "rules/drift.h"

static const char *
time_text(SaArena *arena, gint64 time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time / G_USEC_PER_SEC);

    return sa_arena_take(arena, g_date_time_format(moment, "%Y-%m-%dT%H:%M:%SZ"));
}

/* The job's part of the config, as a jobs.ini that reads the run's own catalogs. */
static void
describe_config(const SaConfig *config, SaResult *result)
{
    const GPtrArray job = { (gpointer *)&result->job, 1 };
    const GPtrArray *const lists[] = { &job, config->edges, result->job->waivers };
    GString *text = g_string_new(NULL);

    SA_EACH(const SaSourceUse, use, result->sources)
        g_string_append_printf(text, "%surl = snapshot:%s\n\n", use->source->section.text->str,
                               sa_catalog_path(result->arena, use->source->section.name));
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        SA_EACH(const SaSection, section, lists[i])
            g_string_append_c(g_string_append(text, section->text->str), '\n');
    result->config = sa_arena_own(result->arena, g_string_free_to_bytes(text), (GDestroyNotify)g_bytes_unref);
    sa_hash_bytes(result->config, result->config_sha256);
}

gboolean
sa_job_begin(SaJobRun *run)
{
    gboolean busy = FALSE;

    run->started = g_get_real_time();
    run->started_monotonic = g_get_monotonic_time();
    run->result->started = time_text(run->result->arena, run->started);
    run->result->run = sa_run_name(run->result->arena, run->started);
    describe_config(run->plan->config, run->result);
    if (run->plan->archiving != SA_IGNORE_RUNS)
        run->shelf = sa_job_archive_new(run->plan->config, run->result->job);
    if (run->plan->archiving == SA_FILE_RUNS)
        sa_job_archive_lock(run->shelf, &busy, &run->archive_error);
    if (busy)
        sa_result_add_problem(run->result, "%s", run->archive_error->message);
    return !busy;
}

static void
explain_gone_findings(const SaJobRun *run)
{
    SaResult *result = run->result;

    if (!result->baseline)
        return;
    const char *baseline_folder = sa_path_in(result->arena, run->shelf->folder, result->baseline);
    sa_migrate_caveats(result, baseline_folder);
    sa_job_find_suppressed(result, run->plan->sources, baseline_folder);
}

static void
find_drift(const SaJobRun *run)
{
    SaResult *result = run->result;

    SA_EACH(const SaSourceUse, use, result->baseline && !result->problems->len ? result->sources : NULL) {
        const char *path = sa_job_archive_earlier_catalog(run->shelf, result, use);
        g_autoptr(GError) error = NULL;
        g_autoptr(SaCatalog) before = path ? sa_snapshot_load(path, &error) : NULL;

        if (before)
            sa_rules_drift(result, use->source->section.name, before, use->catalog);
        else if (error)
            g_ptr_array_add(
                result->notes,
                sa_arena_printf(result->arena, "the catalog changed, but how is not known: %s", error->message));
    }
}

static void
file_run(SaJobRun *run)
{
    const char *metrics = run->plan->config->metrics;
    g_autoptr(GError) error = NULL;

    sa_stop_hold(run->plan->sources->stop);
    if (run->archive_error || !sa_job_archive_publish(run->shelf, run->result, &run->archive_error))
        sa_result_add_problem(run->result, "the run %s: %s",
                              run->result->folder ? "is filed, but" : "could not be filed",
                              run->archive_error->message);
    run->result->duration = g_get_monotonic_time() - run->started_monotonic;
    if (metrics && !sa_metrics_publish(metrics, run->result, &error))
        sa_result_add_problem(run->result, "the metrics could not be written: %s", error->message);
    sa_stop_release(run->plan->sources->stop);
}

void
sa_job_end(SaJobRun *run, gboolean began)
{
    SaResult *result = run->result;

    sa_progress_set(run->plan->sources->progress, run, "judging %s", result->job->section.name);
    if (!began)
        g_ptr_array_set_size(result->flows, 0);
    sa_job_judge(result, run->plan->config->edges);
    sa_progress_end(run->plan->sources->progress, run);
    sa_sources_probe(run->plan->sources, result);
    sa_result_conclude(result);
    if (run->shelf && began) {
        sa_job_archive_recall(run->shelf, result, run->started);
        explain_gone_findings(run);
        find_drift(run);
    }
    result->finished = time_text(result->arena, g_get_real_time());
    if (run->plan->archiving == SA_FILE_RUNS && began)
        file_run(run);
    g_clear_pointer(&run->shelf, sa_job_archive_free);
    g_clear_error(&run->archive_error);
}
