/* Neutral types, beyond what providers see of them. */
#pragma once

#include "types/spelling.h"

/* Types of one kind hold values that can be compared with each other. */
typedef enum {
    SA_TYPE_KIND_UNKNOWN,
    SA_TYPE_KIND_BOOLEAN,
    SA_TYPE_KIND_NUMBER,
    SA_TYPE_KIND_STRING,
    SA_TYPE_KIND_BINARY,
    SA_TYPE_KIND_BITS,
    SA_TYPE_KIND_BITFIELD,
    SA_TYPE_KIND_TIMESTAMP, /* And dates. */
    SA_TYPE_KIND_TIME,      /* And durations and intervals. */
    SA_TYPE_KIND_YEAR,
    SA_TYPE_KIND_UUID,
    SA_TYPE_KIND_JSON,
    SA_TYPE_KIND_LABELS, /* Enums and sets. */
    SA_TYPE_KIND_ARRAY,
    SA_TYPE_KIND_RANGE, /* And multiranges. */
    SA_TYPE_KIND_COMPOSITE,
    SA_TYPE_KIND_MONEY,
    SA_TYPE_KIND_IP_ADDRESS,
    SA_TYPE_KIND_MAC_ADDRESS,
    SA_TYPE_KIND_XML,
    SA_TYPE_KIND_HSTORE,
    SA_TYPE_KIND_VECTOR,
    SA_TYPE_KIND_GEOMETRY,
} SaTypeKind;

SaTypeKind sa_type_kind(const SaType *type);
/* Whether it is a range, a multirange or a composite, or an array of one. */
gboolean sa_type_is_structured(const SaType *type);
/* Sets the dialect of a type and of every type inside it. */
void sa_type_set_dialect(SaType *type, const SaDialect *dialect);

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
/* A total order, by spellings and traits. The neutral spelling has those of the types inside. */
int sa_type_compare(const SaType *a, const SaType *b);

/* The names of the SaTrait bits, lowest first, ending in NULL. */
extern const char *const sa_trait_names[];
