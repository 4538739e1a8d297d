/* Depth first, with a stack of its own, since a chain of steps may be deeper than the program's. */
#include "flows/order.h"

#include "base/error.h"

typedef enum {
    NOT_VISITED,
    ON_THE_PATH,
    ORDERED,
} State;

typedef struct {
    State state;
    guint next_input;
} Progress;

static gboolean
fail_cycle(const GPtrArray *path, const SaStepInput *input, GError **error)
{
    g_autoptr(GString) names = g_string_new(input->step->name);

    for (guint i = path->len; i > 0; i--) {
        const SaStep *step = path->pdata[i - 1];

        g_string_append_printf(names, " -> %s", step->name);
        if (step == input->step)
            break;
    }
    return sa_fail_at(error, input->place, "the steps form a cycle: %s", names->str);
}

/* all_progress is by the step's number. */
static gboolean
order_from(SaStep *start, Progress *all_progress, GPtrArray *ordered, GError **error)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();

    g_ptr_array_add(path, start);
    while (path->len > 0) {
        SaStep *step = path->pdata[path->len - 1];
        Progress *progress = &all_progress[step->number];

        if (progress->next_input == step->inputs->len) {
            progress->state = ORDERED;
            g_ptr_array_add(ordered, step);
            g_ptr_array_remove_index(path, path->len - 1);
            continue;
        }
        const SaStepInput *input = step->inputs->pdata[progress->next_input];
        progress->next_input++;
        progress->state = ON_THE_PATH;
        if (!input->step)
            continue;
        const State input_state = all_progress[input->step->number].state;
        if (input_state == ON_THE_PATH)
            return fail_cycle(path, input, error);
        if (input_state == NOT_VISITED)
            g_ptr_array_add(path, (gpointer)input->step);
    }
    return TRUE;
}

gboolean
sa_steps_order(const GPtrArray *steps, GPtrArray *ordered, GError **error)
{
    g_autofree Progress *all_progress = g_new0(Progress, steps->len);

    SA_EACH(SaStep, step, steps) {
        if (all_progress[step->number].state == ORDERED)
            continue;
        if (!order_from(step, all_progress, ordered, error))
            return FALSE;
    }
    return TRUE;
}
