/* Putting rows into a generated table on a real server, and reading back what it stored. */
#pragma once

#include "generator/model.h"

/* A value is NULL, as a pointer, where the column is left to its default. */
typedef struct {
    const char *values[MOST_COLUMNS];
} Row;

typedef enum {
    TAKEN,
    REFUSED_VALUE, /* By a type, or because an expression could not be worked out. */
    REFUSED_NULL,
    REFUSED_BY_CHECK, /* Or for lack of a partition. */
    REFUSED_BY_KEY,
    REFUSED_BY_FOREIGN_KEY,
    CHANGED, /* These three come of comparing two tables' answers. */
    OTHER_DEFAULT,
    OTHER_ACTION,
    N_OUTCOMES,
} Outcome;

typedef struct {
    Outcome outcome;
    Row stored; /* Each value has one spelling, whatever the engine. All NULL if the table has no row. */
    char error[200];
} Answer;

typedef struct {
    const Db *db;
    const Table *table;
} Side;

/* Inserts the rows into the empty table, runs the further statement unless it is NULL, and reads a row back.
 * The transaction stays open until the next try, or end_tries(), rolls it back. */
Answer try_rows(Side side, const Row *rows, int count, const char *further);
void end_tries(const Db *db);
/* Inserts a row for good. */
Outcome keep_row(Side side, const Row *row);
/* Not within a try. */
void enforce_foreign_keys(const Db *db, gboolean enforced);
/* "(1, 'a', DEFAULT)" */
const char *row_text(const Table *table, const Row *row);
