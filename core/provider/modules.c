#include "provider/modules.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/names.h"
#include "base/text.h"
#include "catalog/snapshot.h"

#include <gmodule.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM "/proc/self/exe"

struct SaModules {
    GPtrArray *folders;
    GMutex mutex;
    GHashTable *loaded; /* By the file's real path. */
};

static char *
program_folder(void)
{
    g_autofree char *program = g_file_read_link(PROGRAM, NULL);

    return g_path_get_dirname(program ? program : "/usr/bin/schemaudit");
}

char *
sa_installed_prefix(void)
{
    g_autofree char *folder = program_folder();

    return g_path_get_dirname(folder);
}

static void
free_module(gpointer module)
{
    g_free(((SaModule *)module)->path);
    g_free(module);
}

SaModules *
sa_modules_new(void)
{
    SaModules *modules = g_new0(SaModules, 1);
    const char *setting = g_getenv("SCHEMAUDIT_PROVIDER_PATH");
    g_auto(GStrv) chosen = g_strsplit(setting ? setting : "", ":", -1);
    g_autofree char *beside = program_folder();
    g_autofree char *prefix = sa_installed_prefix();

    modules->folders = g_ptr_array_new_with_free_func(g_free);
    for (char **folder = chosen; *folder; folder++)
        if (**folder)
            g_ptr_array_add(modules->folders, g_strdup(*folder));
    g_ptr_array_add(modules->folders, g_build_filename(beside, "providers", NULL));
    g_ptr_array_add(modules->folders, g_build_filename(prefix, "lib", "schemaudit", NULL));
    modules->loaded = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_module);
    g_mutex_init(&modules->mutex);
    return modules;
}

void
sa_modules_free(SaModules *modules)
{
    g_ptr_array_unref(modules->folders);
    g_hash_table_unref(modules->loaded);
    g_mutex_clear(&modules->mutex);
    g_free(modules);
}

/* A name comes from a URL or a snapshot, so it must not be able to name a path. */
static gboolean
is_plain(const char *name)
{
    return *name && !name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "-")];
}

static char *
find_file(const SaModules *modules, const char *name)
{
    SA_EACH(const char, folder, is_plain(name) ? modules->folders : NULL) {
        g_autofree char *path = g_strdup_printf("%s/%s.so", folder, name);
        char *real = realpath(path, NULL);

        if (real)
            return real;
    }
    return NULL;
}

gboolean
sa_modules_has(const SaModules *modules, const char *name)
{
    g_autofree char *path = find_file(modules, name);

    return path != NULL;
}

GPtrArray *
sa_modules_list(const SaModules *modules)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    SA_EACH(const char, folder, modules->folders) {
        g_autoptr(GPtrArray) files = sa_folder_list(folder, NULL);

        SA_EACH(const char, file, files) {
            g_autofree char *name = g_str_has_suffix(file, ".so") ? g_strndup(file, strlen(file) - 3) : NULL;

            if (name && is_plain(name) && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
                g_ptr_array_add(names, g_steal_pointer(&name));
        }
    }
    g_ptr_array_sort(names, sa_compare_texts);
    return names;
}

/* Whoever owns the program is trusted already. */
static gboolean
check_owners(const char *path, const struct stat *file, GError **error)
{
    g_autofree char *folder_path = g_path_get_dirname(path);
    struct stat program, folder;

    if (stat(PROGRAM, &program) != 0 || stat(folder_path, &folder) != 0)
        return sa_fail_errno(error, "inspect", folder_path);
    if (file->st_mode & (S_IWGRP | S_IWOTH) ||
        (file->st_uid && file->st_uid != geteuid() && file->st_uid != program.st_uid))
        return sa_fail(error, "it is writable by other users; give it to root or to this user, and chmod go-w it");
    if ((folder.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH)
        return sa_fail(error, "its folder is writable by other users; chmod o-w that");
    return TRUE;
}

/* The loader maps what the header promises, and a file that is cut short would end the program. */
static gboolean
is_whole_library(GBytes *bytes)
{
    gsize size = 0;
    const ElfW(Ehdr) *header = g_bytes_get_data(bytes, &size);

    return size >= sizeof(*header) && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_shoff <= size &&
           (gsize)header->e_shnum * header->e_shentsize <= size - header->e_shoff;
}

static gboolean
check_provider(const SaProvider *provider, GError **error)
{
    if (provider->abi != SA_PROVIDER_ABI)
        return sa_fail(error, "it has ABI version %u, and this program has %d; build it again", provider->abi,
                       SA_PROVIDER_ABI);
    if (!provider->name || !is_plain(provider->name) || !provider->version || !provider->start ||
        !provider->read_catalog || !provider->read_type || !provider->scan != !provider->open_session ||
        !provider->scan != !provider->close_session)
        return sa_fail(error, "its sa_provider lacks a member that is not optional");
    return TRUE;
}

static gboolean
open_module(SaModule *module, GError **error)
{
    g_autoptr(GBytes) bytes = NULL;
    struct stat before, after;
    gpointer symbol = NULL;

    if (stat(module->path, &before) != 0)
        return sa_fail_errno(error, "inspect", module->path);
    if (!check_owners(module->path, &before, error) || !(bytes = sa_file_map(module->path, error)))
        return FALSE;
    if (!is_whole_library(bytes))
        return sa_fail(error, "it is not a shared library, or is cut short");
    sa_hash_bytes(bytes, module->sha256);
    GModule *library = g_module_open(module->path, G_MODULE_BIND_LOCAL);
    if (!library)
        return sa_fail(error, "%s", g_module_error());
    g_module_make_resident(library);
    if (stat(module->path, &after) != 0 || after.st_ino != before.st_ino ||
        memcmp(&after.st_mtim, &before.st_mtim, sizeof(after.st_mtim)) != 0)
        return sa_fail(error, "it changed while it was loaded, so its fingerprint would be another file's");
    if (!g_module_symbol(library, "sa_provider", &symbol) || !symbol)
        return sa_fail(error, "it is not a provider: it has no sa_provider");
    if (!check_provider(symbol, error))
        return FALSE;
    module->provider = symbol;
    module->client_library = module->provider->start();
    return TRUE;
}

static const SaModule *
add_module(SaModules *modules, char *path, GError **error)
{
    SaModule opened = { .path = path };

    if (!open_module(&opened, error)) {
        g_prefix_error(error, "the module %s is refused: ", path);
        return NULL;
    }
    SaModule *module = g_memdup2(&opened, sizeof(opened));
    module->path = g_strdup(path);
    g_hash_table_insert(modules->loaded, module->path, module);
    return module;
}

const SaModule *
sa_modules_load(SaModules *modules, const char *name, GError **error)
{
    g_autofree char *path = find_file(modules, name);

    if (!path) {
        g_autoptr(SaArena) arena = sa_arena_new();
        g_autoptr(GPtrArray) names = sa_modules_list(modules);

        sa_fail(error, "no provider %s is installed; there %s %s", name, names->len > 1 ? "are" : "is",
                names->len ? sa_list_join(arena, names, ", ") : "none");
        return NULL;
    }
    g_mutex_lock(&modules->mutex);
    const SaModule *module = g_hash_table_contains(modules->loaded, path) ? g_hash_table_lookup(modules->loaded, path)
                                                                          : add_module(modules, path, error);
    g_mutex_unlock(&modules->mutex);
    return module;
}

void
sa_dialect_set_provider(SaDialect *dialect, const SaProvider *provider)
{
    dialect->engine = provider->name;
    dialect->provider = provider;
    dialect->backslash_escapes = provider->backslash_escapes;
    dialect->read_type = provider->read_type;
    dialect->propose_types = provider->propose_types;
}

SaCatalog *
sa_modules_load_snapshot(SaModules *modules, const char *path, GError **error)
{
    SaCatalog *catalog = sa_snapshot_load(path, error);

    if (!catalog)
        return NULL;
    const SaModule *module = sa_modules_load(modules, catalog->dialect.engine, NULL);
    if (module)
        sa_dialect_set_provider(&catalog->dialect, module->provider);
    return catalog;
}
