/* A pipeline's steps, and the expressions in them. */
#pragma once

#include "rules/settings.h"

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
    SA_GIVES_FIRST,
    SA_GIVES_COMMON, /* The smallest type that holds each of the results. */
    SA_GIVES_CAST,
    SA_GIVES_TEXT,
    SA_GIVES_DECIMAL,
    SA_GIVES_SUM,
    SA_GIVES_QUOTIENT,
    SA_GIVES_ADDITION,
    SA_GIVES_PRODUCT,
} SaGives;

typedef struct {
    const char *name;
    guint least, most; /* How many arguments. */
    SaTakes first, rest;
    SaGives gives;
    const char *type; /* For SA_GIVES_FIXED. */
    gboolean aggregate;
} SaFunction;

/* Ends with a row that has no name. Operators are rows too. */
extern const SaFunction sa_functions[];
/* Whatever the case; or NULL. */
const SaFunction *sa_function_find(const char *name);

/* A call, a field, or else a literal. */
typedef struct {
    const SaFunction *function;
    GPtrArray *arguments; /* Of SaExpression. */
    const char *field;
    const SaType *type;  /* A literal's or a cast's; NULL for the literal NULL. */
    const char *literal; /* A number's digits. */
    guint depth;
} SaExpression;

/* One expression of a step. */
typedef struct {
    SaPlace place;
    const char *text;
    const SaExpression *expression; /* NULL for *. */
    const char *name;               /* Of the field that it puts out. */
    gboolean is_condition;
} SaTerm;

typedef struct {
    SaPlace place;
    const char *left, *right;
} SaJoinKey;

typedef enum {
    SA_STEP_TRANSFORM,
    SA_STEP_FILTER,
    SA_STEP_SORT,
    SA_STEP_ROUTER,
    SA_STEP_CDC,
    SA_STEP_JOIN,
    SA_STEP_UNION,
    SA_STEP_AGGREGATE,
    SA_STEP_TARGET,
} SaStepKind;

extern const char *const sa_step_kind_names[]; /* Ends in NULL. */

typedef struct SaStep SaStep;

/* A step's name, or SOURCE:table. Neither step nor source is set if it names nothing. */
typedef struct {
    SaPlace place;
    const char *text;
    const SaStep *step;
    const SaSource *source;
    const SaPath *table;
} SaStepInput;

struct SaStep {
    SaStepKind kind;
    const char *name;
    SaPlace place;
    guint number;      /* Its index in the flow. */
    GPtrArray *inputs; /* Of SaStepInput. */
    GPtrArray *terms;  /* Of SaTerm. */
    GPtrArray *keys;   /* Of SaJoinKey. */
    SaStepInput *table;
};

typedef struct {
    const char *file;
    GPtrArray *steps; /* Of SaStep; each follows its inputs. */
} SaFlow;

typedef struct {
    const char *name;
    const SaType *type; /* NULL where a finding upstream leaves it open. */
} SaField;

/* The record format at a step's output. */
typedef struct {
    const SaFlow *flow;
    const SaStep *step;
    GPtrArray *fields; /* Of SaField. */
    gboolean open;     /* It may have other fields too, which a finding upstream hides. */
    gboolean failed;
} SaStepFormat;
