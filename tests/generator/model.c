#include "generator/model.h"

const Type column_types[] = {
    { INTEGERS, { "smallint", "smallint" }, TRUE, "-32768|32767" },
    { INTEGERS, { "integer", "int" }, TRUE, "-2147483648|2147483647" },
    { INTEGERS, { "int4", "integer" }, TRUE, "-2147483648|2147483647" },
    { INTEGERS, { "bigint", "bigint" }, TRUE, "-9223372036854775808|9223372036854775807" },
    { INTEGERS, { "smallint", "tinyint" }, FALSE, "-32768|-129|-128|127|128|32767" },
    { INTEGERS, { "smallint", "tinyint unsigned" }, FALSE, "-1|0|255|256" },
    { INTEGERS, { "integer", "smallint unsigned" }, FALSE, "-1|0|65535|65536" },
    { INTEGERS, { "bigint", "int unsigned" }, FALSE, "-1|0|4294967295|4294967296" },
    { DECIMALS, { "numeric(5,2)", "decimal(5,2)" }, TRUE, "-999.99|0.01|999.99" },
    { DECIMALS, { "numeric(7,1)", "decimal(7,1)" }, TRUE, "-999999.9|0.1|999999.9" },
    { DECIMALS, { "numeric(9,3)", "decimal(9,3)" }, TRUE, "-999999.999|0.001|999999.999" },
    { DECIMALS, { "numeric", "decimal(20,6)" }, FALSE, "-99999999999999.999999|0.0000001|100000000000000" },
    { DECIMALS, { "double precision", "double" }, FALSE, "-1e30|0.0000001|1e30" },
    { TEXTS, { "varchar(4)", "varchar(4)" }, TRUE, "'wxyz'|'😀😀😀😀'" },
    { TEXTS, { "varchar(8)", "varchar(8)" }, TRUE, "'stuvwxyz'|'😀😀😀😀😀😀😀😀'" },
    { TEXTS, { "varchar(20)", "varchar(20)" }, TRUE, "'ghijklmnopqrstuvwxyz'" },
    { TEXTS, { "char(4)", "char(4)" }, FALSE, "'wxyz'|'😀😀😀😀'" },
    { TEXTS, { "text", "varchar(300)" }, FALSE, "'abcdefghijklmnopqrstuvwxyz'" },
    { TEXTS, { "few_labels", "enum('a','b','on')" }, FALSE, "'a'|'b'|'on'" },
    { TEXTS, { "more_labels", "enum('on','off','b','a','é')" }, FALSE, "'on'|'off'|'b'|'a'|'é'" },
    { MOMENTS, { "date", "date" }, TRUE, "'1000-01-01'|'9999-12-31'" },
    { MOMENTS, { "timestamp(0)", "datetime" }, TRUE, "'1000-01-01'|'9999-12-31 23:59:59'" },
    { MOMENTS, { "timestamp", "datetime(6)" }, TRUE, "'1000-01-01'|'9999-12-31 23:59:59.499999'" },
    { BOOLEANS, { "boolean", "boolean" }, TRUE, "false|true" },
    { BYTES, { "bytea", "varbinary(8)" }, FALSE, "X'00'|X'ffffffffffffffff'|X'ffffffffffffffffff'" },
};
const int n_column_types = G_N_ELEMENTS(column_types);

/* Lengths are listed more than once, as most real checks bound one. */
const Term terms[] = {
    { TEXTS, LENGTHS, { "char_length(@)", "char_length(@)" }, TRUE },
    { TEXTS, LENGTHS, { "length(@)", "character_length(@)" }, TRUE },
    { TEXTS, LENGTHS, { "character_length(@)", "char_length(@)" }, TRUE },
    { TEXTS, LENGTHS, { "octet_length(@)", "length(@)" }, TRUE },
    { TEXTS, LENGTHS, { "length(@)", "length(@)" }, FALSE },
    { TEXTS, LENGTHS, { "char_length(trim(@))", "char_length(trim(@))" }, FALSE },
    { TEXTS, TEXTS, { "lower(@)", "lower(@)" }, FALSE },
    { TEXTS, TEXTS, { "coalesce(@, 'a')", "coalesce(@, 'a')" }, TRUE },
    { BYTES, LENGTHS, { "octet_length(@)", "length(@)" }, TRUE },
    { INTEGERS, INTEGERS, { "coalesce(@, 0)", "coalesce(@, 0)" }, TRUE },
    { INTEGERS, INTEGERS, { "abs(@)", "abs(@)" }, FALSE, TRUE },
    { INTEGERS, INTEGERS, { "(@ % 2)", "(@ % 2)" }, FALSE },
    { INTEGERS, INTEGERS, { "(@ / 2)", "(@ / 2)" }, FALSE },
    { INTEGERS, INTEGERS, { "(@ * 2)", "(@ * 2)" }, FALSE, TRUE },
    { INTEGERS, INTEGERS, { "(@ - 1)", "(@ - 1)" }, FALSE, TRUE },
    { INTEGERS, INTEGERS, { "(@ + #)", "(@ + #)" }, FALSE, TRUE },
    { DECIMALS, DECIMALS, { "coalesce(@, 1)", "coalesce(@, 1)" }, TRUE },
    { DECIMALS, DECIMALS, { "round(@)", "round(@)" }, FALSE },
};
const int n_terms = G_N_ELEMENTS(terms);

const char *
intern_printf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *written = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(written);
}

const char *const *
literals_of(Kind kind)
{
    static const char *const literals[][16] = {
        [INTEGERS] = { "-1", "0", "1", "2", "3", "5", "9", "10", "100", "127", "255", "32767", "65535" },
        [DECIMALS] = { "-1", "0", "0.005", "0.1", "0.5", "1", "1.25", "2.5", "10", "99.99", "999.99" },
        [TEXTS] = { "''", "'A'", "'a'", "'a '", "'ab'", "'b'", "'off'", "'on'", "'ss'", "'é'" },
        [MOMENTS] = { "'1999-12-31'", "'2000-01-01'", "'2020-01-01'", "'2024-02-29'", "'2024-03-01'" },
        [BOOLEANS] = { "false", "true" },
        [BYTES] = { "X'00'", "X'61'", "X'6100'", "X'6162'" },
        [LENGTHS] = { "0", "1", "2", "3", "4", "5", "8", "16" },
    };

    return literals[kind];
}

gboolean
is_enum(const Type *type)
{
    return g_str_has_prefix(type->spelling[MY], "enum");
}

Kind
kind_of_column(const Table *table, int column)
{
    return table->columns[column].type->kind;
}

Kind
kind_compared(const Table *table, const Condition *condition)
{
    return condition->term ? condition->term->gives : kind_of_column(table, condition->column);
}

guint
columns_in(const Condition *condition)
{
    if (!condition)
        return 0;
    if (condition->left)
        return columns_in(condition->left) | columns_in(condition->right);
    if (condition->second_column == NO_COLUMN)
        return 1U << condition->column;
    return 1U << condition->column | 1U << condition->second_column;
}

Condition *
copy_condition(const Condition *condition)
{
    Condition *copy = sa_arena_make(test_arena(), Condition, 1);

    *copy = *condition;
    return copy;
}

const Condition *
connect_conditions(Operator op, const Condition *left, const Condition *right)
{
    return copy_condition(&(Condition){ .op = op, .left = left, .right = right });
}
