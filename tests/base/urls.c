/* Finding and hiding the passwords in URLs. */
#include "support/support.h"

#include "base/url.h"

typedef struct {
    const char *input;
    const char *expected;
} Case;

static const Case redactions[] = {
    { "x://u:pw@h/d", "x://u:***@h/d" },
    { "x://u:p@w/x@h", "x://u:***@h" },
    { "x:/u:pw@h", "x:***@h" },
    { "x://h?password=pw&a=b", "x://h?password=***" },
    { "x://u@h:1/d", "x://u@h:1/d" },
    { "jobs.ini:3: denied for 'u'@'h'", "jobs.ini:3: denied for 'u'@'h'" },
    { "etc/jobs.ini:3: a: GRANT x TO 'u'@'h'", "etc/jobs.ini:3: a: GRANT x TO 'u'@'h'" },
    { "at \"fe80::1\": no role \"a@b\"", "at \"fe80::1\": no role \"a@b\"" },
    { "unknown job 'x:u:pw@h'", "unknown job 'x:***@h'" },
};

TEST(check_redaction)
{
    const Case *row = *state;

    assert_string_equal(sa_arena_take(test_arena(), sa_url_redact(row->input)), row->expected);
}

/* What is archived of a URL, or NULL if it is refused. */
static const Case urls[] = {
    { "x://u:pw@h:1,[::1]:2/d?a=b", "x://u:***@h:1,[::1]:2/d?a=b" },
    { "x:///d?sslpassword=pw&host=/run", "x:///d?sslpassword=***&host=/run" },
    { "x://h/d?pass%77ord=pw", "x://h/d?pass%77ord=***" },
    { "snapshot:a/b.json", "snapshot:a/b.json" },
    { "x:anything", "x:***" },
    { "x://u:p@w@h/d", NULL },
    { "x://u:p/w@h/d", NULL },
    { "x://h/d;password=pw", NULL },
    { "u:pw@tcp(h)/d", NULL },
    { "jdbc:mysql://h/d", NULL },
    { "host=h password=pw", NULL },
};

TEST(check_url)
{
    const Case *row = *state;
    const char *scheme = sa_url_scheme(test_arena(), row->input, NULL);

    if (!row->expected) {
        assert_null(scheme);
        return;
    }
    assert_non_null(scheme);
    assert_string_equal(sa_arena_take(test_arena(), sa_url_for_archive(row->input)), row->expected);
}

TEST(a_server_is_known_by_its_address_alone)
{
    const char *server = sa_url_server(test_arena(), "x://u:pw@h:1/a?ssl=1");

    assert_string_equal(sa_url_server(test_arena(), "x://v@h:1/b"), server);
    assert_string_not_equal(sa_url_server(test_arena(), "x://u:pw@h:2/a?ssl=1"), server);
    assert_string_not_equal(sa_url_server(test_arena(), "x:///a?socket=/a"),
                            sa_url_server(test_arena(), "x:///a?socket=/b"));
}

TEST(prose_is_no_connection_string)
{
    assert_true(sa_is_connection_string("host=h password=pw"));
    assert_true(sa_is_connection_string("see x://u:pw@h/d"));
    assert_false(sa_is_connection_string("Agreed: ask dba@example.org"));
}

int
main(void)
{
    ADD_ROWS(redactions, check_redaction);
    ADD_ROWS(urls, check_url);
    ADD(a_server_is_known_by_its_address_alone);
    ADD(prose_is_no_connection_string);
    return run_added_tests();
}
