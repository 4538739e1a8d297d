#include "base/progress.h"

#include "base/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct SaProgress {
    GMutex mutex;
    GCond ended;
    GThread *thread;
    GTree *tasks;
    gboolean is_ending, is_drawn;
};

static gboolean
append_task(gpointer task G_GNUC_UNUSED, gpointer text, gpointer line)
{
    sa_append_printable(g_string_append(line, ((GString *)line)->len ? "; " : ""), text);
    return FALSE;
}

static void
draw(SaProgress *progress, gboolean visible)
{
    g_autoptr(GString) line = g_string_new(NULL);
    struct winsize size = { 0 };

    if (visible)
        g_tree_foreach(progress->tasks, append_task, line);
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *cut =
        g_utf8_substring(line->str, 0, MIN(g_utf8_strlen(line->str, -1), size.ws_col ? size.ws_col - 1 : 79));
    if (*cut || progress->is_drawn)
        fprintf(stderr, "\r\033[K%s", cut);
    progress->is_drawn = *cut != '\0';
}

static gpointer
tick(gpointer data)
{
    SaProgress *progress = data;

    g_mutex_lock(&progress->mutex);
    for (gint64 next = g_get_monotonic_time() + G_USEC_PER_SEC; !progress->is_ending;)
        if (!g_cond_wait_until(&progress->ended, &progress->mutex, next)) {
            draw(progress, TRUE);
            next = g_get_monotonic_time() + G_USEC_PER_SEC / 5;
        }
    draw(progress, FALSE);
    g_mutex_unlock(&progress->mutex);
    return NULL;
}

static int
compare_tasks(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return ((gsize)a > (gsize)b) - ((gsize)a < (gsize)b);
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
    progress->thread = g_thread_try_new("progress", tick, progress, NULL);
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
    draw(progress, FALSE);
}

void
sa_progress_show(SaProgress *progress)
{
    if (progress)
        g_mutex_unlock(&progress->mutex);
}
