/* Partitions and subpartitions, with their bounds. */
#pragma once

#include "reader.h"

/* The query for the tables that meet a condition. The caller frees it. */
char *my_partitions_sql(const MyScope *scope, const char *condition);
/* Takes its rows, which may be NULL. The tables' keys must have been added. */
void my_add_partitions(MyReader *reader, const GPtrArray *rows);
