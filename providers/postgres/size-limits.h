/* How much a row and an index entry hold, and how much of that each type takes. */
#pragma once

#include "postgres.h"

void pg_add_size_limits(SaCatalog *catalog, guint page_bytes);
void pg_measure_type(const SaType *type, SaTypeStorage *storage);
