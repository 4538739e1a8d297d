#include "support/support.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

static GSList *started;

void
put(const char *path, const char *content)
{
    g_autofree char *folder = g_path_get_dirname(path);

    assert_int_equal(g_mkdir_with_parents(folder, 0755), 0);
    assert_true(g_file_set_contents_full(path, content, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
}

static int
run(const char *command, const char **output)
{
    const char *const arguments[] = { "/bin/bash", "-o", "pipefail", "-c", command, NULL };
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;

    assert_true(g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, &out, &err,
                             &status, NULL));
    *output = g_strchomp(text("%s%s", out, err));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

#define COMMAND(format)                                                                                                \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    const char *command = sa_arena_vprintf(test_arena(), format, arguments);                                           \
    va_end(arguments)

const char *
expect_at(const char *file, int line, int wanted, const char *format, ...)
{
    COMMAND(format);
    const char *output = NULL, *problems = "";
    const int status = run(command, &output);

    if (status == wanted)
        return output;
    if (strstr(command, ">report.json"))
        run("jq -c '.problems, [.findings[] | [.rule, .table, .column]]' report.json", &problems);
    print_error("%.300s\nexited %d, not %d:\n", command, status, wanted);
    fprintf(stderr, "%.4000s %.1000s\n", output, problems);
    _fail(file, line);
    return output;
}

const char *
report(const char *jq_filter)
{
    return ok("jq -rc %s report.json", sa_arena_take(test_arena(), g_shell_quote(jq_filter)));
}

const char *
findings(void)
{
    return report(
        "[.findings[] | .rule + (if .severity == \"error\" and (.rule | test(\"extra|case\")) then \"!\" else \"\" end)"
        " + \" \" + ([.step, .table, .column | values] | join(\".\"))] | sort | join(\", \")");
}

GPid
start(const char *format, ...)
{
    COMMAND(format);
    const char *const words[] = { "/bin/bash", "-c", text("exec %s", command), NULL };
    GPid pid = 0;

    assert_true(g_spawn_async(NULL, (char **)words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid, NULL));
    started = g_slist_prepend(started, GINT_TO_POINTER(pid));
    return pid;
}

int
finish(GPid pid, int signal_number)
{
    int status = 0;

    started = g_slist_remove(started, GINT_TO_POINTER(pid));
    kill(pid, signal_number);
    waitpid(pid, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void
finish_all(void)
{
    while (started) {
        kill(GPOINTER_TO_INT(started->data), SIGCONT);
        finish(GPOINTER_TO_INT(started->data), SIGTERM);
    }
}

void
await(const char *format, ...)
{
    COMMAND(format);
    const char *output = NULL;

    for (int tries = 0; run(command, &output) != 0; tries++) {
        if (tries == 2400)
            fail_msg("%s never succeeded: %s", command, output);
        g_usleep(G_USEC_PER_SEC / 20);
    }
}
