#include "archive/verify.h"

#include "archive/listing.h"
#include "archive/signature.h"
#include "base/file.h"
#include "base/hash.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LISTINGS = 1000, /* Of one job, whose runs keep being pruned before they can be read. */
};

/* What a run says of itself, as far as that can be read. */
typedef struct {
    const char *name, *sha256;
    gboolean has_head;
    SaLink previous, pruned;
} Run;

SaVerification *
sa_verification_new(SaArena *arena, const char *public_key)
{
    SaVerification *verification = sa_arena_make(arena, SaVerification, 1);

    *verification = (SaVerification){ arena,
                                      public_key,
                                      sa_arena_list(arena),
                                      sa_arena_list(arena),
                                      sa_arena_list(arena),
                                      .hashes = sa_arena_map(arena, g_str_hash, g_str_equal) };
    return verification;
}

static void G_GNUC_PRINTF(3, 4) say(const SaVerification *verification, GPtrArray *list, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(list, sa_arena_vprintf(verification->arena, format, arguments));
    va_end(arguments);
}

/* What this user may not read is not thereby damaged. */
static void
say_unread(const SaVerification *verification, const char *path, const GError *error)
{
    say(verification, access(path, R_OK) != 0 && errno == EACCES ? verification->unchecked : verification->damage, "%s",
        error->message);
}

static void
check_file(SaVerification *verification, const char *path, const char *expected)
{
    g_autoptr(GError) error = NULL;
    struct stat status;

    verification->files++;
    if (lstat(path, &status) != 0) {
        say(verification, errno == EACCES ? verification->unchecked : verification->damage, "%s: %s", path,
            errno == EACCES ? g_strerror(errno) : "the file is missing");
        return;
    }
    /* With the time and size, since the inode of a pruned file is given to a new one. */
    g_autofree char *inode =
        g_strdup_printf("%ju %ju %jd.%ld %jd", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec, (intmax_t)status.st_size);
    char *actual = g_hash_table_lookup(verification->hashes, inode), fresh[SA_SHA256_TEXT];
    g_autoptr(GBytes) bytes = actual ? NULL : sa_file_map(path, &error);
    if (bytes)
        sa_hash_bytes(bytes, actual = fresh);
    if (bytes && status.st_nlink > 1)
        g_hash_table_insert(verification->hashes, sa_arena_text(verification->arena, inode),
                            sa_arena_text(verification->arena, fresh));
    if (!actual)
        say_unread(verification, path, error);
    else if (!g_str_equal(actual, expected))
        say(verification, verification->damage, "%s: the file was changed", path);
}

static void
check_signature(const SaVerification *verification, SaArena *arena, const char *folder)
{
    g_autoptr(GError) error = NULL;

    if (!g_file_test(sa_path_in(arena, folder, SA_SIGNATURE), G_FILE_TEST_EXISTS))
        say(verification, verification->damage, "%s: the run is not signed", folder);
    else if (!sa_signature_check(verification->public_key, sa_path_in(arena, folder, SA_SUMS), &error))
        say(verification, verification->damage, "%s: the signature does not hold: %s", folder, error->message);
}

static void
check_files(SaVerification *verification, SaArena *arena, const char *folder, const SaSums *sums)
{
    GPtrArray *strays = sa_arena_list(arena);
    g_autoptr(GError) error = NULL;

    SA_EACH(const char, path, sums->paths)
        check_file(verification, sa_path_in(arena, folder, path), g_hash_table_lookup(sums->hashes, path));
    if (!sa_run_strays(arena, folder, sums, strays, &error))
        say(verification, verification->unchecked, "%s", error->message);
    SA_EACH(const char, path, strays)
        say(verification, verification->damage, "%s/%s: it was added", folder, path);
    if (verification->public_key)
        check_signature(verification, arena, folder);
}

static SaLink
keep_link(const SaVerification *verification, SaLink link)
{
    return (SaLink){ sa_arena_text(verification->arena, link.run), sa_arena_text(verification->arena, link.sha256) };
}

/* job and name are what the run must call itself, unless they are NULL. */
static Run
check_run(SaVerification *verification, const char *folder, const char *job, const char *name)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    g_autoptr(GError) error = NULL;
    const guint faults = verification->damage->len + verification->unchecked->len;
    const SaSums *sums = sa_run_sums(arena, folder, &error);

    verification->runs++;
    if (sums)
        check_files(verification, arena, folder, sums);
    else
        say_unread(verification, sa_path_in(arena, folder, SA_SUMS), error);
    const gboolean is_whole = sums && faults == verification->damage->len + verification->unchecked->len;
    const SaNode *head = sa_run_head(arena, folder, is_whole ? &error : NULL);
    if (!head && is_whole) /* A listed file that is whole and cannot be read is a later release's. */
        say(verification,
            g_hash_table_contains(sums->hashes, SA_REPORT) ? verification->unchecked : verification->damage, "%s",
            error->message);
    else if (head && ((name && !sa_node_has(head, "run", name)) || (job && !sa_node_has(head, "job", job))))
        say(verification, verification->damage, "%s: it holds the run %s of job %s, so runs were renamed or swapped",
            folder, sa_node_text(head, "run"), sa_node_text(head, "job"));
    else if (is_whole && verification->replay)
        verification->replay(verification, folder, verification->replay_data);
    return (Run){ name, sums ? sa_arena_text(verification->arena, sums->sha256) : NULL, head != NULL,
                  keep_link(verification, sa_link_at(head, "previous")),
                  keep_link(verification, sa_link_at(head, "pruned")) };
}

/* NULL, with nothing said or counted, if the run went away before all of it was read. */
static Run *
verify_run(SaVerification *verification, const char *folder, const char *job, const char *name)
{
    const guint damage = verification->damage->len;
    const guint unchecked = verification->unchecked->len;
    const guint files = verification->files;
    Run *run = sa_arena_make(verification->arena, Run, 1);

    *run = check_run(verification, folder, job, sa_arena_text(verification->arena, name));
    const gboolean has_faults = verification->damage->len > damage || verification->unchecked->len > unchecked;
    if (!has_faults || !sa_run_is_gone(folder))
        return run;
    g_ptr_array_set_size(verification->damage, (gint)damage);
    g_ptr_array_set_size(verification->unchecked, (gint)unchecked);
    verification->files = files;
    verification->runs--;
    return NULL;
}

static void
check_link(const SaVerification *verification, const char *folder, const Run *run, const Run *before, SaLink pruned)
{
    const SaLink link = run->previous;
    const int order = g_strcmp0(link.run, before ? before->name : NULL);

    if (order == 0 && before && before->sha256 && g_strcmp0(link.sha256, before->sha256) != 0)
        say(verification, verification->damage,
            "%s/%s: it is not the run that %s followed; its " SA_SUMS " was changed or replaced", folder, before->name,
            run->name);
    else if (order < 0 && before)
        say(verification, verification->damage, "%s/%s: it is out of order, or was added: %s followed %s", folder,
            before->name, run->name, link.run ? link.run : "no run");
    else if (order > 0 && g_strcmp0(link.run, pruned.run) > 0)
        say(verification, verification->damage, "%s/%s: the run is missing, and was not pruned; %s followed it", folder,
            link.run, run->name);
}

static void
check_latest(const SaVerification *verification, const char *folder, const SaListing *listing, const char *newest)
{
    const char *latest = listing->latest;

    if (g_strcmp0(latest, newest) > 0)
        say(verification, verification->damage, "%s/%s: the run is missing, though " SA_LATEST " names it", folder,
            latest);
    else if (g_strcmp0(latest, newest) < 0 && g_strcmp0(listing->next_latest, newest) != 0)
        say(verification, verification->damage,
            "%s/" SA_LATEST ": it is missing, or is not a link to the newest run, %s", folder, newest);
}

static gboolean
is_bookkeeping(const char *name)
{
    return g_strv_contains((const char *const[]){ SA_LATEST, SA_NEXT_LATEST, SA_LOCK, NULL }, name) ||
           g_str_has_prefix(name, SA_DEBRIS);
}

/* verified has a Run for each one in the listing, by name. */
static void
check_chain(const SaVerification *verification, const char *folder, const SaListing *listing, GHashTable *verified)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    SaLink pruned = { NULL, NULL };
    const Run *last = NULL;

    SA_EACH(const char, name, listing->names) {
        Run *run = g_hash_table_lookup(verified, name);

        if (run) {
            g_ptr_array_add(runs, run);
            if (g_strcmp0(run->pruned.run, pruned.run) > 0)
                pruned = run->pruned;
        } else if (!is_bookkeeping(name)) {
            say(verification, verification->damage, "%s: it was added", sa_path_in(verification->arena, folder, name));
        }
    }
    SA_EACH(const Run, run, runs) {
        if (run->has_head)
            check_link(verification, folder, run, last, pruned);
        last = run;
    }
    check_latest(verification, folder, listing, last ? last->name : NULL);
    if (pruned.run)
        say(verification, verification->notes, "%s: runs up to %s were pruned", folder, pruned.run);
    if (last && last->sha256)
        say(verification, verification->notes, "%s: the chain ends at %s, whose " SA_SUMS " is %s", folder, last->name,
            last->sha256);
}

/* Adds the listed runs that verified lacks. FALSE if one went away first, so that the listing is out of date. */
static gboolean
verify_listed_runs(SaVerification *verification, const char *folder, const char *job, const SaListing *listing,
                   GHashTable *verified)
{
    gboolean has_all = TRUE;

    SA_EACH(const char, name, listing->names) {
        if (sa_run_time(name) < 0 || g_hash_table_contains(verified, name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        Run *run = verify_run(verification, path, job, name);
        if (run)
            g_hash_table_insert(verified, (gpointer)run->name, run);
        else
            has_all = FALSE;
    }
    return has_all;
}

/* A run that goes away is not taken to be pruned: the next listing must have the run that recorded that. */
static void
verify_job(SaVerification *verification, const char *folder, const char *job)
{
    g_autoptr(GHashTable) verified = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < MOST_LISTINGS; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(SaListing) listing = sa_listing_take(folder, &error);

        if (!listing) {
            say(verification, verification->unchecked, "%s", error->message);
            return;
        }
        if (verify_listed_runs(verification, folder, job, listing, verified)) {
            check_chain(verification, folder, listing, verified);
            return;
        }
    }
    say(verification, verification->unchecked, "%s: its runs are pruned faster than they can be read", folder);
}

static gboolean
is_job(const GPtrArray *names)
{
    SA_EACH(const char, name, names)
        if (g_str_equal(name, SA_LOCK) || sa_run_time(name) >= 0)
            return TRUE;
    return FALSE;
}

static gboolean
is_run(SaArena *arena, const char *path)
{
    return g_file_test(sa_path_in(arena, path, SA_SUMS), G_FILE_TEST_IS_REGULAR) ||
           g_file_test(sa_path_in(arena, path, SA_REPORT), G_FILE_TEST_IS_REGULAR);
}

static GPtrArray *
list_folder(const SaVerification *verification, const char *path)
{
    g_autoptr(GError) error = NULL;
    GPtrArray *names = sa_folder_list(path, &error);

    if (!names)
        say(verification, verification->unchecked, "%s", error->message);
    return sa_arena_own(verification->arena, names, (GDestroyNotify)g_ptr_array_unref);
}

/* real is the path with its links followed, and own_name is NULL for a copy, which may have any name. */
static void
verify_lone_run(SaVerification *verification, const char *path, const char *real, const char *own_name)
{
    /* A link such as latest may move on to the next run at any moment. */
    const char *folder = own_name && !strstr(path, own_name) ? real : path;

    if (!verify_run(verification, folder, NULL, own_name))
        say(verification, verification->unchecked, "%s: the run was pruned or removed while it was being read", folder);
}

void
sa_verify(SaVerification *verification, const char *path)
{
    const GPtrArray *names = list_folder(verification, path);
    g_autofree char *real = realpath(path, NULL);
    const char *own_name = real ? strrchr(real, '/') + 1 : "";
    const gboolean has_run_name = sa_run_time(own_name) >= 0;

    if (has_run_name || is_run(verification->arena, path)) {
        verify_lone_run(verification, path, real, has_run_name ? own_name : NULL);
        return;
    }
    if (is_job(names))
        verify_job(verification, path, NULL);
    SA_EACH(const char, name, is_job(names) ? NULL : names) {
        const char *folder = sa_path_in(verification->arena, path, name);
        const GPtrArray *inside = g_file_test(folder, G_FILE_TEST_IS_DIR) && !g_str_equal(name, "lost+found")
                                      ? list_folder(verification, folder)
                                      : NULL;

        if (is_job(inside))
            verify_job(verification, folder, name);
    }
    if (names && !verification->runs && !verification->damage->len && !verification->unchecked->len)
        say(verification, verification->unchecked, "%s holds no run", path);
}
