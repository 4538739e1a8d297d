/* The lock, and what earlier runs tell this one. */
#include "archive/job-archive.h"

#include "archive/baseline.h"
#include "archive/clock.h"
#include "archive/durable.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

SaJobArchive *
sa_job_archive_new(const SaConfig *config, const SaJob *job)
{
    SaArena *arena = sa_arena_new();
    SaJobArchive *shelf = sa_arena_make(arena, SaJobArchive, 1);

    *shelf = (SaJobArchive){ arena, config, sa_path_in(arena, config->archive, job->section.name), sa_clock_now(arena),
                             .lock = -1 };
    return shelf;
}

void
sa_job_archive_free(SaJobArchive *shelf)
{
    if (shelf->lock >= 0)
        close(shelf->lock);
    sa_arena_free(shelf->arena);
}

static gboolean
clear_debris(const SaJobArchive *shelf, GError **error)
{
    const char *next = sa_path_in(shelf->arena, shelf->folder, SA_NEXT_LATEST);
    g_autoptr(GPtrArray) names = sa_folder_list(shelf->folder, error);

    SA_EACH(const char, name, names) {
        const gboolean is_next = g_str_equal(name, SA_NEXT_LATEST);

        if (is_next && g_file_test(next, G_FILE_TEST_IS_DIR)) { /* Its run was published, so the job is finished. */
            if (!sa_rename(next, sa_path_in(shelf->arena, shelf->folder, SA_LATEST), error))
                return FALSE;
        } else if ((is_next || g_str_has_prefix(name, SA_DEBRIS)) &&
                   !sa_remove(sa_path_in(shelf->arena, shelf->folder, name), error)) {
            return FALSE;
        }
    }
    return names != NULL;
}

/* The kernel drops the lock with its process, so none goes stale. The file's text only says who has it. */
gboolean
sa_job_archive_lock(SaJobArchive *shelf, gboolean *busy, GError **error)
{
    const char *path = sa_path_in(shelf->arena, shelf->folder, SA_LOCK);
    const char *holder = sa_arena_printf(shelf->arena, "process %d on %s, since %s\n", getpid(), g_get_host_name(),
                                         sa_run_name(shelf->arena, g_get_real_time()));

    if (!sa_folder_make(shelf->folder, error))
        return FALSE;
    if ((shelf->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, SA_FILE_MODE)) < 0)
        return sa_fail_errno(error, "open", path);
    if (flock(shelf->lock, LOCK_EX | LOCK_NB) != 0) {
        char text[256] = "";

        if (!(*busy = errno == EWOULDBLOCK))
            return sa_fail_errno(error, "lock", path);
        const gboolean is_known = read(shelf->lock, text, sizeof(text) - 1) > 0;
        return sa_fail(error, "another run of this job holds the lock %s: %.*s", path,
                       (int)strcspn(is_known ? text : "it has only just begun", "\n"),
                       is_known ? text : "it has only just begun");
    }
    if (pwrite(shelf->lock, holder, strlen(holder), 0) < 0)
        return sa_fail_errno(error, "write", path);
    return clear_debris(shelf, error);
}

static void
compare_with(SaJobArchive *shelf, SaResult *result, const char *run)
{
    const char *folder = sa_path_in(shelf->arena, shelf->folder, run),
               *path = sa_path_in(shelf->arena, folder, SA_REPORT);
    g_autoptr(GError) error = NULL;
    const SaNode *head = sa_run_report(shelf->arena, folder, &(SaJsonOptions){ .stop_key = "findings" }, &error);
    g_autoptr(GBytes) report = head ? sa_file_map(path, &error) : NULL;

    if (report && sa_baseline_compare(result, path, report, &error)) {
        shelf->baseline = head;
        result->baseline = sa_arena_text(result->arena, run);
    } else {
        g_ptr_array_add(
            result->notes,
            sa_arena_printf(result->arena, "findings are not compared with the last complete run: %s", error->message));
    }
}

/* Each report names the last complete run before it, so a long archive costs no more than a short one. */
static const char *
find_baseline(const SaJobArchive *shelf, SaResult *result)
{
    for (guint i = shelf->runs->len; i-- > 0;) {
        const SaNode *head =
            sa_run_head(shelf->arena, sa_path_in(shelf->arena, shelf->folder, shelf->runs->pdata[i]), NULL);
        const SaLink pruned = sa_link_at(head, "pruned");
        const char *baseline =
            sa_node_has(head, "status", "incomplete") ? sa_node_text(head, "baseline") : shelf->runs->pdata[i];

        if (!head)
            continue;
        result->pruned =
            (SaLink){ sa_arena_text(result->arena, pruned.run), sa_arena_text(result->arena, pruned.sha256) };
        return baseline && sa_run_time(baseline) >= 0 ? baseline : NULL;
    }
    return NULL;
}

void
sa_job_archive_recall(SaJobArchive *shelf, SaResult *result, gint64 started)
{
    g_autofree char *latest = g_file_read_link(sa_path_in(shelf->arena, shelf->folder, SA_LATEST), NULL);

    shelf->runs = sa_runs_list(shelf->arena, shelf->folder, NULL);
    shelf->runs = shelf->runs ? shelf->runs : sa_arena_list(shelf->arena);
    const char *last = shelf->runs->len ? shelf->runs->pdata[shelf->runs->len - 1] : NULL;
    if (latest && sa_run_time(latest) >= 0 &&
        g_strcmp0(latest, last) > 0) /* Deleted. The chain must go on showing that. */
        last = latest;
    const SaSums *sums = last ? sa_run_sums(shelf->arena, sa_path_in(shelf->arena, shelf->folder, last), NULL) : NULL;
    result->previous =
        (SaLink){ sa_arena_text(result->arena, last), sums ? sa_arena_text(result->arena, sums->sha256) : NULL };
    result->run = sa_run_name(result->arena,
                              MAX(started, last ? sa_run_time(last) + 1 : 0)); /* The clock may have been set back. */
    const char *baseline = find_baseline(shelf, result);
    if (baseline)
        compare_with(shelf, result, baseline);
}

const char *
sa_job_archive_earlier_catalog(const SaJobArchive *shelf, const SaResult *result, const SaSourceUse *use)
{
    const char *name = use->source->section.name;

    SA_EACH_NODE(source, sa_node_get(shelf->baseline, "sources"))
        if (sa_node_has(source, "name", name) && !sa_node_has(source, "catalog_sha256", use->catalog->sha256))
            return sa_path_in(shelf->arena, sa_path_in(shelf->arena, shelf->folder, result->baseline),
                              sa_catalog_path(shelf->arena, name));
    return NULL;
}
