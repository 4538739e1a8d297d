/* Pairing schemas: by a map, by being the only one, or by name. */
#pragma once

#include "diff/pairing.h"

/* Fills the pairing's schema_pairs, tenants and only_mapped. */
void sa_pair_schemas(SaPairing *pairing, const GPtrArray *maps);
/* The target's schemas (of SaSchema) that a map from a schema of this name leads to. If there is none, that is a
 * problem. The caller frees the list. */
GPtrArray *sa_map_target_schemas(const SaPairing *pairing, const SaMap *map, const char *source_schema);

#define SA_UNMAPPED "a map for it matches nothing"
