/* Reads the sections of jobs.ini, and of the files that it includes, into a config. */
#pragma once

#include "config/config.h"

typedef struct {
    SaConfig *config;
    SaConfigMode mode;
    GHashTable *files;          /* The real paths of those that have been read. */
    GHashTable *section_places; /* Where each section was written. */
    GHashTable *key_places;     /* Where each key that may not repeat was set. */
    guint include_depth;
} SaConfigLoader;

/* Its tables live in the config's arena. */
SaConfigLoader sa_loader_start(SaConfig *config, SaConfigMode mode);
gboolean sa_loader_read_file(SaConfigLoader *loader, const char *path, GBytes *bytes, GError **error);
/* From a list of SaIniSection. Relative paths start at the directory. */
gboolean sa_loader_read_sections(SaConfigLoader *loader, const GPtrArray *sections, const char *directory,
                                 GError **error);
/* Where the key of a section's struct was set, or NULL. */
const SaPlace *sa_loader_key_place(const SaConfigLoader *loader, gconstpointer owner, const char *key);
