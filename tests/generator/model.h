/* A table as the generator sees it, apart from any engine, and pairs of such tables.
 *
 * Nothing here evaluates a condition or uses the product's expressions: only the servers say what a table takes.
 * A value is an SQL literal, interned, so that equal values are equal pointers. Bytes are written X'61'. */
#pragma once

#include "support/support.h"

enum {
    MOST_COLUMNS = 7,
    MOST_CHECKS = 8,
    MOST_KEYS = 4,
    MOST_LITERALS = 4,
    NO_COLUMN = -1,
};

/* Which values can be compared with each other. */
typedef enum {
    INTEGERS,
    DECIMALS,
    TEXTS,
    MOMENTS,
    BOOLEANS,
    BYTES,
    LENGTHS, /* Of a term, and never of a column. */
} Kind;

typedef struct {
    Kind kind;
    const char *spelling[2]; /* By Engine. */
    gboolean is_portable;    /* Both spellings hold the same values, caveats aside. */
    const char *edges;       /* Values at its ends, with | between them. */
} Type;

typedef enum {
    BY_CODE_POINT,
    SERVER_DEFAULT,
    PADDED_BINARY,
    IGNORING_CASE,
    IGNORING_ACCENTS,
    N_COLLATIONS,
} Collation;

/* Something computed from a column. In a spelling, @ stands for the column and # for a second one. */
typedef struct {
    Kind takes, gives;
    const char *spelling[2];
    gboolean is_portable;
    gboolean may_overflow;
} Term;

typedef enum {
    EQUAL,
    UNEQUAL,
    LESS,
    AT_LEAST,
    GREATER,
    AT_MOST,
    N_COMPARISONS,
} Comparison;

typedef enum {
    COMPARE,
    COMPARE_COLUMNS,
    IN_LIST,
    BETWEEN,
    IS_NULL,
    MATCHES, /* LIKE. */
    AND,
    OR,
    NOT,
} Operator;

/* Conditions are shared between tables, so one is copied before it is changed. */
typedef struct Condition {
    Operator op;
    const struct Condition *left, *right; /* Of AND and OR; NOT has the left one. */
    int column, second_column;
    const Term *term; /* NULL for the column itself. */
    Comparison comparison;
    gboolean is_mirrored; /* Written as 3 < n, for n > 3. */
    gboolean is_negated;  /* NOT IN, NOT BETWEEN, IS NOT NULL or NOT LIKE. */
    const char *literals[MOST_LITERALS];
    int n_literals;
} Condition;

/* Its name is c and its position. */
typedef struct {
    const Type *type;
    Collation collation;
    gboolean not_null;
    const char *default_value;
    gboolean quotes_default;
    const Term *generated; /* From the column generated_from; or NULL. */
    int generated_from;
    gboolean in_domain; /* PostgreSQL gets a domain, with the checks on this column alone. */
} Column;

/* What an engine lacks is left out there, as a migration would. */
typedef struct {
    int columns[MOST_COLUMNS];
    int n_columns;
    int prefix;        /* Of the first column, if that is text; or 0. */
    gboolean on_lower; /* Likewise. */
    gboolean nulls_equal;
    const Condition *where;
} Key;

typedef enum {
    NO_ACTION,
    RESTRICT,
    CASCADE,
    SET_NULL,
    N_ACTIONS,
} Action;

typedef struct {
    const char *parent; /* NULL if there is no foreign key. */
    int column;
    Action on_delete, on_update;
} ForeignKey;

typedef enum {
    UNPARTITIONED,
    BY_RANGE,
    BY_LIST,
    BY_HASH,
} Method;

typedef struct {
    Method method;
    int column;
    const char *bounds[MOST_LITERALS]; /* Ascending. */
    int n_bounds;
    gboolean takes_lowest; /* A range from MINVALUE, or a list with NULL. */
    gboolean takes_rest;   /* MAXVALUE, a default partition, or every remainder. */
} Partitioning;

typedef struct {
    const char *name;
    Engine engine;
    Column columns[MOST_COLUMNS];
    int n_columns;
    const Condition *checks[MOST_CHECKS];
    int n_checks;
    Key keys[MOST_KEYS];
    int n_keys;
    ForeignKey foreign_key;
    Partitioning partitioning;
} Table;

/* The target has the source's columns, and perhaps more after them. */
typedef struct {
    guint32 seed;
    Table source, target;
    gboolean is_respelling; /* The two take the same rows, and treat them alike. */
} Pair;

/* model.c */

extern const Type column_types[];
extern const int n_column_types;
extern const Term terms[];
extern const int n_terms;

const char *intern_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The literals that conditions, defaults and bounds are made of, ascending. The list ends with NULL. */
const char *const *literals_of(Kind kind);
gboolean is_enum(const Type *type);
Kind kind_of_column(const Table *table, int column);
/* Of the literals in a condition that is no AND, OR or NOT. */
Kind kind_compared(const Table *table, const Condition *condition);
/* A bit for each column that it names. */
guint columns_in(const Condition *condition);
Condition *copy_condition(const Condition *condition);
/* right is NULL for NOT. */
const Condition *connect_conditions(Operator op, const Condition *left, const Condition *right);

/* invent.c */

typedef struct {
    GRand *random;
    gboolean is_portable;   /* Use only what means the same on both engines. */
    gboolean is_respelling; /* The target must take each row that the source does. */
} Dice;

int roll(const Dice *dice, int sides);
gboolean one_in(const Dice *dice, int sides);
const char *invent_literal(const Dice *dice, Kind kind);
const Type *invent_type(const Dice *dice, Kind kind);
const char *invent_default(const Dice *dice, const Type *type);
const Term *invent_generating_term(const Dice *dice);
Column invent_column(const Dice *dice);
const Condition *invent_condition(const Dice *dice, const Table *table, int depth);
Key invent_key(const Dice *dice, const Table *table);
void invent_foreign_key(const Dice *dice, Table *table);
void invent_partitioning(const Dice *dice, Table *table);
/* The same seed gives the same pair. A server may refuse to create either table. */
Pair invent_pair(guint32 seed);

/* vary.c: one change, which may or may not alter the rows that the table takes. */
void vary_table(const Dice *dice, Table *table);

/* respell.c: changes that alter nothing. */
void respell_table(const Dice *dice, Table *table);
