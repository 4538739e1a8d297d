#include "base/progress.h"

#include "base/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define FIRST_DELAY G_TIME_SPAN_SECOND /* A short run shows nothing. */
#define REDRAW_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)
#define USUAL_WIDTH 80

struct SaProgress {
    GMutex mutex;
    GCond ended;
    GThread *thread;
    GTree *tasks; /* The text of each task, by the task's address. */
    gboolean is_ending;
    gboolean is_drawn;
};

static gboolean
append_task(gpointer task G_GNUC_UNUSED, gpointer text, gpointer data)
{
    GString *line = data;

    if (line->len > 0)
        g_string_append(line, "; ");
    sa_append_printable(line, text);
    return FALSE;
}

static glong
terminal_width(void)
{
    struct winsize size = { 0 };

    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return USUAL_WIDTH;
    return size.ws_col;
}

static void
replace_line(SaProgress *progress, const char *text)
{
    if (*text || progress->is_drawn)
        fprintf(stderr, "\r\033[K%s", text);
    progress->is_drawn = *text != '\0';
}

static void
draw(SaProgress *progress)
{
    g_autoptr(GString) line = g_string_new(NULL);
    const glong room = terminal_width() - 1; /* A full line would wrap. */

    g_tree_foreach(progress->tasks, append_task, line);
    const glong length = g_utf8_strlen(line->str, -1);
    g_autofree char *shown = g_utf8_substring(line->str, 0, MIN(length, room));
    replace_line(progress, shown);
}

static gpointer
draw_until_ended(gpointer data)
{
    SaProgress *progress = data;
    gint64 next = g_get_monotonic_time() + FIRST_DELAY;

    g_mutex_lock(&progress->mutex);
    while (!progress->is_ending) {
        if (g_cond_wait_until(&progress->ended, &progress->mutex, next))
            continue;
        draw(progress);
        next = g_get_monotonic_time() + REDRAW_INTERVAL;
    }
    replace_line(progress, "");
    g_mutex_unlock(&progress->mutex);
    return NULL;
}

static int
compare_tasks(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    if (a == b)
        return 0;
    return (gsize)a < (gsize)b ? -1 : 1;
}

SaProgress *
sa_progress_new(void)
{
    if (!isatty(STDERR_FILENO))
        return NULL;
    SaProgress *progress = g_new0(SaProgress, 1);
    g_mutex_init(&progress->mutex);
    g_cond_init(&progress->ended);
    progress->tasks = g_tree_new_full(compare_tasks, NULL, NULL, g_free);
    progress->thread = g_thread_try_new("progress", draw_until_ended, progress, NULL);
    if (!progress->thread) {
        sa_progress_free(progress);
        return NULL;
    }
    return progress;
}

void
sa_progress_free(SaProgress *progress)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    progress->is_ending = TRUE;
    g_cond_signal(&progress->ended);
    g_mutex_unlock(&progress->mutex);
    if (progress->thread)
        g_thread_join(progress->thread);
    g_tree_unref(progress->tasks);
    g_cond_clear(&progress->ended);
    g_mutex_clear(&progress->mutex);
    g_free(progress);
}

void
sa_progress_set(SaProgress *progress, gconstpointer task, const char *format, ...)
{
    va_list arguments;

    if (!progress)
        return;
    va_start(arguments, format);
    g_mutex_lock(&progress->mutex);
    g_tree_insert(progress->tasks, (gpointer)task, g_strdup_vprintf(format, arguments));
    g_mutex_unlock(&progress->mutex);
    va_end(arguments);
}

void
sa_progress_end(SaProgress *progress, gconstpointer task)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    g_tree_remove(progress->tasks, task);
    g_mutex_unlock(&progress->mutex);
}

void
sa_progress_hide(SaProgress *progress)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    replace_line(progress, "");
}

void
sa_progress_show(SaProgress *progress)
{
    if (progress)
        g_mutex_unlock(&progress->mutex);
}
