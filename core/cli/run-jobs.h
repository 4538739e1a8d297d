/* Running jobs and printing their results, for run, compare and flow. */
#pragma once

#include "cli/cli.h"

#define SA_REPORT_FORMATS "text|json|csv"

typedef struct {
    SaArchiving archiving;
    guint jobs_at_once;
    gboolean quiet; /* Print only the jobs that do not pass. */
    gboolean all;   /* List every finding, not one screen of them. */
} SaCliRun;

/* Runs the jobs (of SaJob), and prints each in the --format that was given. */
SaExit sa_cli_run_jobs(SaCli *cli, const SaCliRun *run, const GPtrArray *jobs);
SaExit sa_exit_for(SaStatus status);
