/* Messages on standard error. */
#include "cli/cli.h"

#include "base/url.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

SaExit
sa_cli_complain(SaExit status, const char *format, ...)
{
    g_autoptr(GString) line = g_string_new(NULL);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *redacted = sa_url_redact(message);

    if (isatty(STDERR_FILENO)) /* It may show a line of progress. */
        g_string_append(line, ERASE_LINE);
    sa_append_line(line, "schemaudit: %s", redacted);
    fputs(line->str, stderr);
    return status;
}

SaExit
sa_cli_check_whole(const char *name, const SaCatalog *catalog)
{
    SaExit status = SA_EXIT_CLEAN;

    if (catalog->tables->len == 0 && catalog->gaps->len == 0)
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "%s has no tables; check its url and schemas", name);
    SA_EACH(const SaGap, gap, catalog->gaps)
        status = sa_cli_complain(SA_EXIT_INCOMPLETE, "%s: %s", name, gap->reason);
    SA_EACH(const SaTable, table, catalog->tables) {
        if (!table->unreadable)
            continue;
        if (sa_catalog_may_hide(catalog, table->schema)) /* The gap above is its cause. */
            continue;
        status = sa_cli_complain(SA_EXIT_INCOMPLETE, "%s: %s.%s could not be read: %s", name, table->schema,
                                 table->name, table->unreadable);
    }
    return status;
}
