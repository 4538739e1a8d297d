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

    ok("sed -n '/^-- To \\(decide\\|know\\):$/,$p' plan.sql >listed.txt");
    put("unlisted.jq", ".findings[]"
                       "| select(.severity != \"notice\" and .table) | \"-- \\(.rule) \\(.schema).\\(.table)\" as $line"
                       "| select($listed | contains($line) | not) | \"\\($line): \\(.message)\"");
    const char *unlisted = ok("jq -r --rawfile listed listed.txt -f unlisted.jq report.json");
    if (*unlisted)
        fail_msg("The plan did not list:\n%s", unlisted);

    ok("schemaudit plan %s >second-plan.sql || [ $? = 1 ]", arguments);
    if (*ok("grep -v '^\\(--\\|$\\)' second-plan.sql || true"))
        fail_msg("The second plan is:\n%s", ok("sed '/^-- To /,$d' second-plan.sql"));
}
