/* Grouping findings, and the text summary. */
#include "report/groups.h"
#include "report/report.h"
#include "support/audits.h"
#include "support/support.h"

static const char *
summary_of(const SaResult *result, SaStyle style)
{
    g_autoptr(GString) buffer = g_string_new(NULL);

    sa_report_summary(result, style, &(SaOut){ .text = buffer });
    return text("%s", buffer->str);
}

static SaResult *
narrowings(const char *lines)
{
    return audit_of(catalog_of("postgres", "t (a int8, b int8, c int8, d text, e int)"),
                    catalog_of("postgres", "t (a int, b int, c int, d varchar(9))"), lines);
}

TEST(findings_of_one_cause_are_one_group)
{
    const SaGroups *groups = sa_groups_new(test_arena(), narrowings(""), TRUE);

    assert_int_equal(groups->new_findings->len, 3);
    assert_int_equal(((const SaGroup *)groups->new_findings->pdata[1])->findings->len, 3);
}

TEST(a_summary_says_when_it_leaves_findings_out)
{
    const char *summary = summary_of(narrowings(""), (SaStyle){ 0 });
    const char *whole = summary_of(narrowings(""), (SaStyle){ .all = TRUE });

    assert_has(summary, "j: FAIL, 5 errors\n");
    assert_has(summary, "t.a, t.b and 1 more");
    assert_has(summary, "--all lists every finding");
    assert_has(whole, "t.c: ");
    assert_lacks(whole, "--all");
}

TEST(waived_findings_are_listed_only_under_all)
{
    const SaResult *result =
        narrowings("[waiver w]\nrule = column-missing\nreason = r\nowner = ann\nexpires = 2031-01-01");

    assert_lacks(summary_of(result, (SaStyle){ 0 }), "column-missing");
    assert_has(summary_of(result, (SaStyle){ .all = TRUE }), "Waived by ann until 2031-01-01");
}

TEST(only_a_terminal_gets_colour)
{
    assert_lacks(summary_of(narrowings(""), (SaStyle){ 0 }), "\033");
    assert_has(summary_of(narrowings(""), (SaStyle){ .colour = TRUE }), "\033[1;31mFAIL");
}

TEST(tenants_that_differ_alike_are_one_line)
{
    const SaResult *result =
        audit_of(catalog_of("postgres", "t (a int, b int)"),
                 catalog_of("postgres", "t1.t (a int); t2.t (a int); t3.t (); t4.t (a int, b int)"), "map = s -> t*");
    const char *summary = summary_of(result, (SaStyle){ 0 });

    assert_has(summary, "Tenants that differ: 3 of 4, in 2 ways.");
    assert_has(summary, "error t1, t2: column-missing t.b");
    assert_has(summary, "error t3: column-missing t.a");
}

int
main(void)
{
    ADD(findings_of_one_cause_are_one_group);
    ADD(a_summary_says_when_it_leaves_findings_out);
    ADD(waived_findings_are_listed_only_under_all);
    ADD(only_a_terminal_gets_colour);
    ADD(tenants_that_differ_alike_are_one_line);
    return run_added_tests();
}
