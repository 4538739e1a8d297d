/* Choosing the command, and ending the program. */
#include "cli/cli.h"

#include "base/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    SECONDS_TO_STOP = 3,
};

static const SaCommand commands[] = {
    { "run", "[JOB...]", "Run every job, or those named; archive the reports and print a summary.", sa_command_run },
    { "compare", "URL URL", "Ask whether the second database can hold the first one's data.", sa_command_compare },
    { "explain", "TYPE TYPE", "Ask whether the second type holds every value of the first.", sa_command_explain },
    { "check", "", "Validate the config and every file that it names.", sa_command_check },
    { "snapshot", "SOURCE|URL", "Print a catalog as JSON.", sa_command_snapshot },
    { "contract", "SOURCE|URL", "Print a CSV contract for what a catalog holds now.", sa_command_contract },
    { "flow", "JOB", "Print the record format after each step of a job's flows.", sa_command_flow },
    { "waive", "JOB", "Print [waiver] sections for the latest run's open findings.", sa_command_waive },
    { "verify", "DIR", "Check one run, one job or a whole archive.", sa_command_verify },
    { "history", "JOB", "List a job's past runs, and what changed in each.", sa_command_history },
    { "providers", "", "List the installed providers, with their fingerprints.", sa_command_providers },
    { "rules", "", "List the rules.", sa_command_rules },
};

static void
write_out(const char *data, gsize length, gpointer user_data)
{
    SaCli *cli = user_data;

    sa_progress_hide(cli->sources.progress);
    while (length && !cli->write_failure) {
        const gssize written = write(STDOUT_FILENO, data, length);

        cli->write_failure = written < 0 ? errno : 0;
        data += MAX(written, 0);
        length -= (gsize)MAX(written, 0);
    }
    sa_progress_show(cli->sources.progress);
}

/* Under nohup, a hang-up is not one of them. */
static sigset_t
stopping_signals(void)
{
    static const int numbers[] = { SIGTERM, SIGINT, SIGHUP };
    sigset_t signals;

    sigemptyset(&signals);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;

        if (sigaction(numbers[i], NULL, &action) == 0 && (action.sa_handler != SIG_IGN || numbers[i] != SIGHUP))
            sigaddset(&signals, numbers[i]);
    }
    return signals;
}

static void
end_late(int number G_GNUC_UNUSED)
{
    _exit(SA_EXIT_INCOMPLETE);
}

static void
exit_after(guint seconds)
{
    sigset_t alarm_signal;

    sigemptyset(&alarm_signal);
    sigaddset(&alarm_signal, SIGALRM);
    signal(SIGALRM, end_late);
    pthread_sigmask(SIG_UNBLOCK, &alarm_signal, NULL);
    alarm(seconds);
}

static gpointer
await_signal(gpointer stop)
{
    const sigset_t signals = stopping_signals();
    int number = 0;

    sigwait(&signals, &number);
    exit_after(SECONDS_TO_STOP); /* A server may not answer its cancellation. */
    sa_stop_all(stop);
    _exit(sa_cli_complain(SA_EXIT_INCOMPLETE, "stopped by a signal (%s)", strsignal(number)));
}

static void
put_help(GString *out)
{
    g_string_append(out, "Usage: schemaudit COMMAND [OPTION...] [ARGUMENT...]\n\n"
                         "Can the data that this schema holds be held, read and joined where it is going?\n\n");
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(out, "  %-9s %-10s  %s\n", commands[i].name, commands[i].arguments, commands[i].summary);
    g_string_append(
        out, "\nEach command takes --help. Exit status: 0 clean, 1 findings, 2 bad usage, 3 not all was checked.\n");
}

static SaExit
dispatch(SaCli *cli)
{
    const char *name = cli->arguments[0];
    SaNearest search = { .name = name };

    if (!name)
        return sa_cli_complain(SA_EXIT_USAGE, "a command is needed; see schemaudit --help");
    if (g_str_equal(name, "--version"))
        g_string_append(cli->out.text, "schemaudit " SA_VERSION "\n");
    else if (g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help"))
        put_help(cli->out.text);
    if (cli->out.text->len)
        return SA_EXIT_CLEAN;
    for (cli->command = commands; cli->command < commands + G_N_ELEMENTS(commands); cli->command++) {
        if (g_str_equal(cli->command->name, name))
            return cli->command->run(cli);
        sa_nearest_offer(&search, cli->command->name);
    }
    if (*name == '-')
        return sa_cli_complain(SA_EXIT_USAGE, "options go after the command; see schemaudit --help");
    return sa_cli_complain(SA_EXIT_USAGE, "unknown command '%s'; did you mean '%s'?", name, search.nearest);
}

static SaExit
watch_signals_and_dispatch(SaCli *cli)
{
    g_autoptr(GError) error = NULL;
    GThread *thread = g_thread_try_new("signals", await_signal, cli->sources.stop, &error);

    if (!thread) {
        g_clear_pointer(&cli->sources.stop, sa_stop_free); /* The thread would have kept it to the end. */
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "cannot start a thread (%s); check ulimit -u and TasksMax",
                               error->message);
    }
    g_thread_unref(thread);
    return dispatch(cli);
}

/* A closed descriptor's number would go to the next file or connection, and with it all that we print. The stand-in is
 * read-only, so that writing to it still fails. */
static gboolean
reserve_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) >= 0)
            continue;
        if (open("/dev/null", O_RDONLY) != fd)
            return FALSE;
    }
    return TRUE;
}

int
main(int argc G_GNUC_UNUSED, char **argv)
{
    const sigset_t signals = stopping_signals();
    g_autoptr(GString) buffer = g_string_new(NULL);

    if (!reserve_standard_descriptors())
        return sa_cli_complain(SA_EXIT_INCOMPLETE, "cannot open /dev/null for a closed standard stream: %s",
                               g_strerror(errno));
    setlocale(LC_CTYPE, "C.UTF-8"); /* Whatever cron or the user has set, all text is UTF-8. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    SaCli cli = { .arena = sa_arena_new(),
                  { sa_modules_new(), sa_stop_new(), sa_progress_new(), 0 },
                  { buffer, write_out, &cli },
                  .arguments = g_strdupv(argv + 1) };

    SaExit status = watch_signals_and_dispatch(&cli);
    sa_out_flush(&cli.out, TRUE);
    g_clear_pointer(&cli.sources.progress, sa_progress_free);
    if (cli.write_failure && cli.write_failure != EPIPE)
        status =
            sa_cli_complain(SA_EXIT_INCOMPLETE, "cannot write to standard output: %s", g_strerror(cli.write_failure));
    if (g_atomic_int_get(&cli.sources.abandoned)) /* A library's exit handlers would pull it from under its thread. */
        _exit(status);
    sa_arena_free(cli.arena);
    sa_modules_free(cli.sources.modules);
    g_strfreev(cli.arguments);
    g_free(cli.config_path);
    g_free(cli.format);
    return status;
}
