/* How many bytes the values of a column can have. */
#pragma once

#include "rules/audit.h"

/* The most bytes in a value of the type, with its text in the character set, which is NULL for UTF-8.
 * SA_UNBOUNDED if there is no bound. */
gint64 sa_type_most_bytes(const SaType *type, const char *charset);
/* The same for a column, under its checks. */
gint64 sa_column_most_bytes(SaAudit *audit, const SaTable *table, const SaColumn *column, const char *charset);
