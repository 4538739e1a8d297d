/* Where a column's sequence stands. These are the members of SaScanCallbacks that have their names. */
#pragma once

#include "postgres.h"

gboolean pg_read_counter(const PgLink *link, const SaTable *table, const SaColumn *column, SaCounterReading *reading,
                         GError **error);
char *pg_advance_statement(PGconn *connection, const SaTable *table, const SaColumn *column,
                           const SaCounterReading *reading, const char *value);
