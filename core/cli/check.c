#include "cli/cli.h"

#include "archive/signature.h"

#include <sys/stat.h>

static void
warn_if_readable(const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mode & (S_IROTH | S_IRGRP))
        sa_cli_complain(SA_EXIT_CLEAN, "warning: %s holds a secret, and is readable by %s; chmod 600 it", path,
                        status.st_mode & S_IROTH ? "others" : "others in its group");
}

static gboolean
check_files(SaCli *cli)
{
    const SaConfig *config = cli->config;
    g_autoptr(GError) error = NULL;
    gboolean sound = config->jobs->len || !sa_cli_complain(SA_EXIT_USAGE, "the config has no [job]");

    if (config->signing_key && !sa_signature_ready(config->signing_key, &error))
        sound = !sa_cli_complain(SA_EXIT_USAGE, "signing_key: %s", error->message);
    SA_EACH(const SaSource, source, config->sources) {
        g_clear_error(&error);
        if (!sa_source_check_files(&cli->sources, source, &error))
            sound = !sa_cli_complain(SA_EXIT_USAGE, "%s:%u: %s: %s", source->section.place.file,
                                     source->section.place.line, source->section.name, error->message);
    }
    SA_EACH(const SaJob, job, config->jobs) {
        g_autoptr(SaResult) result = sa_job_prepare(config, job);

        sa_job_load_contracts(config, result);
        SA_EACH(const char, problem, result->problems)
            sound = !sa_cli_complain(SA_EXIT_USAGE, "%s", problem);
    }
    return sound;
}

static SaExit
check_connections(SaCli *cli)
{
    SaExit worst = SA_EXIT_CLEAN;

    SA_EACH(const SaSource, source, cli->config->sources) {
        g_autoptr(GError) error = NULL;
        g_autoptr(SaCatalog) catalog = sa_source_read(&cli->sources, source, &error);
        const SaExit status = catalog ? sa_cli_check_whole(source->section.name, catalog)
                                      : sa_cli_complain(SA_EXIT_INCOMPLETE, "%s", error->message);

        if (catalog)
            sa_append_line(cli->out.text, "%s: %s %s, %s", source->section.name, catalog->dialect.server,
                           catalog->server_version, sa_count_text(cli->arena, catalog->tables->len, "table"));
        sa_out_flush(&cli->out, TRUE);
        worst = MAX(worst, status);
    }
    return worst;
}

SaExit
sa_command_check(SaCli *cli)
{
    gboolean connect = FALSE;
    const GOptionEntry options[] = {
        SA_OPTION_CONFIG(cli),
        SA_OPTION("connect", 0, NONE, &connect, "Also read each source", NULL),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GPtrArray) secrets = g_ptr_array_new_with_free_func(g_free);
    const char *last = NULL;

    if (!sa_cli_parse(cli, options, 0, 0) || !sa_cli_load_config(cli, secrets))
        return SA_EXIT_USAGE;
    SA_EACH(const char, path, cli->config->secret_files)
        g_ptr_array_add(secrets, g_strdup(path));
    if (cli->config->signing_key)
        g_ptr_array_add(secrets, g_strdup(cli->config->signing_key));
    g_ptr_array_sort(secrets, sa_compare_texts);
    SA_EACH(const char, path, secrets)
        if (g_strcmp0(path, last) != 0)
            warn_if_readable(last = path);
    if (!check_files(cli))
        return SA_EXIT_USAGE;
    sa_append_line(cli->out.text, "The config is valid: %s, %s.",
                   sa_count_text(cli->arena, cli->config->sources->len, "source"),
                   sa_count_text(cli->arena, cli->config->jobs->len, "job"));
    return connect ? check_connections(cli) : SA_EXIT_CLEAN;
}
