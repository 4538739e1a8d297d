/* Many patterns over tables and columns, matched in a time that does not grow with their number.
 *
 * a is a table. a.b is both schema.table and table.column. a.b.c is schema.table.column.
 * A pattern for a table also covers its columns, and t.* also covers the table itself. Case is folded.
 */
#pragma once

#include "base/names.h"

typedef struct SaPatterns SaPatterns;

SaPatterns *sa_patterns_new(SaArena *arena);
void sa_patterns_add(SaPatterns *patterns, const SaPath *path, gpointer thing);
/* Whether a pattern may cover a column without covering its table. */
gboolean sa_patterns_reach_columns(const SaPatterns *patterns);
/* Whether any pattern covers the object, of which any name may be NULL. Adds the things of all that do to found,
 * unless that is NULL; one may be added twice. Changes nothing, so threads may share the patterns. */
gboolean sa_patterns_match(const SaPatterns *patterns, const char *schema, const char *table, const char *column,
                           GPtrArray *found);
