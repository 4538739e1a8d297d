/* The SQL of a catalog. */
#pragma once

#include "catalog/catalog.h"

/* Reads the expressions of a table's constraints and indexes, and gives the columns in all its trees their own names.
 */
void sa_table_read_sql(SaCatalog *catalog, SaTable *table);

static inline const char *
sa_sql_normal_text(const SaSql *sql)
{
    return sql ? sql->normal_text : NULL;
}
