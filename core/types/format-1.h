/* Snapshots of format 1 store addresses, ranges, composites and other types as unknown, and lack some special values.
 * These functions bring such a type up to date beside one that this release read. Two types of format 1 are left as
 * they are, so that a run of that time is judged as it was. */
#pragma once

#include "base/arena.h"
#include "types/public.h"

/* Whether one type is of format 1, and is what that format made of the other. */
gboolean sa_types_differ_only_by_format(const SaType *a, const SaType *b);
/* The type as this release reads it, as far as a snapshot of format 1 tells; else the type itself. */
const SaType *sa_type_brought_up_to_date(SaArena *arena, const SaType *type, const SaType *other);
