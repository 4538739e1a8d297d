/* The functions and operators that a flow may use: what each takes, and how its result's type is found. */
#pragma once

#include "expr/public.h"

typedef enum {
    SA_TAKES_NOTHING,
    SA_TAKES_ANY,
    SA_TAKES_BOOLEAN,
    SA_TAKES_NUMBER,
    SA_TAKES_TEXT,
    SA_TAKES_TEXT_OR_NUMBER,
    SA_TAKES_CASTABLE, /* What can become a number. */
    SA_TAKES_DATE,     /* A date, a timestamp, or text or a whole number that stands for one. */
    SA_TAKES_ALIKE,    /* Any kind, but one that compares with the other arguments. */
    SA_TAKES_CASES,    /* Conditions and results in turn, and perhaps a last result. */
} SaTakes;

typedef enum {
    SA_GIVES_FIXED,
    SA_GIVES_FIRST, /* The type of the first argument. */
    SA_GIVES_UPPER,
    SA_GIVES_LOWER,
    SA_GIVES_TRIMMED,
    SA_GIVES_COMMON, /* The smallest type that holds each of the results. */
    SA_GIVES_CAST,
    SA_GIVES_TEXT,
    SA_GIVES_DECIMAL,
    SA_GIVES_SUM,
    SA_GIVES_QUOTIENT,
    SA_GIVES_ADDITION,
    SA_GIVES_PRODUCT,
} SaGives;

/* When a function gives NULL. */
typedef enum {
    SA_NULL_IF_ANY_IS, /* Whenever an argument is NULL. */
    SA_NULL_NEVER,
    SA_NULL_IF_ALL_ARE,
    SA_NULL_IF_CHOSEN,    /* When the result that a condition chooses is NULL, or none is chosen. */
    SA_NULL_IF_UNDECIDED, /* When an argument is NULL, unless the others decide the result. */
} SaNullRule;

typedef struct {
    const char *name;
    guint min_arguments;
    guint max_arguments;
    SaTakes first;
    SaTakes rest;
    SaGives gives;
    const char *type; /* For SA_GIVES_FIXED. */
    SaNullRule nulls;
    gboolean is_aggregate;
    gboolean is_cast;
    gboolean is_count; /* Its result is never negative. */
} SaFunction;

/* Ends with a row that has no name. Operators are rows too. */
extern const SaFunction sa_functions[];
/* Whatever the case; or NULL. */
const SaFunction *sa_function_find(const char *name);
/* What the top of a tree applies. NULL for a field, a literal or an unknown function. */
const SaFunction *sa_function_of(const SaExpr *expression);
