/* Avro's types as neutral spellings, with the logical types and the names that Debezium writes. */
#pragma once

#include "contracts/reader.h"

/* A spelling of so many bytes counts as one value toward SA_EXPANSION_LIMIT. */
#define SA_AVRO_BYTES_PER_VALUE 64

typedef struct {
    SaContractReader *contract;
    GHashTable *named;     /* The file's named types (SaNode), by full name and by short name. */
    GHashTable *spellings; /* Of each named type, once that is worked out. */
} SaAvro;

/* NULL if the type states nothing. */
const char *sa_avro_type(const SaAvro *reader, const SaNode *type);
