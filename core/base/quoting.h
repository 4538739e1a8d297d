/* Text in quotes, as SQL writes it. */
#pragma once

#include <glib.h>

/* Reads text between two of the quote that *at points to, in which that quote is doubled, and moves *at past it.
 * The caller frees it. NULL if the quote is not closed. */
char *sa_read_quoted(const char **at, gboolean backslash_escapes);
void sa_append_quoted(GString *out, const char *text, char quote);
