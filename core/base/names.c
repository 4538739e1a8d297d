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
    char *loose = sa_name_fold(name), *end = loose;

    for (const char *c = loose; *c; c++)
        if (*c != '_' && *c != '-' && *c != ' ')
            *end++ = *c;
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

typedef struct Entry {
    struct Entry *earlier;
    const char *name;
    gpointer thing;
} Entry;

typedef struct {
    gpointer first, second;
} Candidates;

struct SaNameIndex {
    SaArena *arena;
    Entry *entries;
    guint depth;           /* How many of the ways below it uses. */
    GHashTable *by_way[3]; /* Each is built when it is first needed, since most names are found by the first. */
};

/* The first way is the name itself. */
static char *
key_by(guint way, const char *name)
{
    return way == 1 ? sa_name_fold(name) : sa_name_loosen(name);
}

SaNameIndex *
sa_name_index_new(SaArena *arena, gboolean loose)
{
    SaNameIndex *index = sa_arena_make(arena, SaNameIndex, 1);

    index->arena = arena;
    index->depth = loose ? 3 : 2;
    return index;
}

static void
enter(SaNameIndex *index, guint way, const Entry *entry)
{
    const char *key = way ? sa_arena_take(index->arena, key_by(way, entry->name)) : entry->name;
    Candidates *candidates = g_hash_table_lookup(index->by_way[way], key);

    if (!candidates) {
        candidates = sa_arena_make(index->arena, Candidates, 1);
        g_hash_table_insert(index->by_way[way], (gpointer)key, candidates);
    }
    candidates->second = candidates->first;
    candidates->first = entry->thing;
}

void
sa_name_index_add(SaNameIndex *index, const char *name, gpointer thing)
{
    Entry *entry = sa_arena_make(index->arena, Entry, 1);

    *entry = (Entry){ index->entries, name, thing };
    index->entries = entry;
    for (guint way = 0; way < index->depth; way++)
        if (index->by_way[way])
            enter(index, way, entry);
}

gpointer
sa_name_index_find(SaNameIndex *index, const char *name, gpointer *rival)
{
    for (guint way = 0; way < index->depth; way++) {
        g_autofree char *key = way ? key_by(way, name) : NULL;

        if (!index->by_way[way]) {
            index->by_way[way] = sa_arena_map(index->arena, g_str_hash, g_str_equal);
            for (const Entry *entry = index->entries; entry; entry = entry->earlier)
                enter(index, way, entry);
        }
        const Candidates *candidates = g_hash_table_lookup(index->by_way[way], way ? key : name);
        if (candidates) {
            *rival = candidates->second;
            return candidates->first;
        }
    }
    *rival = NULL;
    return NULL;
}

static gboolean
ends_path(const char *at, const char *separator)
{
    return !*at || (separator && g_str_has_prefix(at, separator));
}

static gboolean
read_part(SaArena *arena, SaPath *path, const char **at, const char *separator, GError **error)
{
    const char *start = *at += strspn(*at, " \t");
    char *part = NULL;

    if (path->length == SA_PATH_PARTS)
        return sa_fail(error, "a name has at most three parts, schema.table.column; put a name with a dot in quotes");
    if (*start == '"' || *start == '`') {
        part = sa_arena_take(arena, sa_read_quoted(at, FALSE));
        if (!part)
            return sa_fail(error, "a quote is not closed");
        *at += strspn(*at, " \t");
    } else {
        while (**at != '.' && !ends_path(*at, separator))
            ++*at;
        part = g_strchomp(sa_arena_text_len(arena, start, *at - start));
        path->wild[path->length] = strpbrk(part, "*?") != NULL;
    }
    path->parts[path->length++] = part;
    if (!*part)
        return sa_fail(error, "a name is missing");
    return **at == '.' || ends_path(*at, separator) || sa_fail(error, "text follows a closing quote");
}

SaPath *
sa_path_read(SaArena *arena, const char **at, const char *separator, GError **error)
{
    SaPath *path = sa_arena_make(arena, SaPath, 1);
    const char *start = *at;

    for (;; ++*at) {
        if (!read_part(arena, path, at, separator, error))
            return NULL;
        if (**at != '.')
            break;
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
    } while (*text && *++text);
    return TRUE;
}

gboolean
sa_path_part_matches(const SaPath *path, guint part, const char *name)
{
    return path->wild[part] ? sa_glob_matches(path->parts[part], name) : sa_name_equal(path->parts[part], name);
}

void
sa_path_append(GString *path, const char *name)
{
    const char *c = name;

    if (!name)
        return;
    if (path->len)
        g_string_append_c(path, '.');
    while (g_ascii_isalnum(*c) || *c == '_' || *c == '$' || (guchar)*c >= 0x80)
        c++;
    if (*c || c == name)
        sa_append_quoted(path, name, '"');
    else
        g_string_append_len(path, name, c - name);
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

int
sa_word_find(const char *const *words, const char *word)
{
    for (int i = 0; word && words[i]; i++)
        if (g_ascii_strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

char *
sa_mask_text(guint mask, const char *const *names, const char *separator)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; names[i]; i++)
        if (mask & 1U << i)
            g_string_append(g_string_append(text, text->len ? separator : ""), names[i]);
    return g_string_free(text, FALSE);
}

int
sa_compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
