#include "archive/prune.h"

#include "archive/clock.h"
#include "archive/durable.h"
#include "archive/sums.h"
#include "base/text.h"

#include <string.h>

/* Says so when the dates alone would remove runs that are kept. A tenth over keep is not worth a word. */
static void
note_runs_of_uncertain_age(const SaJobArchive *archive, SaResult *result, const SaClockReading *readings,
                           const gint64 *ages, guint count)
{
    const gint64 keep = archive->config->keep;
    guint spared = 0;

    for (guint i = 0; i < count; i++)
        if (ages[i] <= keep && archive->clock.wall - readings[i].wall > keep + keep / 10)
            spared++;
    if (spared == 0)
        return;
    g_ptr_array_add(result->notes,
                    sa_arena_printf(result->arena,
                                    "kept %s that only the date makes older than keep: the clock may have been wrong, "
                                    "or the job paused. Runs are pruned once that much time is known to have passed",
                                    sa_count_text(result->arena, spared, "run")));
}

/* The newest run that is known to be older than keep, or NULL. */
static const char *
newest_expired_run(const SaJobArchive *archive, SaResult *result)
{
    SaArena *arena = archive->arena;
    SaClockReading *readings = sa_arena_make(arena, SaClockReading, archive->runs->len + 1);
    gint64 *ages = sa_arena_make(arena, gint64, archive->runs->len + 1);
    GPtrArray *dated = sa_arena_list(arena);
    const char *expired = NULL;

    SA_EACH(char, run, archive->runs)
        if (sa_clock_of_run(arena, sa_job_archive_run_folder(archive, run), &readings[dated->len]))
            g_ptr_array_add(dated, run);
    readings[dated->len] = archive->clock;
    sa_trusted_ages(readings, dated->len + 1, ages);
    note_runs_of_uncertain_age(archive, result, readings, ages, dated->len);
    for (guint i = 0; i < dated->len; i++)
        if (ages[i] > archive->config->keep)
            expired = dated->pdata[i];
    return expired;
}

/* Moves result->pruned on to the newest run that may go. */
static void
record_pruning(const SaJobArchive *archive, SaResult *result)
{
    const char *expired = newest_expired_run(archive, result);
    const char *last_complete = sa_result_status(result) == SA_INCOMPLETE ? result->baseline : NULL;

    for (guint i = archive->runs->len; i-- > 0;) {
        const char *run = archive->runs->pdata[i];

        if (g_strcmp0(run, result->pruned.run) <= 0)
            return;
        if (g_strcmp0(run, expired) > 0)
            continue;
        if (last_complete && strcmp(run, last_complete) >= 0)
            continue;
        const SaSums *sums = sa_sums_read(archive->arena, sa_job_archive_run_folder(archive, run), NULL);
        if (sums) {
            result->pruned = sa_link_copy(result->arena, (SaLink){ .run = run, .sha256 = sums->sha256 });
            return;
        }
    }
}

/* Whether it holds this job's run of that name, and nothing that someone else put there. */
static gboolean
holds_only_the_run(const SaResult *result, const char *folder, const char *run)
{
    g_autoptr(SaArena) arena = sa_arena_new();

    if (g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
        return FALSE;
    const SaStoredReport *report = sa_stored_report_read(arena, folder, SA_REPORT_HEAD, NULL);
    if (!report)
        return FALSE;
    if (!g_str_equal(report->run, run) || !g_str_equal(report->job, result->job->section.name))
        return FALSE;
    const SaSums *sums = sa_sums_read(arena, folder, NULL);
    if (!sums)
        return FALSE;
    GPtrArray *unlisted = sa_arena_list(arena);
    if (!sa_sums_find_unlisted(arena, folder, sums, unlisted, NULL))
        return FALSE;
    return unlisted->len == 0;
}

SaPruning
sa_job_archive_plan_pruning(const SaJobArchive *archive, SaResult *result)
{
    SaPruning pruning = { .runs = sa_arena_list(archive->arena) };

    if (archive->config->keep == 0)
        return pruning;
    record_pruning(archive, result);
    SA_EACH(char, run, archive->runs) {
        if (g_strcmp0(run, result->pruned.run) > 0)
            break;
        if (holds_only_the_run(result, sa_job_archive_run_folder(archive, run), run))
            g_ptr_array_add(pruning.runs, run);
    }
    const guint count = pruning.runs->len;
    if (count == 0)
        return pruning;
    const char *names = pruning.runs->pdata[0];
    if (count > 1)
        names = sa_arena_printf(archive->arena, "%s to %s", names, (const char *)pruning.runs->pdata[count - 1]);
    pruning.note = sa_arena_printf(result->arena, "pruned %s older than keep: %s",
                                   sa_count_text(archive->arena, count, "run"), names);
    g_ptr_array_add(result->notes, pruning.note);
    return pruning;
}

gboolean
sa_job_archive_prune(const SaJobArchive *archive, const SaPruning *pruning, GError **error)
{
    SA_EACH(const char, run, pruning->runs) {
        const char *folder = sa_job_archive_run_folder(archive, run);
        const char *hidden =
            sa_path_in(archive->arena, archive->folder, sa_arena_printf(archive->arena, SA_PARTIAL "%s", run));

        /* Renamed first, so that neither a crash nor a reader meets half of a run. */
        if (!sa_rename(folder, hidden, error))
            return FALSE;
        if (!sa_sync(archive->folder, error))
            return FALSE;
        if (!sa_remove(hidden, error))
            return FALSE;
    }
    return TRUE;
}
