#include "cli/cli.h"

#include "report/report.h"

static void
print_flow(const SaResult *result, SaOut *out, gconstpointer data)
{
    const int format = *(const int *)data;
    SaJson json = { .out = out };

    SA_EACH(const char, problem, result->problems)
        sa_cli_complain(SA_EXIT_INCOMPLETE, "%s", problem);
    if (format != 1) {
        (format ? sa_report_flow_dot : sa_report_flow_text)(result, out);
        return;
    }
    sa_json_open(&json, NULL, '{', FALSE);
    sa_json_text(&json, "job", result->job->section.name);
    sa_json_text(&json, "status", sa_status_names[sa_result_status(result)]);
    sa_report_flow_json(result, &json, "steps");
    sa_json_open(&json, "findings", '[', FALSE);
    SA_EACH(const SaFinding, finding, result->findings)
        sa_report_finding_json(finding, &json);
    sa_json_close(&json, ']');
    sa_json_close(&json, '}');
}

SaExit
sa_command_flow(SaCli *cli)
{
    const GOptionEntry options[] = { SA_OPTION_CONFIG(cli), SA_OPTION_FORMAT(cli, "text|json|dot"),
                                     G_OPTION_ENTRY_NULL };
    const int format = sa_cli_parse(cli, options, 1, 1)
                           ? sa_cli_format(cli, (const char *const[]){ "text", "json", "dot", NULL })
                           : -1;
    const SaJob *job = format < 0 ? NULL : sa_cli_job(cli, cli->arguments[0]);

    if (!job)
        return SA_EXIT_USAGE;
    if (!job->flows)
        return sa_cli_complain(SA_EXIT_USAGE, "job %s has no flow", job->section.name);
    /* The job with its flows and nothing else. */
    SaJob flows = { job->section,           .loose = job->loose,     .caveats = job->caveats,
                    job->excluded,          .fail_on = job->fail_on, .flows = job->flows,
                    .waivers = job->waivers };
    for (SaRuleId rule = 0; rule < SA_N_RULES; rule++)
        flows.severities[rule] = sa_rules[rule].features & SA_FEATURE_FLOW ? job->severities[rule] : SA_SEVERITY_OFF;
    const SaRunOptions plan = { cli->config, &cli->sources, SA_IGNORE_RUNS, 1, print_flow, &format, &cli->out };
    return sa_exit_for(sa_jobs_run(&plan, &(GPtrArray){ (gpointer[]){ &flows }, 1 }));
}
