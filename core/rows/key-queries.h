/* The queries for probes of keys and foreign keys. Each yields one count. The caller frees it. */
#pragma once

#include "rows/sql-writer.h"

char *sa_duplicates_query(const SaSqlWriter *writer, const SaTable *table, const SaProbe *probe);
char *sa_orphans_query(const SaSqlWriter *writer, const SaTable *table, const SaProbe *probe);
