#include "report/groups.h"

#include "report/tenants.h"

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

static gboolean
needs_own_line(const SaFinding *finding)
{
    return finding->place.file || finding->rows_unfit > 0;
}

static guint
hash_message(gconstpointer finding)
{
    return needs_own_line(finding) ? g_direct_hash(finding) : g_str_hash(((const SaFinding *)finding)->message);
}

static gboolean
share_message(gconstpointer a, gconstpointer b)
{
    if (needs_own_line(a) || needs_own_line(b))
        return a == b;
    return g_str_equal(((const SaFinding *)a)->message, ((const SaFinding *)b)->message);
}

static GPtrArray *
group_by(SaArena *arena, const GPtrArray *findings, GHashFunc hash, GEqualFunc equal, guint most)
{
    g_autoptr(GHashTable) by_first = g_hash_table_new(hash, equal);
    GPtrArray *groups = sa_arena_list(arena);

    SA_EACH(SaFinding, finding, findings) {
        SaGroup *group = g_hash_table_lookup(by_first, finding);

        if (!group && groups->len == most)
            continue;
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

GPtrArray *
sa_group_split_by_message(SaArena *arena, const SaGroup *group, guint most)
{
    return group_by(arena, group->findings, hash_message, share_message, most);
}

SaGroups *
sa_groups_new(SaArena *arena, const SaResult *result, gboolean by_tenant)
{
    SaGroups *groups = sa_arena_make(arena, SaGroups, 1);
    g_autoptr(GPtrArray) new_findings = g_ptr_array_new();
    g_autoptr(GPtrArray) continuing = g_ptr_array_new();
    g_autoptr(GPtrArray) waived = g_ptr_array_new();
    g_autoptr(GPtrArray) of_tenants = g_ptr_array_new();

    SA_EACH(SaFinding, finding, result->findings) {
        if (finding->waiver)
            g_ptr_array_add(waived, finding);
        else if (by_tenant && result->tenants > 0 && finding->target_schema && finding->table)
            g_ptr_array_add(of_tenants, finding);
        else if (finding->continuing)
            g_ptr_array_add(continuing, finding);
        else
            g_ptr_array_add(new_findings, finding);
    }
    groups->new_findings = group_by(arena, new_findings, hash_cause, share_cause, G_MAXUINT);
    groups->continuing = group_by(arena, continuing, hash_cause, share_cause, G_MAXUINT);
    groups->waived = group_by(arena, waived, hash_cause, share_cause, G_MAXUINT);
    groups->tenant_groups = sa_group_tenants(arena, of_tenants, &groups->differing_tenants);
    return groups;
}
