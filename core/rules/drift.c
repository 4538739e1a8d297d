/* What changed in a catalog from one run to the next. */
#include "rules/audit.h"

#include <string.h>

typedef struct {
    SaResult *result;
    const char *source;
    const SaTable *table;
} Drift;

static void
add(const Drift *drift, const char *change, const char *column, const char *before, const char *after)
{
    SaArena *arena = drift->result->arena;
    SaDrift *entry = sa_arena_make(arena, SaDrift, 1);

    *entry = (SaDrift){ drift->source,
                        change,
                        sa_arena_text(arena, drift->table->schema),
                        sa_arena_text(arena, drift->table->name),
                        sa_arena_text(arena, column),
                        sa_arena_text(arena, before),
                        sa_arena_text(arena, after) };
    g_ptr_array_add(drift->result->drift, entry);
}

static char *
describe_traits(const SaColumn *column)
{
    g_autofree char *flags = sa_mask_text(column->flags & ~SA_COLUMN_COMPARISON, sa_column_flag_names, " ");

    return g_strstrip(
        g_strjoin(" ", column->flags & SA_COLUMN_NOT_NULL ? "" : "nullable", flags, column->collation, NULL));
}

static void
compare_column(const Drift *drift, const SaColumn *before, const SaColumn *after)
{
    const gboolean renamed = strcmp(before->type->native, after->type->native) != 0;

    if (renamed || strcmp(before->type->neutral, after->type->neutral) != 0)
        add(drift, "type-changed", after->name, renamed ? before->type->native : before->type->neutral,
            renamed ? after->type->native : after->type->neutral);
    if ((before->flags ^ after->flags) & ~SA_COLUMN_COMPARISON ||
        (!renamed && g_strcmp0(before->collation, after->collation) != 0)) {
        g_autofree char *was = describe_traits(before);
        g_autofree char *is = describe_traits(after);

        add(drift, "column-changed", after->name, was, is);
    }
}

static void
compare_columns(const Drift *drift, const SaTable *before, const SaTable *after)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);

    SA_EACH(SaColumn, column, before->columns)
        g_hash_table_insert(earlier, (gpointer)column->name, column);
    SA_EACH(const SaColumn, column, after->columns) {
        gpointer old = NULL;

        if (g_hash_table_steal_extended(earlier, column->name, NULL, &old))
            compare_column(drift, old, column);
        else
            add(drift, "column-added", column->name, NULL, column->type->native);
    }
    SA_EACH(const SaColumn, column, before->columns)
        if (g_hash_table_contains(earlier, column->name))
            add(drift, "column-removed", column->name, column->type->native, NULL);
}

/* Both lists are sorted. */
static void
compare_constraints(const Drift *drift, const GPtrArray *before, const GPtrArray *after)
{
    static const char *const changes[][2] = { { "key-removed", "key-added" },
                                              { "foreign-key-removed", "foreign-key-added" },
                                              { "check-removed", "check-added" } };

    for (guint i = 0, j = 0; i < before->len || j < after->len;) {
        const int order = i == before->len  ? 1
                          : j == after->len ? -1
                                            : sa_constraint_compare(before->pdata[i], after->pdata[j]);
        const SaConstraint *constraint = order > 0 ? after->pdata[j] : before->pdata[i];
        g_autofree char *text = order ? sa_constraint_describe(constraint) : NULL;

        if (order)
            add(drift, changes[constraint->kind][order > 0], NULL, order < 0 ? text : NULL, order > 0 ? text : NULL);
        i += order <= 0;
        j += order >= 0;
    }
}

void
sa_rules_drift(SaResult *result, const char *source, const SaCatalog *before, const SaCatalog *after)
{
    SA_EACH(const SaTable, table, after->tables) {
        const SaTable *old = sa_catalog_find_table(before, table->schema, table->name);
        const Drift drift = { result, source, table };

        if (!old)
            add(&drift, "table-added", NULL, NULL, NULL);
        if (!old || old->unreadable || table->unreadable)
            continue;
        if ((old->flags ^ table->flags) & SA_TABLE_VIEW)
            add(&drift, "table-changed", NULL, old->flags & SA_TABLE_VIEW ? "view" : "table",
                table->flags & SA_TABLE_VIEW ? "view" : "table");
        compare_columns(&drift, old, table);
        compare_constraints(&drift, old->constraints, table->constraints);
    }
    SA_EACH(const SaTable, table, before->tables)
        if (!sa_catalog_find_table(after, table->schema, table->name))
            add(&(Drift){ result, source, table }, "table-removed", NULL, NULL, NULL);
}
