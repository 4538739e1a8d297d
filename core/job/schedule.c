/* Running jobs side by side. A job starts only when each of its sources is read or free to be read, so a slow source
 * holds one place however many jobs wait for it. A catalog is dropped after its last job. */
#include "job/job.h"

#include "base/url.h"

enum {
    READS_PER_SERVER = 2,
};

typedef struct Schedule Schedule;

typedef struct {
    Schedule *schedule;
    const SaSource *source;
    guint *server_reads; /* How many are under way on its server; NULL for a snapshot. */
    guint users;
    enum {
        UNREAD,
        READING,
        READ
    } state;
    SaCatalog *catalog;
    GError *error;
} Slot;

typedef struct {
    Schedule *schedule;
    SaJobRun run;
    GPtrArray *slots;   /* In the order of the result's sources. */
    GPtrArray *claimed; /* The slots that it is to read. */
    enum {
        WAITING,
        RUNNING,
        DONE
    } state;
    GThread *thread;
    GString *output; /* What it wrote while an earlier job had yet to. */
} Task;

struct Schedule {
    const SaRunOptions *plan;
    SaArena *arena;
    GMutex mutex; /* Guards each state and count. */
    GCond changed;
    GPtrArray *tasks;
    guint running, passed_on;
    SaStatus worst;
};

static void
set_state(Slot *slot, int state)
{
    g_mutex_lock(&slot->schedule->mutex);
    slot->state = state;
    if (slot->server_reads)
        --*slot->server_reads;
    g_cond_signal(&slot->schedule->changed);
    g_mutex_unlock(&slot->schedule->mutex);
}

static gpointer
read_slot(gpointer data)
{
    Slot *slot = data;

    slot->catalog = sa_source_read(slot->schedule->plan->sources, slot->source, &slot->error);
    set_state(slot, READ);
    return NULL;
}

static void
read_sources(const Task *task)
{
    g_autoptr(GPtrArray) readers = g_ptr_array_new();
    SaResult *result = task->run.result;

    SA_EACH(Slot, slot, task->claimed) {
        GThread *reader = g_thread_try_new("source", read_slot, slot, NULL);

        if (reader)
            g_ptr_array_add(readers, reader);
        else
            read_slot(slot);
    }
    sa_job_load_contracts(task->schedule->plan->config, result);
    SA_EACH(GThread, reader, readers)
        g_thread_join(reader);
    SA_EACH(const Slot, slot, task->slots) {
        if (slot->catalog)
            sa_result_use_source(result, slot->source)->catalog =
                sa_arena_own(result->arena, sa_catalog_ref(slot->catalog), (GDestroyNotify)sa_catalog_unref);
        else
            sa_result_add_problem(result, "%s", slot->error->message);
    }
}

/* The first job in line writes straight through, as its output may be large. */
static void
emit(Task *task)
{
    Schedule *schedule = task->schedule;
    const SaRunOptions *plan = schedule->plan;

    g_mutex_lock(&schedule->mutex);
    const gboolean is_first = schedule->tasks->pdata[schedule->passed_on] == task;
    g_mutex_unlock(&schedule->mutex);
    task->output = is_first ? NULL : g_string_new(NULL);
    plan->emit(task->run.result, is_first ? plan->out : &(SaOut){ .text = task->output }, plan->data);
}

static gpointer
run_task(gpointer data)
{
    Task *task = data;
    Schedule *schedule = task->schedule;
    const gboolean began = sa_job_begin(&task->run);

    if (began)
        read_sources(task);
    SA_EACH(Slot, slot, began ? NULL : task->claimed)
        set_state(slot, UNREAD);
    sa_job_end(&task->run, began);
    emit(task);
    const SaStatus status = sa_result_status(task->run.result);
    g_clear_pointer(&task->run.result, sa_result_free);
    g_mutex_lock(&schedule->mutex);
    SA_EACH(Slot, slot, task->slots)
        if (!--slot->users) {
            g_clear_pointer(&slot->catalog, sa_catalog_unref);
            g_clear_error(&slot->error);
        }
    schedule->worst = MAX(schedule->worst, status);
    schedule->running--;
    task->state = DONE;
    g_cond_signal(&schedule->changed);
    g_mutex_unlock(&schedule->mutex);
    return NULL;
}

/* How many sources it would have to read; G_MAXUINT if it must wait. */
static guint
cost_of(const Task *task)
{
    guint cost = 0;

    SA_EACH(const Slot, slot, task->slots) {
        if (slot->state == READING ||
            (slot->state == UNREAD && slot->server_reads && *slot->server_reads >= READS_PER_SERVER))
            return G_MAXUINT;
        cost += slot->state == UNREAD;
    }
    return cost;
}

/* Jobs whose catalogs are at hand go first, so that those can be dropped. */
static Task *
choose_task(const Schedule *schedule)
{
    guint least = G_MAXUINT;
    Task *best = NULL;

    for (guint i = schedule->passed_on; i < schedule->tasks->len && least && schedule->running < schedule->plan->width;
         i++) {
        Task *task = schedule->tasks->pdata[i];
        const guint cost = task->state == WAITING ? cost_of(task) : G_MAXUINT;
        const guint rank = cost == G_MAXUINT ? cost : cost == task->slots->len ? 2 : cost > 0;

        best = rank < least ? task : best;
        least = MIN(least, rank);
    }
    return best;
}

static void
start_task(Schedule *schedule, Task *task)
{
    SA_EACH(Slot, slot, task->slots) {
        if (slot->state != UNREAD)
            continue;
        slot->state = READING;
        g_ptr_array_add(task->claimed, slot);
        if (slot->server_reads)
            ++*slot->server_reads;
    }
    task->state = RUNNING;
    schedule->running++;
    task->thread = g_thread_try_new("job", run_task, task, NULL);
    if (!task->thread) { /* The job is still run and filed, while no other starts. */
        g_mutex_unlock(&schedule->mutex);
        run_task(task);
        g_mutex_lock(&schedule->mutex);
    }
}

/* slots holds them by source, and servers the count of reads by server. */
static Slot *
slot_of(Schedule *schedule, GHashTable *slots, GHashTable *servers, const SaSource *source)
{
    Slot *slot = g_hash_table_lookup(slots, source);

    if (slot)
        return slot;
    const char *server = sa_source_is_snapshot(source) ? NULL : sa_url_server(schedule->arena, source->url);
    if (server && !g_hash_table_contains(servers, server))
        g_hash_table_insert(servers, (gpointer)server, sa_arena_make(schedule->arena, guint, 1));
    slot = sa_arena_make(schedule->arena, Slot, 1);
    *slot = (Slot){ schedule, source, .server_reads = server ? g_hash_table_lookup(servers, server) : NULL };
    g_hash_table_insert(slots, (gpointer)source, slot);
    return slot;
}

static void
add_tasks(Schedule *schedule, const GPtrArray *jobs)
{
    SaArena *arena = schedule->arena;
    GHashTable *slots = sa_arena_map(arena, NULL, NULL), *servers = sa_arena_map(arena, g_str_hash, g_str_equal);

    SA_EACH(const SaJob, job, jobs) {
        Task *task = sa_arena_make(arena, Task, 1);

        *task = (Task){ schedule,
                        { schedule->plan, .result = sa_job_prepare(schedule->plan->config, job) },
                        sa_arena_list(arena),
                        .claimed = sa_arena_list(arena) };
        SA_EACH(const SaSourceUse, use, task->run.result->sources) {
            Slot *slot = slot_of(schedule, slots, servers, use->source);

            slot->users++;
            g_ptr_array_add(task->slots, slot);
        }
        g_ptr_array_add(schedule->tasks, task);
    }
}

/* Called without the lock, so that a slow reader of the output holds up no job. */
static void
pass_on(const Schedule *schedule, Task *task)
{
    SaOut *out = schedule->plan->out;

    if (task->thread)
        g_thread_join(task->thread);
    if (task->output) {
        g_string_append_len(out->text, task->output->str, (gssize)task->output->len);
        g_string_free(task->output, TRUE);
    }
    sa_out_flush(out, TRUE);
}

SaStatus
sa_jobs_run(const SaRunOptions *plan, const GPtrArray *jobs)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    Schedule schedule = { plan, arena, .tasks = sa_arena_list(arena) };

    g_mutex_init(&schedule.mutex);
    g_cond_init(&schedule.changed);
    add_tasks(&schedule, jobs);
    g_mutex_lock(&schedule.mutex);
    while (schedule.passed_on < schedule.tasks->len) {
        Task *first = schedule.tasks->pdata[schedule.passed_on], *next = choose_task(&schedule);

        if (next) {
            start_task(&schedule, next);
        } else if (first->state == DONE) {
            g_mutex_unlock(&schedule.mutex);
            pass_on(&schedule, first);
            g_mutex_lock(&schedule.mutex);
            schedule.passed_on++;
        } else {
            g_cond_wait(&schedule.changed, &schedule.mutex);
        }
    }
    g_mutex_unlock(&schedule.mutex);
    g_cond_clear(&schedule.changed);
    g_mutex_clear(&schedule.mutex);
    return schedule.worst;
}
