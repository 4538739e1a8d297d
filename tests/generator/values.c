#include "generator/values.h"

static void
add(GPtrArray *values, const char *value)
{
    const char *interned = g_intern_string(value);

    if (!g_ptr_array_find(values, interned, NULL))
        g_ptr_array_add(values, (gpointer)interned);
}

static void
add_replaced(GPtrArray *values, const char *literal, const char *old, const char *replacement)
{
    g_autoptr(GString) replaced = g_string_new(literal);

    g_string_replace(replaced, old, replacement, 0);
    add(values, replaced->str);
}

void
add_lookalikes(GPtrArray *values, const char *literal)
{
    const int before_quote = (int)strlen(literal) - 1;
    g_autofree char *upper = g_utf8_strup(literal, -1);
    g_autofree char *lower = g_utf8_strdown(literal, -1);

    add(values, upper);
    add(values, lower);
    add(values, intern_printf("%.*s '", before_quote, literal));
    add(values, intern_printf("%.*sx'", before_quote, literal));
    add_replaced(values, literal, " ", "");
    add_replaced(values, literal, "a", "á");
    add_replaced(values, literal, "é", "e");
    add_replaced(values, literal, "ss", "ß");
    add_replaced(values, literal, "z", "q");
    add_replaced(values, literal, "😀", "😁");
}

static void
add_lengths(GPtrArray *values, Kind kind, int length)
{
    static const char *const letters[] = { "k", "é", "😀" };

    for (int count = MAX(length - 1, 0); count <= length + 1; count++) {
        if (kind == BYTES) {
            add(values, intern_printf("X'%s'", repeat("6b", count)));
            continue;
        }
        add(values, intern_printf("'%s'", repeat("k", count)));
        add(values, intern_printf("'a%s'", repeat(" ", count)));
    }
    for (gsize i = 0; kind == TEXTS && i < G_N_ELEMENTS(letters); i++) {
        add(values, intern_printf("'%s'", repeat(letters[i], length)));
        add(values, intern_printf("'%s'", repeat(letters[i], length / strlen(letters[i]) + 1)));
    }
}

static void
add_moments(GPtrArray *values, const char *literal)
{
    static const GTimeSpan distances[] = { 1, G_TIME_SPAN_SECOND, G_TIME_SPAN_DAY };
    g_autoptr(GDateTime) midnight = g_date_time_new_from_iso8601(intern_printf("%.10sT00:00:00Z", literal + 1), NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(distances); i++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            g_autoptr(GDateTime) moment = g_date_time_add(midnight, sign * distances[i]);
            g_autofree char *written = g_date_time_format(moment, "'%F %T.%f'");

            add(values, written);
        }
    }
}

static void
add_numbers(GPtrArray *values, Kind kind, double number)
{
    static const double distances[] = { 1, 0.1, 0.01, 0.001 };
    const gsize count = kind == INTEGERS ? 1 : G_N_ELEMENTS(distances);

    for (gsize i = 0; i < count; i++) {
        add(values, intern_printf("%.10g", number - distances[i]));
        add(values, intern_printf("%.10g", number + distances[i]));
    }
}

static void
add_neighbours(GPtrArray *values, Kind kind, const char *literal)
{
    add(values, literal);
    if (kind == INTEGERS || kind == DECIMALS)
        add_numbers(values, kind, g_ascii_strtod(literal, NULL));
    else if (kind == TEXTS)
        add_lookalikes(values, literal);
    else if (kind == MOMENTS)
        add_moments(values, literal);
}

static void
add_from_condition(GPtrArray *values, const Table *table, const Condition *condition, int column)
{
    const Kind kind = kind_of_column(table, column);

    if (!condition)
        return;
    if (condition->left) {
        add_from_condition(values, table, condition->left, column);
        add_from_condition(values, table, condition->right, column);
        return;
    }
    const Column *tested = &table->columns[condition->column];
    const gboolean feeds_it = tested->generated && tested->generated_from == column;

    if (!feeds_it && !(columns_in(condition) & 1U << column))
        return;
    for (int i = 0; i < condition->n_literals; i++) {
        const int number = (int)g_ascii_strtoll(condition->literals[i], NULL, 10);

        if (kind_compared(table, condition) == LENGTHS)
            add_lengths(values, kind, number);
        else
            add_neighbours(values, kind, condition->literals[i]);
        if (kind == INTEGERS && (condition->term || feeds_it)) {
            add_numbers(values, kind, -number);
            add_numbers(values, kind, number * 2);
        }
    }
}

static void
add_from_table(GPtrArray *values, const Table *table, int column)
{
    const Kind kind = kind_of_column(table, column);
    g_auto(GStrv) edges = g_strsplit(table->columns[column].type->edges, "|", -1);

    for (char **edge = edges; *edge; edge++)
        add(values, *edge);
    for (int i = 0; i < table->n_checks; i++)
        add_from_condition(values, table, table->checks[i], column);
    for (int i = 0; i < table->n_keys; i++)
        add_from_condition(values, table, table->keys[i].where, column);
    for (int i = 0; table->partitioning.column == column && i < table->partitioning.n_bounds; i++)
        add_neighbours(values, kind, table->partitioning.bounds[i]);
}

GPtrArray *
boundary_values(const Pair *pair, int column)
{
    static const char *const ordinary[][5] = {
        [INTEGERS] = { "0", "1", "2", "4" },
        [DECIMALS] = { "0", "1.5" },
        [TEXTS] = { "''", "'a'", "'ss'", "'A'" },
        [MOMENTS] = { "'2021-06-15'", "'2021-06-15 12:00:00'" },
        [BYTES] = { "X''", "X'61'" },
    };
    const Kind kind = kind_of_column(&pair->target, column);
    const gboolean is_all_postgres = pair->source.engine == PG && pair->target.engine == PG;
    GPtrArray *values = g_ptr_array_new();

    add(values, "NULL");
    for (const char *const *value = ordinary[kind]; *value; value++)
        add(values, *value);
    /* Between engines these are caveats, which the tests of types prove. */
    if (is_all_postgres && kind == DECIMALS)
        add(values, "'NaN'");
    if (is_all_postgres && kind == MOMENTS)
        add(values, "'infinity'");
    if (column < pair->source.n_columns)
        add_from_table(values, &pair->source, column);
    add_from_table(values, &pair->target, column);
    return values;
}
