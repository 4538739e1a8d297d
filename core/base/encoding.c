#include "base/encoding.h"

#include <string.h>

gsize
sa_line_length(const char *text)
{
    gsize length = strcspn(text, "\r\n");

    return length + (text[length] == '\r' && text[length + 1] == '\n') + (text[length] != '\0');
}

const char *
sa_utf8_text(const char *name, GBytes *bytes, GError **error)
{
    const char *text = g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "", *bad = NULL;
    SaPlace place = { name, 1 };

    if (g_utf8_validate_len(text, g_bytes_get_size(bytes), &bad))
        return text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0);
    for (const char *at = text; at < bad; at++)
        place.line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    sa_fail_at(error, place, "the file is not UTF-8; save it as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")");
    return NULL;
}
