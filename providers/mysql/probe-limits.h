/* Neutral limits as MySQL conditions. */
#pragma once

#include "mysql-provider.h"

/* A condition that is true where the value, as it is, breaks the limit.
 * The caller frees it. NULL if no query can decide. */
char *my_value_condition(MYSQL *connection, const char *value, const SaType *type, const SaLimit *limit);
