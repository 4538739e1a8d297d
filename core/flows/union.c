#include "flows/union.h"

#include "flows/field-collations.h"
#include "flows/field-values.h"
#include "types/type.h"

/* Shards of one catalog share their names and types, so comparing pointers mostly spares making a signature. */
static gboolean
shares_all_fields(const SaFormat *a, const SaFormat *b)
{
    if (a->fields->len != b->fields->len || a->open != b->open)
        return FALSE;
    for (guint i = 0; i < a->fields->len; i++) {
        const SaField *a_field = a->fields->pdata[i];
        const SaField *b_field = b->fields->pdata[i];

        if (a_field->name != b_field->name || a_field->type != b_field->type)
            return FALSE;
    }
    return TRUE;
}

/* Equal for formats that have the same names and data types, in any order. */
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

/* The inputs that have one signature. */
typedef struct {
    SaFormat *first;
    guint count;
} Group;

/* Of several as common, the one that comes first. One that may lack fields is chosen only if all may. */
static SaFormat *
most_common(const GPtrArray *inputs)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    GHashTable *by_signature = sa_arena_map(arena, g_str_hash, g_str_equal);
    GPtrArray *groups = sa_arena_list(arena);
    const SaFormat *previous = NULL;
    Group *group = NULL;

    SA_EACH(SaFormat, input, inputs) {
        if (input->open)
            continue;
        if (!previous || !shares_all_fields(previous, input)) {
            const char *signature = signature_of(arena, input);

            group = g_hash_table_lookup(by_signature, signature);
            if (!group) {
                group = sa_arena_make(arena, Group, 1);
                group->first = input;
                g_hash_table_insert(by_signature, (gpointer)signature, group);
                g_ptr_array_add(groups, group);
            }
        }
        group->count++;
        previous = input;
    }
    Group largest = { .first = inputs->pdata[0], .count = 0 };
    SA_EACH(const Group, each, groups)
        if (each->count > largest.count)
            largest = *each;
    return largest.first;
}

static SaFinding
finding_about(SaRuleId rule, const SaFormat *input, SaPlace place, const char *field)
{
    SaFinding finding = { .rule = rule, .table = input->name, .column = field, .place = place };

    if (input->table) {
        finding.schema = input->table->schema;
        finding.table = input->table->name;
    }
    return finding;
}

/* The fields of one format that another lacks, other than through a finding upstream. */
static GPtrArray *
fields_missing_from(const SaStage *stage, SaFormat *other, const SaFormat *format)
{
    GPtrArray *missing = sa_arena_list(stage->audit->arena);

    SA_EACH(SaField, field, format->fields) {
        if (!field->type || sa_format_find(stage->audit, other, field->name))
            continue;
        if (!sa_stage_explains_missing(stage, other, field->name))
            g_ptr_array_add(missing, field);
    }
    return missing;
}

static const char *
names_text(SaArena *arena, const GPtrArray *fields)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    SA_EACH(const SaField, field, fields)
        g_ptr_array_add(names, (gpointer)field->name);
    return sa_shorten(arena, sa_list_join(arena, names, ", "));
}

static const char *
difference_text(SaArena *arena, const GPtrArray *lacking, const GPtrArray *extra)
{
    if (extra->len == 0)
        return sa_arena_printf(arena, "lacks %s", names_text(arena, lacking));
    if (lacking->len == 0)
        return sa_arena_printf(arena, "adds %s", names_text(arena, extra));
    return sa_arena_printf(arena, "lacks %s and adds %s", names_text(arena, lacking), names_text(arena, extra));
}

static void
judge_names(SaStage *stage, SaFormat *usual, SaFormat *input, SaPlace place)
{
    SaArena *arena = stage->audit->arena;
    const GPtrArray *lacking = fields_missing_from(stage, input, usual);
    const GPtrArray *extra = fields_missing_from(stage, usual, input);

    if (lacking->len == 0 && extra->len == 0)
        return;
    SA_EACH(const SaField, field, extra)
        sa_stage_note_missing(stage, field->name);
    SA_EACH(const SaField, field, lacking)
        sa_format_find(stage->audit, stage->output, field->name)->type = NULL;
    if (input->fields->len != usual->fields->len) {
        SaFinding finding = finding_about(SA_RULE_UNION_FIELD_COUNT, input, place, NULL);

        finding.expected = sa_arena_printf(arena, "%u", usual->fields->len);
        finding.actual = sa_arena_printf(arena, "%u", input->fields->len);
        finding.identity = finding.actual;
        sa_stage_report(stage, finding, "%s has %s, but %s has %u: it %s.", input->name,
                        sa_count_text(arena, input->fields->len, "field"), usual->name, usual->fields->len,
                        difference_text(arena, lacking, extra));
        return;
    }
    for (guint i = 0; i < MIN(lacking->len, extra->len); i++) {
        const SaField *expected = lacking->pdata[i];
        const SaField *actual = extra->pdata[i];
        SaFinding finding = finding_about(SA_RULE_UNION_FIELD_NAME, input, place, actual->name);

        finding.expected = expected->name;
        finding.actual = actual->name;
        finding.identity = expected->name;
        sa_stage_report(stage, finding, "%s has %s (%s) where %s has %s (%s). Rename it with AS.", input->name,
                        actual->name, sa_shorten(arena, actual->type->neutral), usual->name, expected->name,
                        sa_shorten(arena, expected->type->neutral));
    }
}

/* In shards it is at the same position. */
static const SaField *
find_counterpart(SaAudit *audit, SaFormat *input, const SaField *expected, guint position)
{
    if (position < input->fields->len) {
        const SaField *field = input->fields->pdata[position];

        if (field->name == expected->name)
            return field;
    }
    return sa_format_find(audit, input, expected->name);
}

/* The server mixes collations in the order of the inputs. Once they give none, the field is not judged again. */
static void
add_collation(SaStage *stage, SaPlace place, SaField *output, const SaField *field, gboolean *has_conflict)
{
    if (*has_conflict || !field->collated_as)
        return;
    output->collated_as =
        sa_stage_mix_collations(stage, place, output->name, output->collated_as, field->collated_as, SA_TEXTS_IN_UNION);
    *has_conflict = !output->collated_as;
}

static void
add_nulls(SaField *output, const SaField *field)
{
    if (field->nullable)
        output->nullable = TRUE;
    if (field->has_null_literal)
        output->has_null_literal = TRUE;
}

/* Returns whether the input has each of the usual fields. */
static gboolean
judge_types(SaStage *stage, const SaFormat *usual, SaFormat *input, SaPlace place, gboolean *collation_conflicts)
{
    SaAudit *audit = stage->audit;
    gboolean has_all = TRUE;

    for (guint i = 0; i < usual->fields->len; i++) {
        const SaField *expected = usual->fields->pdata[i];
        const SaField *actual = find_counterpart(audit, input, expected, i);
        SaField *output = stage->output->fields->pdata[i];

        if (!actual) {
            has_all = FALSE;
            if (!input->open)
                output->nullable = TRUE;
            continue;
        }
        add_nulls(output, actual);
        add_collation(stage, place, output, actual, &collation_conflicts[i]);
        if (!actual->type || !expected->type) {
            output->type = NULL;
            continue;
        }
        if (sa_same_data_type(actual->type, expected->type)) {
            if (output->type && actual->type != expected->type)
                output->type = sa_lattice_join(audit->lattice, output->type, actual->type);
            sa_field_add_values(audit, output, actual);
            continue;
        }
        output->type = NULL;
        SaFinding finding = finding_about(SA_RULE_UNION_FIELD_TYPE, input, place, actual->name);
        finding.expected = expected->type->neutral;
        finding.actual = actual->type->neutral;
        finding.identity = sa_arena_printf(audit->arena, "%s\n%s", finding.expected, finding.actual);
        sa_stage_report(stage, finding, "%s of %s is %s, but %s of %s is %s. Alter it, or cast it first.", actual->name,
                        input->name, sa_shorten(audit->arena, finding.actual), expected->name, usual->name,
                        sa_shorten(audit->arena, finding.expected));
    }
    return has_all;
}

void
sa_judge_union(SaStage *stage, const GPtrArray *inputs, const GPtrArray *named_by)
{
    SaFormat *usual = most_common(inputs);
    g_autofree gboolean *collation_conflicts = g_new0(gboolean, usual->fields->len);

    SA_EACH(const SaField, field, usual->fields) {
        SaField *copy = sa_field_copy(stage->audit, field);

        copy->collated_as = NULL;
        g_ptr_array_add(stage->output->fields, copy);
    }
    stage->output->open = usual->open;
    for (guint i = 0; i < inputs->len; i++) {
        SaFormat *input = inputs->pdata[i];
        const SaStepInput *written = named_by->pdata[i];
        const gboolean has_all = judge_types(stage, usual, input, written->place, collation_conflicts);

        if (!has_all || input->fields->len != usual->fields->len)
            judge_names(stage, usual, input, written->place);
    }
}
