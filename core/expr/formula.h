/* Inside a search: conditions whose names are bound and whose literals are read. */
#pragma once

#include "expr/search.h"

struct SaVariable {
    const char *name; /* NULL if it stands for an opaque term. */
    SaSort sort;
    const SaType *type, *other_type; /* Either may be NULL. */
    gboolean nullable;
    gboolean is_boolean;
    gboolean is_computed;

    /* What the conditions compare it with. */
    GArray *literals;      /* Of SaValue. */
    GArray *lengths;       /* Of gint64. */
    GPtrArray *linked;     /* Of SaVariable: it and those that it is compared with, shared by them all; or NULL. */
    SaTextRules loosest;   /* All that any of its comparisons ignores. */
    gboolean counts_bytes; /* Some condition takes its length in bytes. */

    gboolean is_used;
    GArray *candidates;   /* Of SaValue. */
    const SaValue *value; /* The one being tried, or NULL. */
};

typedef enum {
    SA_FORMULA_CONSTANT,
    SA_FORMULA_COLUMN,
    SA_FORMULA_AND,
    SA_FORMULA_OR,
    SA_FORMULA_NOT,
    SA_FORMULA_IS_NULL,
    SA_FORMULA_IS_TRUE,
    SA_FORMULA_COMPARE,
    SA_FORMULA_IN, /* A value, against a set of literals. */
    SA_FORMULA_CHAR_LENGTH,
    SA_FORMULA_OCTET_LENGTH,
    SA_FORMULA_COALESCE,
    SA_FORMULA_CASE,
    SA_FORMULA_FUNCTION, /* Always opaque; it may have a way to compute it. */
} SaFormulaKind;

typedef struct SaFormula SaFormula;

/* Its arguments are all present. */
typedef SaValue (*SaCompute)(SaArena *arena, const SaFormula *call, const SaValue *arguments);

struct SaFormula {
    SaFormulaKind kind;
    SaSort sort;
    GPtrArray *arguments;  /* Of SaFormula; or NULL. */
    const SaExpr *literal; /* A constant that is yet to be given a sort. */
    SaValue constant;
    SaBinding column;     /* Of a column; also of the column that a text or a length comes from. */
    const char *cast;     /* The type written on a literal, or NULL. */
    const char *symbol;   /* Of a comparison. */
    GArray *sorted_items; /* Of an IN over numbers, moments or times: SaValue. */
    GHashTable *items;    /* Of an IN over texts or bytes, folded. */
    SaCompute compute;
    SaVariable *stand_in; /* For an opaque term: what a proof takes in its place. */
};

typedef struct {
    const SaFormula *term;
    guint wanted;
} SaRequirement;

struct SaSearch {
    SaArena *arena;
    GPtrArray *variables; /* Of SaVariable: those in use, in the order met. */
    GHashTable *stand_ins;
    GArray *requirements; /* Of SaRequirement. */
    SaValue zero, one;
    gboolean is_proof; /* Opaque terms have their stand-ins' values, and are not computed. */
    gint64 steps_left;
    gboolean (*accepts_witness)(gpointer data); /* Or NULL. */
    gpointer witness_data;
};

/* compile.c */
const SaFormula *sa_formula_compile(SaSearch *search, const SaExpr *condition, const char *engine, SaBind bind,
                                    gpointer data);

/* variables.c */
SaVariable *sa_variable_new(SaSearch *search, SaSort sort);
void sa_variable_use(SaSearch *search, SaVariable *variable);
/* Notes that two terms are compared, so that their columns try each other's literals. FALSE, with only the literals
 * noted, if trying those would not be enough for a proof. */
gboolean sa_variables_note_comparison(SaSearch *search, const SaFormula *left, const SaFormula *right);
/* Notes a literal that the columns in a term should try. */
void sa_variables_note_literal(const SaFormula *term, const SaValue *literal);

/* candidates.c */
void sa_variable_list_candidates(SaSearch *search, SaVariable *variable);
/* The distance between two neighbouring values of a number, moment or time; NULL if there is no least one. */
mpq_srcptr sa_variable_step(SaArena *arena, const SaVariable *variable);
/* text-candidates.c */
void sa_variable_list_texts(SaSearch *search, SaVariable *variable);

/* evaluate.c: the SaTruth bits that a term may come out as, given the values being tried. */
guint sa_formula_truth(SaSearch *search, const SaFormula *term);

/* search.c: whether the requirements may be met when the variable has this value. */
gboolean sa_search_may_allow(SaSearch *search, SaVariable *variable, const SaValue *value);

/* functions.c */
typedef struct {
    const char *name; /* Of a function or an operator. */
    SaSort takes, gives;
    guint least_arguments, most_arguments;
    SaCompute compute;
} SaComputable;

/* NULL if it cannot be computed. */
const SaComputable *sa_computable_find(const char *name, guint arguments);
