/* Loading providers. A module stays loaded until the program ends. */
#pragma once

#include "catalog/catalog.h"
#include "provider/provider.h"

typedef struct {
    const SaProvider *provider;
    char *path;
    const char *client_library;
    char sha256[SA_SHA256_TEXT];
} SaModule;

/* Threads may share it. */
typedef struct SaModules SaModules;

/* Looks in $SCHEMAUDIT_PROVIDER_PATH, then in providers/ beside the program, then where they are installed. */
SaModules *sa_modules_new(void);
void sa_modules_free(SaModules *modules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaModules, sa_modules_free)

/* The module NAME.so, which may be a link to another. An error names the file and why it was refused. */
const SaModule *sa_modules_load(SaModules *modules, const char *name, GError **error);
gboolean sa_modules_has(const SaModules *modules, const char *name);
/* The name of each module file and link, sorted. The caller frees the array. */
GPtrArray *sa_modules_list(const SaModules *modules);
/* The folder above the running program's. The caller frees it. */
char *sa_installed_prefix(void);

/* Makes the dialect that of the provider's engine. */
void sa_dialect_set_provider(SaDialect *dialect, const SaProvider *provider);
/* Loads a snapshot, and its engine's module if that is installed.
 * Only suggestions, edges and native spellings need the module. */
SaCatalog *sa_modules_load_snapshot(SaModules *modules, const char *path, GError **error);
