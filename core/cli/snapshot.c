#include "cli/cli.h"

#include "archive/durable.h"

/* One that is not whole is still printed: it records what it lacks, and a job that reads it is incomplete. */
SaExit
sa_command_snapshot(SaCli *cli)
{
    SaExit status = SA_EXIT_CLEAN;
    const SaCatalog *catalog = sa_cli_catalog(cli, &status);

    if (catalog)
        sa_write_bytes(catalog->snapshot, &cli->out);
    return status;
}
