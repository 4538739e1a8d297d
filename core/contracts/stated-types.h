/* What the type in a statement means, which depends on the column that it is about. */
#pragma once

#include "contracts/statements.h"
#include "rules/audit.h"

typedef struct {
    gboolean names_column_type; /* It is another name for the column's type, so there is nothing to judge. */
    GPtrArray *alternatives;    /* Of SaType: those that could be read. NULL if none could. */
} SaStatedType;

/* Each text is read once for each type of column. */
typedef struct {
    SaAudit *audit;
    GHashTable *free_texts;        /* By the column's type, then by text. */
    GHashTable *neutral_spellings; /* Likewise. */
} SaStatedTypes;

SaStatedTypes sa_stated_types_new(SaAudit *audit);
const SaStatedType *sa_stated_type_read(SaStatedTypes *types, const SaExpectation *expectation, const SaType *actual);
/* Whether two spellings are the same, with case folded and space trimmed. */
gboolean sa_spelt_alike(const char *a, const char *b);
