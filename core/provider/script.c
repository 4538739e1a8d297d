#include "provider/script.h"

#include "base/text.h"

void
sa_script_blank_line(SaScript *script)
{
    if (script->text->len > 0 && !g_str_has_suffix(script->text->str + script->text->len - 2, "\n\n"))
        g_string_append_c(script->text, '\n');
}

void
sa_script_begin_step(SaScript *script, const SaPlanStep *step)
{
    sa_script_blank_line(script);
    SA_EACH(const char, reason, step->reasons)
        sa_script_comment(script, "%s", reason);
}

void
sa_script_comment(SaScript *script, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *comment = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sa_append_line(script->text, "-- %s", comment);
}

void
sa_script_statement(SaScript *script, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_string_append_vprintf(script->text, format, arguments);
    va_end(arguments);
    g_string_append(script->text, ";\n");
}
