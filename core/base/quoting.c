#include "base/quoting.h"

#include <string.h>

char *
sa_read_quoted(const char **at, gboolean backslash_escapes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char quote = **at;

    for (const char *c = *at + 1; *c; c++) {
        if (*c == quote && c[1] != quote) {
            *at = c + 1;
            return g_string_free(g_steal_pointer(&text), FALSE);
        }
        if (*c == '\\' && backslash_escapes && c[1]) {
            static const char letters[] = "nrtbZ";
            const char *letter = strchr(letters, *++c);

            if (strchr("0%_", *c)) /* No C string holds a NUL, and SQL keeps the backslash before % and _. */
                g_string_append_c(text, '\\');
            g_string_append_c(text, letter ? "\n\r\t\b\x1a"[letter - letters] : *c);
        } else {
            c += *c == quote;
            g_string_append_c(text, *c);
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
