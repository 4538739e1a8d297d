/* Carrying the record format through a flow's steps, from its tables to its targets. */
#include "flows/judge.h"

#include "flows/stage.h"

#include <string.h>

typedef struct {
    SaAudit *audit;
    const SaFlow *flow;
    SaFormat **outputs; /* By the step's number. */
} Judge;

static SaFormat *
format_of_table(SaAudit *audit, const SaStepInput *input, const SaTable *table)
{
    SaFormat *format =
        sa_format_new(audit, sa_arena_printf(audit->arena, "%s:%s", input->source->section.name, table->name));
    SaField *field = sa_arena_make(audit->arena, SaField, table->columns->len);

    format->table = table;
    format->open = table->unreadable != NULL;
    SA_EACH(const SaColumn, column, table->columns) {
        *field = (SaField){ column->name, column->type };
        g_ptr_array_add(format->fields, field++);
    }
    return format;
}

static void
report_unknown(SaStage *stage, const SaStepInput *input)
{
    const SaPath *path = input->table;

    if (!sa_audit_first_time(stage->audit, g_strdup_printf("input %s\n%s", input->place.file, input->text)))
        return;
    const SaFinding like = { SA_RULE_UNKNOWN_INPUT, .table = path ? path->parts[path->length - 1] : NULL,
                             .expected = input->text, .identity = input->text, .place = input->place };
    sa_stage_find(stage, like, "%s names %s.", input->text,
                  !path            ? "no step; a table is written SOURCE:table"
                  : !input->source ? "a source that jobs.ini lacks"
                                   : "no table");
}

/* Adds the tables that it names. FALSE if there may be others, or there is none. */
static gboolean
find_tables(SaStage *stage, const SaStepInput *input, GPtrArray *tables)
{
    const SaCatalog *catalog = sa_result_catalog(stage->audit->result, input->source);
    const SaPath *path = input->table;
    const SaTable *table = NULL;
    SaFound found = input->source ? SA_UNSURE : SA_ABSENT;

    if (catalog && (path->wild[0] || path->wild[1])) {
        SA_EACH(SaTable, each, catalog->tables)
            if (sa_path_part_matches(path, path->length - 1, each->name) &&
                (path->length == 1 || sa_path_part_matches(path, 0, each->schema)) &&
                !sa_coverage_skips(stage->audit->coverage, each))
                g_ptr_array_add(tables, each);
        found = sa_catalog_may_hide(catalog, NULL) ? SA_UNSURE : tables->len ? SA_FOUND : SA_ABSENT;
    } else if (catalog) {
        found = sa_lookup_table(stage->audit->lookup, catalog, path->length > 1 ? path->parts[0] : NULL,
                                path->parts[path->length - 1], &table);
        if (found == SA_FOUND)
            g_ptr_array_add(tables, (gpointer)table);
    }
    if (found == SA_ABSENT && (!catalog || catalog->tables->len))
        report_unknown(stage, input);
    return found == SA_FOUND;
}

/* Adds at least one format. */
static void
add_formats(const Judge *judge, SaStage *stage, const SaStepInput *input, GPtrArray *formats)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new();

    if (input->step) {
        g_ptr_array_add(formats, judge->outputs[input->step->number]);
        return;
    }
    const gboolean whole = find_tables(stage, input, tables);
    SA_EACH(const SaTable, table, tables)
        g_ptr_array_add(formats, format_of_table(judge->audit, input, table));
    if (!whole) {
        SaFormat *unknown = sa_format_new(judge->audit, input->text);

        unknown->open = TRUE;
        g_ptr_array_add(formats, unknown);
    }
}

static gboolean
is_grouped(const SaStage *stage, const SaTerm *term)
{
    SA_EACH(const SaTerm, other,
            stage->step->kind == SA_STEP_AGGREGATE && term->expression->field ? stage->step->terms : NULL) {
        if (other == term)
            return FALSE;
        if (other->expression && other->expression->field && sa_name_equal(other->name, term->name) &&
            sa_name_equal(other->expression->field, term->expression->field))
            return TRUE;
    }
    return FALSE;
}

static void
judge_outputs(SaStage *stage, SaFormat *input)
{
    SA_EACH(const SaTerm, term, stage->step->terms) {
        SA_EACH(const SaField, field, term->expression ? NULL : input->fields)
            sa_stage_put(stage, term->place, field->name, field->type);
        stage->output->open = stage->output->open || (!term->expression && input->open);
        if (term->expression && !is_grouped(stage, term))
            sa_stage_put(stage, term->place, term->name, sa_expression_type(stage, input, term));
    }
}

static void
pass_on(SaStage *stage, SaFormat *input)
{
    stage->output->fields = input->fields;
    stage->output->open = input->open;
    SA_EACH(const SaTerm, term, stage->step->terms)
        if (term->expression)
            sa_expression_type(stage, input, term);
    stage->output->index = input->index;
}

/* FALSE if the table lacks the field. */
static gboolean
judge_target_field(SaStage *stage, const SaTable *table, const SaField *field, GHashTable *filled)
{
    SaAudit *audit = stage->audit;
    const SaColumn *column = NULL;
    const SaFound found = sa_lookup_column(audit->lookup, table, field->name, &column);
    SaFinding like = {
        SA_RULE_TARGET_FORMAT, .schema = table->schema, table->name, field->name, .place = stage->step->table->place,
        stage->step->name
    };

    g_hash_table_add(filled, (gpointer)column);
    if (!field->type || found == SA_UNSURE)
        return found == SA_FOUND;
    like.expected = field->type->native;
    if (found == SA_ABSENT) {
        sa_stage_find(stage, like, "%s has no column for the field %s (%s). Add one, or drop or rename the field.",
                      stage->step->table->text, field->name, sa_shorten(audit->arena, like.expected));
        return FALSE;
    }
    const SaVerdict *verdict = sa_audit_judge_types(audit, field->type, column->type, table, column);
    like.actual = column->type->native;
    if (sa_verdict_is_safe(verdict)) {
        sa_audit_accept_verdict(audit, verdict, &like, (SaColumnOf){ table, column });
        return TRUE;
    }
    like.rule = verdict->outcome == SA_UNDECIDED ? SA_RULE_TYPE_UNKNOWN : like.rule;
    like.verdict = verdict;
    like.cause = verdict->cause_text;
    sa_stage_find(stage, like, "%s may not fit %s.%s: %s", field->name, stage->step->table->text, column->name,
                  verdict->advice);
    return TRUE;
}

static void
judge_target(SaStage *stage, SaFormat *input)
{
    g_autoptr(GHashTable) filled = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    gboolean all_placed = TRUE;

    pass_on(stage, input);
    if (!find_tables(stage, stage->step->table, tables))
        return;
    const SaTable *table = tables->pdata[0];
    SA_EACH(const SaField, field, input->fields)
        all_placed = judge_target_field(stage, table, field, filled) && all_placed;
    /* Where a field has no column, an unfilled column is most likely the same misspelling. */
    SA_EACH(const SaColumn, column, all_placed && !(table->flags & SA_TABLE_VIEW) ? table->columns : NULL)
        if ((column->flags & (SA_COLUMN_NOT_NULL | SA_COLUMN_FILLED)) == SA_COLUMN_NOT_NULL &&
            !g_hash_table_contains(filled, column) && !sa_format_may_have(input, column->name))
            sa_stage_find(stage,
                          (SaFinding){ SA_RULE_TARGET_FORMAT, .schema = table->schema, table->name, column->name,
                                       .actual = column->type->native, .cause = "not null",
                                       .place = stage->step->table->place },
                          "no field fills %s.%s, which is NOT NULL with no default. Add the field, or a default.",
                          stage->step->table->text, column->name);
}

static void
judge_step(const Judge *judge, const SaStep *step)
{
    SaAudit *audit = judge->audit;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(GPtrArray) named_by = g_ptr_array_new();
    SaStage stage = { audit, step, sa_format_new(audit, step->name), names, FALSE };

    SA_EACH(SaStepInput, input, step->inputs)
        for (add_formats(judge, &stage, input, inputs); named_by->len < inputs->len;)
            g_ptr_array_add(named_by, input);
    SA_EACH(const SaFormat, input, inputs)
        sa_stage_inherit(&stage, input);
    if (step->kind == SA_STEP_UNION)
        sa_judge_union(&stage, inputs, named_by);
    else if (step->kind == SA_STEP_JOIN)
        sa_judge_join(&stage, inputs->pdata[0], inputs->pdata[1]);
    else if (step->kind == SA_STEP_TARGET)
        judge_target(&stage, inputs->pdata[0]);
    else
        (step->kind == SA_STEP_TRANSFORM || step->kind == SA_STEP_AGGREGATE ? judge_outputs
                                                                            : pass_on)(&stage, inputs->pdata[0]);
    judge->outputs[step->number] = stage.output;
    SaStepFormat *format = sa_arena_make(audit->arena, SaStepFormat, 1);
    *format = (SaStepFormat){ judge->flow, step, stage.output->fields, stage.output->open, stage.failed };
    g_ptr_array_add(audit->result->formats, format);
}

void
sa_judge_flow(SaAudit *audit, const SaFlow *flow)
{
    const Judge judge = { audit, flow, sa_arena_make(audit->arena, SaFormat *, flow->steps->len) };

    SA_EACH(const SaStep, step, flow->steps)
        judge_step(&judge, step);
}
