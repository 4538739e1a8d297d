/* A connection string is neither shown nor filed, whatever its syntax and wherever it is typed. */
#include "support/support.h"

/* In lower case, as keys are shown. */
#define SECRET "hunter2"
#define JOB "[source a]\nurl = snapshot:none\n[job j]\nsource = a\n"

static const char *const strings[][2] = {
    { "Go's DSN", "audit:" SECRET "@tcp(host)/shop" },
    { "Go's DSN with an odd password", "audit: " SECRET "@/:?#" SECRET " " SECRET "@tcp(host:3306)/shop" },
    { "Go's DSN with no address", "audit:" SECRET "@/shop" },
    { "a URL with no scheme", "audit:" SECRET "@host/shop" },
    { "a user with an @", "mysql://audit@srv:" SECRET "@host/db" },
    { "a URL with an odd password", "postgresql://audit:1/" SECRET " ?#:@" SECRET "@host/db" },
    { "a password that looks like an option", "mysql://audit:" SECRET "/pwd=" SECRET "@host/db" },
    { "JDBC", "jdbc:mysql://host/db?user=audit&password=" SECRET "&" SECRET },
    { "JDBC with semicolons", "jdbc:sqlserver://host;user=audit;password=a&" SECRET },
    { "JDBC for Oracle", "jdbc:oracle:thin:audit/" SECRET "@host" },
    { "libpq's keywords", "host=h password = 'a&" SECRET " @" SECRET "' user=audit" },
    { "ODBC", "Server=h;Uid=audit;Pwd=a&" SECRET },
    { "PDO", "mysql:host=h;pass=" SECRET },
    { "an option after a semicolon", "mysql://audit@/db;password=" SECRET "?socket=none" },
};

/* Both streams, and all that was filed. */
static void
assert_kept_secret(const char *command)
{
    assert_lacks(ok("! schemaudit %s 2>&1 && { grep -rs . audit; rm -rf audit; }", command), SECRET);
}

TEST(check_arguments)
{
    static const char *const commands[] = {
        "\"$S\"",
        "run \"$S\"",
        "run -j \"$S\"",
        "run -c \"$S\"",
        "run --format \"$S\"",
        "run --url=\"$S\"",
        "history \"$S\"",
        "verify \"$S\"",
        "explain \"$S\" int32",
        "snapshot \"$S\"",
        "snapshot \"snapshot:$S\"",
        "compare snapshot:none \"$S\" --format json",
        "compare snapshot:none snapshot:none --map \"$S\"",
    };

    g_setenv("S", ((const char *const *)*state)[1], TRUE);
    put("jobs.ini", JOB);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        assert_kept_secret(commands[i]);
}

TEST(check_config)
{
    static const char *const configs[] = {
        "[source a]\nurl = %s\n[job j]\nsource = a",
        "[source a]\nurl = \"%s\"\n[job j]\nsource = a",
        "%s",
        JOB "%s",
        JOB "[%s]",
        JOB "[job %s]\nsource = a",
        JOB "[waiver %s]\nrule = key-lost\nreason = r\nowner = o\nexpires = 2099-01-01",
        JOB "target = %s",
        JOB "expect = %s",
        JOB "exclude = \"%s\"",
        JOB "exclude = ${S}",
        JOB "[schemaudit]\ninclude = %s",
    };
    const char *string = ((const char *const *)*state)[1];

    g_setenv("S", string, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(configs); i++) {
        put("jobs.ini", text(configs[i], string));
        assert_kept_secret("run");
    }
}

TEST(a_password_on_its_own_is_not_shown)
{
    put("jobs.ini", JOB SECRET "abcdef==");
    assert_kept_secret("run");
    put("password", SECRET "==");
    put("jobs.ini", "[schemaudit]\ninclude = password");
    assert_kept_secret("run");
    assert_kept_secret("run -p" SECRET);
}

TEST(a_url_is_filed_without_its_secrets)
{
    static const char *const urls[][2] = {
        { "none://u:a b:" SECRET "@h:1/d?user=a@b", "none://u:***@h:1/d?user=a@b" },
        { "\"none://h?password=" SECRET "\"", "\"none://h?password=***\"" },
        { "none://h?sslpassword=" SECRET "&passfile=f", "none://h?sslpassword=***&passfile=f" },
        { "none://h?pass%77ord=" SECRET, "none://h?pass%77ord=***" },
        { "none:5432:db:audit:" SECRET, "none:***" },
        { "audit:" SECRET, "audit:***" },
        { "${S}u:" SECRET "@h", "${S}u:***@h" },
    };

    g_setenv("S", "none://", TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(urls); i++) {
        put("jobs.ini", text("[source a]\nurl = %s\n[job j]\nsource = a", urls[i][0]));
        expect(3, "rm -rf audit; schemaudit run");
        assert_string_equal(ok("grep -rh '^; url' audit"), text("; url = %s", urls[i][1]));
    }
}

TEST(a_link_and_an_address_are_no_password)
{
    put("jobs.ini", JOB "[waiver w]\nrule = key-lost\nowner = mailto:ann@example.org\nexpires = 2099-01-01\n"
                        "reason = https://tracker:8080/T-1, from ann@example.org");
    expect(3, "schemaudit run");
}

int
main(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++) {
        add_test(text("%s as an argument", strings[i][0]), check_arguments, strings[i]);
        add_test(text("%s in jobs.ini", strings[i][0]), check_config, strings[i]);
    }
    ADD(a_password_on_its_own_is_not_shown);
    ADD(a_url_is_filed_without_its_secrets);
    ADD(a_link_and_an_address_are_no_password);
    return run_added_tests();
}
