/* The files that pg_limit_condition() hands limits to. Each function is like it. */
#pragma once

#include "probe-limits.h"

/* probe-limits-nested.c: SA_LIMIT_BOUNDS and SA_LIMIT_FIELD. */
char *pg_nested_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit);

/* probe-limits-conversions.c: SA_LIMIT_PATTERN, SA_LIMIT_JSON, SA_LIMIT_UTF8, SA_LIMIT_AS_JSON and SA_LIMIT_AS_TEXT. */
char *pg_conversion_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit);

/* probe-limits-extensions.c: any limit on a vector or on a geometry. */
char *pg_vector_condition(const char *value, const SaLimit *limit);
char *pg_geometry_condition(PGconn *connection, const char *value, const SaLimit *limit);
