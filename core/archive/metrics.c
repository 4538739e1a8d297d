#include "archive/metrics.h"

#include "archive/durable.h"
#include "base/file.h"
#include "report/report.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    SECONDS_TO_WAIT = 10,
    MICROSECONDS_BETWEEN_TRIES = 2000,
};

/* The folder is the lock, as a collector may read any file in it. It is readable to all for the same reason. */
static gboolean
lock_folder(int fd, const char *folder, GError **error)
{
    const gint64 deadline = g_get_monotonic_time() + SECONDS_TO_WAIT * G_TIME_SPAN_SECOND;

    while (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return sa_fail_errno(error, "lock", folder);
        if (g_get_monotonic_time() > deadline)
            return sa_fail(error, "another process has held a lock on the folder %s for %d s; lslocks shows which",
                           folder, SECONDS_TO_WAIT);
        g_usleep(MICROSECONDS_BETWEEN_TRIES);
    }
    return TRUE;
}

/* Under the lock the temporary file can have one fixed name, so the next run clears what a killed one left. */
static gboolean
replace_file(const char *path, const SaResult *result, GError **error)
{
    g_autofree char *temporary = g_strconcat(path, ".partial", NULL);
    g_autofree char *earlier = NULL;

    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_get_contents(path, &earlier, NULL, error))
        return FALSE;
    if (unlink(temporary) != 0 && errno != ENOENT)
        return sa_fail_errno(error, "remove", temporary);
    g_autofree char *text = sa_report_merge_metrics(result, earlier);
    gboolean is_replaced = g_file_set_contents_full(temporary, text, -1, G_FILE_SET_CONTENTS_DURABLE, 0644, error);
    if (is_replaced)
        is_replaced = sa_rename(temporary, path, error);
    if (!is_replaced)
        unlink(temporary);
    return is_replaced;
}

gboolean
sa_metrics_publish(const char *path, const SaResult *result, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_mkdir_with_parents(folder, 0755) != 0)
        return sa_fail_errno(error, "make", folder);
    const int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return sa_fail_errno(error, "open", folder);
    gboolean written = FALSE;
    if (lock_folder(lock, folder, error))
        written = replace_file(path, result, error);
    close(lock);
    return written;
}
