#include "support/plans.h"

#include "support/support.h"

void
assert_plan_works(const char *arguments, const char *client)
{
    ok("schemaudit plan %s >plan.sql || [ $? = 1 ]", arguments);
    /* Each client names the line at which it stopped. */
    ok("%s <plan.sql 2>error.txt || { cat error.txt; line=$(grep -oE '(at line |<stdin>:)[0-9]+' error.txt | grep -oE "
       "'[0-9]+' | tail -n 1); head -n $((line + 8)) plan.sql | tail -n 20; exit 1; }",
       client);
    ok("schemaudit compare %s --format json >report.json || [ $? = 1 ]", arguments);

    const char *listed = ok("sed -n '/^-- To \\(decide\\|know\\):$/,$p' plan.sql");
    g_auto(GStrv) remaining = g_strsplit(
        report(".findings[] | select(.severity != \"notice\" and .table) | \"-- \\(.rule) \\(.schema).\\(.table)\""),
        "\n", -1);
    for (char **finding = remaining; *finding; finding++)
        assert_has(listed, *finding);

    ok("schemaudit plan %s >second-plan.sql || [ $? = 1 ]", arguments);
    assert_string_equal(ok("grep -v '^\\(--\\|$\\)' second-plan.sql || true"), "");
}
