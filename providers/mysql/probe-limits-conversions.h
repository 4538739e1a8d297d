/* Whether text or bytes would convert to another kind. */
#pragma once

#include "probe-limits.h"

/* my_limit_condition() for SA_LIMIT_PATTERN, SA_LIMIT_JSON, SA_LIMIT_UTF8, SA_LIMIT_AS_JSON and SA_LIMIT_AS_TEXT. */
char *my_conversion_condition(MYSQL *connection, const char *value, const SaType *type, const SaLimit *limit);
