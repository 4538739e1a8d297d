/* The functions and operators of a target that a source can compute with the same meaning. No other is ever run. */
#pragma once

#include "rules/probe-terms.h"

/* The name is a function's standard one, or an operator's symbol. The arguments are SaTerm, and may be converted in
 * place. NULL if no query can compute it. */
SaTerm *sa_term_of_call(SaTranslation *translation, const char *name, GPtrArray *arguments);
