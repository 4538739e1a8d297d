/* A pipeline's steps, and the expressions in them. */
#pragma once

#include "expr/public.h"
#include "flows/functions.h"
#include "rules/settings.h"

/* One expression of a step. */
typedef struct {
    SaPlace place;
    const char *text;
    const SaExpr *expression; /* NULL for *. */
    const char *name;         /* Of the field that it puts out. */
    gboolean is_condition;
} SaTerm;

typedef struct {
    SaPlace place;
    const char *left;
    const char *right;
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

gboolean sa_step_input_is_pattern(const SaStepInput *input);

struct SaStep {
    SaStepKind kind;
    const char *name;
    SaPlace place;
    guint number;       /* Its index in the flow. */
    GPtrArray *inputs;  /* Of SaStepInput. */
    GPtrArray *terms;   /* Of SaTerm. */
    GPtrArray *keys;    /* Of SaJoinKey. */
    SaStepInput *table; /* A target's. */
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
