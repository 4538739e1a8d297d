/* Waivers: known findings that are accepted for a time. */
#include "rules/audit.h"

#include <string.h>

typedef struct {
    GHashTable *by_id; /* Lists of SaWaiver. */
    SaPatterns *by_match[SA_N_RULES];
    GPtrArray *by_rule[SA_N_RULES];
} Index;

static void
add_waiver(SaArena *arena, Index *index, SaWaiver *waiver)
{
    SA_EACH(char, id, waiver->ids) {
        GPtrArray *list = g_hash_table_lookup(index->by_id, id);

        sa_list_add(arena, &list, waiver);
        g_hash_table_insert(index->by_id, id, list);
    }
    if (waiver->matches && !index->by_match[waiver->rule])
        index->by_match[waiver->rule] = sa_patterns_new(arena);
    SA_EACH(const SaPath, path, waiver->matches)
        sa_patterns_add(index->by_match[waiver->rule], path, waiver);
    if (waiver->has_rule && !waiver->matches)
        sa_list_add(arena, &index->by_rule[waiver->rule], waiver);
}

static void
find_waivers(const Index *index, const SaFinding *finding, GPtrArray *found)
{
    const SaPatterns *patterns = index->by_match[finding->rule];

    g_ptr_array_set_size(found, 0);
    SA_EACH(SaWaiver, waiver, g_hash_table_lookup(index->by_id, finding->id))
        g_ptr_array_add(found, waiver);
    sa_patterns_match(patterns, finding->schema, finding->table, finding->column, found);
    if (finding->target_schema)
        sa_patterns_match(patterns, finding->target_schema, finding->table, finding->column, found);
    if (finding->step)
        sa_patterns_match(patterns, NULL, finding->step, finding->column, found);
    SA_EACH(SaWaiver, waiver, index->by_rule[finding->rule])
        g_ptr_array_add(found, waiver);
}

static void
report(SaResult *result, SaRuleId rule, const SaWaiver *waiver, const char *message)
{
    SaFinding *finding = sa_result_find(result, &(SaFinding){ rule, .identity = waiver->section.name,
                                                              .place = waiver->section.place, .message = message });

    if (finding)
        sa_finding_identify(result->job, finding, NULL);
}

static gboolean
has_expired(const SaResult *result, const SaWaiver *waiver)
{
    return strncmp(waiver->expires, result->started, strlen(waiver->expires)) < 0;
}

void
sa_apply_waivers(SaResult *result)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    Index index = { .by_id = sa_arena_map(arena, g_str_hash, g_str_equal) };
    GHashTable *used = sa_arena_map(arena, NULL, NULL);
    GPtrArray *found = sa_arena_list(arena);

    SA_EACH(SaWaiver, waiver, result->job->waivers)
        add_waiver(arena, &index, waiver);
    SA_EACH(SaFinding, finding, result->job->waivers ? result->findings : NULL) {
        find_waivers(&index, finding, found);
        SA_EACH(SaWaiver, waiver, found) {
            g_hash_table_add(used, waiver);
            if (!finding->waiver && !has_expired(result, waiver))
                finding->waiver = waiver;
        }
    }
    SA_EACH(const SaWaiver, waiver, result->job->waivers) {
        if (has_expired(result, waiver))
            report(result, SA_RULE_WAIVER_EXPIRED, waiver,
                   sa_arena_printf(result->arena,
                                   "The waiver %s ended on %s, and covers nothing. Ask %s to renew or remove it.",
                                   waiver->section.name, waiver->expires, waiver->owner));
        /* One for every job may be another's, and an incomplete run may have missed its finding. */
        else if (!g_hash_table_contains(used, waiver) && waiver->job && !result->problems->len)
            report(result, SA_RULE_WAIVER_UNUSED, waiver,
                   sa_arena_printf(result->arena,
                                   "The waiver %s matches no finding: it was mended, or has changed. Remove it.",
                                   waiver->section.name));
    }
}
