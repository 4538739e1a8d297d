/* What collations do in a query's expressions. */
#pragma once

#include <provider.h>

SaCollationMix pg_mix_collations(const char *left, const char *right, SaTextUse use, const SaDialect *dialect);
gboolean pg_case_changes_length(const SaCollation *collation);
