/* The rows that a table's partitions take, as conditions. */
#pragma once

#include "catalog/catalog.h"

/* True for a row that some partition takes, and else false, but never NULL. NULL where every row has a partition, as in
 * a table that is not partitioned. */
const SaExpr *sa_partitioning_condition(SaArena *arena, const SaPartitioning *partitioning);
/* True for the rows of the partition of that name. */
const SaExpr *sa_partition_condition(SaArena *arena, const SaPartitioning *partitioning, const char *name);
/* What a check demands of a row of its table. One that a single partition has demands nothing of the others' rows. */
const SaExpr *sa_check_condition(SaArena *arena, const SaTable *table, const SaConstraint *check);
