#include "cli/cli.h"

#include <string.h>

/* With no config to list a side's schemas, maps of whole schemas say which to read. */
static void
add_schemas(SaArena *arena, SaIniSection *source, char **maps, gboolean of_target)
{
    GPtrArray *names = NULL;
    gboolean is_fleet = FALSE;

    for (; maps && *maps; maps++) {
        const char *at = *maps;
        const SaPath *from = sa_path_read(arena, &at, "->", NULL);
        const SaPath *to = from && *at && (at += 2) ? sa_path_read(arena, &at, NULL, NULL) : NULL;

        if (to && to->length == 1 && from->length == 1)
            sa_list_add(arena, &names, (gpointer)(of_target ? to : from)->text);
        is_fleet = is_fleet || (to && to->wild[0]);
    }
    const char *url = ((const SaIniEntry *)source->entries->pdata[0])->value;
    if (names && is_fleet && g_ascii_strncasecmp(url, "snapshot:", strlen("snapshot:")) != 0)
        sa_ini_add_entry(arena, source, "schemas", sa_list_join(arena, names, ", "));
}

static void
add_entries(SaArena *arena, SaIniSection *section, const char *key, char **values)
{
    for (; values && *values; values++)
        sa_ini_add_entry(arena, section, key, sa_arena_take(arena, g_utf8_make_valid(*values, -1)));
}

SaExit
sa_command_compare(SaCli *cli)
{
    static const char *const sides[] = { "source", "target" };
    g_autofree char *names = NULL;
    g_autofree char *caveats = NULL;
    g_autofree char *timeout = NULL;
    g_auto(GStrv) maps = NULL;
    g_auto(GStrv) excludes = NULL;
    gboolean probe = FALSE, all = FALSE;
    const GOptionEntry options[] = {
        SA_OPTION_FORMAT(cli, "text|json|csv"),
        SA_OPTION("names", 0, FILENAME, &names, "Also pair InvoiceLine with invoice_line", "loose"),
        SA_OPTION("map", 0, FILENAME_ARRAY, &maps, "Pair these schemas, tables or columns", "'FROM -> TO'"),
        SA_OPTION("exclude", 0, FILENAME_ARRAY, &excludes, "Leave out these tables or columns", "PATTERN"),
        SA_OPTION("probe", 0, NONE, &probe, "Count the rows that really do not fit", NULL),
        SA_OPTION("caveats", 0, FILENAME, &caveats, "Whether a caveat, such as zero dates, is a finding",
                  "fail|report"),
        SA_OPTION("timeout", 0, FILENAME, &timeout, "Give up on a catalog after so long (2min)", "TIME"),
        SA_OPTION_ALL(&all),
        G_OPTION_ENTRY_NULL,
    };
    SaArena *arena = cli->arena;
    GPtrArray *sections = sa_arena_list(arena);

    if (!sa_cli_parse(cli, options, 2, 2))
        return SA_EXIT_USAGE;
    SaIniSection *job = sa_ini_add_section(arena, sections, "job", "compare");
    for (int side = 0; side < 2; side++) {
        SaIniSection *source = sa_ini_add_section(arena, sections, "source", sides[side]);

        sa_ini_add_entry(arena, source, "url", cli->arguments[side]);
        add_entries(arena, source, "timeout", (char *[]){ timeout, NULL });
        add_schemas(arena, source, maps, side);
        sa_ini_add_entry(arena, job, sides[side], sides[side]);
    }
    add_entries(arena, job, "names", (char *[]){ names, NULL });
    add_entries(arena, job, "caveats", (char *[]){ caveats, NULL });
    add_entries(arena, job, "map", maps);
    add_entries(arena, job, "exclude", excludes);
    sa_ini_add_entry(arena, job, "probe", probe ? "yes" : "no");
    if (!sa_cli_build_config(cli, sections))
        return SA_EXIT_USAGE;
    return sa_cli_run_jobs(cli, (SaRunOptions){ .archiving = SA_IGNORE_RUNS, .width = 1 }, cli->config->jobs, FALSE,
                           all);
}
