#include "base/stop.h"

struct SaStop {
    GMutex entry;        /* Never released once the program is stopping. */
    GHashTable *cancels; /* The Watch of each piece of data. */
    GRWLock holds;       /* Each hold is a reader, and stopping is the writer. */
};

typedef struct {
    void (*cancel)(gpointer data);
} Watch;

SaStop *
sa_stop_new(void)
{
    SaStop *stop = g_new0(SaStop, 1);

    g_mutex_init(&stop->entry);
    g_rw_lock_init(&stop->holds);
    stop->cancels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return stop;
}

void
sa_stop_free(SaStop *stop)
{
    g_hash_table_unref(stop->cancels);
    g_rw_lock_clear(&stop->holds);
    g_mutex_clear(&stop->entry);
    g_free(stop);
}

void
sa_stop_watch(SaStop *stop, void (*cancel)(gpointer data), gpointer data)
{
    Watch *watch = g_new(Watch, 1);

    watch->cancel = cancel;
    g_mutex_lock(&stop->entry);
    g_hash_table_insert(stop->cancels, data, watch);
    g_mutex_unlock(&stop->entry);
}

void
sa_stop_forget(SaStop *stop, gpointer data)
{
    g_mutex_lock(&stop->entry);
    g_hash_table_remove(stop->cancels, data);
    g_mutex_unlock(&stop->entry);
}

void
sa_stop_hold(SaStop *stop)
{
    g_mutex_lock(&stop->entry);
    g_rw_lock_reader_lock(&stop->holds);
    g_mutex_unlock(&stop->entry);
}

void
sa_stop_release(SaStop *stop)
{
    g_rw_lock_reader_unlock(&stop->holds);
}

static void
cancel_watched(gpointer data, gpointer watch, gpointer unused G_GNUC_UNUSED)
{
    ((Watch *)watch)->cancel(data);
}

void
sa_stop_all(SaStop *stop)
{
    g_mutex_lock(&stop->entry);
    g_rw_lock_writer_lock(&stop->holds);
    g_hash_table_foreach(stop->cancels, cancel_watched, NULL);
}

int
sa_milliseconds_until(gint64 deadline)
{
    gint64 left = (deadline - g_get_monotonic_time()) / 1000;

    return (int)CLAMP(left, 1, G_MAXINT32);
}
