#include "contracts/judge.h"

#include "contracts/statements.h"
#include "rules/accepted.h"
#include "rules/findings.h"
#include "types/type.h"

#include <string.h>

/* A stated type, as read for one type of column. */
typedef struct {
    gboolean is_named; /* It is another name for the column's type. */
    GPtrArray *types;  /* Else the alternatives that could be read. */
} Reading;

typedef struct {
    SaAudit *audit;
    const SaCatalog *catalog;
    GHashTable *readings[2]; /* For free text and neutral spellings: by type, then by text. */
    const SaExpectation *last;
    const SaTable *table; /* The last expectation's, unless it is not there to judge. */
} Judge;

/* All that expected-type-differs itself does. */
static gboolean
spelt_alike(const char *a, const char *b)
{
    g_autofree char *x = g_strstrip(g_strdup(a));
    g_autofree char *y = g_strstrip(g_strdup(b));

    return sa_name_equal(x, y);
}

/* Whether it names a user's type, perhaps with its schema or in quotes. */
static gboolean
names_own_type(SaAudit *audit, const char *stated, const SaType *type)
{
    const SaPath *path = sa_path_read(audit->arena, &stated, NULL, NULL);
    const char *name = path ? path->parts[path->length - 1] : NULL;

    return name && (sa_name_equal(name, type->native) || (type->alias && sa_name_equal(name, type->alias)));
}

static void
add_type(SaAudit *audit, Reading *reading, SaType *type)
{
    if (type)
        sa_list_add(audit->arena, &reading->types, sa_arena_own(audit->arena, type, (GDestroyNotify)sa_type_free));
}

static void
read_free_text(SaAudit *audit, Reading *reading, const char *stated, const SaType *type)
{
    reading->is_named = spelt_alike(stated, type->native) || sa_type_is_named(type, stated, TRUE, FALSE) ||
                        names_own_type(audit, stated, type);
    if (reading->is_named)
        return;
    add_type(audit, reading, sa_type_read_beside(stated, type));
    if (reading->types)
        return;
    if (!type->dialect->provider && sa_audit_first_time(audit, g_strdup("provider")))
        sa_result_add_problem(audit->result, "the %s provider is not installed, so its type spellings cannot be read",
                              type->dialect->engine);
    reading->is_named = !type->dialect->provider || sa_type_is_named(type, stated, FALSE, FALSE);
    add_type(audit, reading, sa_type_read(stated, NULL));
}

static void
read_neutral(SaAudit *audit, Reading *reading, const char *stated, const SaType *type)
{
    add_type(audit, reading, sa_type_read(stated, NULL)); /* Whole, in case a label holds the separator. */
    g_auto(GStrv) alternatives = g_strsplit(reading->types ? "" : stated, SA_ALTERNATIVE, -1);
    for (char **alternative = alternatives; *alternative; alternative++)
        if (g_str_equal(*alternative, SA_ANY_ARRAY))
            reading->is_named = reading->is_named || type->base == SA_ARRAY || type->base == SA_JSON;
        else
            add_type(audit, reading, sa_type_read(*alternative, NULL));
}

static const Reading *
reading_of(Judge *judge, const SaExpectation *expectation, const SaType *type)
{
    SaArena *arena = judge->audit->arena;
    GHashTable *by_text = g_hash_table_lookup(judge->readings[expectation->neutral], type);

    if (!by_text)
        g_hash_table_insert(judge->readings[expectation->neutral], (gpointer)type,
                            by_text = sa_arena_map(arena, g_str_hash, g_str_equal));
    Reading *reading = g_hash_table_lookup(by_text, expectation->type);
    if (!reading) {
        g_hash_table_insert(by_text, (gpointer)expectation->type, reading = sa_arena_make(arena, Reading, 1));
        (expectation->neutral ? read_neutral : read_free_text)(judge->audit, reading, expectation->type, type);
    }
    return reading;
}

/* The file's folder is left out of the id, as that depends on where the program was started. */
static SaFinding
finding_at(SaRuleId rule, SaPlace place, const char *schema, const char *table, const char *column)
{
    g_assert(place.file);
    const char *slash = strrchr(place.file, '/');

    return (SaFinding){ rule,          .schema = schema, table, column, .identity = slash ? slash + 1 : place.file,
                        .place = place };
}

static void
judge_type(Judge *judge, const SaExpectation *expectation, const SaColumn *column)
{
    SaAudit *audit = judge->audit;
    const Reading *reading = reading_of(judge, expectation, column->type);
    const SaVerdict *best = NULL;

    SA_EACH(const SaType, type, reading->is_named ? NULL : reading->types) {
        const SaVerdict *verdict = sa_audit_judge_types(audit, column->type, type, judge->table, column);

        best = !best || verdict->outcome < best->outcome ? verdict : best;
    }
    SaFinding like = finding_at(SA_RULE_EXPECTED_TYPE_DIFFERS, expectation->place, judge->table->schema,
                                judge->table->name, column->name);
    like.expected = expectation->type;
    like.actual = column->type->native;
    if (best && sa_verdict_is_safe(best))
        sa_audit_accept_verdict(audit, best, &like, (SaColumnOf){ judge->table, column });
    /* What the provider or the lattice finds to agree reaches the rule spelt alike. */
    if (reading->is_named || (best && sa_verdict_is_safe(best)) || spelt_alike(like.expected, like.actual))
        return;
    like.verdict = best;
    like.cause = best ? best->cause_text : NULL;
    like.identity =
        best ? like.identity
             : sa_arena_printf(audit->arena, "%s\n%s\n%s", like.identity, like.expected, column->type->neutral);
    const char *stated = sa_shorten(audit->arena, like.expected), *actual = sa_shorten(audit->arena, like.actual);
    if (best && best->causes) {
        g_autofree char *effects = sa_mask_text(best->causes, sa_cause_effects, " and ");

        sa_finding_add(audit, &like, "The column is %s, and a reader of %s %s. Expect %s.", actual, stated, effects,
                       sa_shorten(audit->arena, expectation->neutral ? column->type->neutral : like.actual));
    } else {
        sa_finding_add(audit, &like, "The column is %s, not %s%s.", actual, stated,
                       best || expectation->neutral ? "" : ", which is no type that is known");
    }
}

/* NULL if it is not there to judge. A missing one is reported once for each file; or, if file is NULL, at all. */
static const SaTable *
find_table(const Judge *judge, const SaExpectation *wanted, const char *file)
{
    SaAudit *audit = judge->audit;
    const SaTable *table = NULL;
    const gboolean is_hint =
        wanted->soft_schema && wanted->schema && !sa_lookup_has_schema(audit->lookup, judge->catalog, wanted->schema);
    const char *schema = is_hint ? NULL : wanted->schema;
    const SaFound found = sa_lookup_table(audit->lookup, judge->catalog, schema, wanted->table, &table);

    if (found != SA_ABSENT || sa_patterns_match(audit->job->excluded, schema, wanted->table, NULL, NULL))
        return found == SA_FOUND && !sa_coverage_skips(audit->coverage, table) ? table : NULL;
    const char *name = sa_path_text(audit->arena, schema, wanted->table, NULL);
    g_autofree char *folded = sa_name_fold(name);
    const gboolean is_first = sa_audit_first_time(audit, g_strjoin("\n", "table", folded, NULL));
    if (file ? sa_audit_first_time(audit, g_strjoin("\n", "table", folded, file, NULL)) : is_first) {
        SaFinding like = finding_at(SA_RULE_EXPECTED_TABLE_MISSING, wanted->place, schema, wanted->table, NULL);

        like.identity = file ? like.identity : NULL;
        sa_finding_add(audit, &like, "Source %s has no table %s, so reading it would fail.",
                       audit->job->source->section.name, name);
    }
    return NULL;
}

static void
judge_expectation(Judge *judge, const SaExpectation *expectation)
{
    const SaExpectation *last = judge->last;
    const SaColumn *column = NULL;
    SaAudit *audit = judge->audit;

    if (!last || last->table != expectation->table || last->schema != expectation->schema ||
        (!judge->table && last->place.file != expectation->place.file))
        judge->table = find_table(judge, expectation, expectation->place.file);
    judge->last = expectation;
    if (!judge->table || !expectation->column)
        return;
    const SaFound found = sa_lookup_column(audit->lookup, judge->table, expectation->column, &column);
    if (found == SA_FOUND && expectation->type && !sa_coverage_skips(audit->coverage, column))
        judge_type(judge, expectation, column);
    if (found != SA_ABSENT ||
        sa_patterns_match(audit->job->excluded, judge->table->schema, judge->table->name, expectation->column, NULL))
        return;
    SaFinding like = finding_at(SA_RULE_EXPECTED_COLUMN_MISSING, expectation->place, judge->table->schema,
                                judge->table->name, expectation->column);
    like.expected = expectation->type;
    like.message = "The table has no such column, so reading it would fail.";
    sa_result_add_finding(audit->result, &like);
}

static void
judge_field_count(const Judge *judge, const SaFieldCount *stated, const char *file)
{
    SaAudit *audit = judge->audit;
    const SaPath *path = stated->table;
    const SaExpectation wanted = { stated->place, path->length > 1 ? path->parts[path->length - 2] : NULL,
                                   .table = path->parts[path->length - 1] };
    const SaTable *table = find_table(judge, &wanted, file);

    if (!table || table->unreadable || table->columns->len == stated->count)
        return;
    SaFinding like = finding_at(SA_RULE_FIELD_COUNT, stated->place, table->schema, table->name, NULL);
    like.expected = sa_arena_printf(audit->arena, "%u", stated->count);
    like.actual = sa_arena_printf(audit->arena, "%u", table->columns->len);
    like.identity = sa_arena_printf(audit->arena, "%s %s", like.expected, like.actual);
    like.details = stated->details;
    sa_finding_add(audit, &like, "In %s, the field count is not %u. The count (%u) is %s than expected (%u).",
                   wanted.table, stated->count, table->columns->len,
                   table->columns->len < stated->count ? "less" : "greater", stated->count);
}

void
sa_judge_contracts(SaAudit *audit, const SaCatalog *catalog)
{
    Judge judge = { audit, catalog,
                    .readings = { sa_arena_map(audit->arena, NULL, NULL), sa_arena_map(audit->arena, NULL, NULL) } };

    SA_EACH(const SaInput, input, audit->result->inputs) {
        SA_EACH(const SaExpectation, expectation, input->expectations)
            if (expectation->table)
                judge_expectation(&judge, expectation);
        SA_EACH(const SaFieldCount, count, input->field_counts)
            judge_field_count(&judge, count, input->name);
    }
    SA_EACH(const SaFieldCount, count, audit->job->field_counts)
        judge_field_count(&judge, count, NULL);
}
