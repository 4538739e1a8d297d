/* Filing a run: it is written under a hidden name, synced, and then renamed into place. */
#include "archive/job-archive.h"

#include "archive/clock.h"
#include "archive/durable.h"
#include "archive/signature.h"
#include "base/file.h"
#include "report/report.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_STORED_NAME = 100,
    FINDINGS_WORTH_A_THREAD = 2000,
};

typedef struct {
    const char *name, *path;
    void (*write_to)(gconstpointer data, SaOut *out);
    gconstpointer data;
    char sha256[SA_SHA256_TEXT];
    GError *error;
} File;

typedef struct {
    SaJobArchive *shelf;
    SaResult *result;
    SaArena *arena;
    const char *folder;
    GPtrArray *files;
    GHashTable *earlier; /* The paths of earlier runs' files, by hash. */
    GPtrArray *unsynced; /* Paths. */
} Filing;

static void
write_report(gconstpointer result, SaOut *out)
{
    sa_report_json(result, out);
}

static void
write_findings(gconstpointer result, SaOut *out)
{
    sa_report_csv_header(out);
    sa_report_csv(result, out);
}

static void
write_answers(gconstpointer result, SaOut *out)
{
    sa_report_answers(result, out);
}

static void
write_sums(gconstpointer files, SaOut *out)
{
    SA_EACH(const File, file, (const GPtrArray *)files)
        g_string_append_printf(out->text, "%s  %s\n", file->sha256, file->name);
}

static File *
add_file(const Filing *filing, const char *name, void (*write_to)(gconstpointer data, SaOut *out), gconstpointer data)
{
    File *file = sa_arena_make(filing->arena, File, 1);

    *file = (File){ name, sa_path_in(filing->arena, filing->folder, name), write_to, .data = data };
    g_ptr_array_add(filing->files, file);
    return file;
}

static gpointer
create(gpointer data)
{
    File *file = data;

    sa_file_create(file->path, file->write_to, file->data, *file->sha256 ? NULL : file->sha256, &file->error);
    return NULL;
}

static gboolean
check_created(const Filing *filing, File *file, GError **error)
{
    g_ptr_array_add(filing->unsynced, (gpointer)file->path);
    if (!file->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&file->error));
    return FALSE;
}

static void
learn_earlier(const Filing *filing, const char *run)
{
    const char *folder = run ? sa_path_in(filing->arena, filing->shelf->folder, run) : NULL;
    const SaSums *sums = folder ? sa_run_sums(filing->arena, folder, NULL) : NULL;

    if (!sums)
        return;
    SA_EACH(const char, path, sums->paths)
        g_hash_table_insert(filing->earlier, g_hash_table_lookup(sums->hashes, path),
                            (gpointer)sa_path_in(filing->arena, folder, path));
}

/* What has not changed is a hard link, which takes no space and still copies as a file. The earlier file is compared
 * first, so that damage to it does not spread. */
static gboolean
store(const Filing *filing, const char *name, GBytes *bytes, const char *sha256, GError **error)
{
    File *file = add_file(filing, name, sa_write_bytes, bytes);

    if (sha256)
        g_strlcpy(file->sha256, sha256, sizeof(file->sha256));
    else
        sa_hash_bytes(bytes, file->sha256);
    const char *twin = g_hash_table_lookup(filing->earlier, file->sha256);
    g_autoptr(GBytes) twin_bytes = twin ? sa_file_map(twin, NULL) : NULL;
    if (twin_bytes && g_bytes_equal(twin_bytes, bytes) && link(twin, file->path) == 0)
        return TRUE;
    create(file);
    return check_created(filing, file, error);
}

static gboolean
make_folder(const Filing *filing, const char *name, GError **error)
{
    const char *path = sa_path_in(filing->arena, filing->folder, name);

    g_ptr_array_add(filing->unsynced, (gpointer)path);
    return mkdir(path, SA_FOLDER_MODE) == 0 || sa_fail_errno(error, "make", path);
}

static gboolean
store_inputs(const Filing *filing, GError **error)
{
    guint number = 0;

    SA_EACH(SaInput, input, filing->result->inputs) {
        if (!input->bytes)
            continue;
        g_autofree char *name =
            g_strcanon(g_path_get_basename(input->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '_');
        input->stored = sa_arena_printf(filing->result->arena, "inputs/%u-%s", ++number,
                                        name + MAX((gssize)strlen(name) - LONGEST_STORED_NAME, 0));
        if ((number == 1 && !make_folder(filing, "inputs", error)) ||
            !store(filing, input->stored, input->bytes, NULL, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
store_evidence(const Filing *filing, GError **error)
{
    const SaResult *result = filing->result;

    learn_earlier(filing, g_strcmp0(result->baseline, result->previous.run) == 0 ? NULL : result->baseline);
    learn_earlier(filing, result->previous.run);
    if (!make_folder(filing, "", error) || !make_folder(filing, "catalogs", error))
        return FALSE;
    SA_EACH(const SaSourceUse, use, result->sources)
        if (use->catalog && !store(filing, sa_catalog_path(filing->arena, use->source->section.name),
                                   use->catalog->snapshot, use->catalog->snapshot_sha256, error))
            return FALSE;
    return store(filing, SA_CONFIG, result->config, result->config_sha256, error) && store_inputs(filing, error);
}

static gboolean
write_reports(const Filing *filing, GError **error)
{
    const SaResult *result = filing->result;
    File *findings = add_file(filing, "findings.csv", write_findings, result),
         *report = add_file(filing, SA_REPORT, write_report, result);
    GThread *thread = NULL;

    if (result->findings->len >= FINDINGS_WORTH_A_THREAD)
        thread = g_thread_try_new("findings", create, findings, NULL);
    create(report);
    if (thread)
        g_thread_join(thread);
    else
        create(findings);
    const gboolean has_findings = check_created(filing, findings, error);
    if (!check_created(filing, report, has_findings ? error : NULL) || !has_findings)
        return FALSE;
    File *answers = result->probed->len ? add_file(filing, SA_ANSWERS, write_answers, result) : NULL;
    if (answers)
        create(answers);
    return !answers || check_created(filing, answers, error);
}

static gboolean
write_clock(const Filing *filing, GError **error)
{
    File *file = add_file(filing, SA_CLOCK, sa_clock_write, &filing->shelf->clock);

    create(file);
    return check_created(filing, file, error);
}

static gboolean
seal(const Filing *filing, GError **error)
{
    const char *key = filing->shelf->config->signing_key;
    const char *sums = sa_path_in(filing->arena, filing->folder, SA_SUMS),
               *signature = sa_path_in(filing->arena, filing->folder, SA_SIGNATURE);

    if (!sa_file_create(sums, write_sums, filing->files, NULL, error))
        return FALSE;
    g_ptr_array_add(filing->unsynced, (gpointer)sums);
    if (!key)
        return TRUE;
    g_ptr_array_add(filing->unsynced, (gpointer)signature);
    return sa_signature_make(key, sums,
                             sa_arena_printf(filing->arena, "schemaudit %s %s", filing->result->job->section.name,
                                             filing->result->run),
                             error) &&
           (chmod(signature, SA_FILE_MODE) == 0 || sa_fail_errno(error, "protect", signature));
}

static gboolean
stage(const Filing *filing, const char *next, GError **error)
{
    if (!store_evidence(filing, error) || !write_reports(filing, error) || !write_clock(filing, error) ||
        !seal(filing, error))
        return FALSE;
    if (symlink(filing->result->run, next) != 0)
        return sa_fail_errno(error, "create", next);
    /* All at the end, since the first sync then commits for the others too. */
    for (guint i = filing->unsynced->len; i-- > 0;)
        if (!sa_sync(filing->unsynced->pdata[i], error))
            return FALSE;
    return TRUE;
}

static gboolean
file_result(SaJobArchive *shelf, SaResult *result, GError **error)
{
    SaArena *arena = shelf->arena;
    const Filing filing = { shelf,
                            result,
                            arena,
                            sa_path_in(arena, shelf->folder, sa_arena_printf(arena, SA_DEBRIS "%s", result->run)),
                            sa_arena_list(arena),
                            sa_arena_map(arena, g_str_hash, g_str_equal),
                            sa_arena_list(arena) };
    const char *folder = sa_path_in(result->arena, shelf->folder, result->run),
               *next = sa_path_in(arena, shelf->folder, SA_NEXT_LATEST);

    if (!stage(&filing, next, error) || !sa_rename(filing.folder, folder, error)) {
        unlink(next);
        sa_remove(filing.folder, NULL);
        return FALSE;
    }
    result->folder = folder;
    return sa_rename(next, sa_path_in(arena, shelf->folder, SA_LATEST), error) && sa_sync(shelf->folder, error);
}

gboolean
sa_job_archive_publish(SaJobArchive *shelf, SaResult *result, GError **error)
{
    const SaPruning pruning = sa_job_archive_plan_pruning(shelf, result);

    if (file_result(shelf, result, error) && sa_job_archive_prune(shelf, &pruning, error))
        return TRUE;
    g_ptr_array_remove(result->notes, pruning.note); /* The summary must not claim what was not done. */
    return FALSE;
}
