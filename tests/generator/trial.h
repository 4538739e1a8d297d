/* Creating a pair's tables on real servers, and finding out how the two treat the same rows. */
#pragma once

#include "generator/insert.h"

typedef struct {
    Pair pair;
    Side source, target;
    guint rows_tried;
    GArray *taken;                       /* Of Copy: the rows that the source took, each by itself. */
    const char *differences[N_OUTCOMES]; /* For each way in which the target differed, the first example. */
    Row colliding[2];                    /* The example of REFUSED_BY_KEY. */
} Trial;

typedef struct {
    Row row; /* As the source stored it. */
    Outcome in_target;
} Copy;

/* The databases must have had shared_ddl(). NULL, with neither table left behind, if a server refuses one. */
Trial *trial_new(const Pair *pair, const Db *source, const Db *target);
void trial_free(Trial *trial);
/* Tries rows, defaults, pairs of rows and changes to a parent row. It leaves both tables empty. */
void trial_run(Trial *trial);
/* Puts some of the rows into the source for good, and copies them. Returns how many the target refused or changed. */
int trial_load(const Trial *trial);
/* Tries "c0 = 2, c1 = 256 x 'a'", with any values in the other columns, on the empty tables. Returns what is wrong, or
 * NULL if the one side takes it and the other refuses it. */
const char *trial_try_witness(const Trial *trial, const char *witness, Side takes, Side refuses);
/* The seed and both tables' statements. */
const char *trial_describe(const Trial *trial);
