/* Conditions on JSON. */
#pragma once

#include "mysql-provider.h"

/* For a format whose first argument is the value: its text, and the bytes of that. CAST would give NULL for a value
 * that is larger than max_allowed_packet; CONVERT has no limit. */
#define AS_TEXT "CONVERT(%1$s USING utf8mb4)"
#define AS_BYTES "CONVERT(" AS_TEXT " USING binary)"

/* True where the document has the special value of this trait. The caller frees it. NULL if no query can decide. */
char *my_json_condition(MYSQL *connection, const char *value, const SaDialect *dialect, SaTrait trait);
