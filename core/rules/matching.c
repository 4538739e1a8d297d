/* Pairing two lists of names, and with that the columns of two tables. */
#include "rules/pairing.h"

#include <string.h>

#define AMBIGUOUS "its name is ambiguous"

typedef struct {
    SaName *sides[2][2]; /* The first two of each side that share a key. */
} Group;

static gboolean
is_free(const SaName *name)
{
    return !name->match && !name->settled;
}

static void
settle(SaAudit *audit, const char *within, const Group *group, int side, SaName *name)
{
    SaName *const *mine = group->sides[side], *const *others = group->sides[!side];

    if (!others[0])
        return;
    if (!mine[1] && !others[1]) {
        name->match = others[0]->thing;
        return;
    }
    name->settled = TRUE;
    if (sa_audit_skips(audit, name->thing))
        return;
    g_hash_table_insert(audit->left_out, (gpointer)name->thing, AMBIGUOUS);
    if (others[1] && (!side || !mine[1]))
        sa_audit_ambiguous(audit, sa_path_text(audit->arena, within, name->name, NULL), others[0]->name,
                           others[1]->name);
}

static void
match_by(SaAudit *audit, const char *within, GArray *const *lists, char *(*key_of)(const char *name))
{
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    guint next = 0;

    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < lists[side]->len; i++) {
            SaName *name = &g_array_index(lists[side], SaName, i);
            g_autofree char *key = is_free(name) ? key_of(name->name) : NULL;
            Group *group = key ? g_hash_table_lookup(groups, key) : NULL;

            if (key && !group)
                g_hash_table_insert(groups, g_steal_pointer(&key), group = g_new0(Group, 1));
            g_ptr_array_add(found, group);
            if (group)
                group->sides[side][group->sides[side][0] != NULL] = name;
        }
    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < lists[side]->len; i++, next++)
            if (found->pdata[next])
                settle(audit, within, found->pdata[next], side, &g_array_index(lists[side], SaName, i));
}

static gboolean
any_free(const GArray *names)
{
    for (guint i = 0; i < names->len; i++)
        if (is_free(&g_array_index(names, SaName, i)))
            return TRUE;
    return FALSE;
}

void
sa_match_names(SaAudit *audit, const char *within, GArray *ours, GArray *theirs)
{
    static char *(*const ways[])(const char *name) = { g_strdup, sa_name_fold, sa_name_loosen };
    GArray *const lists[] = { ours, theirs };

    for (guint i = 0; i < MIN(ours->len, theirs->len); i++) { /* Most names stand in the same place on both sides. */
        SaName *a = &g_array_index(ours, SaName, i), *b = &g_array_index(theirs, SaName, i);

        if (is_free(a) && is_free(b) && strcmp(a->name, b->name) == 0) {
            a->match = b->thing;
            b->match = a->thing;
        }
    }
    for (int way = 0; way < (audit->job->loose ? 3 : 2) && any_free(ours) && any_free(theirs); way++)
        match_by(audit, within, lists, ways[way]);
}

static GArray *
names_of(const SaTable *table)
{
    GArray *names = g_array_sized_new(FALSE, FALSE, sizeof(SaName), table->columns->len);

    SA_EACH(const SaColumn, column, table->columns)
        g_array_append_vals(names, &(SaName){ column->name, column, NULL, FALSE }, 1);
    return names;
}

static gboolean
have_same_names(const SaTable *a, const SaTable *b)
{
    gboolean same = a->columns->len == b->columns->len;

    for (guint i = 0; same && i < a->columns->len; i++)
        same = strcmp(((SaColumn *)a->columns->pdata[i])->name, ((SaColumn *)b->columns->pdata[i])->name) == 0;
    return same;
}

static void
apply_column_map(SaAudit *audit, const SaPair *pair, const SaMap *map, GArray *ours, GArray *theirs)
{
    const SaColumn *from = NULL, *to = NULL;
    const SaLookup found = sa_audit_find_column(audit, pair->source, map->from->parts[2], &from);

    if (found == SA_ABSENT && sa_audit_first_time(audit, g_strconcat("map ", map->from->text, NULL)))
        sa_result_add_problem(audit->result, "map: the source has no column %s", map->from->text);
    if (found != SA_FOUND)
        return;
    g_array_index(ours, SaName, from->position).settled = TRUE;
    if (sa_audit_find_column(audit, pair->target, map->to->parts[2], &to) == SA_FOUND) {
        g_array_index(ours, SaName, from->position).match = to;
        g_array_index(theirs, SaName, to->position).match = from;
    }
}

static const SaColumn **
matches_of(SaAudit *audit, const GArray *names)
{
    const SaColumn **matches = sa_arena_make(audit->arena, const SaColumn *, names->len);

    for (guint i = 0; i < names->len; i++)
        matches[i] = g_array_index(names, SaName, i).match;
    return matches;
}

void
sa_pair_columns(SaAudit *audit, SaPair *pair)
{
    if (!pair->maps && have_same_names(pair->source, pair->target))
        return;
    g_autoptr(GArray) ours = names_of(pair->source);
    g_autoptr(GArray) theirs = names_of(pair->target);

    SA_EACH(const SaMap, map, pair->maps)
        apply_column_map(audit, pair, map, ours, theirs);
    sa_match_names(audit, pair->source->name, ours, theirs);
    pair->in_target = matches_of(audit, ours);
    pair->in_source = matches_of(audit, theirs);
}
