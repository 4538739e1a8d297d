/* Neutral limits as PostgreSQL conditions. */
#pragma once

#include "postgres.h"

/* A condition that is true where the value breaks the limit. The caller frees it. NULL if no query can decide. */
char *pg_limit_condition(PGconn *connection, const char *value, const SaType *type, const SaLimit *limit);
