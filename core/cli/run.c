#include "cli/cli.h"

#include "report/report.h"

#include <unistd.h>

enum {
    USUAL_WIDTH = 4,
};

typedef struct {
    enum {
        TEXT,
        JSON,
        CSV
    } format;
    SaStyle style;
    gboolean quiet, several;
} Printing;

static void
print_result(const SaResult *result, SaOut *out, gconstpointer data)
{
    const Printing *printing = data;

    if (printing->format == CSV) /* A row has no place for them. */
        SA_EACH(const char, problem, result->problems)
            sa_cli_complain(SA_EXIT_INCOMPLETE, "job %s: %s", result->job->section.name, problem);
    if (printing->quiet && sa_result_status(result) == SA_PASS)
        return;
    if (printing->format == TEXT)
        sa_report_summary(result, printing->style, out);
    else
        (printing->format == JSON ? sa_report_json : sa_report_csv)(result, out);
    if (printing->format == TEXT && printing->several)
        g_string_append_c(out->text, '\n');
}

/* Holds back the header of a quiet run until a row follows it. */
typedef struct {
    SaOut *out;
    gboolean has_header;
} Rows;

static void
pass_rows(const char *data, gsize length, gpointer user_data)
{
    Rows *rows = user_data;

    if (length && !rows->has_header)
        sa_report_csv_header(rows->out);
    rows->has_header = rows->has_header || length;
    sa_out_flush(rows->out, TRUE);
    rows->out->drain(data, length, rows->out->user_data);
}

SaExit
sa_cli_run_jobs(SaCli *cli, SaRunOptions plan, const GPtrArray *jobs, gboolean quiet, gboolean all)
{
    const int format = sa_cli_format(cli, (const char *const[]){ "text", "json", "csv", NULL });
    const char *no_colour = g_getenv("NO_COLOR");
    const gboolean colour =
        isatty(STDOUT_FILENO) && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_autoptr(GString) buffer = g_string_new(NULL);
    SaOut rows = { buffer, pass_rows, &(Rows){ &cli->out, !quiet } };
    const Printing printing = { format, { colour, all }, quiet, jobs->len > 1 };

    if (format < 0)
        return SA_EXIT_USAGE;
    if (format == CSV && !quiet)
        sa_report_csv_header(&cli->out);
    plan = (SaRunOptions){ cli->config,
                           &cli->sources,
                           plan.archiving,
                           plan.width,
                           print_result,
                           &printing,
                           format == CSV ? &rows : &cli->out };
    return sa_exit_for(sa_jobs_run(&plan, jobs));
}

SaExit
sa_command_run(SaCli *cli)
{
    gboolean no_archive = FALSE, quiet = FALSE, all = FALSE;
    int width = USUAL_WIDTH;
    const GOptionEntry options[] = {
        SA_OPTION_CONFIG(cli),
        SA_OPTION_FORMAT(cli, "text|json|csv"),
        SA_OPTION("no-archive", 0, NONE, &no_archive, "Write nothing", NULL),
        SA_OPTION("quiet", 'q', NONE, &quiet, "Print only the jobs that do not pass", NULL),
        SA_OPTION("jobs", 'j', INT, &width, "Run so many jobs at a time (4)", "N"),
        SA_OPTION_ALL(&all),
        G_OPTION_ENTRY_NULL,
    };
    GPtrArray *named = sa_arena_list(cli->arena);

    if (!sa_cli_parse(cli, options, 0, G_MAXUINT) || !sa_cli_load_config(cli, NULL))
        return SA_EXIT_USAGE;
    if (width < 1 || !cli->config->jobs->len)
        return sa_cli_complain(SA_EXIT_USAGE, width < 1 ? "--jobs must be at least 1" : "the config has no [job]");
    for (char **name = cli->arguments; *name; name++) {
        const SaJob *job = sa_cli_job(cli, *name);

        if (!job)
            return SA_EXIT_USAGE;
        if (!g_ptr_array_find(named, job, NULL))
            g_ptr_array_add(named, (gpointer)job);
    }
    if (quiet)
        g_clear_pointer(&cli->sources.progress, sa_progress_free);
    return sa_cli_run_jobs(
        cli, (SaRunOptions){ .archiving = no_archive ? SA_RECALL_RUNS : SA_FILE_RUNS, .width = (guint)width },
        named->len ? named : cli->config->jobs, quiet, all);
}
