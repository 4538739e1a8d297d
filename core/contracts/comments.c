/* Comments like "@expect orders.total decimal(18,2)", in bytes of any language and encoding. */
#include "contracts/reader.h"

#include <string.h>

#define MARK "@expect"

/* Cuts the text where a comment ends or a remark begins, outside quotes and brackets. */
static char *
cut_remark(char *text, char opening_quote)
{
    static const char *const ends[] = { "*/",  "-->",           "--}", "-}", "#}",  "%>",  "?>", "*)",
                                        "]]",  "\"\"\"",        "'''", ";",  " --", " - ", " #", " //",
                                        " /*", " \xe2\x80\x94", NULL };
    int depth = 0;

    for (char *c = text; *c; c++) {
        gboolean is_end = !depth && *c == opening_quote;

        for (const char *const *end = ends; *end && !depth && !is_end; end++)
            is_end = *c == **end && g_str_has_prefix(c, *end);
        if (is_end) {
            *c = '\0';
            break;
        }
        char *close = strchr("'\"`", *c) ? strchr(c + 1, *c) : NULL;
        depth += (*c == '(') - (*c == ')');
        c = close ? close : c;
    }
    return g_strstrip(text);
}

static void
read_statement(SaContractReader *reader, guint line, const char *text)
{
    const char *end = text;

    while (*end && *end != ' ') {
        const char *close = *end == '"' || *end == '`' ? strchr(end + 1, *end) : NULL;

        end = (close ? close : end) + 1;
    }
    const char *name = sa_arena_text_len(reader->scratch, text, end - text - (end > text && end[-1] == ':'));
    const SaPath *path = sa_path_read(reader->scratch, &name, NULL, NULL);
    reader->schema = path && path->length == 3 ? path->parts[0] : NULL;
    reader->table = path && path->length > 1 ? path->parts[path->length - 2] : NULL;
    if (path && path->length == 1)
        sa_contract_use_given_table(reader);
    sa_contract_state(reader, line, path ? path->parts[path->length - 1] : NULL, end + strspn(end, " "), FALSE);
}

static const char *
find_mark(const char *from, const char *data, const char *end)
{
    for (const char *at = from; (at = memmem(at, end - at, MARK, strlen(MARK))); at++)
        if (at + strlen(MARK) < end && g_ascii_isspace(at[strlen(MARK)]) && (at == data || !g_ascii_isalnum(at[-1])))
            return at;
    return NULL;
}

GBytes *
sa_read_comments(SaContractReader *reader, const char *data, gsize length)
{
    GString *kept = g_string_new(NULL);
    const char *end = data + length, *counted = data, *next = NULL;
    guint line = 1;

    if (length && memchr(data, '\0', MIN(length, 8192))) /* A binary file, by the test that git and grep use. */
        return g_string_free_to_bytes(kept);
    for (const char *mark = length ? find_mark(data, data, end) : NULL; mark; mark = next) {
        const char *start = mark + strlen(MARK), *stop = start;

        next = find_mark(start, data, end);
        for (; counted < mark; counted++)
            if (*counted == '\n' || (*counted == '\r' && counted[1] != '\n')) {
                g_string_append_c(kept, '\n');
                line++;
            }
        while (stop < (next ? next : end) && *stop != '\n' && *stop != '\r')
            stop++;
        g_autofree char *text = g_strdelimit(g_utf8_make_valid(start, stop - start), "\t", ' ');
        read_statement(reader, line, cut_remark(text, mark > data && strchr("'\"", mark[-1]) ? mark[-1] : '\0'));
        g_string_append_printf(kept, " " MARK " %s ", reader->table ? text : "?");
    }
    return g_string_free_to_bytes(g_string_append_c(kept, '\n'));
}
