#include "archive/durable.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int fd;
    int failure; /* The first errno. */
    SaHash hash;
    gboolean is_hashed;
} Sink;

gboolean
sa_sync(const char *path, GError **error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const gboolean synced = (fd >= 0 && fsync(fd) == 0) || sa_fail_errno(error, "sync", path);

    if (fd >= 0)
        close(fd);
    return synced;
}

gboolean
sa_folder_make(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return TRUE;
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_str_equal(parent, path) && !sa_folder_make(parent, error))
        return FALSE;
    return (mkdir(path, SA_FOLDER_MODE) == 0 || errno == EEXIST || sa_fail_errno(error, "make", path)) &&
           sa_sync(parent, error);
}

gboolean
sa_rename(const char *from, const char *to, GError **error)
{
    return rename(from, to) == 0 || sa_fail_errno(error, "rename", from);
}

static int
remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
             struct FTW *walk G_GNUC_UNUSED)
{
    return remove(path);
}

gboolean
sa_remove(const char *path, GError **error)
{
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0 || sa_fail_errno(error, "remove", path);
}

static void
drain(const char *data, gsize length, gpointer user_data)
{
    Sink *sink = user_data;

    if (sink->is_hashed)
        sa_hash_add(&sink->hash, data, length);
    while (length && !sink->failure) {
        const gssize written = write(sink->fd, data, length);

        sink->failure = written < 0 && errno != EINTR ? errno : 0;
        data += MAX(written, 0);
        length -= (gsize)MAX(written, 0);
    }
    sync_file_range(sink->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

gboolean
sa_file_create(const char *path, void (*write_to)(gconstpointer data, SaOut *out), gconstpointer data,
               char sha256[SA_SHA256_TEXT], GError **error)
{
    Sink sink = { open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, SA_FILE_MODE), .is_hashed = sha256 != NULL };
    g_autoptr(GString) buffer = g_string_new(NULL);
    SaOut out = { buffer, drain, &sink };

    if (sink.fd < 0)
        return sa_fail_errno(error, "create", path);
    sa_hash_start(&sink.hash);
    write_to(data, &out);
    if (buffer->len)
        sa_out_flush(&out, TRUE);
    if (sha256)
        sa_hash_finish(&sink.hash, sha256, SA_SHA256_TEXT);
    if (close(sink.fd) != 0 && !sink.failure)
        sink.failure = errno;
    errno = sink.failure;
    return !sink.failure || sa_fail_errno(error, "write", path);
}

void
sa_write_bytes(gconstpointer bytes, SaOut *out)
{
    out->drain(g_bytes_get_data((GBytes *)bytes, NULL), g_bytes_get_size((GBytes *)bytes), out->user_data);
}
