/* What changed in a source's catalog from one run to the next. */
#pragma once

#include "rules/result.h"

/* Adds each change to result->drift, which copies all that it needs of both catalogs. */
void sa_rules_drift(SaResult *result, const char *source, const SaCatalog *before, const SaCatalog *after);
