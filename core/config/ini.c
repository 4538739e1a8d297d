/* inih reads the lines. Two things are left to this file: section headers, because inih cuts their names to 49 bytes
 * and never reports an empty section, and comments after a value, because inih would also find them inside quotes. */
#include "config/ini.h"

#include "base/encoding.h"
#include "base/quoting.h"

#include <ini.h>
#include <string.h>

#define KEY_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-. "
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct {
    SaArena *arena;
    gboolean verbatim;
    const char *unread; /* The text after the current line. */
    GString *line;
    gsize given; /* How much of the line inih has had. */
    SaPlace place;
    GPtrArray *sections;
    GError *error;
} Reader;

SaIniSection *
sa_ini_add_section(SaArena *arena, GPtrArray *sections, const char *kind, const char *name)
{
    SaIniSection *section = sa_arena_make(arena, SaIniSection, 1);

    *section = (SaIniSection){ .kind = kind, .name = name, .entries = sa_arena_list(arena) };
    g_ptr_array_add(sections, section);
    return section;
}

SaIniEntry *
sa_ini_add_entry(SaArena *arena, SaIniSection *section, const char *key, const char *value)
{
    SaIniEntry *entry = sa_arena_make(arena, SaIniEntry, 1);

    *entry = (SaIniEntry){ .key = key, .value = value };
    g_ptr_array_add(section->entries, entry);
    return entry;
}

const char *
sa_ini_unquote(SaArena *arena, const char *value)
{
    const char *end = value;

    if (*value != '"' && *value != '\'')
        return value;
    g_autofree char *inside = sa_read_quoted(&end, FALSE);
    if (!inside || *end != '\0')
        return value;
    return sa_arena_text(arena, inside);
}

/* At " ;" or " # ". */
static gboolean
starts_comment(const char *value, const char *c)
{
    if (c == value || !g_ascii_isspace(c[-1]))
        return FALSE;
    if (*c == '#')
        return c[1] == '\0' || g_ascii_isspace(c[1]);
    return *c == ';';
}

/* NULL unless c opens a quote that is closed. An apostrophe within a word opens none. */
static const char *
find_closing_quote(const char *value, const char *c)
{
    if (!strchr("'\"`", *c))
        return NULL;
    if (c > value && g_ascii_isalnum(c[-1]))
        return NULL;
    return strchr(c + 1, *c);
}

static const char *
without_comment(SaArena *arena, const char *value)
{
    const char *end = value;

    while (*end && !starts_comment(value, end)) {
        const char *close = find_closing_quote(value, end);

        if (close)
            end = close;
        end++;
    }
    return g_strchomp(sa_arena_text_len(arena, value, end - value));
}

/* Whether a header's closing bracket is followed by nothing but a comment. */
static gboolean
ends_line(const char *rest)
{
    while (g_ascii_isspace(*rest))
        rest++;
    return *rest == '\0' || *rest == ';' || *rest == '#';
}

/* Takes the text after the opening bracket. */
static gboolean
read_header(Reader *reader, const char *text)
{
    const char *close = strchr(text, ']');

    if (!close || !ends_line(close + 1))
        return sa_fail_at(&reader->error, reader->place, "a section's header is [kind name], alone on its line");

    char *inside = g_strstrip(sa_arena_text_len(reader->arena, text, close - text));
    const gsize kind_length = strcspn(inside, " \t:");
    const char *kind = sa_arena_take(reader->arena, g_ascii_strdown(inside, (gssize)kind_length));
    const char *name = "";
    if (inside[kind_length] != '\0')
        name = sa_ini_unquote(reader->arena, g_strchug(inside + kind_length + 1));
    SaIniSection *section = sa_ini_add_section(reader->arena, reader->sections, kind, name);
    section->place = reader->place;
    return TRUE;
}

/* Text pasted from a web page brings no-break spaces. */
static void
replace_no_break_spaces(GString *line)
{
    g_auto(GStrv) pieces = g_strsplit(line->str, NO_BREAK_SPACE, -1);
    g_autofree char *joined = g_strjoinv(" ", pieces);

    g_string_assign(line, joined);
}

/* FALSE at the end of the text, and on an error. */
static gboolean
start_next_line(Reader *reader)
{
    if (*reader->unread == '\0')
        return FALSE;
    g_string_truncate(reader->line, 0);
    g_string_append_len(reader->line, reader->unread, (gssize)strcspn(reader->unread, "\r\n"));
    g_string_append_c(reader->line, '\n');
    reader->unread += sa_line_length(reader->unread);
    reader->given = 0;
    reader->place.line++;
    if (!reader->verbatim && strstr(reader->line->str, NO_BREAK_SPACE))
        replace_no_break_spaces(reader->line);

    const char *start = reader->line->str + strspn(reader->line->str, " \t\f\v");
    if (*start == '[')
        return read_header(reader, start + 1);
    return TRUE;
}

/* Like fgets(): inih asks again until it has the whole line. */
static char *
give_text(char *buffer, int size, void *data)
{
    Reader *reader = data;

    if (reader->given == reader->line->len && !start_next_line(reader))
        return NULL;
    const gsize length = MIN(reader->line->len - reader->given, (gsize)size - 1);
    memcpy(buffer, reader->line->str + reader->given, length);
    buffer[length] = '\0';
    reader->given += length;
    return buffer;
}

static int
take_entry(void *data, const char *section G_GNUC_UNUSED, const char *key, const char *value)
{
    Reader *reader = data;
    SaArena *arena = reader->arena;

    if (*key == '\0' || strspn(key, KEY_CHARACTERS) != strlen(key))
        return FALSE;
    if (reader->sections->len == 0)
        return sa_fail_at(&reader->error, reader->place, "this line stands before any [section]");

    SaIniSection *current = g_ptr_array_index(reader->sections, reader->sections->len - 1);
    const char *kept = reader->verbatim ? sa_arena_text(arena, value) : without_comment(arena, value);
    SaIniEntry *entry = sa_ini_add_entry(arena, current, sa_arena_take(arena, g_ascii_strdown(key, -1)), kept);
    entry->place = reader->place;
    return TRUE;
}

/* Debian's inih has these as variables of the whole process, so they are set once, before any thread reads them. */
static gpointer
set_inih_options(gpointer unused G_GNUC_UNUSED)
{
    ini_use_stack = false;
    ini_allow_realloc = true;
    ini_max_line = G_MAXINT;
    ini_allow_multiline = false;
    ini_allow_inline_comments = false;
    ini_stop_on_first_error = true;
    return NULL;
}

GPtrArray *
sa_ini_read(SaArena *arena, const char *name, GBytes *bytes, gboolean verbatim, GError **error)
{
    static GOnce options_set = G_ONCE_INIT;
    const char *text = sa_utf8_text(name, bytes, error);

    if (!text)
        return NULL;
    g_once(&options_set, set_inih_options, NULL);

    g_autoptr(GString) line = g_string_new(NULL);
    Reader reader = {
        .arena = arena,
        .verbatim = verbatim,
        .unread = text,
        .line = line,
        .place = { .file = name },
        .sections = sa_arena_list(arena),
    };
    const int status = ini_parse_stream(give_text, &reader, take_entry, &reader);
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return NULL;
    }
    if (status < 0) {
        sa_fail_at(error, reader.place, "there is not enough memory for this line");
        return NULL;
    }
    if (status > 0) { /* The line is not shown, as it may be a password. */
        sa_fail_at(error, reader.place, "this is not key = value, a [section] or a ; comment");
        return NULL;
    }
    return reader.sections;
}

void
sa_ini_append_key(GString *out, const char *key, const char *value)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (strpbrk(value, ";#\"'`"))
        sa_append_quoted(text, value, '"');
    else
        g_string_append(text, value);
    g_string_replace(text, "${", "$${", 0);
    g_string_append_printf(out, "%s = %s\n", key, text->str);
}
