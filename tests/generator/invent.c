/* Random tables, and the parts of them. */
#include "generator/model.h"

int
roll(const Dice *dice, int sides)
{
    return g_rand_int_range(dice->random, 0, sides);
}

gboolean
one_in(const Dice *dice, int sides)
{
    return roll(dice, sides) == 0;
}

static int
count_literals(Kind kind)
{
    return (int)g_strv_length((char **)literals_of(kind));
}

const char *
invent_literal(const Dice *dice, Kind kind)
{
    return literals_of(kind)[roll(dice, count_literals(kind))];
}

/* Returns how many it wrote, which is at least one. */
static int
invent_ascending(const Dice *dice, Kind kind, int most, const char **literals)
{
    const int available = count_literals(kind);
    int count = 0;

    for (int i = roll(dice, available / 2); i < available && count < most; i += 1 + roll(dice, available / 2))
        literals[count++] = literals_of(kind)[i];
    return count;
}

const Type *
invent_type(const Dice *dice, Kind kind)
{
    for (;;) {
        const Type *type = &column_types[roll(dice, n_column_types)];

        if (type->kind == kind && (type->is_portable || !dice->is_portable))
            return type;
    }
}

const char *
invent_default(const Dice *dice, const Type *type)
{
    if (is_enum(type))
        return one_in(dice, 2) ? "'a'" : "'on'";
    if (type->kind == INTEGERS)
        return invent_literal(dice, LENGTHS); /* Every integer type holds these. */
    return invent_literal(dice, type->kind);
}

/* NULL if the one drawn does not suit. */
static const Term *
draw_term(const Dice *dice, Kind kind)
{
    const Term *term = &terms[roll(dice, n_terms)];

    if (term->takes != kind || (dice->is_portable && !term->is_portable))
        return NULL;
    return term;
}

static gboolean
takes_two_columns(const Term *term)
{
    return term && strchr(term->spelling[PG], '#');
}

const Term *
invent_generating_term(const Dice *dice)
{
    const Term *term = NULL;

    while (!term || takes_two_columns(term))
        term = draw_term(dice, INTEGERS);
    return term;
}

Column
invent_column(const Dice *dice)
{
    static const Kind kinds[] = { INTEGERS, INTEGERS, INTEGERS, INTEGERS, TEXTS,   TEXTS,
                                  TEXTS,    TEXTS,    DECIMALS, DECIMALS, MOMENTS, BOOLEANS };
    Kind kind = kinds[roll(dice, G_N_ELEMENTS(kinds))];

    if (!dice->is_portable && one_in(dice, 25))
        kind = BYTES;
    Column column = { .type = invent_type(dice, kind) };

    if (!dice->is_portable)
        column.collation = roll(dice, N_COLLATIONS);
    column.not_null = one_in(dice, 3);
    column.in_domain = one_in(dice, 6);
    if (one_in(dice, 4))
        column.default_value = invent_default(dice, column.type);
    return column;
}

/* A column of that kind other than the one given, or NO_COLUMN. */
static int
find_column(const Dice *dice, const Table *table, Kind kind, int other_than)
{
    const int first = roll(dice, table->n_columns);

    for (int i = 0; i < table->n_columns; i++) {
        const int column = (first + i) % table->n_columns;

        if (column != other_than && kind_of_column(table, column) == kind)
            return column;
    }
    return NO_COLUMN;
}

static void
invent_test_of_value(const Dice *dice, Kind kind, Condition *condition)
{
    static const char *const patterns[] = { "'a%'", "'%b'", "'_'", "'%a%'", "'o__'" };

    if (one_in(dice, 4)) {
        condition->op = IN_LIST;
        condition->n_literals = invent_ascending(dice, kind, MOST_LITERALS, condition->literals);
        return;
    }
    if (kind == TEXTS && !dice->is_portable && one_in(dice, 8)) {
        condition->op = MATCHES;
        condition->literals[condition->n_literals++] = patterns[roll(dice, G_N_ELEMENTS(patterns))];
        return;
    }
    const gboolean is_ordered = kind != TEXTS || one_in(dice, 5);

    if (is_ordered && one_in(dice, 4) && invent_ascending(dice, kind, 2, condition->literals) == 2) {
        condition->op = BETWEEN;
        condition->n_literals = 2;
        return;
    }
    if (!is_ordered)
        condition->comparison = one_in(dice, 3) ? EQUAL : UNEQUAL;
    condition->op = COMPARE;
    condition->literals[condition->n_literals++] = invent_literal(dice, kind);
}

static const Condition *
invent_test(const Dice *dice, const Table *table)
{
    Condition condition = { .column = roll(dice, table->n_columns), .second_column = NO_COLUMN };
    const Kind kind = kind_of_column(table, condition.column);
    const int second_column = find_column(dice, table, kind, condition.column);

    condition.comparison = roll(dice, N_COMPARISONS);
    condition.is_negated = one_in(dice, 4);
    if (one_in(dice, 8)) {
        condition.op = IS_NULL;
        condition.is_negated = one_in(dice, 2);
        return copy_condition(&condition);
    }
    if (second_column != NO_COLUMN && one_in(dice, kind == TEXTS ? 12 : 4)) {
        condition.op = COMPARE_COLUMNS;
        condition.second_column = second_column;
        return copy_condition(&condition);
    }
    if (kind != INTEGERS || one_in(dice, 2))
        condition.term = draw_term(dice, kind);
    if (takes_two_columns(condition.term))
        condition.second_column = second_column == NO_COLUMN ? condition.column : second_column;
    invent_test_of_value(dice, kind_compared(table, &condition), &condition);
    return copy_condition(&condition);
}

const Condition *
invent_condition(const Dice *dice, const Table *table, int depth)
{
    if (depth == 0 || one_in(dice, 2))
        return invent_test(dice, table);
    const Condition *left = invent_condition(dice, table, depth - 1);

    if (one_in(dice, 5))
        return connect_conditions(NOT, left, NULL);
    const Condition *right = invent_condition(dice, table, depth - 1);
    return connect_conditions(one_in(dice, 3) ? AND : OR, left, right);
}

Key
invent_key(const Dice *dice, const Table *table)
{
    Key key = { .columns = { roll(dice, table->n_columns) }, .n_columns = 1 };

    for (int column = 0; column < table->n_columns; column++)
        if (column != key.columns[0] && one_in(dice, 4))
            key.columns[key.n_columns++] = column;
    if (dice->is_portable)
        return key;
    if (one_in(dice, 4))
        key.prefix = 1 + roll(dice, 4);
    else
        key.on_lower = one_in(dice, 4);
    key.nulls_equal = one_in(dice, 8);
    if (one_in(dice, 4))
        key.where = invent_condition(dice, table, 1);
    return key;
}

void
invent_foreign_key(const Dice *dice, Table *table)
{
    const int column = roll(dice, table->n_columns);

    g_assert(table->columns[column].type != NULL);
    const char *type = table->columns[column].type->spelling[MY];
    ForeignKey *key = &table->foreign_key;

    if (table->partitioning.method != UNPARTITIONED || table->columns[column].generated)
        return;
    if (g_str_equal(type, "int") || g_str_equal(type, "integer"))
        key->parent = one_in(dice, 4) ? "other_numbers" : "numbers";
    else if (g_str_has_prefix(type, "varchar") && table->columns[column].collation == SERVER_DEFAULT)
        key->parent = "words";
    else
        return;
    key->column = column;
    key->on_delete = roll(dice, N_ACTIONS);
    key->on_update = one_in(dice, 2) ? NO_ACTION : roll(dice, N_ACTIONS);
}

void
invent_partitioning(const Dice *dice, Table *table)
{
    static const Method methods[] = { BY_RANGE, BY_RANGE, BY_LIST, BY_LIST, BY_HASH };
    const int column = roll(dice, table->n_columns);
    const Kind kind = kind_of_column(table, column);
    Partitioning *partitioning = &table->partitioning;

    if (table->foreign_key.parent || table->columns[column].generated || is_enum(table->columns[column].type))
        return;
    if (kind != INTEGERS && kind != MOMENTS && kind != TEXTS)
        return;
    partitioning->method = methods[roll(dice, G_N_ELEMENTS(methods))];
    partitioning->column = column;
    partitioning->n_bounds = invent_ascending(dice, kind, 3, partitioning->bounds);
    partitioning->takes_lowest = one_in(dice, 2);
    partitioning->takes_rest = one_in(dice, 2);
}

static void
invent_generated_column(const Dice *dice, Table *table)
{
    const int from = find_column(dice, table, INTEGERS, NO_COLUMN);

    if (from == NO_COLUMN)
        return;
    Column column = { .type = invent_type(dice, INTEGERS), .generated_from = from };

    /* Where the result is too large, MariaDB cuts it and the others refuse the row. */
    while (dice->is_portable && !g_str_equal(column.type->spelling[MY], "bigint"))
        column.type = invent_type(dice, INTEGERS);
    column.generated = invent_generating_term(dice);
    table->columns[table->n_columns++] = column;
}

static void
invent_table(const Dice *dice, Table *table)
{
    for (int wanted = 1 + roll(dice, 4); table->n_columns < wanted;)
        table->columns[table->n_columns++] = invent_column(dice);
    if (one_in(dice, 8))
        invent_generated_column(dice, table);
    for (int wanted = roll(dice, 3); table->n_checks < wanted;) {
        const Condition *check = invent_condition(dice, table, 2);

        table->checks[table->n_checks++] = check;
    }
    while (table->n_keys < 2 && one_in(dice, 3)) {
        const Key key = invent_key(dice, table);

        table->keys[table->n_keys++] = key;
    }
    if (one_in(dice, 2))
        invent_foreign_key(dice, table);
    if (!dice->is_portable && one_in(dice, 10))
        invent_partitioning(dice, table);
}

Pair
invent_pair(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Dice dice = { .random = random };
    Pair pair = { .seed = seed, .source.name = intern_printf("t%u", seed) };

    pair.source.engine = one_in(&dice, 2) ? PG : MY;
    const Engine target_engine = one_in(&dice, 2) ? PG : MY;
    const gboolean is_translated = target_engine != pair.source.engine;

    pair.is_respelling = one_in(&dice, 4);
    dice.is_respelling = pair.is_respelling;
    if (is_translated)
        dice.is_portable = pair.is_respelling || one_in(&dice, 3);
    invent_table(&dice, &pair.source);
    pair.target = pair.source;
    pair.target.engine = target_engine;
    if (!pair.is_respelling) {
        /* A translation of what is not portable is a change by itself. */
        const int least = is_translated && !dice.is_portable ? 0 : 1;

        for (int changes = least + roll(&dice, 2); changes > 0; changes--)
            vary_table(&dice, &pair.target);
    }
    if (pair.is_respelling || one_in(&dice, 2))
        respell_table(&dice, &pair.target);
    return pair;
}
