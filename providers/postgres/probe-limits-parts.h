/* The files that pg_limit_condition() hands limits to. Each function is like it. */
#pragma once

#include "probe-limits.h"

/* probe-limits-conversions.c: the limits of a value that becomes another kind. It hands the others to the next. */
char *pg_conversion_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit);

/* probe-limits.c: the limits of a single value, as it is. */
char *pg_value_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit);

/* probe-limits-extensions.c: any limit on a vector or on a geometry. */
char *pg_vector_condition(const char *value, const SaLimit *limit);
char *pg_geometry_condition(PGconn *connection, const char *value, const SaLimit *limit);
