/* inih tells keys from comments and finds where a value starts. How long a line or a section's name may be is fixed
 * when it is built, so it sees only the start of each line, and the text itself comes from here. */
#include "config/ini.h"

#include "base/encoding.h"
#include "base/text.h"
#include "types/spelling.h"

#include <ini.h>
#include <string.h>

typedef struct {
    SaArena *arena;
    const char *next;
    char *line;
    SaPlace place;
    gboolean verbatim, awaits_key;
    GPtrArray *sections;
    GError *error;
} Reader;

SaIniSection *
sa_ini_add_section(SaArena *arena, GPtrArray *sections, const char *kind, const char *name)
{
    SaIniSection *section = sa_arena_make(arena, SaIniSection, 1);

    *section = (SaIniSection){ .kind = kind, name, sa_arena_list(arena) };
    g_ptr_array_add(sections, section);
    return section;
}

SaIniEntry *
sa_ini_add_entry(SaArena *arena, SaIniSection *section, const char *key, const char *value)
{
    SaIniEntry *entry = sa_arena_make(arena, SaIniEntry, 1);

    *entry = (SaIniEntry){ .key = key, value };
    g_ptr_array_add(section->entries, entry);
    return entry;
}

const char *
sa_ini_unquote(SaArena *arena, const char *value)
{
    const char *end = value;
    g_autofree char *inside = *value == '"' || *value == '\'' ? sa_read_quoted(&end, FALSE) : NULL;

    return inside && !*end ? sa_arena_text(arena, inside) : value;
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

/* A comment starts at " ;" or " # ", outside quotes. An apostrophe within a word opens none. */
static char *
cut_comment(char *value)
{
    for (char *c = value; *c; c++) {
        const gboolean after_space = c > value && g_ascii_isspace(c[-1]);
        char *close = strchr("'\"`", *c) && (c == value || !g_ascii_isalnum(c[-1])) ? strchr(c + 1, *c) : NULL;

        if (after_space && (*c == ';' || (*c == '#' && (!c[1] || g_ascii_isspace(c[1]))))) {
            *c = '\0';
            break;
        }
        c = close ? close : c;
    }
    return g_strstrip(value);
}

static char *
in_lower_case(char *text)
{
    for (char *c = text; *c; c++)
        *c = g_ascii_tolower(*c);
    return text;
}

static void
read_header(Reader *reader)
{
    char *close = strchr(reader->line, ']');
    const char *rest = close ? g_strchug(close + 1) : "";

    if (!close || (*rest && !strchr(";#", *rest))) {
        sa_fail_at(&reader->error, reader->place, "a section's header is [kind name], alone on its line");
        return;
    }
    *close = '\0';
    char *kind = g_strstrip(reader->line + 1), *name = kind + strcspn(kind, " \t:");
    if (*name)
        *name++ = '\0';
    sa_ini_add_section(reader->arena, reader->sections, in_lower_case(kind),
                       sa_ini_unquote(reader->arena, g_strchug(name)))
        ->place = reader->place;
}

/* Text pasted from a web page brings no-break spaces. */
static void
plain_spaces(char *line)
{
    char *to = line;

    for (const char *from = line; *from; from++)
        if (from[0] == '\xc2' && from[1] == '\xa0') {
            *to++ = ' ';
            from++;
        } else
            *to++ = *from;
    *to = '\0';
}

static char *
next_line(char *buffer, int size, void *data)
{
    Reader *reader = data;
    const gsize length = sa_line_length(reader->next);

    if (reader->awaits_key && !reader->error) /* The line is not shown, as it may be a password. */
        sa_fail_at(&reader->error, reader->place, "this is not key = value, a [section] or a ; comment");
    if (!length || reader->error)
        return NULL;
    /* Without its indent, no line continues the one above. */
    reader->line = sa_arena_text_len(reader->arena, reader->next, length);
    if (!reader->verbatim)
        plain_spaces(reader->line);
    g_strstrip(reader->line);
    reader->next += length;
    reader->place.line++;
    reader->awaits_key = *reader->line && !strchr("[;#", *reader->line);
    g_strlcpy(buffer, *reader->line == '[' ? "" : reader->line, (gsize)size - 2);
    if (*reader->line == '[')
        read_header(reader);
    return buffer;
}

static int
on_key(void *data, const char *section G_GNUC_UNUSED, const char *key, const char *start G_GNUC_UNUSED)
{
    Reader *reader = data;
    char *value = reader->line + strcspn(reader->line, "=:") + 1;

    if (!*key || key[strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-. ")])
        return FALSE;
    reader->awaits_key = FALSE;
    if (!reader->sections->len)
        return sa_fail_at(&reader->error, reader->place, "this line stands before any [section]");
    sa_ini_add_entry(reader->arena, reader->sections->pdata[reader->sections->len - 1],
                     in_lower_case(sa_arena_text(reader->arena, key)),
                     reader->verbatim ? g_strchug(value) : cut_comment(value))
        ->place = reader->place;
    return TRUE;
}

GPtrArray *
sa_ini_read(SaArena *arena, const char *name, GBytes *bytes, gboolean verbatim, GError **error)
{
    Reader reader = { arena, sa_utf8_text(name, bytes, error), .place = { name, 0 }, verbatim };

    if (!reader.next)
        return NULL;
    reader.sections = sa_arena_list(arena);
    if (ini_parse_stream(next_line, &reader, on_key, &reader) != 0 && !reader.error)
        sa_fail_at(&reader.error, reader.place, "this is not key = value");
    if (reader.error)
        g_propagate_error(error, reader.error);
    return reader.error ? NULL : reader.sections;
}
