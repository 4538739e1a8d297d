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
#define MODULE_SUFFIX ".so"
#define UPGRADE_STEP "build it again against this release's provider.h"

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
free_module(gpointer data)
{
    SaModule *module = data;

    g_free(module->path);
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
is_provider_name(const char *name)
{
    return *name && strspn(name, G_CSET_a_2_z G_CSET_DIGITS "-") == strlen(name);
}

static char *
find_file(const SaModules *modules, const char *name)
{
    if (!is_provider_name(name))
        return NULL;
    SA_EACH(const char, folder, modules->folders) {
        g_autofree char *path = g_strdup_printf("%s/%s" MODULE_SUFFIX, folder, name);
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
            if (!g_str_has_suffix(file, MODULE_SUFFIX))
                continue;
            g_autofree char *name = g_strndup(file, strlen(file) - strlen(MODULE_SUFFIX));

            if (is_provider_name(name) && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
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
    struct stat program;
    struct stat folder;

    if (stat(PROGRAM, &program) != 0)
        return sa_fail_errno(error, "inspect", PROGRAM);
    if (stat(folder_path, &folder) != 0)
        return sa_fail_errno(error, "inspect", folder_path);
    const gboolean has_trusted_owner = file->st_uid == 0 || file->st_uid == geteuid() || file->st_uid == program.st_uid;
    if (!has_trusted_owner || file->st_mode & (S_IWGRP | S_IWOTH))
        return sa_fail(error, "it is writable by other users; give it to root or to this user, and chmod go-w it");
    if (folder.st_mode & S_IWOTH && !(folder.st_mode & S_ISVTX))
        return sa_fail(error, "its folder is writable by other users; chmod o-w that");
    return TRUE;
}

/* The loader maps what the header promises, and a file that is cut short would end the program. */
static gboolean
is_whole_library(GBytes *bytes)
{
    gsize size = 0;
    const ElfW(Ehdr) *header = g_bytes_get_data(bytes, &size);

    if (size < sizeof(*header) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return FALSE;
    if (header->e_shoff > size)
        return FALSE;
    return (gsize)header->e_shnum * header->e_shentsize <= size - header->e_shoff;
}

/* Under another ABI version, no other member of the provider can be read. */
static gboolean
check_abi(const SaProvider *provider, GError **error)
{
    if (provider->abi < SA_PROVIDER_ABI)
        return sa_fail(error, "it has ABI version %u, and this program has %d; " UPGRADE_STEP, provider->abi,
                       SA_PROVIDER_ABI);
    if (provider->abi > SA_PROVIDER_ABI)
        return sa_fail(error, "it has ABI version %u, and this program has %d; upgrade schemaudit, or " UPGRADE_STEP,
                       provider->abi, SA_PROVIDER_ABI);
    return TRUE;
}

/* NULL if it has all that it needs. */
static const char *
missing_member(const SaProvider *provider)
{
    if (!provider->name)
        return "name";
    if (!provider->version)
        return "version";
    if (!provider->start)
        return "start";
    if (!provider->read_catalog)
        return "read_catalog";
    if (!provider->read_type)
        return "read_type";

    if (!provider->open_session && !provider->scan && !provider->close_session)
        return NULL;
    if (!provider->open_session)
        return "open_session";
    if (!provider->scan)
        return "scan";
    if (!provider->close_session)
        return "close_session";
    return NULL;
}

static gboolean
check_provider(const SaProvider *provider, GError **error)
{
    if (!check_abi(provider, error))
        return FALSE;
    const char *missing = missing_member(provider);
    if (missing)
        return sa_fail(error, "its sa_provider lacks a member that it needs: %s", missing);
    if (!is_provider_name(provider->name))
        return sa_fail(error, "its name, %s, may have only lower-case letters, digits and hyphens", provider->name);
    return TRUE;
}

static GModule *
open_library(const char *path, GError **error)
{
    GModule *library = g_module_open(path, G_MODULE_BIND_LOCAL);

    if (library) {
        g_module_make_resident(library);
        return library;
    }
    /* A module that calls a function of ours that is not there fails to load, so its ABI version is never seen. */
    const char *reason = g_module_error();
    const char *symbol = g_strrstr(reason, ": sa_");
    if (symbol)
        sa_fail(error, "it was built for another release, as it calls %s(), which this program lacks; " UPGRADE_STEP,
                symbol + strlen(": "));
    else
        sa_fail(error, "%s", reason);
    return NULL;
}

static gboolean
is_unchanged(const char *path, const struct stat *before)
{
    struct stat now;

    if (stat(path, &now) != 0 || now.st_ino != before->st_ino)
        return FALSE;
    return now.st_mtim.tv_sec == before->st_mtim.tv_sec && now.st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

static gboolean
open_module(SaModule *module, GError **error)
{
    struct stat file;

    if (stat(module->path, &file) != 0)
        return sa_fail_errno(error, "inspect", module->path);
    if (!check_owners(module->path, &file, error))
        return FALSE;
    g_autoptr(GBytes) bytes = sa_file_map(module->path, error);
    if (!bytes)
        return FALSE;
    if (!is_whole_library(bytes))
        return sa_fail(error, "it is not a shared library, or is cut short");
    sa_hash_bytes(bytes, module->sha256);

    GModule *library = open_library(module->path, error);
    if (!library)
        return FALSE;
    if (!is_unchanged(module->path, &file))
        return sa_fail(error, "it changed while it was loaded, so its fingerprint would be another file's");
    gpointer symbol = NULL;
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

static void
fail_not_installed(const SaModules *modules, const char *name, GError **error)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    g_autoptr(GPtrArray) names = sa_modules_list(modules);

    if (names->len == 0)
        sa_fail(error, "no provider %s is installed; there is none", name);
    else
        sa_fail(error, "no provider %s is installed; there %s %s", name, names->len == 1 ? "is" : "are",
                sa_list_join(arena, names, ", "));
}

const SaModule *
sa_modules_load(SaModules *modules, const char *name, GError **error)
{
    g_autofree char *path = find_file(modules, name);

    if (!path) {
        fail_not_installed(modules, name, error);
        return NULL;
    }
    g_mutex_lock(&modules->mutex);
    const SaModule *module = g_hash_table_lookup(modules->loaded, path);
    if (!module)
        module = add_module(modules, path, error);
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
