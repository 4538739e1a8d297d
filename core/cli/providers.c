#include "cli/cli.h"

SaExit
sa_command_providers(SaCli *cli)
{
    g_autoptr(GPtrArray) names = sa_modules_list(cli->sources.modules);
    SaExit status = SA_EXIT_CLEAN;

    if (!sa_cli_parse(cli, (const GOptionEntry[]){ G_OPTION_ENTRY_NULL }, 0, 0))
        return SA_EXIT_USAGE;
    SA_EACH(const char, name, names) {
        g_autoptr(GError) error = NULL;
        const SaModule *module = sa_modules_load(cli->sources.modules, name, &error);

        if (!module) {
            status = sa_cli_complain(SA_EXIT_INCOMPLETE, "%s", error->message);
        } else if (!g_str_equal(name, module->provider->name)) {
            sa_append_line(cli->out.text, "%s: another name for %s", name, module->provider->name);
        } else {
            sa_append_line(cli->out.text, "%s %s (ABI %u, %s probes)", name, module->provider->version,
                           module->provider->abi, module->provider->scan ? "with" : "no");
            sa_append_line(cli->out.text, "  module  %s", module->path);
            sa_append_line(cli->out.text, "  sha256  %s", module->sha256);
            sa_append_line(cli->out.text, "  client  %s", module->client_library ? module->client_library : "none");
        }
    }
    return names->len ? status : sa_cli_complain(SA_EXIT_INCOMPLETE, "no provider is installed");
}
