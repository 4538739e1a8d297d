/* Comments like "@expect orders.total decimal(18,2)", in bytes of any language and encoding. */
#include "contracts/formats.h"

#include <string.h>

#define MARK "@expect"

/* What ends a comment, or begins a remark within one. */
static gboolean
ends_statement(const char *text)
{
    static const char *const ends[] = { "*/",     "-->", "--}", "-}",  "#}",  "%>", "?>",  "*)",  "]]",
                                        "\"\"\"", "'''", ";",   " --", " - ", " #", " //", " /*", " \xe2\x80\x94" };

    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (*text == *ends[i] && g_str_has_prefix(text, ends[i]))
            return TRUE;
    }
    return FALSE;
}

/* The offset of the quote that closes the one which the text starts with; 0 if there is no such pair. */
static gsize
closing_quote(const char *text, const char *quotes)
{
    if (strchr(quotes, *text) == NULL)
        return 0;

    const char *closing = strchr(text + 1, *text);
    return closing != NULL ? (gsize)(closing - text) : 0;
}

/* Cuts the text where its statement ends, outside quotes and parentheses. A statement in a string literal also ends
 * at that literal's quote. */
static void
cut_remark(char *text, char enclosing_quote)
{
    int depth = 0;

    for (char *at = text; *at != '\0'; at++) {
        if (depth == 0 && (*at == enclosing_quote || ends_statement(at))) {
            *at = '\0';
            break;
        }
        if (*at == '(')
            depth++;
        else if (*at == ')')
            depth--;
        else
            at += closing_quote(at, "'\"`");
    }
    g_strstrip(text);
}

/* [[schema.]table.]column[:] [type] */
static void
read_statement(SaContractReader *reader, guint line, const char *text)
{
    const char *end = text;

    while (*end != '\0' && *end != ' ')
        end += closing_quote(end, "\"`") + 1;

    gsize length = (gsize)(end - text);
    if (length > 0 && text[length - 1] == ':')
        length--;

    const char *name = sa_arena_text_len(reader->scratch, text, length);
    const SaPath *path = sa_path_read(reader->scratch, &name, NULL, NULL);
    const char *column = NULL;

    reader->schema = NULL;
    reader->table = NULL;
    if (path != NULL) {
        column = path->parts[path->length - 1];
        if (path->length == 1)
            sa_contract_use_given_table(reader);
        else
            reader->table = path->parts[path->length - 2];
        if (path->length == 3)
            reader->schema = path->parts[0];
    }
    sa_contract_state(reader, line, column, end + strspn(end, " "), FALSE);
}

/* The next mark that is a word of its own, or else the end. */
static const char *
find_mark(const char *from, const char *data, const char *end)
{
    for (;;) {
        const char *mark = memmem(from, (gsize)(end - from), MARK, strlen(MARK));

        if (mark == NULL)
            return end;

        const char *after = mark + strlen(MARK);
        const gboolean starts_word = mark == data || !g_ascii_isalnum(mark[-1]);
        if (starts_word && after < end && g_ascii_isspace(*after))
            return mark;
        from = after;
    }
}

/* Appends a newline for each line that ends between two places, and returns their number. */
static guint
copy_line_ends(GString *kept, const char *from, const char *to)
{
    guint count = 0;

    for (const char *at = from; at < to; at++) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            g_string_append_c(kept, '\n');
            count++;
        }
    }
    return count;
}

/* What follows a mark, up to the end of the line or the limit, as valid UTF-8. The caller frees it. */
static char *
statement_after(const char *mark, const char *data, const char *limit)
{
    const char *start = mark + strlen(MARK);
    const char *end = start;
    char enclosing_quote = '\0';

    if (mark > data && (mark[-1] == '\'' || mark[-1] == '"'))
        enclosing_quote = mark[-1];
    while (end < limit && *end != '\n' && *end != '\r')
        end++;

    char *text = g_utf8_make_valid(start, end - start);
    g_strdelimit(text, "\t", ' ');
    cut_remark(text, enclosing_quote);
    return text;
}

/* The test that git and grep use. */
gboolean
sa_looks_binary(const char *data, gsize length)
{
    return memchr(data, '\0', MIN(length, 8192)) != NULL;
}

GBytes *
sa_read_comments(SaContractReader *reader, const char *data, gsize length)
{
    if (length == 0 || sa_looks_binary(data, length))
        return g_bytes_new_static("", 0);

    GString *kept = g_string_new(NULL);
    const char *end = data + length;
    const char *previous = data;
    const char *mark = find_mark(data, data, end);
    guint line = 1;

    while (mark < end) {
        const char *next = find_mark(mark + strlen(MARK), data, end);
        g_autofree char *text = statement_after(mark, data, next);

        line += copy_line_ends(kept, previous, mark);
        read_statement(reader, line, text);
        g_string_append_printf(kept, " " MARK " %s ", reader->table != NULL ? text : "?");
        previous = mark;
        mark = next;
    }
    g_string_append_c(kept, '\n');
    return g_string_free_to_bytes(kept);
}
