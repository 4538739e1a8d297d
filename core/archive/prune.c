/* Giving up old runs. The run that does so records it first, under its own hash and signature. */
#include "archive/shelf.h"

#include "archive/durable.h"

#include <string.h>

void
sa_shelf_plan_pruning(const SaShelf *shelf, SaResult *result)
{
    const char *cutoff = sa_run_name(shelf->arena, g_get_real_time() - shelf->config->keep);
    const char *kept = sa_result_status(result) == SA_INCOMPLETE ? result->baseline : NULL;

    for (guint i = shelf->config->keep ? shelf->runs->len : 0; i-- > 0;) {
        const char *run = shelf->runs->pdata[i];

        if (g_strcmp0(run, result->pruned.run) <= 0)
            return;
        if (strcmp(run, cutoff) >= 0 || (kept && strcmp(run, kept) >= 0))
            continue;
        const SaSums *sums = sa_run_sums(shelf->arena, sa_path_in(shelf->arena, shelf->folder, run), NULL);
        if (sums) {
            result->pruned = (SaLink){ sa_arena_text(result->arena, run), sa_arena_text(result->arena, sums->sha256) };
            return;
        }
    }
}

/* Whether it holds this job's run of that name, and nothing that someone else put there. */
static gboolean
is_wholly_ours(const SaResult *result, const char *folder, const char *run)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    const SaSums *sums = g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? NULL : sa_run_sums(arena, folder, NULL);
    const SaNode *head = sums ? sa_run_head(arena, folder, NULL) : NULL;
    GPtrArray *strays = sa_arena_list(arena);

    return head && sa_node_has(head, "run", run) && sa_node_has(head, "job", result->job->section.name) &&
           sa_run_strays(arena, folder, sums, strays, NULL) && !strays->len;
}

gboolean
sa_shelf_prune(const SaShelf *shelf, const SaResult *result, GError **error)
{
    SA_EACH(const char, run, shelf->config->keep ? shelf->runs : NULL) {
        if (g_strcmp0(run, result->pruned.run) > 0)
            break;
        const char *folder = sa_path_in(shelf->arena, shelf->folder, run);
        const char *hidden =
            sa_path_in(shelf->arena, shelf->folder, sa_arena_printf(shelf->arena, SA_DEBRIS "%s", run));
        /* Renamed first, so that a crash leaves no half of a run. */
        if (is_wholly_ours(result, folder, run) &&
            !(sa_rename(folder, hidden, error) && sa_sync(shelf->folder, error) && sa_remove(hidden, error)))
            return FALSE;
    }
    return TRUE;
}
