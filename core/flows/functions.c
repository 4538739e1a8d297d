#include "flows/functions.h"

#define MANY G_MAXUINT
#define TAKES(from, to, first_takes, rest_take)                                                                        \
    .min_arguments = (from), .max_arguments = (to), .first = SA_TAKES_##first_takes, .rest = SA_TAKES_##rest_take
#define RETURNS(neutral_type) .gives = SA_GIVES_FIXED, .type = (neutral_type)

const SaFunction sa_functions[] = {
    { .name = "CAST", TAKES(1, 1, ANY, NOTHING), .gives = SA_GIVES_CAST, .is_cast = TRUE },
    { .name = "TO_STRING", TAKES(1, 2, ANY, TEXT), .gives = SA_GIVES_TEXT, .is_cast = TRUE },
    { .name = "TO_INTEGER", TAKES(1, 1, CASTABLE, NOTHING), RETURNS("int32"), .is_cast = TRUE },
    { .name = "TO_LONG", TAKES(1, 1, CASTABLE, NOTHING), RETURNS("int64"), .is_cast = TRUE },
    { .name = "TO_DOUBLE", TAKES(1, 1, CASTABLE, NOTHING), RETURNS("float64"), .is_cast = TRUE },
    { .name = "TO_DECIMAL", TAKES(1, 3, CASTABLE, NUMBER), .gives = SA_GIVES_DECIMAL, .is_cast = TRUE },
    { .name = "TO_DATE", TAKES(1, 2, DATE, TEXT), RETURNS("date"), .is_cast = TRUE },

    { .name = "IS_NULL", TAKES(1, 1, ANY, NOTHING), RETURNS("boolean"), .nulls = SA_NULL_NEVER },
    { .name = "IS_NULL_OR_EMPTY", TAKES(1, 1, ANY, NOTHING), RETURNS("boolean"), .nulls = SA_NULL_NEVER },
    { .name = "IS_INTEGER", TAKES(1, 1, TEXT_OR_NUMBER, NOTHING), RETURNS("boolean") },
    { .name = "IS_LONG", TAKES(1, 1, TEXT_OR_NUMBER, NOTHING), RETURNS("boolean") },
    { .name = "IS_DOUBLE", TAKES(1, 1, TEXT_OR_NUMBER, NOTHING), RETURNS("boolean") },
    { .name = "DateIsEqual", TAKES(2, 3, DATE, DATE), RETURNS("boolean") },
    { .name = "DateIsValidFormat", TAKES(1, 2, DATE, TEXT), RETURNS("boolean") },
    { .name = "DateIsBetweenInclusive", TAKES(3, 4, DATE, DATE), RETURNS("boolean") },
    { .name = "DateIsBetweenExclusive", TAKES(3, 4, DATE, DATE), RETURNS("boolean") },

    { .name = "=", TAKES(2, 2, ALIKE, ALIKE), RETURNS("boolean") },
    { .name = "<>", TAKES(2, 2, ALIKE, ALIKE), RETURNS("boolean") },
    { .name = "<", TAKES(2, 2, ALIKE, ALIKE), RETURNS("boolean") },
    { .name = "<=", TAKES(2, 2, ALIKE, ALIKE), RETURNS("boolean") },
    { .name = ">", TAKES(2, 2, ALIKE, ALIKE), RETURNS("boolean") },
    { .name = ">=", TAKES(2, 2, ALIKE, ALIKE), RETURNS("boolean") },
    { .name = "BETWEEN", TAKES(3, 3, ALIKE, ALIKE), RETURNS("boolean"), .nulls = SA_NULL_IF_UNDECIDED },
    { .name = "IN", TAKES(2, MANY, ALIKE, ALIKE), RETURNS("boolean"), .nulls = SA_NULL_IF_UNDECIDED },
    { .name = "LIKE", TAKES(2, 2, TEXT, TEXT), RETURNS("boolean") },
    { .name = "AND", TAKES(2, MANY, BOOLEAN, BOOLEAN), RETURNS("boolean"), .nulls = SA_NULL_IF_UNDECIDED },
    { .name = "OR", TAKES(2, MANY, BOOLEAN, BOOLEAN), RETURNS("boolean"), .nulls = SA_NULL_IF_UNDECIDED },
    { .name = "NOT", TAKES(1, 1, BOOLEAN, NOTHING), RETURNS("boolean") },
    { .name = "CASE", TAKES(2, MANY, CASES, CASES), .gives = SA_GIVES_COMMON, .nulls = SA_NULL_IF_CHOSEN },
    { .name = "COALESCE", TAKES(1, MANY, ALIKE, ALIKE), .gives = SA_GIVES_COMMON, .nulls = SA_NULL_IF_ALL_ARE },

    { .name = "+", TAKES(2, MANY, NUMBER, NUMBER), .gives = SA_GIVES_ADDITION },
    { .name = "-", TAKES(1, MANY, NUMBER, NUMBER), .gives = SA_GIVES_ADDITION },
    { .name = "*", TAKES(2, MANY, NUMBER, NUMBER), .gives = SA_GIVES_PRODUCT },
    { .name = "/", TAKES(2, MANY, NUMBER, NUMBER), .gives = SA_GIVES_QUOTIENT },
    { .name = "CONCAT", TAKES(1, MANY, ANY, ANY), .gives = SA_GIVES_TEXT },
    { .name = "UPPER", TAKES(1, 1, TEXT, NOTHING), .gives = SA_GIVES_UPPER },
    { .name = "LOWER", TAKES(1, 1, TEXT, NOTHING), .gives = SA_GIVES_LOWER },
    { .name = "TRIM", TAKES(1, 1, TEXT, NOTHING), .gives = SA_GIVES_TRIMMED },
    { .name = "LENGTH", TAKES(1, 1, TEXT, NOTHING), RETURNS("int32"), .is_count = TRUE },

    { .name = "COUNT",
      TAKES(0, 1, ANY, NOTHING),
      RETURNS("int64"),
      .is_aggregate = TRUE,
      .nulls = SA_NULL_NEVER,
      .is_count = TRUE },
    { .name = "SUM", TAKES(1, 1, NUMBER, NOTHING), .gives = SA_GIVES_SUM, .is_aggregate = TRUE },
    { .name = "AVG", TAKES(1, 1, NUMBER, NOTHING), .gives = SA_GIVES_QUOTIENT, .is_aggregate = TRUE },
    { .name = "MIN", TAKES(1, 1, ANY, NOTHING), .gives = SA_GIVES_FIRST, .is_aggregate = TRUE },
    { .name = "MAX", TAKES(1, 1, ANY, NOTHING), .gives = SA_GIVES_FIRST, .is_aggregate = TRUE },
    { .name = NULL },
};

const SaFunction *
sa_function_find(const char *name)
{
    for (const SaFunction *function = sa_functions; function->name; function++)
        if (g_ascii_strcasecmp(function->name, name) == 0)
            return function;
    return NULL;
}

const SaFunction *
sa_function_of(const SaExpr *expression)
{
    switch (expression->kind) {
    case SA_EXPR_AND:
        return sa_function_find("AND");
    case SA_EXPR_OR:
        return sa_function_find("OR");
    case SA_EXPR_NOT:
        return sa_function_find("NOT");
    case SA_EXPR_IS_NULL:
        return sa_function_find("IS_NULL");
    case SA_EXPR_IN:
        return sa_function_find("IN");
    case SA_EXPR_BETWEEN:
        return sa_function_find("BETWEEN");
    case SA_EXPR_LIKE:
        return sa_function_find("LIKE");
    case SA_EXPR_CAST:
        return sa_function_find("CAST");
    case SA_EXPR_CASE:
        return sa_function_find("CASE");
    case SA_EXPR_OPERATOR:
        if (g_str_equal(expression->text, "||"))
            return sa_function_find("CONCAT");
        return sa_function_find(expression->text);
    case SA_EXPR_COMPARE:
    case SA_EXPR_CALL:
        return sa_function_find(expression->text);
    default:
        return NULL;
    }
}
