#include "rules/partition-bounds.h"

#include "expr/node.h"
#include "expr/value.h"

static const SaExpr *
boolean(SaArena *arena, gboolean value)
{
    return sa_expr_new_leaf(arena, SA_EXPR_BOOLEAN, value ? "true" : "false");
}

static const SaExpr *
negation(SaArena *arena, const SaExpr *condition)
{
    return sa_expr_new_unary(arena, SA_EXPR_NOT, NULL, condition);
}

static const SaExpr *
both(SaArena *arena, const SaExpr *first, const SaExpr *second)
{
    return sa_expr_new_binary(arena, SA_EXPR_AND, NULL, first, second);
}

static const SaExpr *
either(SaArena *arena, const SaExpr *first, const SaExpr *second)
{
    return sa_expr_new_binary(arena, SA_EXPR_OR, NULL, first, second);
}

static const SaExpr *
is_null(SaArena *arena, const SaExpr *value)
{
    return sa_expr_new_unary(arena, SA_EXPR_IS_NULL, NULL, value);
}

static const SaExpr *
is_true(SaArena *arena, const SaExpr *condition)
{
    return sa_expr_new_binary(arena, SA_EXPR_OPERATOR, "is", condition, boolean(arena, TRUE));
}

/* A server prints a bound that is a number in quotes if it has a sign or is large, but with no cast. */
static const SaExpr *
typed(SaArena *arena, const SaExpr *bound)
{
    return bound->kind == SA_EXPR_STRING ? sa_expr_new_unary(arena, SA_EXPR_CAST, "bound", bound) : bound;
}

static const SaExpr *
compare(SaArena *arena, const SaExpr *key, const char *symbol, const SaExpr *bound)
{
    return sa_expr_new_binary(arena, SA_EXPR_COMPARE, symbol, key, typed(arena, bound));
}

/* Whether the key, from this item on, sorts before the bound. NULL sorts first. */
static const SaExpr *
sorts_before(SaArena *arena, const SaExpr *key, const SaExpr *bound, guint item)
{
    if (item >= sa_expr_count_arguments(key) || item >= sa_expr_count_arguments(bound))
        return boolean(arena, FALSE);
    const SaExpr *value = sa_expr_argument(key, item);
    const SaExpr *end = sa_expr_argument(bound, item);

    if (end->kind == SA_EXPR_MINVALUE || end->kind == SA_EXPR_MAXVALUE)
        return boolean(arena, end->kind == SA_EXPR_MAXVALUE);
    const SaExpr *is_less = either(arena, is_null(arena, value), compare(arena, value, "<", end));
    if (item + 1 == sa_expr_count_arguments(key))
        return is_less;
    return either(arena, is_less,
                  both(arena, compare(arena, value, "=", end), sorts_before(arena, key, bound, item + 1)));
}

static const SaExpr *
in_range(SaArena *arena, const SaExpr *key, const SaPartition *first, const SaPartition *last, gboolean takes_nulls)
{
    SaExpr *all = sa_expr_new_unary(arena, SA_EXPR_AND, NULL, boolean(arena, TRUE));

    if (last->to)
        sa_expr_append(arena, all, sorts_before(arena, key, last->to->normal, 0));
    if (first->from)
        sa_expr_append(arena, all, negation(arena, sorts_before(arena, key, first->from->normal, 0)));
    if (!takes_nulls) {
        SA_EACH(const SaExpr, value, key->arguments)
            sa_expr_append(arena, all, negation(arena, is_null(arena, value)));
    }
    return all;
}

static const SaExpr *
equals_row(SaArena *arena, const SaExpr *key, const SaExpr *row)
{
    SaExpr *all = sa_expr_new_unary(arena, SA_EXPR_AND, NULL, boolean(arena, TRUE));

    for (guint i = 0; i < MIN(sa_expr_count_arguments(key), sa_expr_count_arguments(row)); i++) {
        const SaExpr *item = sa_expr_argument(row, i);
        const SaExpr *value = sa_expr_argument(key, i);

        sa_expr_append(arena, all,
                       item->kind == SA_EXPR_NULL ? is_null(arena, value) : compare(arena, value, "=", item));
    }
    return all;
}

/* All the lists make one IN, so that thousands of partitions are no slower than one. */
static void
append_lists(SaArena *arena, SaExpr *any, const SaExpr *key, const GPtrArray *partitions)
{
    SaExpr *in = sa_expr_new_unary(arena, SA_EXPR_IN, NULL, sa_expr_argument(key, 0));

    SA_EACH(const SaPartition, partition, partitions) {
        if (!partition->values)
            continue;
        SA_EACH(const SaExpr, item, partition->values->normal->arguments) {
            if (sa_expr_count_arguments(key) > 1)
                sa_expr_append(arena, any, equals_row(arena, key, item));
            else if (item->kind == SA_EXPR_NULL)
                sa_expr_append(arena, any, is_null(arena, sa_expr_argument(key, 0)));
            else
                sa_expr_append(arena, in, typed(arena, item));
        }
    }
    if (sa_expr_count_arguments(in) > 1)
        sa_expr_append(arena, any, in);
}

/* Where the first range has no start, NULL sorts before every value, in whichever item of the key it stands. */
static gboolean
ranges_take_nulls(const SaPartitioning *partitioning)
{
    SA_EACH(const SaPartition, partition, partitioning->partitions)
        if (!partition->from && partition->to)
            return TRUE;
    return FALSE;
}

/* Ranges that follow each other make one. */
static void
append_ranges(SaArena *arena, SaExpr *any, const SaPartitioning *partitioning, const GPtrArray *partitions)
{
    g_autoptr(GHashTable) by_start = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) ends = g_hash_table_new(g_str_hash, g_str_equal);
    const gboolean takes_nulls = ranges_take_nulls(partitioning);

    SA_EACH(SaPartition, partition, partitions) {
        if (partition->from)
            g_hash_table_insert(by_start, (gpointer)partition->from->normal_text, partition);
        if (partition->to)
            g_hash_table_add(ends, (gpointer)partition->to->normal_text);
    }
    SA_EACH(const SaPartition, first, partitions) {
        const SaPartition *last = first;
        gpointer next = NULL;

        if (first->is_default || (first->from && g_hash_table_contains(ends, first->from->normal_text)))
            continue;
        while (last->to && g_hash_table_steal_extended(by_start, last->to->normal_text, NULL, &next))
            last = next;
        sa_expr_append(arena, any, in_range(arena, partitioning->key->normal, first, last, takes_nulls));
    }
}

/* Each takes one row in every so many, and a server lets no two overlap. */
static gboolean
hashes_cover_all(const GPtrArray *partitions)
{
    guint64 largest = 0;
    guint64 covered = 0;

    SA_EACH(const SaPartition, partition, partitions)
        largest = MAX(largest, partition->modulus);
    SA_EACH(const SaPartition, partition, partitions)
        if (partition->modulus > 0)
            covered += largest / partition->modulus;
    return partitions->len > 0 && covered >= largest;
}

/* No search can tell a row's hash, so it is a function that it does not know. */
static const SaExpr *
hashes_into(SaArena *arena, const SaExpr *key, const GPtrArray *partitions)
{
    SaExpr *call = sa_expr_new_unary(arena, SA_EXPR_CALL, "hashes_into", key);

    SA_EACH(const SaPartition, partition, partitions)
        sa_expr_append(arena, call,
                       sa_expr_new_leaf(arena, SA_EXPR_STRING,
                                        sa_arena_printf(arena, "%u of %u", partition->remainder, partition->modulus)));
    return call;
}

/* Whether the bounds of one of these partitions hold a row. A default partition has none. */
static const SaExpr *
within_bounds(SaArena *arena, const SaPartitioning *partitioning, const GPtrArray *partitions)
{
    SaExpr *any = sa_expr_new_unary(arena, SA_EXPR_OR, NULL, boolean(arena, FALSE));

    if (partitioning->method == SA_PARTITION_BY_RANGE)
        append_ranges(arena, any, partitioning, partitions);
    else if (partitioning->method == SA_PARTITION_BY_LIST)
        append_lists(arena, any, partitioning->key->normal, partitions);
    else if (partitions->len > 0)
        sa_expr_append(arena, any, hashes_into(arena, partitioning->key->normal, partitions));
    return is_true(arena, any);
}

static const SaExpr *
routed_to(SaArena *arena, const SaPartitioning *partitioning, const SaPartition *partition)
{
    g_autoptr(GPtrArray) only = g_ptr_array_new();

    if (partition->is_default)
        return negation(arena, within_bounds(arena, partitioning, partitioning->partitions));
    g_ptr_array_add(only, (gpointer)partition);
    return within_bounds(arena, partitioning, only);
}

const SaExpr *
sa_partitioning_condition(SaArena *arena, const SaPartitioning *partitioning)
{
    if (!partitioning || partitioning->method == SA_PARTITION_BY_OTHER)
        return NULL;
    SaExpr *all = sa_expr_new_branch(arena, SA_EXPR_AND, NULL);
    gboolean covers_all = partitioning->method == SA_PARTITION_BY_HASH && hashes_cover_all(partitioning->partitions);

    SA_EACH(const SaPartition, partition, partitioning->partitions) {
        const SaExpr *below = sa_partitioning_condition(arena, partition->partitioning);

        if (partition->is_default)
            covers_all = TRUE;
        if (below)
            sa_expr_append(arena, all,
                           either(arena, negation(arena, routed_to(arena, partitioning, partition)), below));
    }
    if (!covers_all)
        sa_expr_append(arena, all, within_bounds(arena, partitioning, partitioning->partitions));
    if (sa_expr_count_arguments(all) == 0)
        return NULL;
    return sa_expr_count_arguments(all) == 1 ? sa_expr_argument(all, 0) : all;
}

const SaExpr *
sa_partition_condition(SaArena *arena, const SaPartitioning *partitioning, const char *name)
{
    if (!partitioning)
        return NULL;
    SA_EACH(const SaPartition, partition, partitioning->partitions) {
        if (g_str_equal(partition->name, name))
            return routed_to(arena, partitioning, partition);
        const SaExpr *below = sa_partition_condition(arena, partition->partitioning, name);

        if (below)
            return both(arena, routed_to(arena, partitioning, partition), below);
    }
    return NULL;
}

const SaExpr *
sa_check_condition(SaArena *arena, const SaTable *table, const SaConstraint *check)
{
    const SaExpr *in_partition =
        check->partition ? sa_partition_condition(arena, table->partitioning, check->partition) : NULL;

    if (!in_partition)
        return check->expression_sql->normal;
    return either(arena, negation(arena, in_partition), check->expression_sql->normal);
}
