#include "base/text.h"

#include <string.h>

enum {
    LONGEST_IN_MESSAGE = 72,
    LONGEST_COMPARED = 64,
};

/* Whether it would move the cursor, end the line or reorder the text, without being seen itself. */
static gboolean
is_invisible(gunichar c)
{
    switch (g_unichar_type(c)) {
    case G_UNICODE_CONTROL:
    case G_UNICODE_FORMAT:
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
        return TRUE;
    default:
        return FALSE;
    }
}

/* Appends one character that is not printable ASCII, and returns what follows it. */
static const char *
append_special(GString *out, const char *at)
{
    const gunichar c = g_utf8_get_char_validated(at, -1);

    if (c >= 0x80 && g_unichar_validate(c)) {
        if (is_invisible(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        return g_utf8_next_char(at);
    }
    if (c == '\n')
        g_string_append(out, "\\n");
    else if (c == '\t')
        g_string_append(out, "\\t");
    else
        g_string_append_printf(out, "\\x%02x", (guchar)*at);
    return at + 1;
}

void
sa_append_printable(GString *out, const char *text)
{
    const char *at = text;

    while (*at) {
        const char *start = at;

        while (g_ascii_isprint(*at))
            at++;
        g_string_append_len(out, start, at - start);
        if (*at)
            at = append_special(out, at);
    }
}

void
sa_append_line(GString *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sa_append_printable(out, text);
    g_string_append_c(out, '\n');
}

const char *
sa_count_text(SaArena *arena, gint64 count, const char *noun)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%" G_GINT64_FORMAT, count);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    if (*noun)
        g_string_append_printf(text, " %s%s", noun, count == 1 ? "" : "s");
    return sa_arena_text(arena, text->str);
}

const char *
sa_shorten_to(SaArena *arena, const char *text, gsize longest)
{
    if (!text || strnlen(text, longest + 1) <= longest)
        return text;
    const char *end = g_utf8_find_prev_char(text, text + longest - 2);
    return sa_arena_printf(arena, "%.*s...", (int)(end - text), text);
}

const char *
sa_shorten(SaArena *arena, const char *text)
{
    return sa_shorten_to(arena, text, LONGEST_IN_MESSAGE);
}

/* Edits, where swapping two neighbours is one. */
static guint
edit_distance(const char *a, const char *b)
{
    const gsize a_length = strnlen(a, LONGEST_COMPARED);
    const gsize b_length = strnlen(b, LONGEST_COMPARED);
    guint8 edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1]; /* From the first i bytes of a to the first j of b. */

    for (gsize i = 0; i <= a_length; i++)
        edits[i][0] = (guint8)i;
    for (gsize j = 0; j <= b_length; j++)
        edits[0][j] = (guint8)j;
    for (gsize i = 1; i <= a_length; i++) {
        for (gsize j = 1; j <= b_length; j++) {
            guint fewest = edits[i - 1][j - 1];

            if (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]))
                fewest++;
            fewest = MIN(fewest, edits[i - 1][j] + 1U);
            fewest = MIN(fewest, edits[i][j - 1] + 1U);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                fewest = MIN(fewest, edits[i - 2][j - 2] + 1U);
            edits[i][j] = (guint8)fewest;
        }
    }
    return edits[a_length][b_length];
}

void
sa_nearest_offer(SaNearest *search, const char *known)
{
    if (*known == '\0')
        return;

    const gboolean is_abbreviation = strlen(search->name) > 2 && g_str_has_prefix(known, search->name);
    const guint distance = is_abbreviation ? 1 : edit_distance(search->name, known);
    if (!search->nearest || distance < search->distance) {
        search->nearest = known;
        search->distance = distance;
    }
}

const char *
sa_nearest_of(const char *name, const char *const *known)
{
    SaNearest search = { .name = name };

    for (; *known; known++)
        sa_nearest_offer(&search, *known);
    return search.nearest;
}

gboolean
sa_fail_unknown(GError **error, const char *what, const char *name, const char *nearest)
{
    const char *shown = name;

    if (strpbrk(name, "@=") || strstr(name, "://")) /* It may be a connection string, typed in the wrong place. */
        shown = "***";
    if (!nearest)
        return sa_fail(error, "unknown %s '%s'", what, shown);
    return sa_fail(error, "unknown %s '%s'; did you mean '%s'?", what, shown, nearest);
}

void
sa_list_add(SaArena *arena, GPtrArray **list, gpointer item)
{
    if (!*list)
        *list = sa_arena_list(arena);
    g_ptr_array_add(*list, item);
}

const char *
sa_list_join(SaArena *arena, const GPtrArray *texts, const char *separator)
{
    g_autoptr(GString) joined = g_string_new(NULL);

    for (guint i = 0; texts && i < texts->len; i++) {
        if (i > 0)
            g_string_append(joined, separator);
        g_string_append(joined, g_ptr_array_index(texts, i));
    }
    return sa_arena_text_len(arena, joined->str, joined->len);
}
