#include "flows/read.h"

#include "base/text.h"
#include "flows/order.h"
#include "flows/terms.h"

#include <string.h>

#define KIND(name) (1U << SA_STEP_##name)
#define KINDS_THAT_PASS_INPUT_ON (KIND(FILTER) | KIND(SORT) | KIND(ROUTER) | KIND(CDC))
#define ANY_KIND G_MAXUINT

typedef struct {
    SaArena *arena;
    const SaConfig *config;
    SaNameIndex *steps;
} Reader;

typedef struct {
    const char *name;
    guint kinds; /* Of the steps that have this key. */
    /* If this is NULL, the value is a list of terms. */
    gboolean (*read)(const Reader *reader, SaStep *step, const SaIniEntry *entry, GError **error);
    SaTermsKind terms;
} Key;

static gboolean
is_of_kind(const SaStep *step, guint kinds)
{
    return (kinds & (1U << step->kind)) != 0;
}

static const SaStep *
find_step(const Reader *reader, const char *name)
{
    gpointer rival = NULL;

    return sa_name_index_find(reader->steps, name, &rival);
}

/* Reads up to a comma, and moves *at there. */
static SaStepInput *
read_input(const Reader *reader, const char **at, SaPlace place, GError **error)
{
    SaStepInput *input = sa_arena_make(reader->arena, SaStepInput, 1);
    const char *start = *at;
    const gsize length = strcspn(start, ":,");
    const char *name = g_strstrip(sa_arena_text_len(reader->arena, start, length));

    *at += length;
    if (**at == ':') {
        *at += 1;
        input->table = sa_path_read(reader->arena, at, ",", error);
        if (!input->table)
            return NULL;
        input->source = sa_config_source(reader->config, name, NULL);
    } else {
        input->step = find_step(reader, sa_ini_unquote(reader->arena, name));
    }
    if (*name == '\0' || (input->table && input->table->length > 2)) {
        sa_fail(error, "write a step's name, SOURCE:table or SOURCE:schema.table");
        return NULL;
    }
    input->place = place;
    input->text = g_strstrip(sa_arena_text_len(reader->arena, start, *at - start));
    return input;
}

static gboolean
read_inputs(const Reader *reader, SaStep *step, const SaIniEntry *entry, GError **error)
{
    const char *at = sa_ini_unquote(reader->arena, entry->value);

    /* Quotes may be around the whole list, or belong to the name of one step. */
    if (find_step(reader, at))
        at = entry->value;
    do {
        SaStepInput *input = read_input(reader, &at, entry->place, error);

        if (!input)
            return FALSE;
        if (sa_step_input_is_pattern(input) && step->kind != SA_STEP_UNION)
            return sa_fail(error, "only a union's input may be a pattern");
        g_ptr_array_add(step->inputs, input);
        if (*at == ',')
            at++;
    } while (*at != '\0');
    return TRUE;
}

static gboolean
read_table(const Reader *reader, SaStep *step, const SaIniEntry *entry, GError **error)
{
    const char *at = entry->value;

    if (step->table)
        return sa_fail(error, "table is repeated");
    step->table = read_input(reader, &at, entry->place, error);
    if (!step->table)
        return FALSE;
    if (!step->table->table || sa_step_input_is_pattern(step->table) || *at != '\0')
        return sa_fail(error, "write one table, as SOURCE:table");
    return TRUE;
}

/* Reads up to an equals sign, and moves *at there. What comes before a dot is ignored. */
static const char *
read_key_field(const Reader *reader, const char **at, GError **error)
{
    const SaPath *path = sa_path_read(reader->arena, at, "=", error);

    return path ? path->parts[path->length - 1] : NULL;
}

static gboolean
read_join_key(const Reader *reader, SaStep *step, const SaIniEntry *entry, GError **error)
{
    SaJoinKey *key = sa_arena_make(reader->arena, SaJoinKey, 1);
    const char *at = entry->value;

    key->place = entry->place;
    key->left = read_key_field(reader, &at, error);
    if (!key->left)
        return FALSE;
    key->right = key->left;
    if (*at == '=') {
        at++;
        key->right = read_key_field(reader, &at, error);
        if (!key->right)
            return FALSE;
    }
    if (*at != '\0')
        return sa_fail(error, "write one pair of fields, as on = left = right, and repeat on for more");
    g_ptr_array_add(step->keys, key);
    return TRUE;
}

static gboolean
read_join_type(const Reader *reader, SaStep *step, const SaIniEntry *entry, GError **error)
{
    static const char *const names[] = {
        [SA_JOIN_INNER] = "inner", [SA_JOIN_LEFT] = "left", [SA_JOIN_RIGHT] = "right", [SA_JOIN_FULL] = "full", NULL,
    };
    const int type = sa_word_find(names, sa_ini_unquote(reader->arena, entry->value));

    if (step->has_join_type)
        return sa_fail(error, "type is repeated");
    if (type < 0)
        return sa_fail(error, "the type of a join is inner, left, right or full");
    step->join_type = (SaJoinType)type;
    step->has_join_type = TRUE;
    return TRUE;
}

static const Key keys[] = {
    { .name = "input", .kinds = ANY_KIND, .read = read_inputs },
    { .name = "inputs", .kinds = ANY_KIND, .read = read_inputs },
    { .name = "field", .kinds = KIND(TRANSFORM), .terms = SA_TERMS_OUTPUT },
    { .name = "field", .kinds = KIND(AGGREGATE), .terms = SA_TERMS_AGGREGATE },
    { .name = "field", .kinds = KINDS_THAT_PASS_INPUT_ON, .terms = SA_TERMS_NAMED },
    { .name = "group", .kinds = KIND(AGGREGATE), .terms = SA_TERMS_OUTPUT },
    { .name = "where", .kinds = KIND(FILTER) | KIND(ROUTER), .terms = SA_TERMS_CONDITION },
    { .name = "by", .kinds = KIND(SORT), .terms = SA_TERMS_NAMED },
    { .name = "key", .kinds = KIND(CDC), .terms = SA_TERMS_NAMED },
    { .name = "on", .kinds = KIND(JOIN), .read = read_join_key },
    { .name = "type", .kinds = KIND(JOIN), .read = read_join_type },
    { .name = "table", .kinds = KIND(TARGET), .read = read_table },
};

static const Key *
find_key(const SaStep *step, const char *name, GError **error)
{
    SaNearest search = { .name = name };

    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (is_of_kind(step, keys[i].kinds) && g_str_equal(keys[i].name, name))
            return &keys[i];
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (is_of_kind(step, keys[i].kinds))
            sa_nearest_offer(&search, keys[i].name);
    sa_fail_unknown(error, "key", name, search.nearest);
    return NULL;
}

static gboolean
read_entry(const Reader *reader, SaStep *step, const SaIniEntry *entry, GError **error)
{
    const Key *key = find_key(step, entry->key, error);

    if (!key)
        return sa_locate(error, entry->place);
    if (g_str_equal(key->name, "group"))
        step->has_groups = TRUE;
    if (!key->read)
        return sa_terms_read(reader->arena, entry->place, entry->value, key->terms, step->terms, error);
    if (!key->read(reader, step, entry, error))
        return sa_locate(error, entry->place);
    return TRUE;
}

/* NULL if the step is complete. */
static const char *
what_is_missing(const SaStep *step)
{
    if (step->kind == SA_STEP_UNION)
        return step->inputs->len == 0 ? "inputs" : NULL;
    if (step->kind == SA_STEP_JOIN) {
        if (step->inputs->len != 2)
            return "two inputs";
        return step->keys->len == 0 ? "on" : NULL;
    }
    if (step->inputs->len != 1)
        return "one input";
    if (step->kind == SA_STEP_TARGET)
        return step->table ? NULL : "table";
    if (is_of_kind(step, KINDS_THAT_PASS_INPUT_ON))
        return NULL;
    return step->terms->len == 0 ? "field" : NULL;
}

static gboolean
read_entries(const Reader *reader, SaStep *step, const SaIniSection *section, GError **error)
{
    SA_EACH(const SaIniEntry, entry, section->entries)
        if (!read_entry(reader, step, entry, error))
            return FALSE;
    const char *missing = what_is_missing(step);
    if (missing)
        return sa_fail_at(error, step->place, "[%s %s] needs %s", sa_step_kind_names[step->kind], step->name, missing);
    return TRUE;
}

static gboolean
add_step(const Reader *reader, const SaIniSection *section, GPtrArray *steps, GError **error)
{
    const int kind = sa_word_find(sa_step_kind_names, section->kind);
    const SaStep *same_name = find_step(reader, section->name);

    if (kind < 0) {
        sa_fail_unknown(error, "kind of step", section->kind, sa_nearest_of(section->kind, sa_step_kind_names));
        return FALSE;
    }
    if (*section->name == '\0' || strpbrk(section->name, ":,"))
        return sa_fail(error, "a step needs a name, with no colon or comma: [%s NAME]", section->kind);
    if (same_name)
        return sa_fail(error, "the step %s is repeated; it is also at line %u", section->name, same_name->place.line);
    SaStep *step = sa_arena_make(reader->arena, SaStep, 1);
    *step = (SaStep){
        .kind = (SaStepKind)kind,
        .name = section->name,
        .place = section->place,
        .number = steps->len,
        .inputs = sa_arena_list(reader->arena),
        .terms = sa_arena_list(reader->arena),
        .keys = sa_arena_list(reader->arena),
    };
    g_ptr_array_add(steps, step);
    sa_name_index_add(reader->steps, step->name, step);
    return TRUE;
}

/* All names are read first, since an input may name a later step. */
static gboolean
read_steps(const Reader *reader, const GPtrArray *sections, GPtrArray *steps, GError **error)
{
    SA_EACH(const SaIniSection, section, sections)
        if (!add_step(reader, section, steps, error))
            return sa_locate(error, section->place);
    SA_EACH(SaStep, step, steps)
        if (!read_entries(reader, step, sections->pdata[step->number], error))
            return FALSE;
    return TRUE;
}

SaFlow *
sa_flow_read(SaArena *arena, const SaConfig *config, const char *name, GBytes *bytes, GError **error)
{
    const Reader reader = { .arena = arena, .config = config, .steps = sa_name_index_new(arena, FALSE) };
    const GPtrArray *sections = sa_ini_read(arena, name, bytes, FALSE, error);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();

    if (!sections)
        return NULL;
    if (sections->len == 0) {
        sa_fail_at(error, (SaPlace){ .file = name, .line = 1 }, "the flow has no step");
        return NULL;
    }
    if (!read_steps(&reader, sections, steps, error))
        return NULL;
    SaFlow *flow = sa_arena_make(arena, SaFlow, 1);
    *flow = (SaFlow){ .file = name, .steps = sa_arena_list(arena) };
    if (!sa_steps_order(steps, flow->steps, error))
        return NULL;
    return flow;
}
