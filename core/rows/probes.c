/* Putting a result's questions to its sources: one connection to each, and one scan of each table. */
#include "rows/probes.h"

#include "base/text.h"
#include "base/url.h"

#include <string.h>

typedef struct {
    SaScan scan;
    GPtrArray *questions;
} Visit;

typedef struct {
    SaSources *sources;
    SaResult *result;
    const SaSource *source;
    const SaProvider *provider;
    GPtrArray *visits;
} Prober;

static GPtrArray *
plan_visits(SaArena *arena, const SaResult *result, const SaSource *source)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL); /* Questions, and tables to their visits. */
    GPtrArray *visits = sa_arena_list(arena);

    SA_EACH(const SaFinding, finding, result->probed) {
        SaPlannedProbe *question = finding->planned_probe;

        if (question->source != source || !g_hash_table_add(seen, question))
            continue;
        Visit *visit = g_hash_table_lookup(seen, question->table);
        if (!visit) {
            visit = sa_arena_make(arena, Visit, 1);
            *visit = (Visit){ { question->table, sa_arena_list(arena), -1 }, sa_arena_list(arena) };
            g_hash_table_insert(seen, (gpointer)question->table, visit);
            g_ptr_array_add(visits, visit);
        }
        g_ptr_array_add(visit->scan.probes, &question->probe);
        g_ptr_array_add(visit->questions, question);
    }
    return visits;
}

/* A reason leaves the questions unanswered, whatever a provider wrote before it failed. */
static void
close_visit(const Prober *prober, const Visit *visit, const char *reason)
{
    SA_EACH(SaPlannedProbe, question, visit->questions) {
        SaProbe *probe = &question->probe;

        sa_arena_take(prober->result->arena, probe->remark);
        question->rows = reason ? -1 : visit->scan.rows;
        probe->unfit = reason ? -1 : MIN(probe->unfit, visit->scan.rows);
        probe->partial = probe->partial && !reason;
        probe->remark = reason ? (char *)reason : probe->remark;
    }
}

static const char *
reason_of(const Prober *prober, const GError *error)
{
    return sa_arena_take(prober->result->arena, sa_url_redact(error ? error->message : "the provider did not say why"));
}

/* Returns why it could not go on, or NULL. *next is the first visit that it did not make. */
static const char *
make_visits(const Prober *prober, SaRequest *request, guint *next)
{
    const gint64 timeout = request->deadline - g_get_monotonic_time();
    SaArena *arena = prober->result->arena;
    gpointer session = NULL;

    for (; *next < prober->visits->len; ++*next) {
        Visit *visit = prober->visits->pdata[*next];
        const char *table = sa_path_text(arena, visit->scan.table->schema, visit->scan.table->name, NULL);
        g_autoptr(GError) error = NULL;

        sa_progress_set(prober->sources->progress, prober, "%s: probed %u of %u tables, now %s",
                        prober->source->section.name, *next, prober->visits->len, table);
        request->deadline = g_get_monotonic_time() + timeout;
        if (!session && !(session = prober->provider->open_session(request, &error)))
            return reason_of(prober, error);
        const char *reason = prober->provider->scan(session, &visit->scan, &error) && visit->scan.rows >= 0
                                 ? NULL
                                 : reason_of(prober, error);
        close_visit(prober, visit, reason);
        if (reason) {
            sa_result_add_problem(prober->result, "%s: %s could not be probed: %s", prober->source->section.name, table,
                                  reason);
            prober->provider->close_session(g_steal_pointer(&session));
        }
    }
    if (session)
        prober->provider->close_session(session);
    return NULL;
}

static void
probe_source(SaSources *sources, SaResult *result, const SaSourceUse *use)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    g_autoptr(GError) error = NULL;
    const Prober prober = { sources, result, use->source, use->catalog->dialect.provider,
                            plan_visits(arena, result, use->source) };
    const char *reason = sa_source_is_snapshot(use->source) ? "a snapshot has no rows"
                         : !prober.provider->scan           ? "its provider has no probes"
                                                            : NULL;
    guint next = 0;

    if (!prober.visits->len)
        return;
    SaRequest *request = reason ? NULL : sa_source_request(arena, sources, use->source, &error);
    if (request)
        request->probe_timeout = result->job->probe_timeout;
    reason = reason ? reason : request ? make_visits(&prober, request, &next) : reason_of(&prober, error);
    sa_progress_end(sources->progress, &prober);
    if (reason)
        sa_result_add_problem(result, "%s: %s could not be probed: %s", use->source->section.name,
                              sa_count_text(arena, prober.visits->len - next, "table"), reason);
    for (; next < prober.visits->len; next++)
        close_visit(&prober, prober.visits->pdata[next], reason);
}

void
sa_sources_probe(SaSources *sources, SaResult *result)
{
    SA_EACH(const SaSourceUse, use, result->probed->len ? result->sources : NULL)
        if (use->catalog)
            probe_source(sources, result, use);
}
