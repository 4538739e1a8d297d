#include "base/file.h"

#include "base/names.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean
sa_fail_errno(GError **error, const char *action, const char *path)
{
    return sa_fail(error, "cannot %s %s: %s", action, path, g_strerror(errno));
}

static GBytes *
read_all(int fd, const char *path, gsize limit, GError **error)
{
    struct stat status;
    gsize size = fstat(fd, &status) == 0 ? (gsize)status.st_size : 0, length = 0;
    g_autofree char *data = NULL;

    for (gsize room = 0; size <= limit && length <= limit;) {
        if (length == room) {
            room = MAX(size + 1, room * 2 + 512);
            data = g_realloc(data, room + 1);
        }
        gssize got = read(fd, data + length, room - length);
        if (got < 0) {
            sa_fail_errno(error, "read", path);
            return NULL;
        }
        if (!got) {
            data[length] = '\0';
            return g_bytes_new_take(g_steal_pointer(&data), length);
        }
        length += (gsize)got;
    }
    sa_fail(error, "%s is larger than the limit of %zu MiB", path, limit >> 20);
    return NULL;
}

GBytes *
sa_file_read(const char *path, gsize limit, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0) {
        sa_fail_errno(error, "read", path);
        return NULL;
    }
    GBytes *bytes = read_all(fd, path, limit, error);
    close(fd);
    return bytes;
}

GBytes *
sa_file_map(const char *path, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    struct stat status;

    if (fd < 0) {
        sa_fail_errno(error, "read", path);
        return NULL;
    }
    gboolean regular = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    g_autoptr(GMappedFile) file = regular ? g_mapped_file_new_from_fd(fd, FALSE, error) : NULL;
    close(fd);
    if (!regular)
        sa_fail(error, "%s is not a regular file", path);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

gboolean
sa_write_all(int fd, gconstpointer data, gsize length)
{
    const char *rest = data;

    while (length > 0) {
        const gssize written = write(fd, rest, length);

        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return FALSE;
        rest += written;
        length -= (gsize)written;
    }
    return TRUE;
}

GPtrArray *
sa_folder_list(const char *path, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    if (!folder) {
        sa_fail_errno(error, "list", path);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder))
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, sa_compare_texts);
    return names;
}

char *
sa_path_from(const char *directory, const char *path)
{
    return g_path_is_absolute(path) || g_str_equal(directory, ".") ? g_strdup(path)
                                                                   : g_build_filename(directory, path, NULL);
}

gboolean
sa_is_file_pattern(const char *pattern)
{
    return strpbrk(pattern, "*?[") != NULL;
}

typedef struct {
    const char *directory;
    GHashTable *found;
    struct stat avoided;
} Walk;

/* Follows the parts that are left of a pattern, from a path that matched the ones before. */
static gboolean
walk_from(const Walk *walk, const char *path, char *const *parts, GError **error)
{
    g_autofree char *real = sa_path_from(walk->directory, *path ? path : ".");

    if (!*parts) {
        if (g_file_test(real, G_FILE_TEST_IS_REGULAR))
            g_hash_table_add(walk->found, g_strdup(path));
        return TRUE;
    }
    if (!sa_is_file_pattern(*parts)) {
        g_autofree char *next = g_build_filename(path, *parts, NULL);

        return walk_from(walk, next, parts + 1, error);
    }
    struct stat folder;
    if (stat(real, &folder) != 0 || !S_ISDIR(folder.st_mode) ||
        (folder.st_ino == walk->avoided.st_ino && folder.st_dev == walk->avoided.st_dev))
        return TRUE;
    g_autoptr(GPtrArray) names = sa_folder_list(real, error);
    const gboolean deep = g_str_equal(*parts, "**");
    char *const *here = deep && parts[1] ? parts + 1 : parts;
    SA_EACH(const char, name, names) {
        g_autofree char *next = g_build_filename(path, name, NULL);
        g_autofree char *next_real = g_build_filename(real, name, NULL);
        struct stat status;

        if ((g_str_equal(*here, name) || fnmatch(*here, name, FNM_PERIOD) == 0) &&
            !walk_from(walk, next, here + 1, error))
            return FALSE;
        /* Links are not followed downwards, since they may lead in a circle. */
        if (deep && *name != '.' && lstat(next_real, &status) == 0 && S_ISDIR(status.st_mode) &&
            !walk_from(walk, next, parts, error))
            return FALSE;
    }
    return names != NULL;
}

GPtrArray *
sa_files_matching(const char *directory, const char *pattern, const char *avoid, GError **error)
{
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) parts = g_strsplit(pattern, "/", -1);
    GHashTableIter paths;
    gpointer path = NULL;

    Walk walk = { directory, .found = found };
    if (avoid)
        stat(avoid, &walk.avoided);
    if (!walk_from(&walk, g_path_is_absolute(pattern) ? "/" : "", parts, error))
        return NULL;
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    for (g_hash_table_iter_init(&paths, found); g_hash_table_iter_next(&paths, &path, NULL);)
        g_ptr_array_add(files, g_strdup(path));
    g_ptr_array_sort(files, sa_compare_texts);
    return files;
}
