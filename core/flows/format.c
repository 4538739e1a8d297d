/* Record formats, and how a finding is kept from causing others downstream. */
#include "flows/stage.h"

#include "types/type.h"

#include <string.h>

SaFormat *
sa_format_new(SaAudit *audit, const char *name)
{
    SaFormat *format = sa_arena_make(audit->arena, SaFormat, 1);

    format->name = name;
    format->fields = sa_arena_list(audit->arena);
    return format;
}

SaField *
sa_format_find(SaAudit *audit, SaFormat *format, const char *name)
{
    gpointer rival = NULL;

    SA_EACH(SaField, field, format->fields->len <= SA_COLUMNS_WORTH_A_MAP ? format->fields : NULL)
        if (strcmp(field->name, name) == 0)
            return field;
    if (!format->index) {
        format->index = sa_name_index_new(audit->arena, audit->job->loose);
        SA_EACH(SaField, field, format->fields)
            sa_name_index_add(format->index, field->name, field);
    }
    SaField *field = sa_name_index_find(format->index, name, &rival);
    if (field && rival)
        sa_lookup_report_ambiguous(audit->lookup, sa_path_text(audit->arena, format->name, name, NULL), field->name,
                                   ((const SaField *)rival)->name);
    return field;
}

void
sa_stage_find(SaStage *stage, SaFinding like, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    like.step = stage->step->name;
    stage->failed =
        sa_finding_add(stage->audit, &like, "In %s %s, %s", sa_step_kind_names[stage->step->kind], like.step, text) ||
        stage->failed;
}

void
sa_stage_put(SaStage *stage, SaPlace place, const char *name, const SaType *type)
{
    SaAudit *audit = stage->audit;
    g_autofree char *folded = sa_name_fold(name);
    SaField *field = g_hash_table_lookup(stage->names, folded);

    if (field) {
        sa_stage_find(stage,
                      (SaFinding){ SA_RULE_DUPLICATE_FIELD, .column = name,
                                   .expected = field->type ? field->type->neutral : NULL, type ? type->neutral : NULL,
                                   .place = place },
                      "two fields are named %s. Rename one with AS%s.", name,
                      stage->step->kind == SA_STEP_JOIN ? " in a transform before the join" : "");
        field->type = NULL;
        return;
    }
    field = sa_arena_make(audit->arena, SaField, 1);
    *field = (SaField){ name, type };
    g_ptr_array_add(stage->output->fields, field);
    g_hash_table_insert(stage->names, g_steal_pointer(&folded), field);
}

static gboolean
is_ghost(const SaFormat *format, const char *name)
{
    for (const SaGhost *ghost = format->ghosts; ghost; ghost = ghost->next)
        if (sa_name_equal(ghost->name, name))
            return TRUE;
    return FALSE;
}

void
sa_stage_haunt(SaStage *stage, const char *name)
{
    SaGhost *ghost = sa_arena_make(stage->audit->arena, SaGhost, 1);

    *ghost = (SaGhost){ stage->output->ghosts, name };
    stage->output->ghosts = ghost;
}

void
sa_stage_inherit(SaStage *stage, const SaFormat *input)
{
    if (!stage->output->ghosts)
        stage->output->ghosts = input->ghosts;
    else
        for (const SaGhost *ghost = input->ghosts; ghost; ghost = ghost->next)
            if (!is_ghost(stage->output, ghost->name))
                sa_stage_haunt(stage, ghost->name);
}

gboolean
sa_format_may_have(const SaFormat *format, const char *name)
{
    return format->open || is_ghost(format, name);
}

SaField *
sa_stage_field(SaStage *stage, SaFormat *input, SaPlace place, const char *name)
{
    SaField *field = sa_format_find(stage->audit, input, name);
    SaNearest search = { .name = name };

    if (field || input->open || is_ghost(stage->output, name))
        return field;
    sa_stage_haunt(stage, name);
    SA_EACH(const SaField, other, input->fields->len <= 256 ? input->fields : NULL)
        sa_nearest_offer(&search, other->name);
    sa_stage_find(stage, (SaFinding){ SA_RULE_UNKNOWN_FIELD, .column = name, .place = place }, "%s has no field %s.%s",
                  input->name, name,
                  search.nearest && search.distance <= 2
                      ? sa_arena_printf(stage->audit->arena, " Did you mean %s?", search.nearest)
                      : "");
    return NULL;
}

gboolean
sa_same_data_type(const SaType *a, const SaType *b)
{
    if (a == b)
        return TRUE;
    g_autofree char *x = sa_type_base_name(a);
    g_autofree char *y = sa_type_base_name(b);
    return g_str_equal(x, y);
}
