#include "flows/read.h"

#include "base/text.h"
#include "config/config.h"
#include "flows/terms.h"

#include <string.h>

#define KIND(name) (1U << SA_STEP_##name)
#define PASSING (KIND(FILTER) | KIND(SORT) | KIND(ROUTER) | KIND(CDC))
#define ANY_KIND G_MAXUINT

typedef struct {
    SaArena *arena;
    const SaConfig *config;
    SaNameIndex *steps;
} Reader;

typedef struct Key Key;
struct Key {
    const char *name;
    guint kinds;
    gboolean (*read)(const Reader *reader, const Key *key, SaStep *step, const SaIniEntry *entry, GError **error);
    SaTermsKind terms;
};

/* Reads up to a comma, and moves *at there. */
static SaStepInput *
read_input(const Reader *reader, const char **at, SaPlace place, GError **error)
{
    SaStepInput *input = sa_arena_make(reader->arena, SaStepInput, 1);
    const char *start = *at;
    const gsize length = strcspn(start, ":,");
    const char *name = g_strstrip(sa_arena_text_len(reader->arena, start, length));
    gpointer rival = NULL;

    *at += length + (start[length] == ':');
    if (start[length] == ':' && !(input->table = sa_path_read(reader->arena, at, ",", error)))
        return NULL;
    if (!*name || (input->table && input->table->length > 2)) {
        sa_fail(error, "write a step's name, SOURCE:table or SOURCE:schema.table");
        return NULL;
    }
    input->place = place;
    input->text = g_strstrip(sa_arena_text_len(reader->arena, start, *at - start));
    input->source = input->table ? sa_config_source(reader->config, name, NULL) : NULL;
    input->step = input->table ? NULL : sa_name_index_find(reader->steps, sa_ini_unquote(reader->arena, name), &rival);
    return input;
}

static gboolean
is_pattern(const SaStepInput *input)
{
    return input->table && (input->table->wild[0] || input->table->wild[1]);
}

static gboolean
read_inputs(const Reader *reader, const Key *key G_GNUC_UNUSED, SaStep *step, const SaIniEntry *entry, GError **error)
{
    const char *unquoted = sa_ini_unquote(reader->arena, entry->value);
    gpointer rival = NULL;
    const char *at = sa_name_index_find(reader->steps, unquoted, &rival) ? entry->value : unquoted;

    do {
        SaStepInput *input = read_input(reader, &at, entry->place, error);

        if (!input)
            return sa_locate(error, entry->place);
        if (is_pattern(input) && step->kind != SA_STEP_UNION)
            return sa_fail_at(error, entry->place, "only a union's input may be a pattern");
        g_ptr_array_add(step->inputs, input);
    } while (*at && *++at);
    return TRUE;
}

static gboolean
read_table(const Reader *reader, const Key *key G_GNUC_UNUSED, SaStep *step, const SaIniEntry *entry, GError **error)
{
    const char *at = entry->value;

    if (step->table)
        return sa_fail_at(error, entry->place, "table is repeated");
    if (!(step->table = read_input(reader, &at, entry->place, error)))
        return sa_locate(error, entry->place);
    return (step->table->table && !is_pattern(step->table) && !*at) ||
           sa_fail_at(error, entry->place, "write one table, as SOURCE:table");
}

static gboolean
read_terms(const Reader *reader, const Key *key, SaStep *step, const SaIniEntry *entry, GError **error)
{
    return sa_terms_read(reader->arena, entry->place, entry->value, key->terms, step->terms, error);
}

static gboolean
read_join_key(const Reader *reader, const Key *key G_GNUC_UNUSED, SaStep *step, const SaIniEntry *entry, GError **error)
{
    const char *at = entry->value;
    const SaPath *left = sa_path_read(reader->arena, &at, "=", error), *right = left;

    if (left && *at++)
        right = sa_path_read(reader->arena, &at, "=", error);
    if (!right)
        return sa_locate(error, entry->place);
    if (right != left && *at)
        return sa_fail_at(error, entry->place,
                          "write one pair of fields, as on = left = right, and repeat on for more");
    SaJoinKey *pair = sa_arena_make(reader->arena, SaJoinKey, 1);
    *pair = (SaJoinKey){ entry->place, left->parts[left->length - 1], right->parts[right->length - 1] };
    g_ptr_array_add(step->keys, pair);
    return TRUE;
}

static const Key keys[] = {
    { "input", ANY_KIND, read_inputs, 0 },
    { "inputs", ANY_KIND, read_inputs, 0 },
    { "field", KIND(TRANSFORM), read_terms, SA_TERMS_OUTPUT },
    { "field", KIND(AGGREGATE), read_terms, SA_TERMS_AGGREGATE },
    { "field", PASSING, read_terms, SA_TERMS_NAMED },
    { "group", KIND(AGGREGATE), read_terms, SA_TERMS_OUTPUT },
    { "where", KIND(FILTER) | KIND(ROUTER), read_terms, SA_TERMS_CONDITION },
    { "by", KIND(SORT), read_terms, SA_TERMS_NAMED },
    { "key", KIND(CDC), read_terms, SA_TERMS_NAMED },
    { "on", KIND(JOIN), read_join_key, 0 },
    { "table", KIND(TARGET), read_table, 0 },
};

static gboolean
read_entry(const Reader *reader, SaStep *step, const SaIniEntry *entry, GError **error)
{
    SaNearest search = { .name = entry->key };

    for (const Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++)
        if (key->kinds & 1U << step->kind && g_str_equal(key->name, entry->key))
            return key->read(reader, key, step, entry, error);
    for (const Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++)
        sa_nearest_offer(&search, key->kinds & 1U << step->kind ? key->name : "");
    sa_fail_unknown(error, "key", entry->key, search.nearest);
    return sa_locate(error, entry->place);
}

static const char *
lack_of(const SaStep *step)
{
    if (step->kind == SA_STEP_JOIN)
        return step->inputs->len != 2 ? "two inputs" : !step->keys->len ? "on" : NULL;
    if (step->kind == SA_STEP_UNION)
        return step->inputs->len ? NULL : "inputs";
    if (step->inputs->len != 1)
        return "one input";
    if (step->kind == SA_STEP_TARGET)
        return step->table ? NULL : "table";
    return step->terms->len || PASSING & 1U << step->kind ? NULL : "field";
}

static SaStep *
new_step(const Reader *reader, const SaIniSection *section, guint number, GError **error)
{
    const int kind = sa_word_find(sa_step_kind_names, section->kind);
    gpointer rival = NULL;
    const SaStep *twin = sa_name_index_find(reader->steps, section->name, &rival);
    SaStep *step = sa_arena_make(reader->arena, SaStep, 1);

    if (kind < 0)
        sa_fail_unknown(error, "kind of step", section->kind, sa_nearest_of(section->kind, sa_step_kind_names));
    else if (!*section->name || strpbrk(section->name, ":,"))
        sa_fail(error, "a step needs a name, with no colon or comma: [%s NAME]", section->kind);
    else if (twin)
        sa_fail(error, "the step %s is repeated; it is also at line %u", section->name, twin->place.line);
    else
        *step = (SaStep){ (SaStepKind)kind,
                          section->name,
                          section->place,
                          number,
                          sa_arena_list(reader->arena),
                          sa_arena_list(reader->arena),
                          sa_arena_list(reader->arena),
                          NULL };
    return step->name ? step : NULL;
}

typedef struct {
    SaStep *step;
    guint next_input;
} Visit;

static gboolean
fail_cycle(const GArray *path, const SaStepInput *input, GError **error)
{
    g_autoptr(GString) names = g_string_new(input->step->name);

    for (guint i = path->len; i-- > 0;) {
        g_string_append_printf(names, " -> %s", g_array_index(path, Visit, i).step->name);
        if (g_array_index(path, Visit, i).step == input->step)
            break;
    }
    return sa_fail_at(error, input->place, "the steps form a cycle: %s", names->str);
}

/* Depth first, with a stack of its own, since a chain may be longer than the program's. */
static gboolean
order_steps(const GPtrArray *written, GPtrArray *ordered, GError **error)
{
    enum {
        NEW,
        OPEN,
        DONE
    };
    g_autofree guint8 *states = g_new0(guint8, written->len);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));

    SA_EACH(SaStep, start, written) {
        if (states[start->number] == NEW)
            g_array_append_vals(path, &(Visit){ start, 0 }, 1);
        while (path->len) {
            Visit *visit = &g_array_index(path, Visit, path->len - 1);
            const SaStepInput *input =
                visit->next_input < visit->step->inputs->len ? visit->step->inputs->pdata[visit->next_input++] : NULL;

            states[visit->step->number] = input ? OPEN : DONE;
            if (!input) {
                g_ptr_array_add(ordered, visit->step);
                g_array_set_size(path, path->len - 1);
            } else if (input->step && states[input->step->number] == OPEN) {
                return fail_cycle(path, input, error);
            } else if (input->step && states[input->step->number] == NEW) {
                g_array_append_vals(path, &(Visit){ written->pdata[input->step->number], 0 }, 1);
            }
        }
    }
    return TRUE;
}

static gboolean
read_steps(const Reader *reader, const GPtrArray *sections, GPtrArray *steps, GError **error)
{
    SA_EACH(const SaIniSection, section, sections) {
        SaStep *step = new_step(reader, section, steps->len, error);

        if (!step)
            return sa_locate(error, section->place);
        g_ptr_array_add(steps, step);
        sa_name_index_add(reader->steps, step->name, step);
    }
    SA_EACH(SaStep, step, steps) {
        SA_EACH(const SaIniEntry, entry, ((const SaIniSection *)sections->pdata[step->number])->entries)
            if (!read_entry(reader, step, entry, error))
                return FALSE;
        if (lack_of(step))
            return sa_fail_at(error, step->place, "[%s %s] needs %s", sa_step_kind_names[step->kind], step->name,
                              lack_of(step));
    }
    return TRUE;
}

SaFlow *
sa_flow_read(SaArena *arena, const SaConfig *config, const char *name, GBytes *bytes, GError **error)
{
    const Reader reader = { arena, config, sa_name_index_new(arena, FALSE) };
    const GPtrArray *sections = sa_ini_read(arena, name, bytes, FALSE, error);
    GPtrArray *written = sa_arena_list(arena);
    SaFlow *flow = sa_arena_make(arena, SaFlow, 1);

    *flow = (SaFlow){ name, sa_arena_list(arena) };
    if (sections && !sections->len)
        sa_fail_at(error, (SaPlace){ name, 1 }, "the flow has no step");
    return sections && sections->len && read_steps(&reader, sections, written, error) &&
                   order_steps(written, flow->steps, error)
               ? flow
               : NULL;
}
