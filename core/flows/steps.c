#include "flows/steps.h"

#define MANY G_MAXUINT
#define TEST SA_GIVES_FIXED, "boolean", FALSE
#define FIXED(type) SA_GIVES_FIXED, type, FALSE
#define GIVES(how) SA_GIVES_##how, NULL, FALSE
#define TAKES(least, most, first, rest) least, most, SA_TAKES_##first, SA_TAKES_##rest

const char *const sa_step_kind_names[] = {
    "transform", "filter", "sort", "router", "cdc", "join", "union", "aggregate", "target", NULL,
};

const SaFunction sa_functions[] = {
    { "CAST", TAKES(1, 1, ANY, NOTHING), GIVES(CAST) },
    { "TO_STRING", TAKES(1, 2, ANY, TEXT), GIVES(TEXT) },
    { "TO_INTEGER", TAKES(1, 1, CASTABLE, NOTHING), FIXED("int32") },
    { "TO_LONG", TAKES(1, 1, CASTABLE, NOTHING), FIXED("int64") },
    { "TO_DOUBLE", TAKES(1, 1, CASTABLE, NOTHING), FIXED("float64") },
    { "TO_DECIMAL", TAKES(1, 3, CASTABLE, NUMBER), GIVES(DECIMAL) },
    { "TO_DATE", TAKES(1, 2, DATE, TEXT), FIXED("date") },

    { "IS_NULL", TAKES(1, 1, ANY, NOTHING), TEST },
    { "IS_NULL_OR_EMPTY", TAKES(1, 1, ANY, NOTHING), TEST },
    { "IS_INTEGER", TAKES(1, 1, TEXT_OR_NUMBER, NOTHING), TEST },
    { "IS_LONG", TAKES(1, 1, TEXT_OR_NUMBER, NOTHING), TEST },
    { "IS_DOUBLE", TAKES(1, 1, TEXT_OR_NUMBER, NOTHING), TEST },
    { "DateIsEqual", TAKES(2, 3, DATE, DATE), TEST },
    { "DateIsValidFormat", TAKES(1, 2, DATE, TEXT), TEST },
    { "DateIsBetweenInclusive", TAKES(3, 4, DATE, DATE), TEST },
    { "DateIsBetweenExclusive", TAKES(3, 4, DATE, DATE), TEST },

    { "=", TAKES(2, 2, ALIKE, ALIKE), TEST },
    { "<>", TAKES(2, 2, ALIKE, ALIKE), TEST },
    { "<", TAKES(2, 2, ALIKE, ALIKE), TEST },
    { "<=", TAKES(2, 2, ALIKE, ALIKE), TEST },
    { ">", TAKES(2, 2, ALIKE, ALIKE), TEST },
    { ">=", TAKES(2, 2, ALIKE, ALIKE), TEST },
    { "BETWEEN", TAKES(3, 3, ALIKE, ALIKE), TEST },
    { "IN", TAKES(2, MANY, ALIKE, ALIKE), TEST },
    { "LIKE", TAKES(2, 2, TEXT, TEXT), TEST },
    { "AND", TAKES(2, MANY, BOOLEAN, BOOLEAN), TEST },
    { "OR", TAKES(2, MANY, BOOLEAN, BOOLEAN), TEST },
    { "NOT", TAKES(1, 1, BOOLEAN, NOTHING), TEST },
    { "CASE", TAKES(2, MANY, CASES, CASES), GIVES(COMMON) },
    { "COALESCE", TAKES(1, MANY, ALIKE, ALIKE), GIVES(COMMON) },

    { "+", TAKES(2, MANY, NUMBER, NUMBER), GIVES(ADDITION) },
    { "-", TAKES(1, MANY, NUMBER, NUMBER), GIVES(ADDITION) },
    { "*", TAKES(2, MANY, NUMBER, NUMBER), GIVES(PRODUCT) },
    { "/", TAKES(2, MANY, NUMBER, NUMBER), GIVES(QUOTIENT) },
    { "CONCAT", TAKES(1, MANY, ANY, ANY), GIVES(TEXT) },
    { "UPPER", TAKES(1, 1, TEXT, NOTHING), GIVES(FIRST) },
    { "LOWER", TAKES(1, 1, TEXT, NOTHING), GIVES(FIRST) },
    { "TRIM", TAKES(1, 1, TEXT, NOTHING), GIVES(FIRST) },
    { "LENGTH", TAKES(1, 1, TEXT, NOTHING), FIXED("int32") },

    { "COUNT", TAKES(0, 1, ANY, NOTHING), SA_GIVES_FIXED, "int64", TRUE },
    { "SUM", TAKES(1, 1, NUMBER, NOTHING), SA_GIVES_SUM, NULL, TRUE },
    { "AVG", TAKES(1, 1, NUMBER, NOTHING), SA_GIVES_QUOTIENT, NULL, TRUE },
    { "MIN", TAKES(1, 1, ANY, NOTHING), SA_GIVES_FIRST, NULL, TRUE },
    { "MAX", TAKES(1, 1, ANY, NOTHING), SA_GIVES_FIRST, NULL, TRUE },
    { NULL },
};

const SaFunction *
sa_function_find(const char *name)
{
    for (const SaFunction *function = sa_functions; function->name; function++)
        if (g_ascii_strcasecmp(function->name, name) == 0)
            return function;
    return NULL;
}
