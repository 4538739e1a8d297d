/* Which tables and columns pair, and what that leaves unchecked. */
#include "support/audits.h"
#include "support/support.h"

#define TWINS "Ab.t (); AB.t ()"

static const struct Case {
    const char *name;
    const char *source, *target, *keys;
    const char *findings;
    const char *problem; /* Part of what makes it incomplete. */
} cases[] = {
    { "the only schemas pair", "x.t (a int)", "y.t (a int)", "", "" },
    { "case is folded", "Été (Id int, b int)", "été (b int, id int)", "", "" },
    { "the exact name wins", "t (A int, a text)", "t (a text, A int)", "", "" },
    { "two candidates are never a guess", "t (Ab int, c int)", "t (ab text, AB text, c int)", "", "",
      "t.Ab may mean ab or AB" },
    { "nor from the other side", "Ab (); AB (); t ()", "ab (); t ()", "", "", "may mean AB or Ab" },
    { "names are not loose by default", "InvoiceLine ()", "invoice_line ()", "",
      "table-extra invoice_line, table-missing InvoiceLine" },
    { "loose names", "InvoiceLine (UnitPrice int8)", "invoice_line (unit_price int)", "names = loose",
      "type-mismatch InvoiceLine.UnitPrice" },
    { "maps of tables and columns", "p (id int PRIMARY KEY); t (a int REFERENCES p (id), b int8)",
      "q (k int PRIMARY KEY); t (x int REFERENCES q (k), b int)",
      "map = s.p -> s.q\nmap = s.p.id -> s.q.k\nmap = s.t.a -> s.t.x", "type-mismatch t.b" },
    { "a mapped name is not paired again", "t (a int, b text)", "t (a text, b int)",
      "map = s.t.a -> s.t.b\nmap = s.t.b -> s.t.a", "" },
    { "a table moves to another schema", "t (); p ()", "t (); x.p ()", "map = s.p -> x.p", "" },
    { "a map's target may be missing", "t (a int); p ()", "t (a int)", "map = s.p -> s.q\nmap = s.t.a -> s.t.z",
      "column-extra t.a, column-missing t.a, table-missing p" },
    { "schemas pair by name", "t (); r.u (); x.v ()", "t (); R.u (); y.v ()", "", "table-extra v, table-missing v" },
    { "an ambiguous schema", "t (); ab.t ()", "t (); " TWINS, "", "", "ab may mean AB or Ab" },
    { "a map to an ambiguous schema", "t ()", TWINS, "map = s -> ab", "", "ab may mean AB or Ab" },
    { "a map to an ambiguous table", "t (); ab ()", "t (); Ab (); AB ()", "map = s.t -> s.ab", "table-extra t",
      "ab may mean" },
    { "a table's map to no schema", "t (); p ()", "t ()", "map = s.p -> nowhere.p", "",
      "from the target matches nowhere" },
    { "a table goes to two schemas", "t (a int8)", "x.u (a int8); y.v (a int)", "map = s.t -> x.u\nmap = s.t -> y.v",
      "type-mismatch t.a" },
    { "a map to no schema", "t ()", "t (b int)", "map = s -> nowhere", "table-extra t", "the target matches nowhere" },
    { "a map from no schema", "t ()", "t ()", "map = nowhere -> s", "", "the source matches nowhere" },
    { "a map of no table", "t ()", "t ()", "map = s.x -> s.t", "", "the source has no table s.x" },
    { "a map of no column", "t (a int)", "t (a int)", "map = s.t.x -> s.t.a", "", "the source has no column s.t.x" },
    { "a repeated map pairs once", "t (a int8)", "x.t (a int)", "map = s -> x\nmap = s -> x", "type-mismatch t.a" },
    { "each tenant is judged", "t (a int8)", "t1.t (a int); t2.t (); other.u ()", "map = s -> t*",
      "column-missing t.a, type-mismatch t.a" },
    { "one tenant's exclude leaves the others", "t (a int8)", "t1.t (a int); t2.t (a int)",
      "map = s -> t*\nexclude = t1.t.a", "type-mismatch t.a" },
    { "an excluded column takes its mapped one along", "t (a text, k int)", "t (b int UNIQUE, k int)",
      "map = s.t.a -> s.t.b\nexclude = t.a", "" },
    { "excluded twins are not ambiguous", "t (ab int, k int)", "t (Ab int, AB int, k int)", "exclude = t.ab", "" },
    { "exclude takes both sides", "t (a int, OldB int UNIQUE, c int8); TmpA (a text)",
      "t (a int, old_b text, c int UNIQUE, d int); tmp_a (a int); tmp_b ()",
      "names = loose\nexclude = tmp_*, t.old_b\nexclude = *.c, t.d", "" },
    { "excluding everything is no pass", "t ()", "t ()", "exclude = *", "", "every table of a is excluded" },
    { "no tables is no pass", "t ()", "", "", "", "b has no tables" },
    { "a table that may be hidden is not missing", "t (); u ()", "t (); GAP s", "", "", "s may hold other tables" },
    { "nor is it extra", "t (); GAP s", "t (); u ()", "", "", "s may hold other tables" },
    { "what was seen of an unreadable table is judged", "t (a int8, b int UNIQUE)", "UNREADABLE t (a int)", "",
      "type-mismatch t.a", "b: s.t could not be read: it is locked" },
    { "unreadable tables are one problem", "UNREADABLE t (); UNREADABLE u ()", "t (a int); u ()", "", "",
      "nor could 1 other table" },
};

TEST(check_case)
{
    const struct Case *row = *state;
    const SaResult *result =
        audit_of(catalog_of("postgres", row->source), catalog_of("postgres", row->target), row->keys);
    const char *problems = sa_list_join(test_arena(), result->problems, "\n");

    assert_string_equal(findings_of(result), row->findings);
    if (row->problem)
        assert_has(problems, row->problem);
    else
        assert_string_equal(problems, "");
}

static const char *
counts_of(SaCoverageCount count)
{
    return text("%u checked, %u excluded, %u unreadable", count.checked, count.excluded, count.unreadable);
}

TEST(each_table_and_column_is_counted_once)
{
    const SaResult *result = audit_of(catalog_of("postgres", "t (a int, b int); x (a int); u (a int, hidden int)"),
                                      catalog_of("postgres", "t (a int, c int); x (a int); UNREADABLE u (a int)"),
                                      "exclude = x, t.b\nmap = s.t.b -> s.t.c");
    const SaSourceUse *source = result->sources->pdata[0];
    const SaSourceUse *target = result->sources->pdata[1];

    assert_string_equal(counts_of(source->tables), "2 checked, 1 excluded, 0 unreadable");
    assert_string_equal(counts_of(source->columns), "2 checked, 2 excluded, 1 unreadable");
    assert_string_equal(counts_of(target->tables), "1 checked, 1 excluded, 1 unreadable");
    assert_string_equal(counts_of(target->columns), "2 checked, 2 excluded, 0 unreadable");
}

TEST(a_template_is_no_tenant_of_itself)
{
    SaCatalog *fleet = catalog_of("postgres", "t0.t (a int); t1.t (a int); t2.t (); other.u ()");
    const SaResult *result = audit_of(fleet, fleet, "map = t0 -> t*");

    assert_int_equal(result->tenants, 2);
    assert_string_equal(findings_of(result), "column-missing t.a");
    assert_string_equal(((const SaFinding *)result->findings->pdata[0])->target_schema, "t2");
}

TEST(schemas_with_no_counterpart_are_told_of_maps)
{
    const SaResult *result =
        audit_of(catalog_of("postgres", "x1.t (); x2.t ()"), catalog_of("postgres", "y1.t (); y2.t ()"), "");

    assert_has(result->notes->pdata[0], "pair them with a map, such as x1 -> y1");
}

int
main(void)
{
    ADD_ROWS(cases, check_case);
    ADD(each_table_and_column_is_counted_once);
    ADD(a_template_is_no_tenant_of_itself);
    ADD(schemas_with_no_counterpart_are_told_of_maps);
    return run_added_tests();
}
