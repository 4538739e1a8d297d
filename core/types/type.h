/* Neutral types, beyond what providers see of them. */
#pragma once

#include "types/spelling.h"

/* Reads a neutral spelling, which it changes. NULL if it is not one. */
SaType *sa_type_from_neutral(SaSpelling *spelling);

/* Whether a spelling names this type, in the type's own dialect or, if not native, in neutral terms.
 * A parameter that the spelling leaves out matches any; unless partly is set, only when it leaves out all. */
gboolean sa_type_is_named(const SaType *type, const char *spelling, gboolean native, gboolean partly);

/* Whether a spelling names any type at all, once the parameters that it leaves out are given. */
gboolean sa_type_names_any(const char *spelling, const SaDialect *dialect);

/* Reads a spelling as it would be meant for a column of this type: in its dialect and its character set. */
SaType *sa_type_read_beside(const char *spelling, const SaType *type);

/* The neutral spelling without parameters: "string" for string(40) latin1. The caller frees it. */
char *sa_type_base_name(const SaType *type);
/* An array's element, or else the type itself. */
const SaType *sa_type_scalar(const SaType *type);
/* A total order, by spellings and traits. */
int sa_type_compare(const SaType *a, const SaType *b);

/* The names of the SaTrait bits, lowest first, ending in NULL. */
extern const char *const sa_trait_names[];
