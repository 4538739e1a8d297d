#include "archive/job-archive.h"

#include "archive/baseline.h"
#include "archive/clock.h"
#include "archive/durable.h"
#include "archive/sums.h"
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
    SaJobArchive *archive = sa_arena_make(arena, SaJobArchive, 1);

    archive->arena = arena;
    archive->config = config;
    archive->folder = sa_path_in(arena, config->archive, job->section.name);
    archive->clock = sa_clock_now(arena);
    archive->lock = -1;
    return archive;
}

void
sa_job_archive_free(SaJobArchive *archive)
{
    if (archive->lock >= 0)
        close(archive->lock);
    sa_arena_free(archive->arena);
}

const char *
sa_job_archive_run_folder(const SaJobArchive *archive, const char *run)
{
    return sa_path_in(archive->arena, archive->folder, run);
}

static gboolean
clear_leftover(const SaJobArchive *archive, const char *name, GError **error)
{
    const char *path = sa_path_in(archive->arena, archive->folder, name);

    /* If the link leads to a run, that run was published, and only this step was left. */
    if (g_str_equal(name, SA_NEXT_LATEST) && g_file_test(path, G_FILE_TEST_IS_DIR))
        return sa_rename(path, sa_path_in(archive->arena, archive->folder, SA_LATEST), error);
    return sa_remove(path, error);
}

static gboolean
clear_leftovers(const SaJobArchive *archive, GError **error)
{
    g_autoptr(GPtrArray) names = sa_folder_list(archive->folder, error);

    if (!names)
        return FALSE;
    SA_EACH(const char, name, names) {
        if (!g_str_equal(name, SA_NEXT_LATEST) && !g_str_has_prefix(name, SA_PARTIAL))
            continue;
        if (!clear_leftover(archive, name, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
fail_as_busy(int lock, const char *path, GError **error)
{
    char text[256] = "";
    const char *holder = "it has only just begun";

    if (read(lock, text, sizeof(text) - 1) > 0) {
        text[strcspn(text, "\n")] = '\0';
        holder = text;
    }
    return sa_fail(error, "another run of this job holds the lock %s: %s", path, holder);
}

/* The kernel drops the lock with its process, so none goes stale. The file's text only says who has it. */
gboolean
sa_job_archive_lock(SaJobArchive *archive, gboolean *busy, GError **error)
{
    const char *path = sa_path_in(archive->arena, archive->folder, SA_LOCK);
    const char *holder = sa_arena_printf(archive->arena, "process %d on %s, since %s\n", getpid(), g_get_host_name(),
                                         sa_run_name(archive->arena, g_get_real_time()));

    if (!sa_folder_make(archive->folder, error))
        return FALSE;
    archive->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, SA_FILE_MODE);
    if (archive->lock < 0)
        return sa_fail_errno(error, "open", path);
    if (flock(archive->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return sa_fail_errno(error, "lock", path);
        *busy = TRUE;
        return fail_as_busy(archive->lock, path, error);
    }
    if (pwrite(archive->lock, holder, strlen(holder), 0) < 0)
        return sa_fail_errno(error, "write", path);
    return clear_leftovers(archive, error);
}

static SaLink
link_to_last_run(const SaJobArchive *archive, SaArena *arena)
{
    g_autofree char *latest = g_file_read_link(sa_path_in(archive->arena, archive->folder, SA_LATEST), NULL);
    SaLink link = { .run = NULL };

    if (archive->runs->len > 0)
        link.run = archive->runs->pdata[archive->runs->len - 1];
    /* If the latest run was deleted, the chain must go on showing that. */
    if (latest && sa_run_time(latest) >= 0 && g_strcmp0(latest, link.run) > 0)
        link.run = latest;
    if (!link.run)
        return link;
    const SaSums *sums = sa_sums_read(archive->arena, sa_job_archive_run_folder(archive, link.run), NULL);
    if (sums)
        link.sha256 = sums->sha256;
    return sa_link_copy(arena, link);
}

/* Returns the name of the last complete run, or NULL, and carries the record of pruning over to the result.
 * Each report names the last complete run before it, so a long archive costs no more than a short one. */
static const char *
find_baseline(const SaJobArchive *archive, SaResult *result)
{
    for (guint i = archive->runs->len; i-- > 0;) {
        const char *run = archive->runs->pdata[i];
        const char *folder = sa_job_archive_run_folder(archive, run);
        const SaStoredReport *report = sa_stored_report_read(archive->arena, folder, SA_REPORT_HEAD, NULL);

        if (!report)
            continue;
        result->pruned = sa_link_copy(result->arena, report->pruned);
        if (report->status == SA_INCOMPLETE)
            return report->baseline;
        return run;
    }
    return NULL;
}

static gboolean
compare_with(SaJobArchive *archive, SaResult *result, const char *run, GError **error)
{
    const char *folder = sa_job_archive_run_folder(archive, run);
    const SaStoredReport *report = sa_stored_report_read(archive->arena, folder, SA_REPORT_SETUP, error);

    if (!report)
        return FALSE;
    if (!sa_baseline_compare(result, report, error))
        return FALSE;
    archive->baseline = report;
    result->baseline = sa_arena_text(result->arena, run);
    return TRUE;
}

void
sa_job_archive_compare(SaJobArchive *archive, SaResult *result, gint64 started)
{
    g_autoptr(GError) error = NULL;
    gint64 name_time = started;

    archive->runs = sa_runs_list(archive->arena, archive->folder, NULL);
    if (!archive->runs)
        archive->runs = sa_arena_list(archive->arena);
    result->previous = link_to_last_run(archive, result->arena);
    if (result->previous.run) /* The clock may have been set back. */
        name_time = MAX(started, sa_run_time(result->previous.run) + 1);
    result->run = sa_run_name(result->arena, name_time);

    const char *baseline = find_baseline(archive, result);
    if (!baseline || sa_run_time(baseline) < 0)
        return;
    if (!compare_with(archive, result, baseline, &error))
        g_ptr_array_add(
            result->notes,
            sa_arena_printf(result->arena, "findings are not compared with the last complete run: %s", error->message));
}

static gboolean
has_same_fingerprints(const SaStoredSource *earlier, const SaCatalog *catalog)
{
    const char *earlier_definitions = earlier->definitions_sha256 ? earlier->definitions_sha256 : "";

    if (!g_str_equal(earlier->catalog_sha256, catalog->sha256))
        return FALSE;
    return g_str_equal(earlier_definitions, catalog->definitions_sha256);
}

const char *
sa_job_archive_earlier_catalog(const SaJobArchive *archive, const SaSourceUse *use)
{
    const char *name = use->source->section.name;
    const SaStoredSource *earlier = sa_stored_report_source(archive->baseline, name);

    if (!earlier || !earlier->catalog_sha256)
        return NULL;
    if (has_same_fingerprints(earlier, use->catalog))
        return NULL;
    return sa_path_in(archive->arena, archive->baseline->folder, sa_catalog_path(archive->arena, name));
}
