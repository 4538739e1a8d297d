#include "archive/runs.h"

#include "base/file.h"
#include "base/hash.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define RUN_SHAPE "00000000T000000.000000Z"

const char *
sa_run_name(SaArena *arena, gint64 time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(MAX(time, 0) / G_USEC_PER_SEC);
    g_autofree char *seconds = g_date_time_format(moment, "%Y%m%dT%H%M%S");

    return sa_arena_printf(arena, "%s.%06dZ", seconds, (int)(MAX(time, 0) % G_USEC_PER_SEC));
}

static gboolean
is_run_shaped(const char *name)
{
    for (const char *shape = RUN_SHAPE; *shape || *name; shape++, name++)
        if (*shape == '0' ? !g_ascii_isdigit(*name) : *shape != *name)
            return FALSE;
    return TRUE;
}

gint64
sa_run_time(const char *name)
{
    g_autoptr(GDateTime) moment = is_run_shaped(name) ? g_date_time_new_from_iso8601(name, NULL) : NULL;

    return moment ? g_date_time_to_unix(moment) * G_USEC_PER_SEC + g_ascii_strtoll(strchr(name, '.') + 1, NULL, 10)
                  : -1;
}

GPtrArray *
sa_runs_list(SaArena *arena, const char *folder, GError **error)
{
    const GPtrArray *names = sa_arena_own(arena, sa_folder_list(folder, error), (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *runs = sa_arena_list(arena);

    SA_EACH(char, name, names)
        if (is_run_shaped(name))
            g_ptr_array_add(runs, name);
    return names ? runs : NULL;
}

gboolean
sa_run_is_gone(const char *run)
{
    struct stat status;

    return lstat(run, &status) != 0 && errno == ENOENT;
}

const char *
sa_path_in(SaArena *arena, const char *folder, const char *name)
{
    return sa_arena_take(arena, g_build_filename(folder, name, NULL));
}

const char *
sa_catalog_path(SaArena *arena, const char *source)
{
    return sa_arena_printf(arena, "catalogs/%s.json", source);
}

const SaNode *
sa_run_report(SaArena *arena, const char *run, const SaJsonOptions *plan, GError **error)
{
    const char *path = sa_path_in(arena, run, SA_REPORT);
    g_autoptr(GBytes) bytes = sa_file_map(path, error);
    const SaNode *report =
        bytes ? sa_json_read(arena, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), plan, error) : NULL;

    if (report && sa_node_count(report, "format") > SA_FORMAT)
        sa_fail(error, "%s has a newer format than this program reads; upgrade schemaudit", path);
    else if (report && (!sa_node_text(report, "run") || !sa_node_text(report, "status") ||
                        !sa_node_text(report, "started") || !sa_node_text(report, "job")))
        sa_fail(error, "%s is not a report", path);
    else
        return report;
    return NULL;
}

const SaNode *
sa_run_head(SaArena *arena, const char *run, GError **error)
{
    return sa_run_report(arena, run, &(SaJsonOptions){ .stop_key = "resolved" }, error);
}

SaLink
sa_link_at(const SaNode *report, const char *key)
{
    return (SaLink){ sa_node_text(sa_node_get(report, key), "run"), sa_node_text(sa_node_get(report, key), "sha256") };
}

static gboolean
stays_inside(const char *path)
{
    return *path && *path != '/' && *path != '.' && !strstr(path, "/../") && !g_str_has_suffix(path, "/..");
}

const SaSums *
sa_run_sums(SaArena *arena, const char *run, GError **error)
{
    const char *path = sa_path_in(arena, run, SA_SUMS);
    g_autoptr(GBytes) bytes = sa_file_map(path, error);
    SaSums *sums = sa_arena_make(arena, SaSums, 1);

    if (!bytes)
        return NULL;
    sa_hash_bytes(bytes, sums->sha256);
    sums->paths = sa_arena_list(arena);
    sums->hashes = sa_arena_map(arena, g_str_hash, g_str_equal);
    const gsize size = g_bytes_get_size(bytes);
    char *line = sa_arena_text_len(arena, size ? g_bytes_get_data(bytes, NULL) : "", size);
    for (const char *end = line + size; line < end; line += strlen(line + SA_SHA256_TEXT) + SA_SHA256_TEXT + 1) {
        char *newline = strchr(line, '\n');

        if (newline)
            *newline = '\0';
        if (!newline || strspn(line, "0123456789abcdef") != SA_SHA256_TEXT - 1 ||
            !g_str_has_prefix(line + SA_SHA256_TEXT - 1, "  ") || !stays_inside(line + SA_SHA256_TEXT + 1)) {
            sa_fail_at(error, (SaPlace){ path, sums->paths->len + 1 }, "this is not a hash and a file's name");
            return NULL;
        }
        line[SA_SHA256_TEXT - 1] = '\0';
        g_ptr_array_add(sums->paths, line + SA_SHA256_TEXT + 1);
        g_hash_table_insert(sums->hashes, line + SA_SHA256_TEXT + 1, line);
    }
    return sums;
}

static gboolean
find_strays(SaArena *arena, const char *run, const char *within, const SaSums *sums, GPtrArray *strays, GError **error)
{
    g_autoptr(GPtrArray) names = sa_folder_list(sa_path_in(arena, run, within), error);

    SA_EACH(const char, name, names) {
        const char *path = sa_path_in(arena, within, name);
        struct stat status;

        if (g_hash_table_contains(sums->hashes, path) || g_str_equal(path, SA_SUMS) || g_str_equal(path, SA_SIGNATURE))
            continue;
        if ((!g_str_equal(path, "catalogs") && !g_str_equal(path, "inputs")) ||
            lstat(sa_path_in(arena, run, path), &status) != 0 || !S_ISDIR(status.st_mode))
            g_ptr_array_add(strays, (gpointer)path);
        else if (!find_strays(arena, run, path, sums, strays, error))
            return FALSE;
    }
    return names != NULL;
}

gboolean
sa_run_strays(SaArena *arena, const char *run, const SaSums *sums, GPtrArray *strays, GError **error)
{
    return find_strays(arena, run, "", sums, strays, error);
}
