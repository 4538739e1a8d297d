/* Other ways to write the same table. Each holds under SQL's logic of three values. */
#include "generator/model.h"

static const Comparison opposites[] = {
    [EQUAL] = UNEQUAL, [UNEQUAL] = EQUAL,   [LESS] = AT_LEAST,
    [AT_LEAST] = LESS, [GREATER] = AT_MOST, [AT_MOST] = GREATER,
};

static const Condition *
negation(const Condition *condition)
{
    return connect_conditions(NOT, condition, NULL);
}

static const Condition *
comparison_with(const Condition *test, Comparison comparison, const char *literal)
{
    Condition *compared = copy_condition(test);

    compared->op = COMPARE;
    compared->comparison = comparison;
    compared->literals[0] = literal;
    compared->n_literals = 1;
    return compared;
}

/* IN as ORs, or BETWEEN as an AND. */
static const Condition *
as_comparisons(const Condition *test)
{
    const Condition *whole = comparison_with(test, test->op == BETWEEN ? AT_LEAST : EQUAL, test->literals[0]);

    if (test->op == BETWEEN) {
        whole = connect_conditions(AND, whole, comparison_with(test, AT_MOST, test->literals[1]));
    } else {
        for (int i = 1; i < test->n_literals; i++)
            whole = connect_conditions(OR, comparison_with(test, EQUAL, test->literals[i]), whole);
    }
    return test->is_negated ? negation(whole) : whole;
}

static gboolean
compares_whole_numbers(const Table *table, const Condition *test)
{
    if (test->op != COMPARE)
        return FALSE;
    if (test->term)
        return test->term->gives == LENGTHS && test->term->is_portable;
    return kind_of_column(table, test->column) == INTEGERS;
}

static const Condition *
respell_test(const Dice *dice, const Table *table, const Condition *test)
{
    Condition *respelt = copy_condition(test);

    if ((test->op == IN_LIST || test->op == BETWEEN) && one_in(dice, 2))
        return as_comparisons(test);
    if (compares_whole_numbers(table, test) && one_in(dice, 2)) {
        const char *next = intern_printf("%" G_GINT64_FORMAT, g_ascii_strtoll(test->literals[0], NULL, 10) + 1);

        if (test->comparison == GREATER)
            return comparison_with(test, AT_LEAST, next);
        if (test->comparison == AT_MOST)
            return comparison_with(test, LESS, next);
    }
    respelt->is_mirrored = one_in(dice, 2);
    if (one_in(dice, 2))
        return respelt;
    respelt->comparison = opposites[test->comparison];
    respelt->is_negated = !test->is_negated;
    return negation(respelt);
}

static gboolean
may_overflow(const Condition *condition)
{
    if (!condition)
        return FALSE;
    if (condition->term && condition->term->may_overflow)
        return TRUE;
    return may_overflow(condition->left) || may_overflow(condition->right);
}

static const Condition *
respell_condition(const Dice *dice, const Table *table, const Condition *condition)
{
    if (!condition->left)
        return respell_test(dice, table, condition);
    const Condition *left = respell_condition(dice, table, condition->left);

    if (condition->op == NOT)
        return negation(left);
    const Condition *right = respell_condition(dice, table, condition->right);

    if (one_in(dice, 3))
        return negation(connect_conditions(condition->op == AND ? OR : AND, negation(left), negation(right)));
    /* Arithmetic that moves ahead meets rows that a server skipped before, so only pairs that may differ get that. */
    if (dice->is_respelling && may_overflow(right))
        return connect_conditions(condition->op, left, right);
    return connect_conditions(condition->op, right, left);
}

static void
respell_checks(const Dice *dice, Table *table)
{
    for (int i = 0; i < table->n_checks; i++) {
        const Condition *check = table->checks[i];

        if (check->op == AND && table->n_checks < MOST_CHECKS && one_in(dice, 2)) {
            table->checks[table->n_checks++] = check->right;
            check = check->left;
        }
        table->checks[i] = respell_condition(dice, table, check);
    }
    if (table->n_checks > 1 && one_in(dice, 4)) {
        table->n_checks--;
        table->checks[0] = connect_conditions(AND, table->checks[0], table->checks[table->n_checks]);
    }
}

static void
respell_key(const Dice *dice, const Table *table, Key *key)
{
    const int first = key->columns[0];

    if (key->where)
        key->where = respell_condition(dice, table, key->where);
    if (key->prefix > 0 || key->on_lower)
        return;
    key->columns[0] = key->columns[key->n_columns - 1];
    key->columns[key->n_columns - 1] = first;
}

void
respell_table(const Dice *dice, Table *table)
{
    for (int i = 0; i < table->n_columns; i++) {
        Column *column = &table->columns[i];

        /* A domain's check goes by the database's collation, which on the tests' servers is by code point. */
        if (column->type->kind != TEXTS || column->collation == BY_CODE_POINT || column->collation == SERVER_DEFAULT)
            column->in_domain = one_in(dice, 4);
        column->quotes_default = one_in(dice, 2);
    }
    respell_checks(dice, table);
    for (int i = 0; i < table->n_keys; i++)
        respell_key(dice, table, &table->keys[i]);
    if (table->foreign_key.on_delete == NO_ACTION && one_in(dice, 2))
        table->foreign_key.on_delete = RESTRICT;
}
