#include "report/groups.h"

static guint
hash_cause(gconstpointer data)
{
    const SaFinding *finding = data;

    return finding->rule * 64 + finding->severity + (finding->cause ? g_str_hash(finding->cause) : 0);
}

static gboolean
share_cause(gconstpointer a, gconstpointer b)
{
    const SaFinding *x = a;
    const SaFinding *y = b;

    if (x->rule != y->rule || x->severity != y->severity || g_strcmp0(x->cause, y->cause) != 0)
        return FALSE;
    /* Both have rows that do not fit, or have none, or were not counted. */
    return CLAMP(x->rows_unfit, -1, 1) == CLAMP(y->rows_unfit, -1, 1);
}

static GPtrArray *
group_by_cause(SaArena *arena, const GPtrArray *findings)
{
    g_autoptr(GHashTable) by_first = g_hash_table_new(hash_cause, share_cause);
    GPtrArray *groups = sa_arena_list(arena);

    SA_EACH(SaFinding, finding, findings) {
        SaGroup *group = g_hash_table_lookup(by_first, finding);

        if (!group) {
            group = sa_arena_make(arena, SaGroup, 1);
            *group = (SaGroup){ .first = finding, .findings = sa_arena_list(arena) };
            g_hash_table_insert(by_first, finding, group);
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group->findings, finding);
    }
    return groups;
}

SaGroups *
sa_groups_new(SaArena *arena, const SaResult *result)
{
    SaGroups *groups = sa_arena_make(arena, SaGroups, 1);
    g_autoptr(GPtrArray) new_findings = g_ptr_array_new();
    g_autoptr(GPtrArray) continuing = g_ptr_array_new();
    g_autoptr(GPtrArray) waived = g_ptr_array_new();

    SA_EACH(SaFinding, finding, result->findings) {
        if (finding->waiver)
            g_ptr_array_add(waived, finding);
        else if (finding->continuing)
            g_ptr_array_add(continuing, finding);
        else
            g_ptr_array_add(new_findings, finding);
    }
    groups->new_findings = group_by_cause(arena, new_findings);
    groups->continuing = group_by_cause(arena, continuing);
    groups->waived = group_by_cause(arena, waived);
    return groups;
}
