/* Types that hold other types. The constructors that providers use are in public.h. */
#pragma once

#include "types/public.h"

/* A composite of a list from sa_type_fields_new(), to which it takes a reference. It fails as
 * sa_type_new_composite() does. */
SaType *sa_type_new_from_fields(GPtrArray *fields);
