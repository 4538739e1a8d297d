/* Splitting a type's spelling into words and parameters. Providers read the result through provider.h. */
#pragma once

#include "base/quoting.h"
#include "types/public.h"

/* NULL if the text has no such shape. Comments are skipped. */
SaSpelling *sa_spelling_split(const char *text, gboolean backslash_escapes);
void sa_spelling_free(SaSpelling *spelling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaSpelling, sa_spelling_free)
