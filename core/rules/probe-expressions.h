/* Translating an expression of the target into one that the source can compute. */
#pragma once

#include "rules/probe-terms.h"

SaTranslation sa_translation_start(SaAudit *audit, const SaPair *pair, gboolean on_elements);
/* The parts that no query can decide are SA_OP_UNKNOWN. */
SaProbeExpr *sa_translate_condition(SaTranslation *translation, const SaExpr *condition);
/* These two return NULL if no query can compute the value. */
SaTerm *sa_translate_value(SaTranslation *translation, const SaExpr *value);
/* What a copied row has in a column of the target. */
SaTerm *sa_translate_column(SaTranslation *translation, const SaColumn *target);
