/* schemaudit contract */
#include "cli/cli.h"

#include "report/report.h"

SaExit
sa_command_contract(SaCli *cli)
{
    g_autofree char *schemas = NULL;
    const GOptionEntry options[] = {
        SA_OPTION_CONFIG(cli),
        SA_OPTION_SCHEMAS(&schemas),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;

    if (!sa_cli_parse(cli, options, 1, 1))
        return SA_EXIT_USAGE;
    const SaSource *source = sa_cli_source(cli, cli->arguments[0], schemas);
    if (!source)
        return SA_EXIT_USAGE;
    g_autoptr(SaCatalog) catalog = sa_source_read(&cli->sources, source, &error);
    if (!catalog)
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "%s", error->message);

    /* A contract could not say what it leaves out, so there is none of a catalog that is not whole. */
    const SaExit status = sa_cli_check_whole(source->section.name, catalog);
    if (status == SA_EXIT_CLEAN)
        sa_report_contract(catalog, &cli->out);
    return status;
}
