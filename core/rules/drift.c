#include "rules/drift.h"

#include "diff/describe.h"
#include "rules/not-compared.h"

typedef struct {
    SaResult *result;
    const char *source;
    const SaPairing *pairing;
} Drift;

/* The first part of a change's name. Users' scripts read these: never rename one. */
static const char *const subjects[SA_N_DIFFERENCE_KINDS] = {
    [SA_DIFF_TABLE] = "table",
    [SA_DIFF_COLUMN] = "column",
    [SA_DIFF_KEY] = "key",
    [SA_DIFF_FOREIGN_KEY] = "foreign-key",
    [SA_DIFF_CHECK] = "check",
    [SA_DIFF_INDEX] = "index",
    [SA_DIFF_SEQUENCE] = "sequence",
    [SA_DIFF_PARTITIONS] = "partitions",
    [SA_DIFF_COLUMN_ORDER] = "column-order",
    [SA_DIFF_TYPE] = "type",
    [SA_DIFF_NULLS] = "column",
    [SA_DIFF_DEFAULT] = "column",
    [SA_DIFF_COLLATION] = "column",
    [SA_DIFF_COLUMN_SEQUENCE] = "sequence",
    [SA_DIFF_COLUMN_OPTIONS] = "column",
};

static const char *const verbs[SA_N_CHANGES] = {
    [SA_ONLY_IN_SOURCE] = "removed",
    [SA_ONLY_IN_TARGET] = "added",
    [SA_CHANGED] = "changed",
};

static void
add_change(const SaDifference *difference, gpointer data)
{
    if (difference->change == SA_UNCHANGED)
        return;
    const Drift *drift = data;
    SaArena *arena = drift->result->arena;
    const SaObjectRef *ref = difference->change == SA_ONLY_IN_SOURCE ? &difference->source : &difference->target;
    const char *before = sa_difference_describe(arena, drift->pairing, difference, SA_SOURCE);
    const char *after = sa_difference_describe(arena, drift->pairing, difference, SA_TARGET);

    /* Such a difference only follows from another, as a key's does from its column's collation. */
    if (g_strcmp0(before, after) == 0)
        return;
    SaDrift *change = sa_arena_make(arena, SaDrift, 1);
    change->source = drift->source;
    change->change = sa_arena_printf(arena, "%s-%s",
                                     ref->object ? sa_object_kind_names[ref->object->kind] : subjects[difference->kind],
                                     verbs[difference->change]);
    change->schema = sa_arena_text(arena, ref->table ? ref->table->schema : difference->target_schema);
    if (ref->table)
        change->table = sa_arena_text(arena, ref->table->name);
    if (ref->column)
        change->column = sa_arena_text(arena, ref->column->name);
    if (difference->kind != SA_DIFF_TABLE || difference->change == SA_CHANGED) {
        change->before = sa_arena_text(arena, before);
        change->after = sa_arena_text(arena, after);
    }
    g_ptr_array_add(drift->result->drift, change);
}

void
sa_rules_drift(SaResult *result, const char *source, const SaCatalog *before, const SaCatalog *after)
{
    g_autoptr(SaArena) scratch = sa_arena_new();
    /* Exact names are never ambiguous, and there are no maps, so the lookup has nothing to report. */
    SaLookup *lookup =
        sa_lookup_new(scratch, sa_coverage_new(scratch), FALSE, sa_arena_list(scratch), sa_arena_list(scratch));
    Drift drift = { result, source, sa_pair_by_exact_names(lookup, before, after) };

    sa_diff_each(drift.pairing, add_change, &drift);
    sa_list_not_compared_since(result, source, before, after);
}
