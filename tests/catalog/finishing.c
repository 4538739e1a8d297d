/* What the core makes of a provider's calls, right or wrong. */
#include "support/support.h"

#include "catalog/snapshot.h"

/* A catalog that is still being built, with the table s.t (a, b, Word). */
typedef struct {
    SaCatalog *catalog;
    SaTable *table;
    SaColumn *a;
} Draft;

static Draft
new_draft(void)
{
    SaCatalog *catalog = sa_arena_own(test_arena(), sa_catalog_new(), (GDestroyNotify)sa_catalog_unref);

    catalog->dialect.engine = "example";
    sa_catalog_set_server(catalog, "example", "1", NULL, NULL);
    const SaType *type = sa_catalog_add_type(catalog, sa_type_new(0, "string"), "text", NULL);
    SaTable *table = sa_catalog_add_table(catalog, "s", "t", 0);
    SaColumn *a = sa_catalog_add_column(catalog, table, "a", type, 0);
    sa_catalog_add_column(catalog, table, "b", type, 0);
    sa_catalog_add_column(catalog, table, "Word", type, 0);
    return (Draft){ .catalog = catalog, .table = table, .a = a };
}

static void
finish_draft(const Draft *draft)
{
    g_autoptr(GError) error = NULL;

    if (!sa_catalog_finish(draft->catalog, &error))
        fail_msg("%s", error->message);
}

static SaConstraint *
add_on(const Draft *draft, SaConstraintKind kind, const char *sql)
{
    SaConstraint *constraint = sa_catalog_add_constraint(draft->catalog, draft->table, kind, "c");

    sa_catalog_add_expression(draft->catalog, draft->table, constraint, sql);
    return constraint;
}

static const struct Expression {
    const char *sql;
    SaConstraintKind kind;
    const char *described;
} expressions[] = {
    { "lower(a)", SA_KEY, "unique (lower(a))" },
    { "(upper((\"Word\")::text))::text", SA_KEY, "unique (lower(Word))" },
    { "lcase(`a`)", SA_INDEX, "index (lower(a))" },
    { "lower(a || b)", SA_KEY, "unique (a, b) by lower(a || b)" },
    { "lower((a)::bpchar)", SA_KEY, "unique (a) by lower((a)::bpchar)" },
    { "lower(gone)", SA_KEY, "unique () by lower(gone)" },
    { "(b + a + b)", SA_INDEX, "index (b, a) by (b + a + b)" },
    { "b > a", SA_CHECK, "check on (a, b)" },
    { "lower(b)", SA_CHECK, "check on (b)" },
    { "b <> 'a'", SA_CHECK, "check on (b)" },
    { "a(b)::a", SA_CHECK, "check on (b)" },
    { "WORD <> A", SA_CHECK, "check on (Word, a)" },
    { "b SOUNDS ODDLY LIKE A", SA_CHECK, "check on (b)" },
};

TEST(check_expression)
{
    const struct Expression *row = *state;
    const Draft draft = new_draft();
    const SaConstraint *constraint = add_on(&draft, row->kind, row->sql);

    finish_draft(&draft);
    g_autofree char *described = sa_constraint_describe(constraint);
    assert_string_equal(described, row->described);
    if (row->kind == SA_CHECK)
        assert_string_equal(constraint->expression_sql->text, row->sql);
}

TEST(trees_name_columns_as_they_were_declared)
{
    const Draft draft = new_draft();
    const SaConstraint *check = add_on(&draft, SA_CHECK, "WORD > 'x'");
    const SaConstraint *of_domain =
        sa_catalog_add_domain_check(draft.catalog, draft.table, draft.a, "d", "VALUE > 'x'");

    finish_draft(&draft);
    assert_string_equal(check->expression_sql->normal_text,
                        sa_catalog_sql(draft.catalog, "\"Word\" > 'x'")->normal_text);
    assert_string_equal(of_domain->expression_sql->normal_text, sa_catalog_sql(draft.catalog, "a > 'x'")->normal_text);
    assert_string_equal(of_domain->expression_sql->text, "VALUE > 'x'");
}

TEST(an_unreadable_table_keeps_only_its_columns)
{
    const Draft draft = new_draft();

    add_on(&draft, SA_KEY, "a");
    add_on(&draft, SA_INDEX, "b");
    draft.table->partitioning = sa_catalog_new_partitioning(draft.catalog, SA_PARTITION_BY_HASH, "a");
    draft.table->unreadable = "locked";
    finish_draft(&draft);
    assert_int_equal(draft.table->columns->len, 3);
    assert_int_equal(draft.table->constraints->len, 0);
    assert_null(draft.table->indexes);
    assert_null(draft.table->partitioning);
}

static void
add_one_of_each(const Draft *draft, const char *name)
{
    SaCatalog *catalog = draft->catalog;

    add_on(draft, SA_CHECK, text("a <> '%s'", name));
    add_on(draft, SA_INDEX, "a")->method = name;
    sa_catalog_add_partition(catalog, draft->table->partitioning, name);
    sa_catalog_add_collation(catalog, name);
    sa_catalog_add_sequence(catalog, "s", name);
    sa_catalog_add_object(catalog, SA_OBJECT_TRIGGER, "s", "t", name);
    sa_catalog_add_hidden_detail(catalog, SA_DETAIL_ROUTINES, -1, "%s", name);
    sa_catalog_add_gap(catalog, name, "closed");
    sa_catalog_add_table(catalog, name, name, 0);
}

static const char *
snapshot_sha256_after(const char *first, const char *second)
{
    const Draft draft = new_draft();

    draft.table->partitioning = sa_catalog_new_partitioning(draft.catalog, SA_PARTITION_BY_HASH, "a");
    add_one_of_each(&draft, first);
    add_one_of_each(&draft, second);
    finish_draft(&draft);
    sa_snapshot_seal(draft.catalog);
    return draft.catalog->snapshot_sha256;
}

TEST(the_order_of_calls_does_not_matter)
{
    assert_string_equal(snapshot_sha256_after("x", "y"), snapshot_sha256_after("y", "x"));
}

TEST(only_as_much_of_a_syntax_is_read_as_its_size_says)
{
    static const char *const synonyms[] = { "len", "char_length", NULL };
    const SaSyntax older = { .size = offsetof(SaSyntax, synonyms), .backslash_escapes = TRUE, .synonyms = synonyms };
    const struct {
        SaSyntax known;
        char unknown[64];
    } newer = { .known = { .size = sizeof(newer), .synonyms = synonyms }, .unknown = "more" };
    SaCatalog *catalog = new_draft().catalog;

    sa_catalog_set_syntax(catalog, &older);
    assert_true(catalog->syntax.backslash_escapes);
    assert_null(catalog->syntax.synonyms);
    sa_catalog_set_syntax(catalog, &newer.known);
    assert_int_equal(catalog->syntax.size, sizeof(SaSyntax));
    assert_string_equal(sa_catalog_sql(catalog, "len(a)")->tree->text, "char_length");
}

static void
add_column_to_no_table(const Draft *draft)
{
    sa_catalog_add_column(draft->catalog, NULL, "c", draft->a->type, 0);
}

static void
add_no_expression(const Draft *draft)
{
    add_on(draft, SA_CHECK, NULL);
}

static void
set_syntax_of_no_size(const Draft *draft)
{
    sa_catalog_set_syntax(draft->catalog, &(SaSyntax){ .backslash_escapes = TRUE });
}

static void
index_another_tables_column(const Draft *draft)
{
    SaTable *other = sa_catalog_add_table(draft->catalog, "s", "u", 0);

    sa_catalog_add_part(draft->catalog, sa_catalog_add_constraint(draft->catalog, other, SA_INDEX, "i"), draft->a);
}

static void
change_a_kind(const Draft *draft)
{
    add_on(draft, SA_KEY, "a")->kind = SA_INDEX;
}

static void
partition_in_a_circle(const Draft *draft)
{
    SaPartitioning *partitioning = sa_catalog_new_partitioning(draft->catalog, SA_PARTITION_BY_HASH, "a");

    draft->table->partitioning = partitioning;
    sa_catalog_add_partition(draft->catalog, partitioning, "p")->partitioning = partitioning;
}

static void
use_a_sequence_of_ones_own(const Draft *draft)
{
    static const SaSequence sequence = { .schema = "s", .name = "q" };

    sa_catalog_column_extras(draft->catalog, draft->a)->sequence = &sequence;
}

static void
add_a_routine_twice(const Draft *draft)
{
    sa_catalog_add_object(draft->catalog, SA_OBJECT_ROUTINE, "s", NULL, "f");
    sa_catalog_add_object(draft->catalog, SA_OBJECT_ROUTINE, "s", NULL, "f");
}

static const struct Bug {
    const char *message;
    void (*commit)(const Draft *draft);
} bugs[] = {
    { "a call to sa_catalog_add_column() has no table", add_column_to_no_table },
    { "a call to sa_catalog_add_expression() has no table, constraint or SQL", add_no_expression },
    { "has no size in its SaSyntax", set_syntax_of_no_size },
    { "table s.u: a constraint lacks a column: i is on one that", index_another_tables_column },
    { "the index c is among its constraints", change_a_kind },
    { "its partitions nest deeper than the limit", partition_in_a_circle },
    { "the sequence of the column a is not in the catalog", use_a_sequence_of_ones_own },
    { "it has the routine s.f twice", add_a_routine_twice },
};

TEST(check_bug)
{
    const struct Bug *bug = *state;
    const Draft draft = new_draft();
    g_autoptr(GError) error = NULL;

    bug->commit(&draft);
    assert_false(sa_catalog_finish(draft.catalog, &error));
    assert_has(error->message, bug->message);
}

int
main(void)
{
    ADD_ROWS(expressions, check_expression);
    ADD(trees_name_columns_as_they_were_declared);
    ADD(an_unreadable_table_keeps_only_its_columns);
    ADD(the_order_of_calls_does_not_matter);
    ADD(only_as_much_of_a_syntax_is_read_as_its_size_says);
    ADD_ROWS(bugs, check_bug);
    return run_added_tests();
}
