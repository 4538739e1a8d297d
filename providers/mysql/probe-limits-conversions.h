/* Whether text or bytes would convert to another kind. */
#pragma once

#include "probe-limits.h"

/* As my_value_condition(), and also for the limits of a value that is converted to another kind. */
char *my_limit_condition(MYSQL *connection, const char *value, const SaType *type, const SaLimit *limit);
