/* Splitting a type's spelling into words and parameters. Providers read the result through provider.h. */
#pragma once

#include "model/provider.h"

/* NULL if the text has no such shape. Comments are skipped. */
SaSpelling *sa_spelling_split(const char *text, gboolean backslash_escapes);
void sa_spelling_free(SaSpelling *spelling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaSpelling, sa_spelling_free)

/* Reads text between two of the quote that *at points to, in which that quote is doubled, and moves *at past it.
 * The caller frees it. NULL if the quote is not closed. */
char *sa_read_quoted(const char **at, gboolean backslash_escapes);
void sa_append_quoted(GString *out, const char *text, char quote);
