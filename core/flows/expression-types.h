/* The type of an expression, and whether each function in it takes its arguments. */
#pragma once

#include "flows/stage.h"

/* NULL if a finding, here or upstream, leaves it open. */
const SaType *sa_expression_type(SaStage *stage, SaFormat *input, const SaTerm *term);
