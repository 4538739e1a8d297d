/* Putting a catalog in an order that depends on the schema alone. */
#pragma once

#include "catalog/catalog.h"

/* Sorts by position, and makes each position the column's index. */
void sa_table_sort_columns(SaTable *table);
/* Sorts all else. The catalog must be valid, and its SQL must have been read. */
void sa_catalog_sort(SaCatalog *catalog);
/* An order by what tells an object from all others. */
int sa_object_compare(const SaObject *a, const SaObject *b);
