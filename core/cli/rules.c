/* schemaudit rules */
#include "cli/cli.h"

#define ROW_FORMAT "%-24s %-8s %-20s %s"

SaExit
sa_command_rules(SaCli *cli)
{
    if (!sa_cli_parse(cli, NULL, 0, 0))
        return SA_EXIT_USAGE;
    sa_append_line(cli->out.text, ROW_FORMAT, "rule", "severity", "asked for by", "finds");
    for (SaRuleId id = 0; id < SA_N_RULES; id++) {
        const SaRule *rule = &sa_rules[id];
        g_autofree char *features = sa_mask_text(rule->features, sa_job_feature_names, ", ");
        const char *finds = rule->finds;

        if (rule->code)
            finds = sa_arena_printf(cli->arena, "%s: %s", rule->code, rule->finds);
        sa_append_line(cli->out.text, ROW_FORMAT, rule->id, sa_severity_names[rule->severity], features, finds);
    }
    return SA_EXIT_CLEAN;
}
