#include "cli/cli.h"

#include "archive/history.h"

SaExit
sa_command_history(SaCli *cli)
{
    const GOptionEntry options[] = { SA_OPTION_CONFIG(cli), SA_OPTION_FORMAT(cli, "text|json"), G_OPTION_ENTRY_NULL };
    const int format =
        sa_cli_parse(cli, options, 1, 1) ? sa_cli_format(cli, (const char *const[]){ "text", "json", NULL }) : -1;
    const SaJob *job = format < 0 ? NULL : sa_cli_job(cli, cli->arguments[0]);
    g_autoptr(GError) error = NULL;

    if (!job)
        return SA_EXIT_USAGE;
    const char *folder = sa_path_in(cli->arena, cli->config->archive, job->section.name);
    if (!sa_history_write(folder, format, &cli->out, &error))
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "%s%s", error->message,
                               g_file_test(folder, G_FILE_TEST_EXISTS) ? "" : "; the job has not run yet");
    return SA_EXIT_CLEAN;
}
