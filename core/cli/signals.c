#include "cli/signals.h"

#include "cli/cli.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    SECONDS_TO_STOP = 3,
};

static gboolean
is_ignored(int number)
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static sigset_t
stopping_signals(void)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    if (!is_ignored(SIGHUP)) /* As it is under nohup. */
        sigaddset(&signals, SIGHUP);
    return signals;
}

static void
exit_on_alarm(int number G_GNUC_UNUSED)
{
    _exit(SA_EXIT_INCOMPLETE);
}

static void
exit_after(guint seconds)
{
    sigset_t alarm_signal;

    sigemptyset(&alarm_signal);
    sigaddset(&alarm_signal, SIGALRM);
    signal(SIGALRM, exit_on_alarm);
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
    sa_cli_complain(SA_EXIT_INCOMPLETE, "stopped by a signal (%s)", strsignal(number));
    _exit(SA_EXIT_INCOMPLETE);
}

gboolean
sa_signals_watch(SaStop *stop, GError **error)
{
    const sigset_t signals = stopping_signals();

    /* A write that would raise one of these then fails with an error. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    GThread *thread = g_thread_try_new("signals", await_signal, stop, error);
    if (!thread)
        return FALSE;
    g_thread_unref(thread);
    return TRUE;
}
