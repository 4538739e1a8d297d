/* Giving up old runs. The run that does so records it first, under its own hash and signature. */
#include "archive/job-archive.h"

#include "archive/clock.h"
#include "archive/durable.h"
#include "base/text.h"

#include <string.h>

/* Says so when the dates alone would remove runs that are kept. A tenth over keep is not worth a word. */
static void
note_doubt(const SaJobArchive *shelf, SaResult *result, const SaClockReading *readings, const gint64 *ages,
           guint earlier)
{
    const gint64 keep = shelf->config->keep;
    guint spared = 0;

    for (guint i = 0; i < earlier; i++)
        if (ages[i] <= keep && shelf->clock.wall - readings[i].wall > keep + keep / 10)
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
newest_expired_run(const SaJobArchive *shelf, SaResult *result)
{
    SaArena *arena = shelf->arena;
    SaClockReading *readings = sa_arena_make(arena, SaClockReading, shelf->runs->len + 1);
    gint64 *ages = sa_arena_make(arena, gint64, shelf->runs->len + 1);
    GPtrArray *dated = sa_arena_list(arena);
    const char *expired = NULL;

    SA_EACH(char, run, shelf->runs)
        if (sa_clock_of_run(arena, sa_path_in(arena, shelf->folder, run), &readings[dated->len]))
            g_ptr_array_add(dated, run);
    readings[dated->len] = shelf->clock;
    sa_trusted_ages(readings, dated->len + 1, ages);
    note_doubt(shelf, result, readings, ages, dated->len);
    for (guint i = 0; i < dated->len; i++)
        if (ages[i] > shelf->config->keep)
            expired = dated->pdata[i];
    return expired;
}

/* Moves result->pruned on to the newest run that may go. */
static void
record_pruning(const SaJobArchive *shelf, SaResult *result)
{
    const char *expired = newest_expired_run(shelf, result);
    const char *last_complete = sa_result_status(result) == SA_INCOMPLETE ? result->baseline : NULL;

    for (guint i = shelf->runs->len; i-- > 0;) {
        const char *run = shelf->runs->pdata[i];

        if (g_strcmp0(run, result->pruned.run) <= 0)
            return;
        if (g_strcmp0(run, expired) > 0)
            continue;
        if (last_complete && strcmp(run, last_complete) >= 0)
            continue;
        const SaSums *sums = sa_run_sums(shelf->arena, sa_path_in(shelf->arena, shelf->folder, run), NULL);
        if (sums) {
            result->pruned = (SaLink){ sa_arena_text(result->arena, run), sa_arena_text(result->arena, sums->sha256) };
            return;
        }
    }
}

/* Whether it holds this job's run of that name, and nothing that someone else put there. */
static gboolean
is_wholly_ours(const SaResult *result, const char *folder, const char *run)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    const SaSums *sums = g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? NULL : sa_run_sums(arena, folder, NULL);
    const SaNode *head = sums ? sa_run_head(arena, folder, NULL) : NULL;
    GPtrArray *strays = sa_arena_list(arena);

    return head && sa_node_has(head, "run", run) && sa_node_has(head, "job", result->job->section.name) &&
           sa_run_strays(arena, folder, sums, strays, NULL) && !strays->len;
}

SaPruning
sa_job_archive_plan_pruning(const SaJobArchive *shelf, SaResult *result)
{
    SaPruning pruning = { .runs = sa_arena_list(shelf->arena) };

    if (!shelf->config->keep)
        return pruning;
    record_pruning(shelf, result);
    SA_EACH(char, run, shelf->runs) {
        if (g_strcmp0(run, result->pruned.run) > 0)
            break;
        if (is_wholly_ours(result, sa_path_in(shelf->arena, shelf->folder, run), run))
            g_ptr_array_add(pruning.runs, run);
    }
    const guint count = pruning.runs->len;
    if (count == 0)
        return pruning;
    const char *names = pruning.runs->pdata[0];
    if (count > 1)
        names = sa_arena_printf(shelf->arena, "%s to %s", names, (const char *)pruning.runs->pdata[count - 1]);
    pruning.note = sa_arena_printf(result->arena, "pruned %s older than keep: %s",
                                   sa_count_text(shelf->arena, count, "run"), names);
    g_ptr_array_add(result->notes, pruning.note);
    return pruning;
}

gboolean
sa_job_archive_prune(const SaJobArchive *shelf, const SaPruning *pruning, GError **error)
{
    SA_EACH(const char, run, pruning->runs) {
        const char *folder = sa_path_in(shelf->arena, shelf->folder, run);
        const char *hidden =
            sa_path_in(shelf->arena, shelf->folder, sa_arena_printf(shelf->arena, SA_DEBRIS "%s", run));

        /* Renamed first, so that neither a crash nor a reader meets half of a run. */
        if (!sa_rename(folder, hidden, error))
            return FALSE;
        if (!sa_sync(shelf->folder, error))
            return FALSE;
        if (!sa_remove(hidden, error))
            return FALSE;
    }
    return TRUE;
}
