/* A target's expressions in PostgreSQL's SQL. The caller frees each text. */
#pragma once

#include "postgres.h"

typedef struct {
    PGconn *connection;
    const char *folding_collation; /* Quoted: one whose lower() knows more than ASCII, where the server has one. */
} PgExpressionWriter;

/* See SaScanCallbacks.write_operation. */
char *pg_write_operation(const PgExpressionWriter *writer, const SaProbeExpr *expr, const char *const *arguments);
/* A text in a form that compares as the target's would, or as nearly as this server can. */
char *pg_comparable_text(const PgExpressionWriter *writer, const char *text, const SaProbePart *rules);
