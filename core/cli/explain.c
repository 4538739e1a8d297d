#include "cli/cli.h"

#include "report/report.h"
#include "types/lattice.h"

static const SaType *
read_type(SaCli *cli, const char *text)
{
    const SaTypeName name = sa_type_name_split(cli->arena, text);
    g_autoptr(GError) error = NULL;
    const SaDialect *dialect =
        name.engine ? sa_dialect_named(cli->arena, cli->sources.modules, name.engine, &error) : NULL;
    SaType *type = error ? NULL : sa_type_read(name.spelling, dialect);

    if (error)
        sa_cli_complain(SA_EXIT_USAGE, "cannot read the type '%s': %s", text, error->message);
    else if (!type)
        sa_cli_complain(
            SA_EXIT_USAGE,
            dialect ? "cannot read the type '%s': that engine's DDL has no such built-in type"
                    : "cannot read the type '%s': it is no neutral type, and an engine's is written ENGINE:spelling",
            text);
    return sa_arena_own(cli->arena, type, (GDestroyNotify)sa_type_free);
}

SaExit
sa_command_explain(SaCli *cli)
{
    const GOptionEntry options[] = {
        SA_OPTION("config", 'c', FILENAME, &cli->config_path, "Apply this file's reviewed edges", "FILE"),
        SA_OPTION_FORMAT(cli, "text|json"),
        G_OPTION_ENTRY_NULL,
    };
    const int format =
        sa_cli_parse(cli, options, 2, 2) ? sa_cli_format(cli, (const char *const[]){ "text", "json", NULL }) : -1;

    if (format < 0 || (cli->config_path && !sa_cli_load_config(cli, NULL)))
        return SA_EXIT_USAGE;
    const SaType *from = read_type(cli, cli->arguments[0]), *to = read_type(cli, cli->arguments[1]);
    if (!from || !to)
        return SA_EXIT_USAGE;
    SaLattice *lattice = sa_lattice_new(cli->arena, cli->config ? cli->config->edges : NULL);
    const SaVerdict *verdict = sa_lattice_review(lattice, sa_lattice_judge(lattice, from, to), NULL);
    (format ? sa_report_verdict_json : sa_report_verdict_text)(verdict, &cli->out);
    SA_EACH(const SaEdge, edge, format ? NULL : sa_lattice_edges_for(lattice, verdict))
        sa_append_line(cli->out.text,
                       "  note        [coercion %s] forgives this, but only for the columns in its scope",
                       edge->section.name);
    return sa_verdict_is_safe(verdict) ? SA_EXIT_CLEAN : SA_EXIT_FINDINGS;
}
