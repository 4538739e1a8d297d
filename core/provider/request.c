/* What providers call while they serve a request. */
#include "provider/provider.h"

#include "base/names.h"

#include <string.h>

/* Adds to wanted the names that the pattern matches, or records a gap. */
static void
match_pattern(SaCatalog *catalog, const char *pattern, const GPtrArray *names, SaNameIndex *index, GHashTable *wanted)
{
    gpointer rival = NULL;
    char *named = sa_name_index_find(index, pattern, &rival);
    gboolean has_match = named != NULL;

    if (named)
        g_hash_table_add(wanted, named);
    if (rival)
        sa_catalog_add_gap(catalog, pattern, "the schema %s may be %s or %s; write it with its exact case", pattern,
                           named, (const char *)rival);
    if (strpbrk(pattern, "*?")) {
        SA_EACH(char, name, names) {
            if (sa_glob_matches(pattern, name)) {
                g_hash_table_add(wanted, name);
                has_match = TRUE;
            }
        }
    }
    if (!has_match)
        sa_catalog_add_gap(catalog, pattern, "no schema matches %s", pattern);
}

GPtrArray *
sa_request_choose_schemas(const SaRequest *request, SaCatalog *catalog, const GPtrArray *names)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    GHashTable *wanted = sa_arena_map(arena, NULL, NULL);
    GPtrArray *chosen = g_ptr_array_new();

    if (request->schemas) {
        SaNameIndex *index = sa_name_index_new(arena, FALSE);

        SA_EACH(char, name, names)
            sa_name_index_add(index, name, name);
        for (const char *const *pattern = request->schemas; *pattern; pattern++)
            match_pattern(catalog, *pattern, names, index, wanted);
    }
    SA_EACH(char, name, names) {
        if (request->schemas && !g_hash_table_contains(wanted, name))
            continue;
        g_ptr_array_add(chosen, name);
        sa_catalog_add_schema(catalog, name);
    }
    return chosen;
}
