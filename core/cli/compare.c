/* schemaudit compare: its options become a config of two sources and one job. */
#include "cli/run-jobs.h"

#include <string.h>

#define ARROW "->"

typedef struct {
    GPtrArray *source_schemas; /* Of char; or NULL. */
    GPtrArray *target_schemas;
} SchemasToRead;

/* With no config to list them, a one-to-many map makes the maps of whole schemas say which to read.
 * A map that cannot be read is passed over here, and refused with the rest of the config. */
static SchemasToRead
schemas_of_maps(SaArena *arena, char **maps)
{
    const SchemasToRead defaults = { 0 };
    SchemasToRead mapped = { 0 };
    gboolean is_one_to_many = FALSE;

    if (!maps)
        return defaults;
    for (char **map = maps; *map; map++) {
        const char *rest = *map;
        const SaPath *from = sa_path_read(arena, &rest, ARROW, NULL);

        if (!from || !g_str_has_prefix(rest, ARROW))
            continue;
        rest += strlen(ARROW);
        const SaPath *to = sa_path_read(arena, &rest, NULL, NULL);
        if (!to)
            continue;
        if (to->wild[0])
            is_one_to_many = TRUE;
        if (from->length == 1 && to->length == 1) {
            sa_list_add(arena, &mapped.source_schemas, (gpointer)from->text);
            sa_list_add(arena, &mapped.target_schemas, (gpointer)to->text);
        }
    }
    return is_one_to_many ? mapped : defaults;
}

/* Adds nothing for an option that was not given. */
static void
add_option(SaArena *arena, SaIniSection *section, const char *key, const char *value)
{
    if (value)
        sa_ini_add_entry(arena, section, key, sa_arena_take(arena, g_utf8_make_valid(value, -1)));
}

static void
add_repeated_option(SaArena *arena, SaIniSection *section, const char *key, char **values)
{
    if (!values)
        return;
    for (char **value = values; *value; value++)
        add_option(arena, section, key, *value);
}

static void
add_source(SaArena *arena, GPtrArray *sections, const char *name, const char *url, const char *timeout,
           const GPtrArray *schemas)
{
    SaIniSection *source = sa_ini_add_section(arena, sections, "source", name);
    const gboolean is_snapshot = g_ascii_strncasecmp(url, "snapshot:", strlen("snapshot:")) == 0;

    sa_ini_add_entry(arena, source, "url", url);
    add_option(arena, source, "timeout", timeout);
    if (schemas && !is_snapshot)
        sa_ini_add_entry(arena, source, "schemas", sa_list_join(arena, schemas, ", "));
}

SaExit
sa_command_compare(SaCli *cli)
{
    SaCliRun run = { .archiving = SA_IGNORE_RUNS, .jobs_at_once = 1 };
    g_autofree char *names = NULL;
    g_autofree char *caveats = NULL;
    g_autofree char *timeout = NULL;
    g_auto(GStrv) maps = NULL;
    g_auto(GStrv) excludes = NULL;
    gboolean probe = FALSE;
    const GOptionEntry options[] = {
        SA_OPTION_FORMAT(cli, SA_REPORT_FORMATS),
        SA_OPTION("names", 0, FILENAME, &names, "Also pair InvoiceLine with invoice_line", "loose"),
        SA_OPTION("map", 0, FILENAME_ARRAY, &maps, "Pair these schemas, tables or columns", "'FROM -> TO'"),
        SA_OPTION("exclude", 0, FILENAME_ARRAY, &excludes, "Leave out these tables or columns", "PATTERN"),
        SA_OPTION("probe", 0, NONE, &probe, "Count the rows that really do not fit", NULL),
        SA_OPTION("caveats", 0, FILENAME, &caveats, "Whether a caveat, such as zero dates, is a finding",
                  "fail|report"),
        SA_OPTION("timeout", 0, FILENAME, &timeout, "Give up on a catalog after so long (2min)", "TIME"),
        SA_OPTION_ALL(&run.all),
        G_OPTION_ENTRY_NULL,
    };
    SaArena *arena = cli->arena;
    GPtrArray *sections = sa_arena_list(arena);

    if (!sa_cli_parse(cli, options, 2, 2))
        return SA_EXIT_USAGE;

    SaIniSection *job = sa_ini_add_section(arena, sections, "job", "compare");
    sa_ini_add_entry(arena, job, "source", "source");
    sa_ini_add_entry(arena, job, "target", "target");
    add_option(arena, job, "names", names);
    add_option(arena, job, "caveats", caveats);
    add_repeated_option(arena, job, "map", maps);
    add_repeated_option(arena, job, "exclude", excludes);
    sa_ini_add_entry(arena, job, "probe", probe ? "yes" : "no");

    const SchemasToRead schemas = schemas_of_maps(arena, maps);
    add_source(arena, sections, "source", cli->arguments[0], timeout, schemas.source_schemas);
    add_source(arena, sections, "target", cli->arguments[1], timeout, schemas.target_schemas);

    if (!sa_cli_build_config(cli, sections))
        return SA_EXIT_USAGE;
    return sa_cli_run_jobs(cli, &run, cli->config->jobs);
}
