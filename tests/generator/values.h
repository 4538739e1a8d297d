/* The values worth trying in a pair's columns. */
#pragma once

#include "generator/model.h"

/* Those at and around each literal that either table compares the column with, and at the ends of both types. */
GPtrArray *boundary_values(const Pair *pair, int column);
/* Adds texts that some collation or prefix takes for this one. */
void add_lookalikes(GPtrArray *values, const char *literal);
