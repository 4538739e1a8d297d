/* The shape that jobs.ini and flow files share. */
#pragma once

#include "base/text.h"

typedef struct {
    SaPlace place;
    const char *key;   /* In lower case. */
    const char *value; /* Without its comment, but with any quotes. */
} SaIniEntry;

/* [kind name] */
typedef struct {
    SaPlace place;
    const char *kind;   /* In lower case. */
    const char *name;   /* Empty if there is none. */
    GPtrArray *entries; /* Of SaIniEntry. */
} SaIniSection;

/* A list of SaIniSection, in the arena. With verbatim set, no value has a comment. */
GPtrArray *sa_ini_read(SaArena *arena, const char *name, GBytes *bytes, gboolean verbatim, GError **error);

SaIniSection *sa_ini_add_section(SaArena *arena, GPtrArray *sections, const char *kind, const char *name);
SaIniEntry *sa_ini_add_entry(SaArena *arena, SaIniSection *section, const char *key, const char *value);
/* The value without the quotes that enclose all of it, if any do. */
const char *sa_ini_unquote(SaArena *arena, const char *value);
/* Appends a line that jobs.ini reads back as the same text. */
void sa_ini_append_key(GString *out, const char *key, const char *value);
