/* Whether two key columns agree on which texts are equal. */
#pragma once

#include "rules/audit.h"

/* Ways in which one side takes texts for equal that the other tells apart. These are bits, the plainest first. */
typedef enum {
    SA_FOLDS_CASE = 1 << 0,
    SA_FOLDS_ACCENTS = 1 << 1,
    SA_FOLDS_OTHERWISE = 1 << 2, /* By another collation's rules, as for ß and ss. */
    SA_FOLDS_PADDING = 1 << 3,
} SaFolding;

/* The SaFolding bits by which a part of one side equates values of the source that the other side's part does not. */
guint sa_part_folds_more(SaAudit *audit, const SaPair *pair, SaSide side, const SaPart *part, const SaPart *other);
/* A column as a key on it alone would compare it. */
SaPart sa_part_of_column(const SaColumn *column);

typedef struct {
    const char *ignored; /* "case" */
    const char *example; /* "'a' and 'A'" */
} SaFoldingWords;

/* For the plainest of the bits. */
SaFoldingWords sa_folding_words(guint folding);
