/* The changes that a migration makes to a table, on purpose or by mistake. Each returns FALSE if the table lacks what
 * it would change. */
#include "generator/model.h"

static Column *
any_column(const Dice *dice, Table *table)
{
    return &table->columns[roll(dice, table->n_columns)];
}

static gboolean
change_type(const Dice *dice, Table *table)
{
    Column *column = any_column(dice, table);

    column->type = invent_type(dice, column->type->kind);
    return TRUE;
}

static gboolean
change_collation(const Dice *dice, Table *table)
{
    Column *column = any_column(dice, table);

    column->collation = roll(dice, N_COLLATIONS);
    return column->type->kind == TEXTS;
}

static gboolean
change_domain(const Dice *dice, Table *table)
{
    Column *column = any_column(dice, table);

    column->in_domain = !column->in_domain;
    return table->engine == PG && column->type->kind == TEXTS;
}

static gboolean
change_not_null(const Dice *dice, Table *table)
{
    Column *column = any_column(dice, table);

    column->not_null = !column->not_null;
    return TRUE;
}

static gboolean
change_default(const Dice *dice, Table *table)
{
    Column *column = any_column(dice, table);

    if (!column->default_value && !one_in(dice, 3))
        return FALSE;
    column->default_value = one_in(dice, 4) ? NULL : invent_default(dice, column->type);
    return TRUE;
}

static gboolean
change_generation(const Dice *dice, Table *table)
{
    Column *last = &table->columns[table->n_columns - 1];

    if (last->generated) {
        last->generated = one_in(dice, 3) ? NULL : invent_generating_term(dice);
        return TRUE;
    }
    if (table->n_columns == 1 || last->type->kind != INTEGERS || kind_of_column(table, 0) != INTEGERS)
        return FALSE;
    last->generated = invent_generating_term(dice);
    last->generated_from = 0;
    return TRUE;
}

static const Condition *
vary_condition(const Dice *dice, const Table *table, const Condition *condition)
{
    Condition *varied = copy_condition(condition);

    if (condition->op == NOT) {
        varied->left = vary_condition(dice, table, condition->left);
    } else if (condition->left) {
        if (one_in(dice, 4))
            return condition->left;
        if (one_in(dice, 4))
            varied->op = condition->op == AND ? OR : AND;
        else
            varied->right = vary_condition(dice, table, condition->right);
    } else if (one_in(dice, 5)) {
        const Condition *added = invent_condition(dice, table, 0);

        return connect_conditions(one_in(dice, 2) ? AND : OR, condition, added);
    } else if (condition->n_literals > 0 && condition->op != MATCHES && !one_in(dice, 3)) {
        const int position = roll(dice, condition->n_literals);

        varied->literals[position] = invent_literal(dice, kind_compared(table, condition));
    } else {
        varied->comparison = roll(dice, N_COMPARISONS);
        varied->is_negated = !condition->is_negated;
    }
    return varied;
}

static gboolean
change_check(const Dice *dice, Table *table)
{
    if (table->n_checks == 0)
        return FALSE;
    const int position = roll(dice, table->n_checks);

    table->checks[position] = vary_condition(dice, table, table->checks[position]);
    return TRUE;
}

static gboolean
add_check(const Dice *dice, Table *table)
{
    const Condition *check = invent_condition(dice, table, 2);

    table->checks[table->n_checks++] = check;
    return TRUE;
}

static gboolean
drop_check(const Dice *dice G_GNUC_UNUSED, Table *table)
{
    if (table->n_checks == 0)
        return FALSE;
    table->n_checks--;
    return TRUE;
}

static gboolean
add_key(const Dice *dice, Table *table)
{
    const Key key = invent_key(dice, table);

    table->keys[table->n_keys++] = key;
    return TRUE;
}

static gboolean
change_key(const Dice *dice, Table *table)
{
    if (table->n_keys == 0)
        return FALSE;
    Key *key = &table->keys[roll(dice, table->n_keys)];

    if (key->where && one_in(dice, 2)) {
        key->where = vary_condition(dice, table, key->where);
    } else if (key->n_columns > 1 && one_in(dice, 3)) {
        key->n_columns--;
    } else {
        const Key other = invent_key(dice, table);

        key->prefix = other.prefix;
        key->on_lower = other.on_lower;
        key->nulls_equal = other.nulls_equal;
        key->where = other.where;
    }
    return TRUE;
}

static gboolean
change_foreign_key(const Dice *dice, Table *table)
{
    if (table->foreign_key.parent && one_in(dice, 2))
        table->foreign_key.on_delete = roll(dice, N_ACTIONS);
    else
        invent_foreign_key(dice, table);
    return table->foreign_key.parent != NULL;
}

static gboolean
change_partitioning(const Dice *dice, Table *table)
{
    invent_partitioning(dice, table);
    return table->partitioning.method != UNPARTITIONED;
}

static gboolean
add_column(const Dice *dice, Table *table)
{
    table->columns[table->n_columns++] = invent_column(dice);
    return one_in(dice, 3) ? add_key(dice, table) : add_check(dice, table);
}

void
vary_table(const Dice *dice, Table *table)
{
    static gboolean (*const changes[])(const Dice *, Table *) = {
        change_type,        change_type,         change_collation, change_collation, change_not_null,
        change_default,     change_generation,   change_check,     change_check,     change_check,
        add_check,          drop_check,          add_key,          change_key,       change_key,
        change_foreign_key, change_partitioning, add_column,       change_domain,
    };
    gboolean is_changed = FALSE;

    while (!is_changed)
        is_changed = changes[roll(dice, G_N_ELEMENTS(changes))](dice, table);
}
