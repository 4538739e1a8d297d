/* Conditions on JSON, which write the column as @. The caller frees each. */
#pragma once

#include "mysql-provider.h"

/* The column's text. CAST would give NULL for a value that is larger than max_allowed_packet; CONVERT has no limit. */
#define AS_TEXT "CONVERT(@ USING utf8mb4)"
#define AS_BYTES "CONVERT(" AS_TEXT " USING binary)"

/* True where the document has the special value of this trait. NULL if no query can decide. */
char *my_json_breach(MYSQL *connection, const SaDialect *dialect, SaTrait trait);
