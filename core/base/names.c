#include "base/names.h"

#include "base/quoting.h"

#include <string.h>

char *
sa_name_fold(const char *name)
{
    if (g_str_is_ascii(name) || !g_utf8_validate(name, -1, NULL))
        return g_ascii_strdown(name, -1);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

char *
sa_name_loosen(const char *name)
{
    char *loose = sa_name_fold(name);
    char *end = loose;

    for (const char *c = loose; *c; c++) {
        if (*c == '_' || *c == '-' || *c == ' ')
            continue;
        *end = *c;
        end++;
    }
    *end = '\0';
    return loose;
}

gboolean
sa_name_equal(const char *a, const char *b)
{
    if (g_ascii_strcasecmp(a, b) == 0)
        return TRUE;
    if (g_str_is_ascii(a) && g_str_is_ascii(b))
        return FALSE;
    g_autofree char *x = sa_name_fold(a);
    g_autofree char *y = sa_name_fold(b);
    return g_str_equal(x, y);
}

gboolean
sa_glob_matches(const char *pattern, const char *name)
{
    g_autofree char *folded_pattern = sa_name_fold(pattern);
    g_autofree char *folded_name = sa_name_fold(name);

    return g_pattern_match_simple(folded_pattern, folded_name);
}

/* An index of names */

/* The ways to compare names, in the order in which they are tried. */
typedef enum {
    MATCH_EXACT,
    MATCH_FOLDED,
    MATCH_LOOSE,
    N_MATCHES,
} Match;

typedef struct Entry {
    struct Entry *earlier;
    const char *name;
    gpointer thing;
} Entry;

typedef struct {
    gpointer first;
    gpointer second;
} Candidates;

struct SaNameIndex {
    SaArena *arena;
    Entry *entries;
    Match last_match;
    GHashTable *tables[N_MATCHES]; /* Each is built when it is first needed, since most names match exactly. */
};

/* For any match but the exact one, whose key is the name itself. The caller frees it. */
static char *
inexact_key(Match match, const char *name)
{
    if (match == MATCH_FOLDED)
        return sa_name_fold(name);
    return sa_name_loosen(name);
}

SaNameIndex *
sa_name_index_new(SaArena *arena, gboolean loose)
{
    SaNameIndex *index = sa_arena_make(arena, SaNameIndex, 1);

    index->arena = arena;
    index->last_match = loose ? MATCH_LOOSE : MATCH_FOLDED;
    return index;
}

static void
insert_entry(SaNameIndex *index, Match match, const Entry *entry)
{
    const char *key = entry->name;

    if (match != MATCH_EXACT)
        key = sa_arena_take(index->arena, inexact_key(match, entry->name));

    Candidates *candidates = g_hash_table_lookup(index->tables[match], key);
    if (!candidates) {
        candidates = sa_arena_make(index->arena, Candidates, 1);
        g_hash_table_insert(index->tables[match], (gpointer)key, candidates);
    }
    candidates->second = candidates->first;
    candidates->first = entry->thing;
}

void
sa_name_index_add(SaNameIndex *index, const char *name, gpointer thing)
{
    Entry *entry = sa_arena_make(index->arena, Entry, 1);

    *entry = (Entry){ .earlier = index->entries, .name = name, .thing = thing };
    index->entries = entry;
    for (Match match = MATCH_EXACT; match <= index->last_match; match++)
        if (index->tables[match])
            insert_entry(index, match, entry);
}

static const Candidates *
find_candidates(SaNameIndex *index, Match match, const char *name)
{
    if (!index->tables[match]) {
        index->tables[match] = sa_arena_map(index->arena, g_str_hash, g_str_equal);
        for (const Entry *entry = index->entries; entry; entry = entry->earlier)
            insert_entry(index, match, entry);
    }
    if (match == MATCH_EXACT)
        return g_hash_table_lookup(index->tables[match], name);
    g_autofree char *key = inexact_key(match, name);
    return g_hash_table_lookup(index->tables[match], key);
}

gpointer
sa_name_index_find(SaNameIndex *index, const char *name, gpointer *rival)
{
    for (Match match = MATCH_EXACT; match <= index->last_match; match++) {
        const Candidates *candidates = find_candidates(index, match, name);

        if (candidates) {
            *rival = candidates->second;
            return candidates->first;
        }
    }
    *rival = NULL;
    return NULL;
}

/* Names with dots between them */

static gboolean
ends_part(const char *at, const char *separator)
{
    if (*at == '\0' || *at == '.')
        return TRUE;
    return separator && g_str_has_prefix(at, separator);
}

static gboolean
read_part(SaArena *arena, SaPath *path, const char **at, const char *separator, GError **error)
{
    const char *start = *at + strspn(*at, " \t");
    const char *end = start;
    char *part = NULL;

    if (path->length == SA_PATH_PARTS)
        return sa_fail(error, "a name has at most three parts, schema.table.column; put a name with a dot in quotes");
    if (*start == '"' || *start == '`') {
        part = sa_arena_take(arena, sa_read_quoted(&end, FALSE));
        if (!part)
            return sa_fail(error, "a quote is not closed");
        end += strspn(end, " \t");
    } else {
        while (!ends_part(end, separator))
            end++;
        part = g_strchomp(sa_arena_text_len(arena, start, end - start));
        path->wild[path->length] = strpbrk(part, "*?") != NULL;
    }
    if (*part == '\0')
        return sa_fail(error, "a name is missing");
    if (!ends_part(end, separator))
        return sa_fail(error, "text follows a closing quote");
    path->parts[path->length] = part;
    path->length++;
    *at = end;
    return TRUE;
}

SaPath *
sa_path_read(SaArena *arena, const char **at, const char *separator, GError **error)
{
    SaPath *path = sa_arena_make(arena, SaPath, 1);
    const char *start = *at;

    if (!read_part(arena, path, at, separator, error))
        return NULL;
    while (**at == '.') {
        (*at)++;
        if (!read_part(arena, path, at, separator, error))
            return NULL;
    }
    path->text = g_strstrip(sa_arena_text_len(arena, start, *at - start));
    return path;
}

gboolean
sa_path_read_list(SaArena *arena, const char *text, GPtrArray *paths, GError **error)
{
    do {
        SaPath *path = sa_path_read(arena, &text, ",", error);

        if (!path)
            return FALSE;
        g_ptr_array_add(paths, path);
        if (*text == ',')
            text++;
    } while (*text);
    return TRUE;
}

gboolean
sa_path_part_matches(const SaPath *path, guint part, const char *name)
{
    if (path->wild[part])
        return sa_glob_matches(path->parts[part], name);
    return sa_name_equal(path->parts[part], name);
}

static gboolean
needs_quotes(const char *name)
{
    for (const char *c = name; *c; c++) {
        const gboolean is_ascii = (guchar)*c < 0x80;

        if (is_ascii && !g_ascii_isalnum(*c) && *c != '_' && *c != '$')
            return TRUE;
    }
    return *name == '\0';
}

void
sa_path_append(GString *path, const char *name)
{
    if (!name)
        return;
    if (path->len > 0)
        g_string_append_c(path, '.');
    if (needs_quotes(name))
        sa_append_quoted(path, name, '"');
    else
        g_string_append(path, name);
}

char *
sa_path_text(SaArena *arena, const char *first, const char *second, const char *third)
{
    g_autoptr(GString) path = g_string_new(NULL);

    sa_path_append(path, first);
    sa_path_append(path, second);
    sa_path_append(path, third);
    return sa_arena_text_len(arena, path->str, path->len);
}

/* Lists of words */

int
sa_word_find(const char *const *words, const char *word)
{
    if (!word)
        return -1;
    for (int i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

char *
sa_mask_text(guint mask, const char *const *names, const char *separator)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; names[i]; i++) {
        if (!(mask & (1U << i)))
            continue;
        if (text->len > 0)
            g_string_append(text, separator);
        g_string_append(text, names[i]);
    }
    return g_string_free(text, FALSE);
}

int
sa_compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
