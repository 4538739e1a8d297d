/* Character sets: which characters a string holds, and how many bytes each takes. */
#pragma once

#include <glib.h>

/* Characters by their width in UTF-8, less one. */
typedef enum {
    SA_CHAR_ASCII,
    SA_CHAR_LOW,
    SA_CHAR_BMP,
    SA_CHAR_ASTRAL,
    SA_N_CHAR_CLASSES,
} SaCharClass;

typedef struct {
    const char *name;
    const char *iconv;
    guint8 widths[SA_N_CHAR_CLASSES];       /* The most bytes that it spends on such a character; 0 if it has none. */
    const char *samples[SA_N_CHAR_CLASSES]; /* Such a character, where the usual sample is not one of its own. */
    gboolean whole;                         /* It has every character of the classes that it has any of. */
    const char *inside;                     /* A set that is not whole, but has all of this one's characters. */
    guint8 narrowest; /* The fewest bytes for a character past ASCII, where widths overstate it. */
} SaCharset;

/* NULL if there is none of that name. */
const SaCharset *sa_charset_find(const char *name);
gboolean sa_charset_contains(const SaCharset *outer, const SaCharset *inner);
/* A character of that class, which the set must have. */
const char *sa_charset_sample(const SaCharset *charset, SaCharClass char_class);
/* A character of one set that the other lacks. */
const char *sa_charset_unrepresentable_character(const SaCharset *charset, const SaCharset *other);
/* The bytes that text takes, or -1 if the set lacks one of its characters. */
gssize sa_charset_measure(const SaCharset *charset, const char *text);
