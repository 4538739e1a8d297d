#include "cli/cli.h"

#include "base/url.h"
#include "config/values.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

SaExit
sa_cli_complain(SaExit status, const char *format, ...)
{
    g_autoptr(GString) line = g_string_new(isatty(STDERR_FILENO) ? "\r\033[K" : ""); /* Over any line of progress. */
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *redacted = sa_url_redact(message);
    sa_append_line(line, "schemaudit: %s", redacted);
    fputs(line->str, stderr);
    return status;
}

SaExit
sa_exit_for(SaStatus status)
{
    return status == SA_INCOMPLETE ? SA_EXIT_INCOMPLETE : status == SA_FAIL ? SA_EXIT_FINDINGS : SA_EXIT_CLEAN;
}

/* GOption quotes all of an argument that it cannot read, such as -pPASSWORD or --url=URL. */
static void
complain_of_option(const GError *error, const char *command)
{
    g_autoptr(GRegex) value = g_regex_new(" (--[\\w-]*|-.)\\K.*", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *without_value = g_regex_replace_literal(value, error->message, -1, 0, "", 0, NULL);
    const gboolean is_unknown = g_error_matches(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION);

    sa_cli_complain(SA_EXIT_USAGE, "%s; see %s --help", is_unknown ? without_value : error->message, command);
}

static gboolean
any_is_connection_string(char *const *texts)
{
    for (; texts && *texts; texts++)
        if (sa_is_connection_string(*texts))
            return TRUE;
    return FALSE;
}

/* Whatever is not taken as a URL is shown in messages and reports as it is. */
static gboolean
check_no_stray_password(const SaCli *cli, const GOptionEntry *options)
{
    for (const GOptionEntry *option = options; option->long_name; option++) {
        gboolean found = FALSE;

        if (option->arg == G_OPTION_ARG_FILENAME)
            found = any_is_connection_string((char *[]){ *(char **)option->arg_data, NULL });
        if (option->arg == G_OPTION_ARG_FILENAME_ARRAY)
            found = any_is_connection_string(*(char ***)option->arg_data);
        if (found) {
            sa_cli_complain(SA_EXIT_USAGE, "--%s takes %s, but was given a connection string", option->long_name,
                            option->arg_description);
            return FALSE;
        }
    }
    if (!strstr(cli->command->arguments, "URL") && any_is_connection_string(cli->arguments)) {
        sa_cli_complain(SA_EXIT_USAGE, "%s takes %s, but was given a connection string", cli->command->name,
                        cli->command->arguments);
        return FALSE;
    }
    return TRUE;
}

/* Every value is taken as a file's name, which is the one kind that GOption leaves as it is in any locale. */
gboolean
sa_cli_parse(SaCli *cli, const GOptionEntry *options, guint least, guint most)
{
    g_autofree char *name = g_strconcat("schemaudit ", cli->command->name, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(cli->command->arguments);
    g_autoptr(GError) error = NULL;

    g_set_prgname(name);
    g_option_context_set_summary(context, cli->command->summary);
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse_strv(context, &cli->arguments, &error)) {
        complain_of_option(error, name);
        return FALSE;
    }
    guint count = 0;
    for (char **argument = cli->arguments; *argument; argument++)
        if (argument == cli->arguments || g_str_equal(*argument, "--"))
            g_free(*argument);
        else
            cli->arguments[count++] = *argument;
    cli->arguments[count] = NULL;
    if (count < least || count > most)
        return !sa_cli_complain(SA_EXIT_USAGE, "usage: %s [OPTION...] %s", name, cli->command->arguments);
    return check_no_stray_password(cli, options);
}

int
sa_cli_format(const SaCli *cli, const char *const *formats)
{
    g_autoptr(GError) error = NULL;
    const int format = cli->format ? sa_value_choice(cli->format, formats, &error) : 0;

    if (error)
        sa_cli_complain(SA_EXIT_USAGE, "--format: %s", error->message);
    return format;
}

static const char *
config_path(const SaCli *cli)
{
    if (cli->config_path || g_file_test("jobs.ini", G_FILE_TEST_EXISTS))
        return cli->config_path ? cli->config_path : "jobs.ini";
    g_autofree char *prefix = sa_installed_prefix();
    return sa_arena_printf(cli->arena, "%s/etc/schemaudit/jobs.ini", g_str_equal(prefix, "/usr") ? "" : prefix);
}

static gboolean
adopt_config(SaCli *cli, SaConfig *config, GPtrArray *secret_files, GError **error)
{
    cli->config = sa_arena_own(cli->arena, config, (GDestroyNotify)sa_config_free);
    return (config && sa_config_resolve(config, &cli->sources, secret_files, error)) ||
           !sa_cli_complain(SA_EXIT_USAGE, "%s", (*error)->message);
}

gboolean
sa_cli_load_config(SaCli *cli, GPtrArray *secret_files)
{
    const char *path = config_path(cli);
    g_autoptr(GError) error = NULL;

    if (!cli->config_path && !g_file_test(path, G_FILE_TEST_EXISTS))
        return !sa_cli_complain(SA_EXIT_USAGE, "there is no ./jobs.ini and no %s; name a file with -c", path);
    return adopt_config(cli, sa_config_load(path, SA_CONFIG_WRITTEN, &error), secret_files, &error);
}

gboolean
sa_cli_build_config(SaCli *cli, const GPtrArray *sections)
{
    g_autoptr(GError) error = NULL;

    return adopt_config(cli, sa_config_build(sections, &error), NULL, &error);
}

const SaJob *
sa_cli_job(SaCli *cli, const char *name)
{
    g_autoptr(GError) error = NULL;
    const SaJob *job = cli->config || sa_cli_load_config(cli, NULL) ? sa_config_job(cli->config, name, &error) : NULL;

    if (error)
        sa_cli_complain(SA_EXIT_USAGE, "%s", error->message);
    return job;
}

static SaCatalog *
read_catalog(SaCli *cli, const char *schemas, SaExit *status)
{
    g_assert(cli->arguments[0]);
    const gboolean is_url = strpbrk(cli->arguments[0], ":/=") != NULL;
    GPtrArray *sections = sa_arena_list(cli->arena);
    SaIniSection *section = sa_ini_add_section(cli->arena, sections, "source", "URL");
    g_autoptr(GError) error = NULL;

    sa_ini_add_entry(cli->arena, section, "url", cli->arguments[0]);
    if (schemas)
        sa_ini_add_entry(cli->arena, section, "schemas", schemas);
    if (schemas && !is_url)
        sa_cli_complain(*status, "--schemas goes with a URL; a source has its own");
    if (is_url ? !sa_cli_build_config(cli, sections) : schemas || !sa_cli_load_config(cli, NULL))
        return NULL;
    const SaSource *source = sa_config_source(cli->config, is_url ? "URL" : cli->arguments[0], &error);
    SaCatalog *catalog = source ? sa_source_read(&cli->sources, source, &error) : NULL;
    if (catalog)
        *status = sa_cli_check_whole(source->section.name, catalog);
    else
        *status = sa_cli_complain(source ? SA_EXIT_INCOMPLETE : SA_EXIT_USAGE, "%s", error->message);
    return sa_arena_own(cli->arena, catalog, (GDestroyNotify)sa_catalog_unref);
}

SaCatalog *
sa_cli_catalog(SaCli *cli, SaExit *status)
{
    g_autofree char *schemas = NULL;
    const GOptionEntry options[] = {
        SA_OPTION_CONFIG(cli),
        SA_OPTION("schemas", 0, FILENAME, &schemas, "With a URL: read these schemas", "LIST"),
        G_OPTION_ENTRY_NULL,
    };

    *status = SA_EXIT_USAGE;
    return sa_cli_parse(cli, options, 1, 1) ? read_catalog(cli, sa_arena_text(cli->arena, schemas), status) : NULL;
}

SaExit
sa_cli_check_whole(const char *name, const SaCatalog *catalog)
{
    SaExit status = SA_EXIT_CLEAN;

    SA_EACH(const SaGap, gap, catalog->gaps)
        status = sa_cli_complain(SA_EXIT_INCOMPLETE, "%s: %s", name, gap->reason);
    SA_EACH(const SaTable, table, catalog->tables)
        if (table->unreadable && !sa_catalog_may_hide(catalog, table->schema))
            status = sa_cli_complain(SA_EXIT_INCOMPLETE, "%s: %s.%s could not be read: %s", name, table->schema,
                                     table->name, table->unreadable);
    if (!catalog->tables->len && !catalog->gaps->len)
        status = sa_cli_complain(SA_EXIT_INCOMPLETE, "%s has no tables; check its url and schemas", name);
    return status;
}
