/* Sets of numbers that never change. A set shares most of its memory with those that it was made from, so each step of
 * a long flow can have its own. NULL is the empty set. */
#pragma once

#include "base/arena.h"

typedef struct SaNumberSet SaNumberSet;

gboolean sa_number_set_has(const SaNumberSet *set, guint number);
const SaNumberSet *sa_number_set_with(SaArena *arena, const SaNumberSet *set, guint number);
const SaNumberSet *sa_number_set_union(SaArena *arena, const SaNumberSet *a, const SaNumberSet *b);
