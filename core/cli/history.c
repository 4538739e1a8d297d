#include "cli/cli.h"

#include "archive/history.h"

enum {
    FORMAT_TEXT,
    FORMAT_JSON,
};

SaExit
sa_command_history(SaCli *cli)
{
    gboolean all = FALSE;
    const GOptionEntry options[] = {
        SA_OPTION_CONFIG(cli),
        SA_OPTION_FORMAT(cli, "text|json"),
        SA_OPTION("all", 0, NONE, &all, "List every change of each run, not the first few", NULL),
        G_OPTION_ENTRY_NULL,
    };
    const int format =
        sa_cli_parse(cli, options, 1, 1) ? sa_cli_format(cli, (const char *const[]){ "text", "json", NULL }) : -1;
    const SaJob *job = format < 0 ? NULL : sa_cli_job(cli, cli->arguments[0]);
    g_autoptr(GError) error = NULL;

    if (!job)
        return SA_EXIT_USAGE;
    const char *folder = sa_path_in(cli->arena, cli->config->archive, job->section.name);
    SaHistoryForm form = all ? SA_HISTORY_FULL : SA_HISTORY_BRIEF;
    if (format == FORMAT_JSON)
        form = SA_HISTORY_JSON;
    if (!sa_history_write(folder, form, &cli->out, &error))
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "%s%s", error->message,
                               g_file_test(folder, G_FILE_TEST_EXISTS) ? "" : "; the job has not run yet");
    return SA_EXIT_CLEAN;
}
