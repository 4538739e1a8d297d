/* What providers call while they serve a request. */
#include "provider/provider.h"

#include "base/names.h"

#include <string.h>

GPtrArray *
sa_request_choose_schemas(const SaRequest *request, SaCatalog *catalog, const GPtrArray *names)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    GHashTable *wanted = sa_arena_map(arena, NULL, NULL);
    SaNameIndex *index = sa_name_index_new(arena, FALSE);
    GPtrArray *chosen = g_ptr_array_new();

    SA_EACH(char, name, names)
        sa_name_index_add(index, name, name);
    for (const char *const *pattern = request->schemas; pattern && *pattern; pattern++) {
        gpointer rival = NULL, match = sa_name_index_find(index, *pattern, &rival);

        if (match)
            g_hash_table_add(wanted, match);
        if (rival)
            sa_catalog_add_gap(catalog, *pattern, "the schema %s may be %s or %s; write it with its exact case",
                               *pattern, (char *)match, (char *)rival);
        SA_EACH(char, name, strpbrk(*pattern, "*?") ? names : NULL)
            if (sa_glob_matches(*pattern, name))
                g_hash_table_add(wanted, match = name);
        if (!match)
            sa_catalog_add_gap(catalog, *pattern, "no schema matches %s", *pattern);
    }
    SA_EACH(char, name, names)
        if (!request->schemas || g_hash_table_contains(wanted, name)) {
            g_ptr_array_add(chosen, name);
            sa_catalog_add_schema(catalog, name);
        }
    return chosen;
}
