/* What tells whether two catalogs describe the same schema. */
#pragma once

#include "catalog/catalog.h"

/* Sets sha256 and definitions_sha256 of a finished catalog. */
void sa_catalog_fingerprint(SaCatalog *catalog);
