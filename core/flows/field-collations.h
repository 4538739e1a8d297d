/* What becomes of two fields' collations when a step brings them together. Each is given by the column that has it. */
#pragma once

#include "flows/stage.h"
#include "provider/provider.h"

/* Returns the column whose collation the result has, or NULL. Reports a mix that the server refuses, under the name of
 * the field given. Either column may be NULL, for text that takes on any collation. */
const SaColumn *sa_stage_mix_collations(SaStage *stage, SaPlace place, const char *field, const SaColumn *left,
                                        const SaColumn *right, SaTextUse use);
/* The same for a join's keys. It also reports keys of two sources that disagree on which texts are equal. */
const SaColumn *sa_stage_mix_key_collations(SaStage *stage, SaPlace place, const SaField *left, const SaField *right);
/* Whether UPPER and LOWER may make text of this collation longer. The column may be NULL. */
gboolean sa_case_changes_length(const SaAudit *audit, const SaColumn *column);
