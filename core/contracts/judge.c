#include "contracts/judge.h"

#include "contracts/stated-types.h"
#include "rules/accepted.h"
#include "rules/findings.h"

#include <string.h>

typedef struct {
    SaAudit *audit;
    const SaCatalog *catalog;
    SaStatedTypes stated_types;
    const SaExpectation *previous;
    const SaTable *table; /* The previous expectation's; NULL if it is not there to judge. */
} Judge;

/* The file's folder is left out of the id, as that depends on where the program was started. */
static SaFinding
finding_at(SaRuleId rule, SaPlace place, const char *schema, const char *table, const char *column)
{
    g_assert(place.file != NULL);
    const char *slash = strrchr(place.file, '/');

    return (SaFinding){
        .rule = rule,
        .schema = schema,
        .table = table,
        .column = column,
        .identity = slash != NULL ? slash + 1 : place.file,
        .place = place,
    };
}

/* Of the alternatives that were stated. NULL if none could be read. */
static const SaVerdict *
best_verdict(const Judge *judge, const SaStatedType *stated, const SaColumn *column)
{
    const SaVerdict *best = NULL;

    SA_EACH(const SaType, type, stated->alternatives) {
        const SaVerdict *verdict = sa_audit_judge_types(judge->audit, column->type, type, judge->table, column);

        if (best == NULL || verdict->outcome < best->outcome)
            best = verdict;
    }
    return best;
}

/* The finding has no verdict where the stated type could not be read. */
static void
report_other_type(SaAudit *audit, SaFinding *finding, const SaExpectation *expectation, const SaType *type)
{
    const SaVerdict *verdict = finding->verdict;
    const char *stated = sa_shorten(audit->arena, expectation->type);
    const char *actual = sa_shorten(audit->arena, type->native);

    if (verdict != NULL)
        finding->cause = verdict->cause_text;
    else
        finding->identity =
            sa_arena_printf(audit->arena, "%s\n%s\n%s", finding->identity, expectation->type, type->neutral);

    if (verdict != NULL && verdict->causes != 0) {
        g_autofree char *effects = sa_mask_text(verdict->causes, sa_cause_effects, " and ");
        const char *suggestion = expectation->neutral ? sa_shorten(audit->arena, type->neutral) : actual;

        sa_finding_add(audit, finding, "The column is %s, and a reader of %s %s. Expect %s.", actual, stated, effects,
                       suggestion);
    } else if (verdict != NULL || expectation->neutral) {
        sa_finding_add(audit, finding, "The column is %s, not %s.", actual, stated);
    } else {
        sa_finding_add(audit, finding, "The column is %s, not %s, which is no type that is known.", actual, stated);
    }
}

static void
judge_type(Judge *judge, const SaExpectation *expectation, const SaColumn *column)
{
    const SaStatedType *stated = sa_stated_type_read(&judge->stated_types, expectation, column->type);
    const SaTable *table = judge->table;

    if (stated->names_column_type)
        return;

    const SaVerdict *verdict = best_verdict(judge, stated, column);
    SaFinding finding =
        finding_at(SA_RULE_EXPECTED_TYPE_DIFFERS, expectation->place, table->schema, table->name, column->name);

    finding.expected = expectation->type;
    finding.actual = column->type->native;
    if (verdict != NULL && sa_verdict_is_safe(verdict)) {
        sa_audit_accept_verdict(judge->audit, verdict, &finding, (SaColumnOf){ .table = table, .column = column });
    } else if (!sa_spelt_alike(finding.expected, finding.actual)) {
        finding.verdict = verdict;
        report_other_type(judge->audit, &finding, expectation, column->type);
    }
}

/* Once for each file; or, if file is NULL, only if no file has reported it. */
static void
report_missing_table(SaAudit *audit, SaPlace place, const char *schema, const char *table, const char *file)
{
    const char *name = sa_path_text(audit->arena, schema, table, NULL);
    g_autofree char *folded = sa_name_fold(name);
    gboolean is_first = sa_audit_first_time(audit, g_strjoin("\n", "table", folded, NULL));

    if (file != NULL)
        is_first = sa_audit_first_time(audit, g_strjoin("\n", "table", folded, file, NULL));
    if (!is_first)
        return;

    SaFinding finding = finding_at(SA_RULE_EXPECTED_TABLE_MISSING, place, schema, table, NULL);
    if (file == NULL)
        finding.identity = NULL;
    sa_finding_add(audit, &finding, "Source %s has no table %s, so reading it would fail.",
                   audit->job->source->section.name, name);
}

/* NULL if it is not there to judge. */
static const SaTable *
find_table(const Judge *judge, const SaExpectation *wanted, const char *file)
{
    SaAudit *audit = judge->audit;
    const char *schema = wanted->schema;
    const SaTable *table = NULL;

    if (wanted->soft_schema && schema != NULL && !sa_lookup_has_schema(audit->lookup, judge->catalog, schema))
        schema = NULL;

    const SaFound found = sa_lookup_table(audit->lookup, judge->catalog, schema, wanted->table, &table);
    if (found == SA_FOUND && !sa_coverage_skips(audit->coverage, table))
        return table;
    if (found == SA_ABSENT && !sa_patterns_match(audit->job->excluded, schema, wanted->table, NULL, NULL))
        report_missing_table(audit, wanted->place, schema, wanted->table, file);
    return NULL;
}

/* Neighbouring statements share the texts of their table, so comparing pointers saves most lookups. */
static gboolean
has_previous_table(const Judge *judge, const SaExpectation *expectation)
{
    const SaExpectation *previous = judge->previous;

    if (previous == NULL || previous->table != expectation->table || previous->schema != expectation->schema)
        return FALSE;
    /* A missing table is reported again for another file. */
    return judge->table != NULL || previous->place.file == expectation->place.file;
}

static void
report_missing_column(SaAudit *audit, const SaTable *table, const SaExpectation *expectation)
{
    if (sa_patterns_match(audit->job->excluded, table->schema, table->name, expectation->column, NULL))
        return;

    SaFinding finding = finding_at(SA_RULE_EXPECTED_COLUMN_MISSING, expectation->place, table->schema, table->name,
                                   expectation->column);
    finding.expected = expectation->type;
    finding.message = "The table has no such column, so reading it would fail.";
    sa_result_add_finding(audit->result, &finding);
}

static void
judge_expectation(Judge *judge, const SaExpectation *expectation)
{
    SaAudit *audit = judge->audit;
    const SaColumn *column = NULL;

    if (expectation->table == NULL)
        return;
    if (!has_previous_table(judge, expectation))
        judge->table = find_table(judge, expectation, expectation->place.file);
    judge->previous = expectation;
    if (judge->table == NULL || expectation->column == NULL)
        return;

    const SaFound found = sa_lookup_column(audit->lookup, judge->table, expectation->column, &column);
    if (found == SA_ABSENT)
        report_missing_column(audit, judge->table, expectation);
    else if (found == SA_FOUND && expectation->type != NULL && !sa_coverage_skips(audit->coverage, column))
        judge_type(judge, expectation, column);
}

/* file is NULL for a count that the config states. */
static void
judge_field_count(const Judge *judge, const SaFieldCount *stated, const char *file)
{
    SaAudit *audit = judge->audit;
    const SaPath *path = stated->table;
    const SaExpectation wanted = {
        .place = stated->place,
        .schema = path->length > 1 ? path->parts[path->length - 2] : NULL,
        .table = path->parts[path->length - 1],
    };
    const SaTable *table = find_table(judge, &wanted, file);

    if (table == NULL || table->unreadable || table->columns->len == stated->count)
        return;

    const guint actual = table->columns->len;
    SaFinding finding = finding_at(SA_RULE_FIELD_COUNT, stated->place, table->schema, table->name, NULL);
    finding.expected = sa_arena_printf(audit->arena, "%u", stated->count);
    finding.actual = sa_arena_printf(audit->arena, "%u", actual);
    finding.identity = sa_arena_printf(audit->arena, "%u %u", stated->count, actual);
    finding.details = stated->details;
    sa_finding_add(audit, &finding, "In %s, the field count is not %u. The count (%u) is %s than expected (%u).",
                   wanted.table, stated->count, actual, actual < stated->count ? "less" : "greater", stated->count);
}

void
sa_judge_contracts(SaAudit *audit, const SaCatalog *catalog)
{
    Judge judge = { .audit = audit, .catalog = catalog, .stated_types = sa_stated_types_new(audit) };

    SA_EACH(const SaInput, input, audit->result->inputs) {
        SA_EACH(const SaExpectation, expectation, input->expectations)
            judge_expectation(&judge, expectation);
        SA_EACH(const SaFieldCount, count, input->field_counts)
            judge_field_count(&judge, count, input->name);
    }
    SA_EACH(const SaFieldCount, count, audit->job->field_counts)
        judge_field_count(&judge, count, NULL);
}
