/* Reading YAML. */
#include "support/support.h"

#include "base/json-write.h"
#include "base/yaml.h"

/* The documents as a JSON list, or the error. */
static const char *
as_json(const char *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) output = g_string_new(NULL);
    const SaNode *documents = sa_yaml_read(test_arena(), "f", input, (const char *const[]){ "name", NULL }, &error);
    SaOut out = { .text = output };
    SaJson json = { .out = &out };

    if (!documents)
        return text("%s", error->message);
    sa_json_node(&json, NULL, documents);
    return g_strdelimit(text("%s", g_strchomp(output->str)), "\"", '\'');
}

static const struct Case {
    const char *name;
    const char *input;
    const char *expected;
} cases[] = {
    { "no document", "# nothing", "[]" },
    { "two documents", "a: 1.10\n---\n- b", "[{'a':'1.10'},['b']]" },
    { "nulls", "[~, NULL, 'null', '']", "[[null,null,'null','']]" },
    { "an alias", "a: &x [1]\nb: [*x]", "[{'a':['1'],'b':[['1']]}]" },
    { "a map's own key beats a merged one", "<<: {a: 1, b: 2}\na: 3", "[{'<<':{'a':'1','b':'2'},'a':'3','b':'2'}]" },
    { "the first merged map wins", "<<: [{a: 1}, {a: 2}]", "[{'<<':[{'a':'1'},{'a':'2'}],'a':'1'}]" },
    { "a key that may repeat", "a: 1\na: 2", "[{'a':'1','a':'2'}]" },
    { "a key that may not", "name: 1\nname: 2", "f:2: the key name is repeated" },
    { "a cycle", "a: &x\n  b: *x", "f:2: the alias *x has no anchor before it, or is a cycle within it" },
    { "bad syntax", "a: 1\nb: c: d", "f:2: not valid YAML: mapping values are not allowed in this context" },
};

TEST(check_case)
{
    const struct Case *row = *state;

    assert_string_equal(as_json(row->input), row->expected);
}

TEST(nesting_stops_at_the_limit)
{
    const char *deepest = text("%s%s", repeat("[", SA_DEPTH_LIMIT), repeat("]", SA_DEPTH_LIMIT));

    assert_string_equal(as_json(deepest), text("[%s]", deepest));
    assert_has(as_json(text("[%s]", deepest)), "deeper than the limit of 64");
}

TEST(aliases_may_not_multiply_without_bound)
{
    const char *input = "- &a0 x\n";

    for (int i = 1; i < 8; i++)
        input = text("%s- &a%d [%s]\n", input, i, repeat(text("*a%d, ", i - 1), 10));
    assert_has(as_json(input), "f:8: aliases expand past the limit");
}

int
main(void)
{
    ADD_ROWS(cases, check_case);
    ADD(nesting_stops_at_the_limit);
    ADD(aliases_may_not_multiply_without_bound);
    return run_added_tests();
}
