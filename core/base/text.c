#include "base/text.h"

#include <string.h>

enum {
    LONGEST_IN_MESSAGE = 72,
    LONGEST_COMPARED = 64,
};

void
sa_append_printable(GString *out, const char *text)
{
    for (const char *at = text; *at;) {
        gsize plain = 0;

        while (at[plain] >= ' ' && at[plain] <= '~')
            plain++;
        g_string_append_len(out, at, (gssize)plain);
        at += plain;
        if (!*at)
            break;
        gunichar c = g_utf8_get_char_validated(at, -1);
        gboolean valid = c <= 0x10ffff;
        const char *next = valid ? g_utf8_next_char(at) : at + 1;
        if (c == '\n' || c == '\t')
            g_string_append(out, c == '\n' ? "\\n" : "\\t");
        else if (!valid || c < 0x80)
            g_string_append_printf(out, "\\x%02x", (guchar)*at);
        else if (g_unichar_iscntrl(c) || g_unichar_type(c) == G_UNICODE_FORMAT || c == 0x2028 || c == 0x2029)
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_len(out, at, next - at);
        at = next;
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
    gsize a_length = strnlen(a, LONGEST_COMPARED), b_length = strnlen(b, LONGEST_COMPARED);
    guint8 d[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];

    for (gsize i = 0; i <= a_length; i++)
        for (gsize j = 0; j <= b_length; j++) {
            guint best = (guint)(i + j);

            if (i && j) {
                best = d[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
                best = MIN(best, MIN(d[i - 1][j], d[i][j - 1]) + 1U);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, d[i - 2][j - 2] + 1U);
            d[i][j] = (guint8)best;
        }
    return d[a_length][b_length];
}

void
sa_nearest_offer(SaNearest *search, const char *known)
{
    gboolean extends = strlen(search->name) > 2 && g_str_has_prefix(known, search->name);
    guint distance = extends ? 1 : edit_distance(search->name, known);

    if (*known && (!search->nearest || distance < search->distance)) {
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

    for (guint i = 0; texts && i < texts->len; i++)
        g_string_append(g_string_append(joined, i ? separator : ""), texts->pdata[i]);
    return sa_arena_text_len(arena, joined->str, joined->len);
}
