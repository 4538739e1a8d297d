/* Unions: every input has the count, names and data types of the most common format. */
#include "flows/stage.h"

#include "types/type.h"

#include <string.h>

/* Shards of one catalog share their names and types, so this mostly spares the signature. */
static gboolean
is_twin(const SaFormat *a, const SaFormat *b)
{
    gboolean same = a->fields->len == b->fields->len && a->open == b->open;

    for (guint i = 0; same && i < a->fields->len; i++)
        same = memcmp(a->fields->pdata[i], b->fields->pdata[i], sizeof(SaField)) == 0;
    return same;
}

static const char *
signature_of(SaArena *arena, const SaFormat *format)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);

    SA_EACH(const SaField, field, format->fields) {
        g_autofree char *name = sa_name_fold(field->name);
        g_autofree char *type = field->type ? sa_type_base_name(field->type) : NULL;

        g_ptr_array_add(lines, g_strjoin("\t", name, type, NULL));
    }
    g_ptr_array_sort(lines, sa_compare_texts);
    return sa_list_join(arena, lines, "\n");
}

/* Of several as common, the one that comes first. One that may lack fields counts only if all may. */
static SaFormat *
most_common(const GPtrArray *inputs)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    GHashTable *counts = sa_arena_map(arena, g_str_hash, g_str_equal);
    guint **tallies = sa_arena_make(arena, guint *, inputs->len);
    guint best = 0;

    for (guint i = 0; i < inputs->len; i++) {
        const SaFormat *input = inputs->pdata[i];
        const char *signature = i && is_twin(inputs->pdata[i - 1], input) ? NULL
                                : input->open                             ? "?"
                                                                          : signature_of(arena, input);

        tallies[i] = signature ? g_hash_table_lookup(counts, signature) : tallies[i - 1];
        if (!tallies[i])
            g_hash_table_insert(counts, (gpointer)signature, tallies[i] = sa_arena_make(arena, guint, 1));
        *tallies[i] += !input->open;
    }
    for (guint i = 0; i < inputs->len; i++)
        best = *tallies[i] > *tallies[best] ? i : best;
    return inputs->pdata[best];
}

static SaFinding
finding_of(SaRuleId rule, const SaFormat *input, SaPlace place, const char *field)
{
    return (SaFinding){ rule, .schema = input->table ? input->table->schema : NULL,
                        input->table ? input->table->name : input->name, field, .place = place };
}

/* The names of one format's fields that another lacks. */
static GPtrArray *
strangers_in(SaAudit *audit, const SaFormat *format, SaFormat *other)
{
    GPtrArray *names = sa_arena_list(audit->arena);

    SA_EACH(const SaField, field, format->fields)
        if (field->type && !sa_format_find(audit, other, field->name) && !sa_format_may_have(other, field->name))
            g_ptr_array_add(names, (gpointer)field->name);
    return names;
}

static void
judge_names(SaStage *stage, SaFormat *usual, SaFormat *input, SaPlace place)
{
    SaAudit *audit = stage->audit;
    const GPtrArray *lacking = strangers_in(audit, usual, input), *extra = strangers_in(audit, input, usual);

    SA_EACH(const char, name, extra)
        sa_stage_haunt(stage, name);
    SA_EACH(const char, name, lacking)
        sa_format_find(audit, stage->output, name)->type = NULL;
    if (input->fields->len != usual->fields->len && lacking->len + extra->len) {
        SaFinding like = finding_of(SA_RULE_UNION_FIELD_COUNT, input, place, NULL);

        like.expected = sa_arena_printf(audit->arena, "%u", usual->fields->len);
        like.identity = like.actual = sa_arena_printf(audit->arena, "%u", input->fields->len);
        sa_stage_find(stage, like, "%s has %s, but %s has %u: it %s%s%s%s%s.", input->name,
                      sa_count_text(audit->arena, input->fields->len, "field"), usual->name, usual->fields->len,
                      lacking->len ? "lacks " : "", sa_shorten(audit->arena, sa_list_join(audit->arena, lacking, ", ")),
                      lacking->len && extra->len ? " and " : "", extra->len ? "adds " : "",
                      sa_shorten(audit->arena, sa_list_join(audit->arena, extra, ", ")));
        return;
    }
    for (guint i = 0; i < MIN(lacking->len, extra->len); i++) {
        SaFinding like = finding_of(SA_RULE_UNION_FIELD_NAME, input, place, extra->pdata[i]);

        like.identity = like.expected = lacking->pdata[i];
        like.actual = extra->pdata[i];
        sa_stage_find(stage, like, "%s has %s (%s) where %s has %s (%s). Rename it with AS.", input->name, like.actual,
                      sa_shorten(audit->arena, sa_format_find(audit, input, like.actual)->type->neutral), usual->name,
                      like.expected,
                      sa_shorten(audit->arena, sa_format_find(audit, usual, like.expected)->type->neutral));
    }
}

/* Returns whether the input has each of the usual fields. */
static gboolean
judge_types(SaStage *stage, const SaFormat *usual, SaFormat *input, SaPlace place)
{
    SaAudit *audit = stage->audit;
    guint shared = 0;

    for (guint i = 0; i < usual->fields->len; i++) {
        const SaField *model = usual->fields->pdata[i],
                      *field = i < input->fields->len ? input->fields->pdata[i] : NULL;
        SaField *output = stage->output->fields->pdata[i];

        g_assert(model);
        field = field && field->name == model->name ? field : sa_format_find(audit, input, model->name);
        shared += field != NULL;
        if (!field || field->type == model->type)
            continue;
        const gboolean same = field->type && model->type && sa_same_data_type(field->type, model->type);
        output->type = same && output->type ? sa_lattice_join(audit->lattice, output->type, field->type) : NULL;
        if (same || !field->type || !model->type)
            continue;
        SaFinding like = finding_of(SA_RULE_UNION_FIELD_TYPE, input, place, field->name);
        like.expected = model->type->neutral;
        like.actual = field->type->neutral;
        like.identity = sa_arena_printf(audit->arena, "%s\n%s", like.expected, like.actual);
        sa_stage_find(stage, like, "%s of %s is %s, but %s of %s is %s. Alter it, or cast it first.", field->name,
                      input->name, sa_shorten(audit->arena, like.actual), model->name, usual->name,
                      sa_shorten(audit->arena, like.expected));
    }
    return shared == usual->fields->len;
}

void
sa_judge_union(SaStage *stage, const GPtrArray *inputs, const GPtrArray *named_by)
{
    SaFormat *usual = most_common(inputs);

    SA_EACH(const SaField, field, usual->fields)
        g_ptr_array_add(stage->output->fields,
                        memcpy(sa_arena_make(stage->audit->arena, SaField, 1), field, sizeof(*field)));
    stage->output->open = usual->open;
    for (guint i = 0; i < inputs->len; i++) {
        SaFormat *input = inputs->pdata[i];
        const SaPlace place = ((const SaStepInput *)named_by->pdata[i])->place;

        if (!judge_types(stage, usual, input, place) || input->fields->len != usual->fields->len)
            judge_names(stage, usual, input, place);
    }
}
