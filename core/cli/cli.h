/* What the commands share. Each takes its own arguments, and returns the exit status. */
#pragma once

#include "base/text.h"
#include "config/config.h"
#include "job/job.h"

typedef enum {
    SA_EXIT_CLEAN,
    SA_EXIT_FINDINGS,
    SA_EXIT_USAGE,
    SA_EXIT_INCOMPLETE,
} SaExit;

typedef struct SaCli SaCli;

typedef struct {
    const char *name, *arguments, *summary;
    SaExit (*run)(SaCli *cli);
} SaCommand;

struct SaCli {
    const SaCommand *command;
    SaArena *arena;
    SaSources sources;
    SaOut out;
    int write_failure; /* The first errno from standard output. */
    GStrv arguments;   /* The command's name and all after it; once they are parsed, those that are no options. */
    char *config_path, *format;
    SaConfig *config;
};

/* Options that several commands take. */
#define SA_OPTION(name, letter, kind, variable, help, value)                                                           \
    {                                                                                                                  \
        name, letter, 0, G_OPTION_ARG_##kind, variable, help, value                                                    \
    }
#define SA_OPTION_CONFIG(cli)                                                                                          \
    SA_OPTION("config", 'c', FILENAME, &(cli)->config_path, "Read this file, not ./jobs.ini or the installed one",     \
              "FILE")
#define SA_OPTION_FORMAT(cli, formats) SA_OPTION("format", 0, FILENAME, &(cli)->format, "What to print", formats)
#define SA_OPTION_ALL(variable) SA_OPTION("all", 0, NONE, variable, "List every finding, not one screen of them", NULL)

/* Each of these says what is wrong on standard error, if anything is. */

/* Takes the options, and then wants from least to most arguments. */
gboolean sa_cli_parse(SaCli *cli, const GOptionEntry *options, guint least, guint most);
/* The position of --format among formats, which end in NULL: 0 if it was not given, and -1 if it is none. */
int sa_cli_format(const SaCli *cli, const char *const *formats);
gboolean sa_cli_load_config(SaCli *cli, GPtrArray *secret_files);
/* The same from a list of SaIniSection. */
gboolean sa_cli_build_config(SaCli *cli, const GPtrArray *sections);
const SaJob *sa_cli_job(SaCli *cli, const char *name);
/* Parses a command that takes a source's name or a URL, and reads that catalog into the arena. */
SaCatalog *sa_cli_catalog(SaCli *cli, SaExit *status);

/* Says it on standard error with no password or control character, and returns the status. */
SaExit sa_cli_complain(SaExit status, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Says why a catalog is not whole, if it is not, and returns the status for that. */
SaExit sa_cli_check_whole(const char *name, const SaCatalog *catalog);
SaExit sa_exit_for(SaStatus status);
/* Runs the jobs and prints each in the --format that was given. */
SaExit sa_cli_run_jobs(SaCli *cli, SaRunOptions plan, const GPtrArray *jobs, gboolean quiet, gboolean all);

SaExit sa_command_run(SaCli *cli);
SaExit sa_command_compare(SaCli *cli);
SaExit sa_command_explain(SaCli *cli);
SaExit sa_command_check(SaCli *cli);
SaExit sa_command_snapshot(SaCli *cli);
SaExit sa_command_contract(SaCli *cli);
SaExit sa_command_flow(SaCli *cli);
SaExit sa_command_waive(SaCli *cli);
SaExit sa_command_verify(SaCli *cli);
SaExit sa_command_history(SaCli *cli);
SaExit sa_command_providers(SaCli *cli);
SaExit sa_command_rules(SaCli *cli);
