/* For the files of this folder that put types together. */
#pragma once

#include "types/public.h"

/* Sets the traits of a type, or of an array's element, and returns the type. NULL stays NULL. */
SaType *sa_type_with_traits(SaType *type, guint traits);

/* An empty list of SaTypeField that owns its members. */
GPtrArray *sa_type_fields_new(void);
/* Copies the name and takes the type. */
void sa_type_fields_add(GPtrArray *fields, const char *name, SaType *type);
/* Whether two composites have the same names in the same order. */
gboolean sa_type_same_field_names(const SaType *a, const SaType *b);

static inline const SaTypeField *
sa_type_field(const SaType *composite, guint index)
{
    return g_ptr_array_index(composite->fields, index);
}
