#include "archive/durable.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_OPEN_FOLDERS = 8,
};

typedef struct {
    int fd;
    int first_errno; /* 0 while all is well. */
    SaHash hash;
    gboolean is_hashed;
} OpenFile;

gboolean
sa_sync(const char *path, GError **error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return sa_fail_errno(error, "sync", path);
    const gboolean is_synced = fsync(fd) == 0;
    if (!is_synced)
        sa_fail_errno(error, "sync", path);
    close(fd);
    return is_synced;
}

gboolean
sa_folder_make(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return TRUE;
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_str_equal(parent, path) && !sa_folder_make(parent, error))
        return FALSE;
    if (mkdir(path, SA_FOLDER_MODE) != 0 && errno != EEXIST)
        return sa_fail_errno(error, "make", path);
    return sa_sync(parent, error);
}

gboolean
sa_rename(const char *from, const char *to, GError **error)
{
    if (rename(from, to) != 0)
        return sa_fail_errno(error, "rename", from);
    return TRUE;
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
    if (nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) != 0)
        return sa_fail_errno(error, "remove", path);
    return TRUE;
}

static void
append_to_file(const char *data, gsize length, gpointer user_data)
{
    OpenFile *file = user_data;

    if (file->first_errno != 0)
        return;
    if (file->is_hashed)
        sa_hash_add(&file->hash, data, length);
    if (!sa_write_all(file->fd, data, length)) {
        file->first_errno = errno;
        return;
    }
    sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

gboolean
sa_file_create(const char *path, SaWriteFunc write_to, gconstpointer data, char sha256[SA_SHA256_TEXT], GError **error)
{
    OpenFile file = { .is_hashed = sha256 != NULL };
    g_autoptr(GString) buffer = g_string_new(NULL);
    SaOut out = { .text = buffer, .drain = append_to_file, .user_data = &file };

    file.fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, SA_FILE_MODE);
    if (file.fd < 0)
        return sa_fail_errno(error, "create", path);
    sa_hash_start(&file.hash);
    write_to(data, &out);
    if (buffer->len > 0)
        sa_out_flush(&out, TRUE);
    if (sha256)
        sa_hash_finish(&file.hash, sha256, SA_SHA256_TEXT);
    if (close(file.fd) != 0 && file.first_errno == 0)
        file.first_errno = errno;
    if (file.first_errno != 0) {
        errno = file.first_errno;
        return sa_fail_errno(error, "write", path);
    }
    return TRUE;
}

void
sa_write_bytes(gconstpointer bytes, SaOut *out)
{
    out->drain(g_bytes_get_data((GBytes *)bytes, NULL), g_bytes_get_size((GBytes *)bytes), out->user_data);
}
