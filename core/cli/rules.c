#include "cli/cli.h"

SaExit
sa_command_rules(SaCli *cli)
{
    if (!sa_cli_parse(cli, (const GOptionEntry[]){ G_OPTION_ENTRY_NULL }, 0, 0))
        return SA_EXIT_USAGE;
    sa_append_line(cli->out.text, "%-24s %-8s %-20s %s", "rule", "severity", "asked for by", "finds");
    for (const SaRule *rule = sa_rules; rule < sa_rules + SA_N_RULES; rule++) {
        g_autofree char *features = sa_mask_text(rule->features, sa_job_feature_names, ", ");

        sa_append_line(cli->out.text, "%-24s %-8s %-20s %s%s%s", rule->id, sa_severity_names[rule->severity], features,
                       rule->code ? rule->code : "", rule->code ? ": " : "", rule->finds);
    }
    return SA_EXIT_CLEAN;
}
