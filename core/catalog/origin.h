/* Where a catalog came from, as snapshots and reports both give it. */
#pragma once

#include "base/json-write.h"
#include "catalog/catalog.h"

/* Writes the members provider and server. */
void sa_json_origin(SaJson *json, const SaCatalog *catalog);
/* Reads them from an object. FALSE if they are not there. */
gboolean sa_origin_read(const SaNode *object, SaCatalog *catalog);
