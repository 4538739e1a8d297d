#include "base/quoting.h"

#include <string.h>

/* Appends what a backslash and this character stand for in MySQL. */
static void
append_unescaped(GString *text, char c)
{
    switch (c) {
    case 'n':
        g_string_append_c(text, '\n');
        break;
    case 'r':
        g_string_append_c(text, '\r');
        break;
    case 't':
        g_string_append_c(text, '\t');
        break;
    case 'b':
        g_string_append_c(text, '\b');
        break;
    case 'Z':
        g_string_append_c(text, '\x1a');
        break;
    case '0': /* No C string holds a NUL. */
    case '%': /* SQL keeps the backslash before these two. */
    case '_':
        g_string_append_c(text, '\\');
        g_string_append_c(text, c);
        break;
    default:
        g_string_append_c(text, c);
    }
}

char *
sa_read_quoted(const char **at, gboolean backslash_escapes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char quote = **at;
    const char *c = *at + 1;

    while (*c) {
        if (c[0] == quote && c[1] == quote) {
            g_string_append_c(text, quote);
            c += 2;
        } else if (c[0] == quote) {
            *at = c + 1;
            return g_string_free(g_steal_pointer(&text), FALSE);
        } else if (backslash_escapes && c[0] == '\\' && c[1] != '\0') {
            append_unescaped(text, c[1]);
            c += 2;
        } else {
            g_string_append_c(text, c[0]);
            c++;
        }
    }
    return NULL;
}

void
sa_append_quoted(GString *out, const char *text, char quote)
{
    g_string_append_c(out, quote);
    for (const char *c = text; *c; c++) {
        if (*c == quote)
            g_string_append_c(out, quote);
        g_string_append_c(out, *c);
    }
    g_string_append_c(out, quote);
}
