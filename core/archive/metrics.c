/* Replacing the Prometheus textfile, which all jobs share. */
#include "archive/shelf.h"

#include "base/file.h"
#include "report/report.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

gboolean
sa_metrics_publish(const char *path, const SaResult *result, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *earlier = NULL;
    const int lock = g_mkdir_with_parents(folder, 0755) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;

    if (lock < 0)
        return sa_fail_errno(error, "open", folder);
    /* The folder is the lock, as a collector may read any file in it. It is readable to all for the same reason. */
    gboolean written = (flock(lock, LOCK_EX) == 0 || sa_fail_errno(error, "lock", folder)) &&
                       (!g_file_test(path, G_FILE_TEST_EXISTS) || g_file_get_contents(path, &earlier, NULL, error));
    g_autofree char *text = sa_report_merge_metrics(result, earlier);
    written = written && g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, error);
    close(lock);
    return written;
}
