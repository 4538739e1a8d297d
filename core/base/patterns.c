#include "base/patterns.h"

#include <string.h>

/* A pattern is filed under a text that one of its names must start or end with: the one that fewest others share. */
typedef struct {
    guint level; /* Schema, table or column. */
    gboolean at_end;
    gsize length;
    GHashTable *by_text; /* Of Pattern. */
} Anchor;

typedef struct Pattern {
    struct Pattern *next;
    guint rank; /* The length of the list from here. */
    const char *literals[SA_PATH_PARTS];
    GPatternSpec *globs[SA_PATH_PARTS];
    gpointer thing;
} Pattern;

struct SaPatterns {
    SaArena *arena;
    GPtrArray *anchors;
    gboolean reach_columns;
};

SaPatterns *
sa_patterns_new(SaArena *arena)
{
    SaPatterns *patterns = sa_arena_make(arena, SaPatterns, 1);

    *patterns = (SaPatterns){ arena, sa_arena_list(arena), FALSE };
    return patterns;
}

static GHashTable *
find_anchor(SaPatterns *patterns, Anchor wanted)
{
    SA_EACH(const Anchor, known, patterns->anchors)
        if (known->level == wanted.level && known->at_end == wanted.at_end && known->length == wanted.length)
            return known->by_text;
    Anchor *anchor = sa_arena_make(patterns->arena, Anchor, 1);
    *anchor = wanted;
    anchor->by_text = sa_arena_map(patterns->arena, g_str_hash, g_str_equal);
    g_ptr_array_add(patterns->anchors, anchor);
    return anchor->by_text;
}

static guint
count_filed(GHashTable *by_text, const char *text)
{
    const Pattern *latest = g_hash_table_lookup(by_text, text);

    return latest ? latest->rank : 0;
}

static void
add_from_level(SaPatterns *patterns, const SaPath *path, guint first_level, gpointer thing)
{
    Pattern *pattern = sa_arena_make(patterns->arena, Pattern, 1);
    GHashTable *best = NULL;
    const char *best_text = "";

    pattern->thing = thing;
    for (guint part = 0; part < path->length; part++) {
        const guint level = first_level + part;
        const char *folded = sa_arena_take(patterns->arena, sa_name_fold(path->parts[part]));
        gsize length = strlen(folded), head = path->wild[part] ? strcspn(folded, "*?") : length, tail = 0;

        if (!path->wild[part])
            pattern->literals[level] = folded;
        else if (!g_str_equal(folded, "*"))
            pattern->globs[level] =
                sa_arena_own(patterns->arena, g_pattern_spec_new(folded), (GDestroyNotify)g_pattern_spec_free);
        while (path->wild[part] && !strchr("*?", folded[length - tail - 1]))
            tail++;
        if (!head && !tail)
            continue;
        GHashTable *by_text = find_anchor(patterns, (Anchor){ level, tail > head, MAX(head, tail), NULL });
        const char *text = tail > head ? folded + length - tail : sa_arena_text_len(patterns->arena, folded, head);
        if (!best || count_filed(by_text, text) <= count_filed(best, best_text)) {
            best = by_text;
            best_text = text;
        }
    }
    best = best ? best : find_anchor(patterns, (Anchor){ 0 });
    pattern->next = g_hash_table_lookup(best, best_text);
    pattern->rank = count_filed(best, best_text) + 1;
    g_hash_table_insert(best, (gpointer)best_text, pattern);
}

void
sa_patterns_add(SaPatterns *patterns, const SaPath *path, gpointer thing)
{
    patterns->reach_columns = patterns->reach_columns || path->length > 1;
    if (path->length < 3)
        add_from_level(patterns, path, 1, thing);
    if (path->length > 1)
        add_from_level(patterns, path, 0, thing);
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
        const char *name = names[level];

        if (pattern->literals[level] && g_strcmp0(pattern->literals[level], name) != 0)
            return FALSE;
        if (pattern->globs[level] && !(name && g_pattern_spec_match_string(pattern->globs[level], name)))
            return FALSE;
    }
    return TRUE;
}

static const Pattern *
look_under(const Anchor *anchor, char *name)
{
    gsize length = name ? strlen(name) : 0;

    if (length < anchor->length)
        return NULL;
    if (!anchor->length || anchor->at_end)
        return g_hash_table_lookup(anchor->by_text, anchor->length ? name + length - anchor->length : "");
    const char kept = name[anchor->length];
    name[anchor->length] = '\0';
    const Pattern *pattern = g_hash_table_lookup(anchor->by_text, name);
    name[anchor->length] = kept;
    return pattern;
}

gboolean
sa_patterns_match(const SaPatterns *patterns, const char *schema, const char *table, const char *column,
                  GPtrArray *found)
{
    gboolean matched = FALSE;

    if (!patterns || !patterns->anchors->len)
        return FALSE;
    g_autofree char *folded_schema = schema ? sa_name_fold(schema) : NULL;
    g_autofree char *folded_table = table ? sa_name_fold(table) : NULL;
    g_autofree char *folded_column = column ? sa_name_fold(column) : NULL;
    char *const names[] = { folded_schema, folded_table, folded_column };

    SA_EACH(const Anchor, anchor, patterns->anchors)
        for (const Pattern *pattern = look_under(anchor, names[anchor->level]); pattern; pattern = pattern->next) {
            if (!covers(pattern, names))
                continue;
            if (!found)
                return TRUE;
            matched = TRUE;
            g_ptr_array_add(found, pattern->thing);
        }
    return matched;
}
