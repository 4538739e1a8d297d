#include "model/settings.h"

#include <string.h>

const char *const sa_only_names[] = { "auto_increment", "foreign_key", "primary_key", NULL };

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

SaTypeName
sa_type_name_split(SaArena *arena, const char *text)
{
    gsize length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " -");

    if (text[length] != ':')
        return (SaTypeName){ text, NULL, text };
    return (SaTypeName){ text, g_strstrip(sa_arena_take(arena, g_ascii_strdown(text, (gssize)length))),
                         g_strstrip(sa_arena_text(arena, text + length + 1)) };
}

guint
sa_job_askers(const SaJob *job)
{
    return SA_BY_ANY | (job->target ? SA_BY_TARGET : 0) | (job->probe ? SA_BY_PROBE : 0) |
           (job->expects ? SA_BY_EXPECT : 0) | (job->field_counts ? SA_BY_FIELD_COUNT : 0) |
           (job->flows ? SA_BY_FLOW : 0);
}
