/* schemaudit providers */
#include "cli/cli.h"

static void
print_module(GString *out, const char *name, const SaModule *module)
{
    const SaProvider *provider = module->provider;

    if (!g_str_equal(name, provider->name)) {
        sa_append_line(out, "%s: another name for %s", name, provider->name);
        return;
    }
    sa_append_line(out, "%s %s (ABI %u, %s)", name, provider->version, provider->abi,
                   provider->scan ? "with probes" : "no probes");
    sa_append_line(out, "  module  %s", module->path);
    sa_append_line(out, "  sha256  %s", module->sha256);
    sa_append_line(out, "  client  %s", module->client_library ? module->client_library : "none");
}

SaExit
sa_command_providers(SaCli *cli)
{
    SaExit status = SA_EXIT_CLEAN;

    if (!sa_cli_parse(cli, NULL, 0, 0))
        return SA_EXIT_USAGE;
    g_autoptr(GPtrArray) names = sa_modules_list(cli->sources.modules);
    if (names->len == 0)
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "no provider is installed; see schemaudit-providers(7)");

    SA_EACH(const char, name, names) {
        g_autoptr(GError) error = NULL;
        const SaModule *module = sa_modules_load(cli->sources.modules, name, &error);

        if (module)
            print_module(cli->out.text, name, module);
        else
            status = sa_cli_complain(SA_EXIT_INCOMPLETE, "%s", error->message);
    }
    return status;
}
