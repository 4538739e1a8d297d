/* Names of schemas, tables and columns: folding them, finding them, and writing them with dots. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Case folded, and accents composed. The caller frees it. */
char *sa_name_fold(const char *name);
/* Also without underscores, hyphens and spaces, so that InvoiceLine equals invoice_line. */
char *sa_name_loosen(const char *name);
/* Whether they are equal with case folded. */
gboolean sa_name_equal(const char *a, const char *b);

/* Finds things by name: the exact one, or else those that are equal with case folded. It borrows the names. */
typedef struct SaNameIndex SaNameIndex;

SaNameIndex *sa_name_index_new(SaArena *arena, gboolean loose);
void sa_name_index_add(SaNameIndex *index, const char *name, gpointer thing);
/* NULL if there is none. Where there are several, sets *rival to a second one; else to NULL. */
gpointer sa_name_index_find(SaNameIndex *index, const char *name, gpointer *rival);

enum {
    SA_PATH_PARTS = 3,
};

/* schema.table.column, or the end of one. A part in "quotes" or `backticks` may hold anything, and is no pattern. */
typedef struct {
    const char *text; /* As written. */
    guint length;
    const char *parts[SA_PATH_PARTS];
    gboolean wild[SA_PATH_PARTS]; /* The part has a * or a ?. */
} SaPath;

/* Reads a path that ends at the end of the text or at the separator, and moves *at there. */
SaPath *sa_path_read(SaArena *arena, const char **at, const char *separator, GError **error);
/* Reads paths with commas between them into a list. */
gboolean sa_path_read_list(SaArena *arena, const char *text, GPtrArray *paths, GError **error);
gboolean sa_path_part_matches(const SaPath *path, guint part, const char *name);
/* Appends a dot if need be, and the name, in quotes unless it is plain. A NULL name adds nothing. */
void sa_path_append(GString *path, const char *name);
/* The path of up to three names, any of which may be NULL. */
char *sa_path_text(SaArena *arena, const char *first, const char *second, const char *third);

/* The position of a name in a list that ends in NULL, whatever its case; or -1. */
int sa_word_find(const char *const *words, const char *word);
/* The names of a mask's bits, with the separator between them. The caller frees it. */
char *sa_mask_text(guint mask, const char *const *names, const char *separator);
/* For sorting a GPtrArray of char. */
int sa_compare_texts(gconstpointer a, gconstpointer b);
