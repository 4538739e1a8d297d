/* From a verdict's losses to its outcome, suggestion and advice. */
#pragma once

#include "types/verdict.h"

/* The verdict must have its types, its losses and the outcome of sa_fit_types(). A safe one stays a widening. */
void sa_verdict_conclude(SaArena *arena, SaVerdict *verdict);
