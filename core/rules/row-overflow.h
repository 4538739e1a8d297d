/* Rows for which a server cannot work out an expression. */
#pragma once

#include "expr/value.h"
#include "rules/audit.h"

/* A column's value in a row, or NULL if that is not known to be a number. */
typedef mpq_srcptr (*SaNumberInRow)(const SaColumn *column, gpointer data);

/* Whether one side is sure to refuse the row, because a generated column overflows. */
gboolean sa_row_overflows(const SaAudit *audit, const SaPair *pair, SaSide side, SaNumberInRow number_in_row,
                          gpointer data);
