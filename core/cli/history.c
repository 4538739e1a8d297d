/* schemaudit history */
#include "cli/cli.h"

#include "archive/history.h"

#define FORMATS "text|json"

static SaHistoryForm
choose_form(SaFormat format, gboolean all)
{
    if (format == SA_FORMAT_JSON)
        return SA_HISTORY_JSON;
    return all ? SA_HISTORY_FULL : SA_HISTORY_BRIEF;
}

SaExit
sa_command_history(SaCli *cli)
{
    gboolean all = FALSE;
    const GOptionEntry options[] = {
        SA_OPTION_CONFIG(cli),
        SA_OPTION_FORMAT(cli, FORMATS),
        SA_OPTION("all", 0, NONE, &all, "List every change of each run, not the first few", NULL),
        G_OPTION_ENTRY_NULL,
    };
    SaFormat format = SA_FORMAT_TEXT;
    g_autoptr(GError) error = NULL;

    if (!sa_cli_parse(cli, options, 1, 1))
        return SA_EXIT_USAGE;
    if (!sa_cli_read_format(cli, FORMATS, &format))
        return SA_EXIT_USAGE;
    const SaJob *job = sa_cli_job(cli, cli->arguments[0]);
    if (!job)
        return SA_EXIT_USAGE;

    const char *folder = sa_path_in(cli->arena, cli->config->archive, job->section.name);
    if (sa_history_write(folder, choose_form(format, all), &cli->out, &error))
        return SA_EXIT_CLEAN;
    if (!g_file_test(folder, G_FILE_TEST_EXISTS))
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "%s; the job has not run yet", error->message);
    return sa_cli_complain(SA_EXIT_INCOMPLETE, "%s", error->message);
}
