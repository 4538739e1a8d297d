/* Errors that name the file and line where something was written. */
#pragma once

#include "base/public.h"

/* Where something was written. */
typedef struct {
    const char *file; /* NULL on the command line. */
    guint line;
} SaPlace;

/* What each named section of a config starts with. */
typedef struct {
    const char *name;
    SaPlace place;
    GString *text; /* The section as it goes into the archive, with no secret in it. */
} SaSection;

/* Puts "file:line: " before the error, and returns FALSE. */
gboolean sa_locate(GError **error, SaPlace place);
gboolean sa_fail_at(GError **error, SaPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);
