/* Checking what a provider or a snapshot built, so that nothing after it has to. */
#pragma once

#include "catalog/catalog.h"

/* Each table's columns must have been sorted. */
gboolean sa_catalog_validate(const SaCatalog *catalog, GError **error);
