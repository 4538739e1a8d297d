/* Text for people to read. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Appends text with its control characters and invalid bytes escaped, so that it stays one line of plain text. */
void sa_append_printable(GString *out, const char *text);
/* printf, then as above, then a newline. */
void sa_append_line(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* "1 table", "1,204 tables". An empty noun gives the number alone. */
const char *sa_count_text(SaArena *arena, gint64 count, const char *noun);
/* The text, or its start and "..." if it has more bytes than that. */
const char *sa_shorten_to(SaArena *arena, const char *text, gsize longest);
/* Likewise, to what a message should hold. */
const char *sa_shorten(SaArena *arena, const char *text);

/* Finds the known name that a misspelt one is closest to. Start with { .name = name }. */
typedef struct {
    const char *name;
    const char *nearest;
    guint distance;
} SaNearest;

void sa_nearest_offer(SaNearest *search, const char *known);
/* Over a list that ends in NULL. */
const char *sa_nearest_of(const char *name, const char *const *known);
/* Fails with "unknown key 'x'; did you mean 'y'?". nearest may be NULL. */
gboolean sa_fail_unknown(GError **error, const char *what, const char *name, const char *nearest);

/* Appends item to a list that it first creates if need be. */
void sa_list_add(SaArena *arena, GPtrArray **list, gpointer item);
/* The texts of a list, with the separator between them. */
const char *sa_list_join(SaArena *arena, const GPtrArray *texts, const char *separator);
