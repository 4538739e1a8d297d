#include "cli/cli.h"

#include "archive/history.h"
#include "config/values.h"

#include <string.h>

static gboolean
is_one_line(const char *text)
{
    return text && text[strspn(text, " \t")] && g_utf8_validate(text, -1, NULL) && !strpbrk(text, "\r\n");
}

SaExit
sa_command_waive(SaCli *cli)
{
    g_autofree char *reason = NULL;
    g_autofree char *owner = NULL;
    g_autofree char *expires = NULL;
    g_autofree char *rule = NULL;
    const GOptionEntry options[] = {
        SA_OPTION_CONFIG(cli),
        SA_OPTION("reason", 0, FILENAME, &reason, "Why the findings are accepted", "TEXT"),
        SA_OPTION("owner", 0, FILENAME, &owner, "Who answers for them", "NAME"),
        SA_OPTION("expires", 0, FILENAME, &expires, "The last day that the waivers cover", "DATE"),
        SA_OPTION("rule", 0, FILENAME, &rule, "Only this rule's findings", "RULE"),
        G_OPTION_ENTRY_NULL,
    };
    const SaJob *job = sa_cli_parse(cli, options, 1, 1) ? sa_cli_job(cli, cli->arguments[0]) : NULL;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *today = g_date_time_format(now, "%Y-%m-%d");
    g_autoptr(GError) error = NULL;

    if (!job)
        return SA_EXIT_USAGE;
    if (!is_one_line(reason) || !is_one_line(owner) || !is_one_line(expires))
        return sa_cli_complain(SA_EXIT_USAGE, "--reason, --owner and --expires are needed, each as one line of UTF-8");
    if (rule && sa_rule_find(rule) < 0)
        return sa_cli_complain(SA_EXIT_USAGE, "unknown rule '%s'; schemaudit rules lists them", rule);
    const SaWaiverTerms terms = { reason, owner, sa_value_date(cli->arena, expires, &error),
                                  rule ? sa_rules[sa_rule_find(rule)].id : NULL };
    if (!terms.expires || strcmp(terms.expires, today) < 0)
        return sa_cli_complain(SA_EXIT_USAGE, "--expires: %s", error ? error->message : "that day has passed");
    if (!sa_waivers_write(sa_path_in(cli->arena, cli->config->archive, job->section.name), &terms, &cli->out, &error))
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "%s", error->message);
    return SA_EXIT_CLEAN;
}
