#include "archive/baseline.h"

#include "base/tree.h"

#include <string.h>

static void
add_resolved(SaResult *result, const SaNode *earlier)
{
    SaArena *arena = result->arena;
    SaPastFinding *resolved = sa_arena_make(arena, SaPastFinding, 1);

    *resolved = (SaPastFinding){
        sa_arena_text(arena, sa_node_text(earlier, "id")),
        sa_arena_text(arena, sa_node_text(earlier, "rule")),
        sa_arena_text(arena, sa_node_text(earlier, "schema")),
        sa_arena_text(arena, sa_node_text(earlier, "table")),
        sa_arena_text(arena, sa_node_text(earlier, "column")),
        sa_arena_text(arena, sa_node_text(earlier, "message")),
        sa_arena_text(arena, sa_node_text(earlier, "target_schema")),
        sa_arena_text(arena, sa_node_text(earlier, "file")),
        sa_node_count(earlier, "rows_unfit"),
    };
    g_ptr_array_add(result->resolved, resolved);
}

/* Each finding has a line that starts with its id, so only those that are gone need parsing. */
gboolean
sa_baseline_compare(SaResult *result, const char *path, GBytes *report, GError **error)
{
    static const char list[] = "\n  \"findings\": [", start[] = "\n    {\"id\":\"";
    g_autoptr(GHashTable) current = g_hash_table_new(g_str_hash, g_str_equal);
    const char *text = g_bytes_get_data(report, NULL), *end = text + g_bytes_get_size(report);
    const char *at = memmem(text, end - text, list, strlen(list)), *next = NULL;

    SA_EACH(SaFinding, finding, result->findings)
        g_hash_table_insert(current, finding->id, finding);
    for (at = at ? at + strlen(list) : end;
         end - at > (gssize)sizeof(start) + SA_ID_TEXT && memcmp(at, start, strlen(start)) == 0 &&
         (next = memchr(at + 1, '\n', end - at - 1));
         at = next) {
        char id[SA_ID_TEXT] = "";
        SaFinding *finding = g_hash_table_lookup(current, memcpy(id, at + strlen(start), sizeof(id) - 1));
        g_autoptr(SaArena) arena = finding || result->problems->len ? NULL : sa_arena_new();
        const SaNode *gone = arena ? sa_json_read(arena, path, at, next - at - (next[-1] == ','), NULL, NULL) : NULL;

        if (finding)
            finding->continuing = TRUE;
        if (gone)
            add_resolved(result, gone);
    }
    return memchr(at, ']', MIN(end - at, 4)) || sa_fail(error, "the findings of %s cannot be read", path);
}
