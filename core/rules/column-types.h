/* Which types a column of the target could take, given its keys, its counter and its collation. */
#pragma once

#include "provider/provider.h"
#include "rules/audit.h"

typedef struct {
    const SaType *type;
    const char *collation; /* The column's own, or its namesake for this type; NULL for the default, or none. */
} SaTypeOption;

/* NULL if the catalog's provider has none, or is not installed. */
const SaDdl *sa_catalog_ddl(const SaCatalog *catalog);

/* Each list is of SaTypeOption, best first, and lives as long as the audit. The target must have an SaDdl. */

/* The types that hold these values and all that the column holds now, so that taking one narrows nothing. */
const GPtrArray *sa_widening_options(SaAudit *audit, const SaType *values, const SaColumn *column);
/* The types that hold these values, with collations that compare as a column of that catalog does. */
const GPtrArray *sa_safe_options(SaAudit *audit, const SaType *values, const SaCatalog *catalog, const SaColumn *like);
/* The same for the types that lose something, for when no safe one will do. */
const GPtrArray *sa_nearest_options(SaAudit *audit, const SaType *values, const SaCatalog *catalog,
                                    const SaColumn *like);

/* How a column compares texts, even if its catalog does not describe its collation. */
SaCollation sa_collation_of(const SaCatalog *catalog, const char *name, guint comparison);
