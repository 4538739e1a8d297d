/* What providers call while they serve a request. */
#include "model/names.h"

#include <string.h>

gboolean
sa_fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, SA_ERROR, SA_ERROR_FAILED, message);
    return FALSE;
}

int
sa_milliseconds_until(gint64 deadline)
{
    gint64 left = (deadline - g_get_monotonic_time()) / 1000;

    return (int)CLAMP(left, 1, G_MAXINT32);
}

GPtrArray *
sa_request_choose_schemas(const SaRequest *request, SaCatalog *catalog, const GPtrArray *names)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    GHashTable *wanted = sa_arena_map(arena, NULL, NULL);
    SaIndex *index = sa_index_new(arena, FALSE);
    GPtrArray *chosen = g_ptr_array_new();

    SA_EACH(char, name, names)
        sa_index_add(index, name, name);
    for (const char *const *pattern = request->schemas; pattern && *pattern; pattern++) {
        gpointer rival = NULL, match = sa_index_find(index, *pattern, &rival);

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
