/* schemaudit contract */
#include "cli/cli.h"

#include "report/report.h"

/* A contract could not say what it leaves out, so there is none of a catalog that is not whole. */
SaExit
sa_command_contract(SaCli *cli)
{
    SaExit status = SA_EXIT_CLEAN;
    const SaCatalog *catalog = sa_cli_catalog(cli, &status);

    if (status == SA_EXIT_CLEAN)
        sa_report_contract(catalog, &cli->out);
    return status;
}
