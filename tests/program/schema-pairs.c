/* The pairs of tests/data/schema-pairs.ini: the servers must behave as each says, and the audit must agree.
 * Those that set MariaDB against MySQL need both at once, so make test-matrix adds them through SECOND_MYSQL_SOCKET. */
#include "support/plans.h"
#include "support/support.h"

#include "base/file.h"
#include "config/ini.h"

#include <unistd.h>

enum {
    PAIRS = 45,
    PAIRS_WITH_MYSQL = 3,
};

typedef struct {
    const char *client; /* A command that runs the statements on its standard input. */
    const char *url;
} Database;

static const char *
value_of(const SaIniSection *pair, const char *key)
{
    SA_EACH(const SaIniEntry, entry, pair->entries)
        if (g_str_equal(entry->key, key))
            return entry->value;
    return NULL;
}

/* The last line that the statements print, or "refused". */
static const char *
outcome_of(const char *client, const char *statements)
{
    put("statements.sql", statements);
    return ok("if %s <statements.sql >out.txt 2>error.txt; then tail -n 1 out.txt; else echo refused; fi", client);
}

static void
run(const char *client, const char *statements)
{
    if (g_str_equal(outcome_of(client, statements), "refused"))
        fail_msg("%s: %s", statements, ok("cat error.txt"));
}

/* The definition is a server's name, a colon, and statements. */
static Database
create_database(const char *definition)
{
    static int count;
    const char *name = text("pair%dx%d", getpid(), ++count);
    const char *client = NULL;
    const char *url = NULL;

    if (g_str_has_prefix(definition, "postgres:")) {
        client = "psql -XqAt -v ON_ERROR_STOP=1 -h $POSTGRES_SOCKET_DIR -U postgres";
        url = text("postgresql://postgres@/%s?host=%s", name, g_getenv("POSTGRES_SOCKET_DIR"));
    } else {
        const char *socket = g_getenv(g_str_has_prefix(definition, "mysql:") ? "SECOND_MYSQL_SOCKET" : "MYSQL_SOCKET");

        client = text("mariadb --no-defaults -N --default-character-set=utf8mb4 -u root -S %s", socket);
        url = text("mysql://root@localhost/%s?socket=%s", name, socket);
    }
    run(client, text("CREATE DATABASE %s", name));
    const Database created = { text("%s %s", client, name), url };
    run(created.client, strchr(definition, ':') + 1);
    return created;
}

static void
assert_audit(const SaIniSection *pair, Database source, Database target, const char *options, gboolean must_fail)
{
    const char *rule = value_of(pair, "rule");

    ok("schemaudit compare '%s' '%s' %s --format json >report.json || true", source.url, target.url, options);
    const char *status = report(".status");
    if (g_str_equal(value_of(pair, "want"), "no-error")) {
        assert_string_equal(report("[.problems, .counts.error]"), "[[],0]");
        return;
    }
    if (!g_str_equal(status, must_fail ? "fail" : "pass"))
        fail_msg("with %s the status is %s: %s", options, status, report("[.problems, .findings[].message]"));
    if (rule)
        assert_has(report("[.findings[].rule]"), text("\"%s", rule));
}

static void
check_pair(void **state)
{
    const SaIniSection *pair = *state;
    const Database source = create_database(value_of(pair, "source"));
    const Database target = create_database(value_of(pair, "target"));
    const gboolean is_finding = g_str_equal(value_of(pair, "want"), "finding");
    const gboolean needs_probe = g_str_equal(value_of(pair, "want"), "probe");
    const char *on_target = value_of(pair, "try_target");
    const char *in_source = outcome_of(source.client, value_of(pair, "try"));

    assert_audit(pair, source, target, "--probe", is_finding || needs_probe);
    if (!needs_probe)
        assert_audit(pair, source, target, "--caveats report", is_finding);

    const char *in_target = outcome_of(target.client, on_target ? on_target : value_of(pair, "try"));
    if (is_finding || needs_probe)
        assert_string_not_equal(in_source, in_target);
    else
        assert_string_equal(in_source, in_target);
}

static void
check_plan(void **state)
{
    const SaIniSection *pair = *state;
    const Database source = create_database(value_of(pair, "source"));
    const Database target = create_database(value_of(pair, "target"));

    assert_plan_works(text("'%s' '%s'", source.url, target.url), target.client);
}

static gboolean
needs_mysql(const SaIniSection *pair)
{
    return g_str_has_prefix(value_of(pair, "source"), "mysql:") || g_str_has_prefix(value_of(pair, "target"), "mysql:");
}

int
main(void)
{
    const char *path = text("%s/tests/data/schema-pairs.ini", g_getenv("REPOSITORY"));
    g_autoptr(GBytes) bytes = sa_file_map(path, NULL);
    const GPtrArray *pairs = sa_ini_read(test_arena(), path, bytes, TRUE, NULL);
    guint with_mysql = 0;

    SA_EACH(const SaIniSection, pair, pairs) {
        if (needs_mysql(pair))
            with_mysql++;
        if (needs_mysql(pair) && !g_getenv("SECOND_MYSQL_SOCKET"))
            continue;
        add_test(text("%s %s", pair->kind, pair->name), check_pair, pair);
        add_test(text("plan for: %s %s", pair->kind, pair->name), check_plan, pair);
    }
    assert_int_equal(pairs->len, PAIRS);
    assert_int_equal(with_mysql, PAIRS_WITH_MYSQL);
    return run_added_tests();
}
