/* Reading one source: against a deadline, and again after a failure that may pass. */
#include "provider/sources.h"

#include "base/file.h"
#include "base/url.h"
#include "catalog/snapshot.h"

#include <string.h>

enum {
    USUAL_TIMEOUT = 120 * G_USEC_PER_SEC,
    USUAL_PATIENCE = 3 * G_USEC_PER_SEC, /* For a server to come back, where no timeout says how long to wait. */
    LONGEST_PAUSE = G_USEC_PER_SEC,
    MOST_UNSETTLED_READS = 3,
};

/* A read runs on a thread of its own, which its caller can leave behind: no client library bounds every wait. */
typedef struct {
    SaArena *arena;
    SaModule module;
    SaRequest *request;
    gint64 patience;
    GMutex mutex;
    GCond changed;
    gboolean done;
    SaCatalog *catalog; /* The best so far. */
    GError *error;      /* The latest. */
} Read;

gboolean
sa_source_is_snapshot(const SaSource *source)
{
    return g_str_equal(source->scheme, "snapshot");
}

static SaRequest *
new_request(SaArena *arena, const SaSources *sources, const SaSource *source)
{
    SaRequest *request = sa_arena_make(arena, SaRequest, 1);
    const char **schemas = source->schemas ? sa_arena_make(arena, const char *, source->schemas->len + 1) : NULL;

    for (guint i = 0; schemas && i < source->schemas->len; i++)
        schemas[i] = sa_arena_text(arena, source->schemas->pdata[i]);
    *request = (SaRequest){
        .url = sa_arena_text(arena, source->url),
        .directory = sa_arena_take(arena, g_canonicalize_filename(source->directory, NULL)),
        .schemas = schemas,
        .deadline = g_get_monotonic_time() + (source->timeout ? source->timeout : USUAL_TIMEOUT),
        .stop = sources->stop,
        .details = SA_USUAL_DETAILS | source->details,
    };
    return request;
}

SaRequest *
sa_source_request(SaArena *arena, const SaSources *sources, const SaSource *source, GError **error)
{
    SaRequest *request = new_request(arena, sources, source);
    g_autoptr(GBytes) secret =
        source->password_file ? sa_file_read(source->password_file, SA_INPUT_LIMIT, error) : NULL;

    if (source->password_file && !secret)
        return NULL;
    if (secret && g_bytes_get_size(secret)) {
        const char *text = g_bytes_get_data(secret, NULL);

        text += g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
        request->password = sa_arena_text_len(arena, text, strcspn(text, "\r\n"));
    }
    return request;
}

gboolean
sa_source_check_url(SaSources *sources, const SaSource *source, GPtrArray *secret_files, GError **error)
{
    g_autoptr(SaArena) arena = sa_arena_new();

    if (sa_source_is_snapshot(source))
        return !source->schemas ||
               sa_fail(error, "a snapshot holds the schemas that it was taken of; narrow it with a job's exclude");
    if (source->password_file)
        g_ptr_array_add(secret_files, g_strdup(source->password_file));
    const SaModule *module = sa_modules_load(sources->modules, source->scheme, NULL);
    return !module || !module->provider->check_url ||
           module->provider->check_url(new_request(arena, sources, source), secret_files, error);
}

static SaCatalog *
read_snapshot(SaSources *sources, const SaSource *source, GError **error)
{
    const char *name = strchr(source->url, ':') + 1;
    g_autofree char *path = sa_path_from(source->directory, name + (g_str_has_prefix(name, "//") ? 2 : 0));

    return sa_modules_load_snapshot(sources->modules, path, error);
}

gboolean
sa_source_check_files(SaSources *sources, const SaSource *source, GError **error)
{
    g_autoptr(SaArena) arena = sa_arena_new();

    if (sa_source_is_snapshot(source))
        return sa_arena_own(arena, read_snapshot(sources, source, error), (GDestroyNotify)sa_catalog_unref) != NULL;
    return sa_modules_load(sources->modules, source->scheme, error) && sa_source_request(arena, sources, source, error);
}

static SaCatalog *
read_once(const Read *read, GError **error)
{
    g_autoptr(SaCatalog) catalog = sa_catalog_new();
    const SaProvider *provider = read->module.provider;

    sa_dialect_set_provider(&catalog->dialect, provider);
    catalog->provider_version = sa_catalog_text(catalog, provider->version);
    catalog->abi = provider->abi;
    catalog->module_sha256 = sa_catalog_text(catalog, read->module.sha256);
    catalog->client_library = sa_catalog_text(catalog, read->module.client_library);
    if (!provider->read_catalog(read->request, catalog, error)) {
        if (!*error)
            sa_fail(error, "the %s provider failed, and did not say why", provider->name);
        return NULL;
    }
    g_clear_error(error);
    if (!sa_catalog_finish(catalog, error)) {
        g_prefix_error(error, "the %s provider gave a catalog that is not valid: ", provider->name);
        return NULL;
    }
    return g_steal_pointer(&catalog);
}

static void
clear_read(gpointer data)
{
    Read *read = data;

    g_clear_pointer(&read->catalog, sa_catalog_unref);
    g_clear_error(&read->error);
    g_mutex_clear(&read->mutex);
    g_cond_clear(&read->changed);
    sa_arena_free(read->arena);
}

static gpointer
keep_reading(gpointer data)
{
    Read *read = data;
    gint64 backoff = G_USEC_PER_SEC / 20, give_up = 0;
    guint catalogs = 0;

    for (gboolean again = TRUE; again; backoff = MIN(backoff * 2, LONGEST_PAUSE)) {
        GError *error = NULL;
        SaCatalog *catalog = read_once(read, &error);
        const gint64 pause = catalog ? (gint64)catalog->pause * 1000 : backoff, next = g_get_monotonic_time() + pause;

        give_up = give_up || catalog ? give_up : next + read->patience;
        again = next < read->request->deadline &&
                (catalog ? pause && ++catalogs < MOST_UNSETTLED_READS
                         : g_error_matches(error, SA_ERROR, SA_ERROR_TRANSIENT) && next <= give_up);
        g_mutex_lock(&read->mutex);
        if (catalog) {
            g_clear_pointer(&read->catalog, sa_catalog_unref);
            read->catalog = catalog;
        }
        g_clear_error(&read->error);
        read->error = error;
        read->done = !again;
        g_cond_signal(&read->changed);
        g_mutex_unlock(&read->mutex);
        if (again)
            g_usleep((gulong)pause);
    }
    g_atomic_rc_box_release_full(read, clear_read);
    return NULL;
}

static SaCatalog *
await_read(SaSources *sources, const SaSource *source, Read *read, GError **error)
{
    GThread *thread = g_thread_try_new("read", keep_reading, g_atomic_rc_box_acquire(read), error);

    if (!thread) { /* Without one, nothing would hold the read to its timeout. */
        g_atomic_rc_box_release_full(read, clear_read);
        g_prefix_error(error, "cannot start a thread to read it; lower --jobs, or check ulimit -u and TasksMax: ");
        return NULL;
    }
    g_mutex_lock(&read->mutex);
    while (!read->done && g_cond_wait_until(&read->changed, &read->mutex, read->request->deadline))
        if (read->error)
            sa_progress_set(sources->progress, source, "%s: trying again after: %s", source->section.name,
                            read->error->message);
    const gboolean done = read->done;
    SaCatalog *catalog = g_steal_pointer(&read->catalog);
    g_autofree char *reason = read->error ? sa_url_redact(read->error->message) : NULL;
    g_mutex_unlock(&read->mutex);
    if (done) {
        g_thread_join(thread);
    } else {
        g_thread_unref(thread);
        g_atomic_int_inc(&sources->abandoned);
    }
    if (!catalog && done)
        sa_fail(error, "%s", reason);
    else if (!catalog)
        sa_fail(error, "timed out: no whole catalog within the timeout of %g s%s%s",
                (double)(source->timeout ? source->timeout : USUAL_TIMEOUT) / G_USEC_PER_SEC,
                reason ? "; the last error was: " : "", reason ? reason : "");
    return catalog;
}

static SaCatalog *
read_live(SaSources *sources, const SaSource *source, GError **error)
{
    const SaModule *module = sa_modules_load(sources->modules, source->scheme, error);

    if (!module)
        return NULL;
    Read *read = g_atomic_rc_box_new0(Read);
    read->arena = sa_arena_new();
    read->module = *module;
    read->request = sa_source_request(read->arena, sources, source, error);
    read->patience = source->timeout ? source->timeout : USUAL_PATIENCE;
    g_mutex_init(&read->mutex);
    g_cond_init(&read->changed);
    SaCatalog *catalog = read->request ? await_read(sources, source, read, error) : NULL;
    g_atomic_rc_box_release_full(read, clear_read);
    if (catalog)
        sa_snapshot_seal(catalog);
    return catalog;
}

SaCatalog *
sa_source_read(SaSources *sources, const SaSource *source, GError **error)
{
    sa_progress_set(sources->progress, source, "reading %s", source->section.name);
    SaCatalog *catalog = (sa_source_is_snapshot(source) ? read_snapshot : read_live)(sources, source, error);
    sa_progress_end(sources->progress, source);
    if (!catalog)
        g_prefix_error(error, "%s: ", source->section.name);
    return catalog;
}
