/* A column's values are its type, narrowed by its validated checks and those of its domains. */
#pragma once

#include "rules/audit.h"

/* Its type itself where no check narrows it. A narrowed type keeps the spellings of the declared one, so that findings
 * and reviewed edges name what the DBA knows. It lives as long as the result. */
const SaType *sa_narrowed_type(SaAudit *audit, const SaTable *table, const SaColumn *column);
/* For text whose bytes a check bounds: the type that counts those and not characters. Else NULL. */
const SaType *sa_narrowed_type_in_bytes(SaAudit *audit, const SaTable *table, const SaColumn *column);
/* Whether NOT NULL or a check keeps every NULL out of it. */
gboolean sa_column_has_no_nulls(SaAudit *audit, const SaTable *table, const SaColumn *column);
/* The catalog of the source that the column is in. */
const SaCatalog *sa_catalog_holding(const SaAudit *audit, const SaColumn *column);
