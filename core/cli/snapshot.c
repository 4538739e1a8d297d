/* schemaudit snapshot */
#include "cli/cli.h"

#include "archive/durable.h"

#include <string.h>

/* The source that the argument is the name or the URL of. NULL, after a complaint, if there is none. */
static const SaSource *
find_source(SaCli *cli, const char *argument, const char *schemas)
{
    const gboolean is_url = strpbrk(argument, ":/=") != NULL;
    g_autoptr(GError) error = NULL;

    if (is_url) {
        GPtrArray *sections = sa_arena_list(cli->arena);
        SaIniSection *section = sa_ini_add_section(cli->arena, sections, "source", "URL");

        sa_ini_add_entry(cli->arena, section, "url", argument);
        if (schemas)
            sa_ini_add_entry(cli->arena, section, "schemas", sa_arena_text(cli->arena, schemas));
        if (!sa_cli_build_config(cli, sections))
            return NULL;
    } else if (schemas) {
        sa_cli_complain(SA_EXIT_USAGE, "--schemas goes with a URL; a source has its own");
        return NULL;
    } else if (!sa_cli_load_config(cli, NULL)) {
        return NULL;
    }
    const SaSource *source = sa_config_source(cli->config, is_url ? "URL" : argument, &error);
    if (!source)
        sa_cli_complain(SA_EXIT_USAGE, "%s", error->message);
    return source;
}

SaExit
sa_command_snapshot(SaCli *cli)
{
    g_autofree char *schemas = NULL;
    gboolean keeps_bodies = FALSE;
    const GOptionEntry options[] = {
        SA_OPTION_CONFIG(cli),
        SA_OPTION("schemas", 0, FILENAME, &schemas, "With a URL: read these schemas", "LIST"),
        SA_OPTION("bodies", 0, NONE, &keeps_bodies, "Print the bodies of triggers and routines, not only their hashes",
                  NULL),
        G_OPTION_ENTRY_NULL,
    };

    if (!sa_cli_parse(cli, options, 1, 1))
        return SA_EXIT_USAGE;
    const SaSource *named = find_source(cli, cli->arguments[0], schemas);
    if (!named)
        return SA_EXIT_USAGE;

    SaSource source = *named;
    source.details = SA_OPTIONAL_DETAILS;
    source.keeps_bodies = keeps_bodies;
    g_autoptr(GError) error = NULL;
    g_autoptr(SaCatalog) catalog = sa_source_read(&cli->sources, &source, &error);
    if (!catalog)
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "%s", error->message);

    /* One that is not whole is still printed: it records what it lacks, and a job that reads it is incomplete. */
    const SaExit status = sa_cli_check_whole(source.section.name, catalog);
    sa_write_bytes(catalog->snapshot, &cli->out);
    return status;
}
