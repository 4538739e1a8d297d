#include "base/error.h"

gboolean
sa_fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, SA_ERROR, SA_ERROR_FAILED, message);
    return FALSE;
}

gboolean
sa_locate(GError **error, SaPlace place)
{
    if (place.file && place.line)
        g_prefix_error(error, "%s:%u: ", place.file, place.line);
    else if (place.file)
        g_prefix_error(error, "%s: ", place.file);
    return FALSE;
}

gboolean
sa_fail_at(GError **error, SaPlace place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sa_fail(error, "%s", message);
    return sa_locate(error, place);
}
