/* A pattern is filed under a text that one of the object's names must start or end with: of those that it could be
 * filed under, the one that the fewest others share. Matching then tries only the patterns filed under the name's own
 * start or end. */
#include "base/patterns.h"

#include <string.h>

enum {
    LEVEL_SCHEMA,
    LEVEL_TABLE,
    LEVEL_COLUMN,
};

/* The patterns that are filed under so many bytes, at one end of the name at one level. */
typedef struct {
    guint level;
    gboolean at_end;
    gsize length;        /* 0 for patterns with no fixed start or end, which are tried on every object. */
    GHashTable *by_text; /* Each text's chain of Pattern. */
} Index;

/* At each level it has a literal or a glob; with neither, it covers any name. */
typedef struct Pattern {
    struct Pattern *next;
    guint chain_length; /* From here on. */
    const char *literals[SA_PATH_PARTS];
    GPatternSpec *globs[SA_PATH_PARTS];
    gpointer thing;
} Pattern;

/* Where a pattern can be filed. */
typedef struct {
    GHashTable *by_text;
    const char *text;
} Slot;

struct SaPatterns {
    SaArena *arena;
    GPtrArray *indexes;
    gboolean reach_columns;
};

SaPatterns *
sa_patterns_new(SaArena *arena)
{
    SaPatterns *patterns = sa_arena_make(arena, SaPatterns, 1);

    patterns->arena = arena;
    patterns->indexes = sa_arena_list(arena);
    return patterns;
}

static Slot
slot_for(SaPatterns *patterns, guint level, gboolean at_end, const char *text)
{
    const gsize length = strlen(text);

    SA_EACH(const Index, known, patterns->indexes)
        if (known->level == level && known->at_end == at_end && known->length == length)
            return (Slot){ .by_text = known->by_text, .text = text };

    Index *index = sa_arena_make(patterns->arena, Index, 1);
    index->level = level;
    index->at_end = at_end;
    index->length = length;
    index->by_text = sa_arena_map(patterns->arena, g_str_hash, g_str_equal);
    g_ptr_array_add(patterns->indexes, index);
    return (Slot){ .by_text = index->by_text, .text = text };
}

/* By the longer of the texts before its first wildcard and after its last. Empty if it has neither. */
static Slot
slot_for_glob(SaPatterns *patterns, guint level, const char *glob)
{
    const gsize prefix_length = strcspn(glob, "*?");
    const char *suffix = glob + strlen(glob);

    while (suffix > glob && !strchr("*?", suffix[-1]))
        suffix--;
    if (strlen(suffix) > prefix_length)
        return slot_for(patterns, level, TRUE, suffix);
    if (prefix_length > 0)
        return slot_for(patterns, level, FALSE, sa_arena_text_len(patterns->arena, glob, prefix_length));
    return (Slot){ 0 };
}

static guint
count_filed(Slot slot)
{
    const Pattern *latest = g_hash_table_lookup(slot.by_text, slot.text);

    return latest ? latest->chain_length : 0;
}

static void
add_from_level(SaPatterns *patterns, const SaPath *path, guint first_level, gpointer thing)
{
    SaArena *arena = patterns->arena;
    Pattern *pattern = sa_arena_make(arena, Pattern, 1);
    Slot best = { 0 };

    pattern->thing = thing;
    for (guint part = 0; part < path->length; part++) {
        const guint level = first_level + part;
        const char *folded = sa_arena_take(arena, sa_name_fold(path->parts[part]));
        Slot slot = { 0 };

        if (!path->wild[part]) {
            pattern->literals[level] = folded;
            slot = slot_for(patterns, level, FALSE, folded);
        } else if (!g_str_equal(folded, "*")) {
            pattern->globs[level] =
                sa_arena_own(arena, g_pattern_spec_new(folded), (GDestroyNotify)g_pattern_spec_free);
            slot = slot_for_glob(patterns, level, folded);
        }
        if (!slot.by_text)
            continue;
        if (!best.by_text || count_filed(slot) <= count_filed(best))
            best = slot;
    }
    if (!best.by_text)
        best = slot_for(patterns, LEVEL_SCHEMA, FALSE, "");
    pattern->next = g_hash_table_lookup(best.by_text, best.text);
    pattern->chain_length = count_filed(best) + 1;
    g_hash_table_insert(best.by_text, (gpointer)best.text, pattern);
}

void
sa_patterns_add(SaPatterns *patterns, const SaPath *path, gpointer thing)
{
    if (path->length < SA_PATH_PARTS) /* table, or table.column */
        add_from_level(patterns, path, LEVEL_TABLE, thing);
    if (path->length > 1) { /* schema.table, or schema.table.column */
        add_from_level(patterns, path, LEVEL_SCHEMA, thing);
        patterns->reach_columns = TRUE;
    }
}

gboolean
sa_patterns_reach_columns(const SaPatterns *patterns)
{
    return patterns && patterns->reach_columns;
}

static gboolean
covers(const Pattern *pattern, char *const *names)
{
    for (guint level = 0; level < SA_PATH_PARTS; level++) {
        const char *literal = pattern->literals[level];
        GPatternSpec *glob = pattern->globs[level];

        if (!literal && !glob)
            continue;
        if (!names[level])
            return FALSE;
        if (literal && !g_str_equal(literal, names[level]))
            return FALSE;
        if (glob && !g_pattern_spec_match_string(glob, names[level]))
            return FALSE;
    }
    return TRUE;
}

/* The chain of patterns that an index has for a name. */
static const Pattern *
find_candidates(const Index *index, char *name)
{
    if (index->length == 0)
        return g_hash_table_lookup(index->by_text, "");

    const gsize length = name ? strlen(name) : 0;
    if (length < index->length)
        return NULL;
    if (index->at_end)
        return g_hash_table_lookup(index->by_text, name + length - index->length);

    const char kept = name[index->length]; /* The name is cut for a moment, which saves a copy. */
    name[index->length] = '\0';
    const Pattern *chain = g_hash_table_lookup(index->by_text, name);
    name[index->length] = kept;
    return chain;
}

gboolean
sa_patterns_match(const SaPatterns *patterns, const char *schema, const char *table, const char *column,
                  GPtrArray *found)
{
    gboolean matched = FALSE;

    if (!patterns || patterns->indexes->len == 0)
        return FALSE;
    g_autofree char *folded_schema = schema ? sa_name_fold(schema) : NULL;
    g_autofree char *folded_table = table ? sa_name_fold(table) : NULL;
    g_autofree char *folded_column = column ? sa_name_fold(column) : NULL;
    char *const names[] = {
        [LEVEL_SCHEMA] = folded_schema,
        [LEVEL_TABLE] = folded_table,
        [LEVEL_COLUMN] = folded_column,
    };

    SA_EACH(const Index, index, patterns->indexes) {
        for (const Pattern *pattern = find_candidates(index, names[index->level]); pattern; pattern = pattern->next) {
            if (!covers(pattern, names))
                continue;
            if (!found)
                return TRUE;
            matched = TRUE;
            g_ptr_array_add(found, pattern->thing);
        }
    }
    return matched;
}
