/* An audit never hangs and never leaks: deadlines, signals, TLS, secrets and modules. */
#include "support/relay.h"

#include <netinet/in.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define TABLE "CREATE TABLE t (first_column int, last_column int)"
#define SECRET "hunter2"

static void
put_source(const char *url, const char *lines)
{
    put("jobs.ini", text("[source a]\nurl = %s\n%s\n[job j]\nsource = a\n", url, lines));
}

static const struct {
    const char *name;
    Engine engine;
} engines[] = { { "on PostgreSQL", PG }, { "on MySQL", MY } };

static Engine
engine_of(void **state)
{
    return ((__typeof__(&engines[0]))*state)->engine;
}

/* timeout(1) only keeps a test that fails from hanging. */
TEST(a_silent_listener_is_given_up)
{
    Relay *relay = relay_to(database(engine_of(state), TABLE));

    g_atomic_int_set(&relay->is_silent, TRUE);
    put_source(relay->url, "timeout = 300ms");
    assert_has(expect(3, "timeout 60 schemaudit run"), "a: timed out: no whole catalog within the timeout of 0.3 s");
    g_atomic_int_set(&relay->is_silent, FALSE);
}

TEST(a_cut_result_is_read_again_and_never_passes)
{
    Relay *relay = relay_to(database(engine_of(state), TABLE));

    relay->cut_at = "last_column";
    g_atomic_int_set(&relay->cuts, 2);
    put_source(relay->url, "timeout = 60s");
    assert_has(ok("schemaudit run"), "checked 1 table, 2 columns");
    assert_int_equal(g_atomic_int_get(&relay->cuts), 0);
    assert_true(g_atomic_int_get(&relay->saw_name));
    g_atomic_int_set(&relay->cuts, G_MAXINT);
    put_source(relay->url, "timeout = 500ms");
    audit(3);
    assert_string_equal(report(".sources[0].tables"), "null");
}

TEST(a_refused_connection_is_tried_again)
{
    const Db *db = database(engine_of(state), TABLE);
    const char *place = strchr(db->url, '=') + 1;

    put_source(text("%.*s%s", (int)(place - db->url), db->url, ok("echo $PWD/late")), "timeout = 60s");
    const GPid run = start("schemaudit run -q");
    await("test -s audit/j/.lock");
    ok("sleep 0.3; ln -s %s late", place);
    assert_int_equal(finish(run, 0), 0);
}

TEST(a_signal_ends_a_run_and_files_nothing)
{
    Relay *relay = relay_to(database(engine_of(state), TABLE));

    g_atomic_int_set(&relay->is_silent, TRUE);
    put_source(relay->url, "timeout = 1h");
    for (int round = 1; round <= 2; round++) {
        const GPid run = start("schemaudit run 2>errors");

        while (g_atomic_int_get(&relay->connections) < round)
            g_usleep(10000);
        assert_int_equal(finish(run, round == 1 ? SIGTERM : SIGINT), 3);
        assert_has(ok("cat errors"), "stopped by a signal");
        assert_string_equal(ok("ls -A audit/j"), ".lock");
    }
    g_atomic_int_set(&relay->is_silent, FALSE);
}

static const char *
with_password(const Db *db, const char *password)
{
    return text("%.*swith_password%s%s%s", (int)(strstr(db->url, "audit") - db->url), db->url, password ? ":" : "",
                password ? password : "", strchr(db->url, '@'));
}

static const Db *
guarded_database(Engine engine)
{
    const Db *db = database(engine, TABLE);

    try_sql(db, engine == PG ? "CREATE ROLE with_password LOGIN PASSWORD '" SECRET "#/ @'"
                             : "CREATE USER with_password@localhost IDENTIFIED BY '" SECRET "#/ @'");
    if (engine == MY)
        sql(db, "GRANT SELECT ON %s.* TO with_password@localhost", db->name);
    return db;
}

TEST(a_refused_password_is_not_tried_again)
{
    Db db = *guarded_database(engine_of(state));
    const Relay *relay = relay_to(&db);

    db.url = relay->url;
    put_source(with_password(&db, SECRET), "timeout = 1h");
    assert_lacks(expect(3, "timeout 60 schemaudit run; grep -r . audit; exit 3"), SECRET);
    assert_int_equal(g_atomic_int_get(&relay->connections), 1);
}

TEST(a_password_reaches_no_output)
{
    const Db *db = guarded_database(engine_of(state));
    const char *const sources[][2] = {
        { with_password(db, SECRET "%23%2F%20%40"), "" },
        { with_password(db, "${SA_TEST_PASSWORD}"), "" },
        { "${SA_TEST_URL}", "" },
        { text("%s&password=" SECRET "%%23%%2F%%20%%40", with_password(db, NULL)), "" },
        { with_password(db, "outranked"), "password_file = secret" },
        { text("%s&%s", with_password(db, NULL), db->engine == PG ? "passfile=pgpass" : "defaults-file=my.cnf"), "" },
    };

    g_setenv("SA_TEST_PASSWORD", SECRET "#/ @", TRUE);
    g_setenv("SA_TEST_URL", sources[0][0], TRUE);
    put("secret", SECRET "#/ @\r\n");
    put("pgpass", "*:*:*:*:" SECRET "#/ @\n");
    put("my.cnf", "[mysqld]\npassword = no\n[client]\nno-beep\ninit-command = DROP TABLE t\nhost = localhost # "
                  "here\npassword = \"" SECRET "#/\\s@\"\n");
    ok("chmod 600 pgpass");
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++) {
        put_source(sources[i][0], sources[i][1]);
        assert_lacks(ok("schemaudit run && schemaudit check --connect && schemaudit snapshot a && grep -r . audit"),
                     SECRET);
    }
    sql(db, "SELECT * FROM t");
    put_source(sources[4][0], sources[4][1]);
    const char *fingerprint = ok("schemaudit run --format json | jq .config_sha256"),
               *warnings = ok("schemaudit check");
    assert_has(warnings, "warning: secret holds a secret, and is readable by others");
    assert_has(warnings, "warning: jobs.ini holds a secret");
    put_source(with_password(db, "another"), sources[4][1]);
    assert_string_equal(ok("schemaudit run --format json | jq .config_sha256"), fingerprint);
    assert_lacks(ok("chmod 600 secret jobs.ini; schemaudit check"), "warning");
    assert_has(expect(2, "rm secret; schemaudit check"), "cannot read secret");
}

TEST(a_malformed_url_shows_no_part_of_its_password)
{
    static const char *const rests[] = {
        "//u:" SECRET "@" SECRET "@/d",
        "//u:" SECRET "/" SECRET "@/d",
        "//u:1/" SECRET "@/d",
        "//u:" SECRET "%zz@/d",
        "//u:" SECRET "@[::1/d",
        "/u:" SECRET "@/d",
        "u:" SECRET "@/d",
        "//u:" SECRET "?x@/d",
        "//u:" SECRET "/d",
        "///d?password=a&" SECRET,
        "///d?password=a&" SECRET "=b",
        "///d?password=" SECRET "%zz",
        "//u:" SECRET "@/d?nonsense=1",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(rests); i++) {
        const char *url = text("%s:%s", engine_of(state) == PG ? "postgresql" : "mysql", rests[i]);

        put_source(url, "");
        assert_lacks(
            expect(2, "schemaudit run; schemaudit snapshot '%1$s'; schemaudit compare snapshot:none '%1$s'", url),
            SECRET);
    }
    assert_lacks(expect(2, "schemaudit run --url=x://u:" SECRET "@h; schemaudit x://u:" SECRET
                           "@h; schemaudit snapshot 'host=h password=" SECRET "'"),
                 SECRET);
}

static int
free_port(void)
{
    struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof(address);
    const int fd = socket(AF_INET, SOCK_STREAM, 0);

    assert_int_equal(bind(fd, (struct sockaddr *)&address, size), 0);
    getsockname(fd, (struct sockaddr *)&address, &size);
    close(fd);
    return ntohs(address.sin_port);
}

/* A server of the test's own, on a loopback port. */
static GPid
start_mysql(int port, const char *options, const char *requirement)
{
    const GPid pid = start(
        "$REPOSITORY/tests/scripts/server.sh mysql $PWD/%d --skip-networking=0 --bind-address=127.0.0.1 --port=%d %s",
        port, port, options);
    const char *client = text("mariadb --no-defaults -S %d/socket -u root -e", port);

    await("%s 'SELECT 1'", client);
    ok("%s \"CREATE DATABASE d; CREATE TABLE d.t (a int); CREATE USER u@'127.0.0.1', u@localhost %s; GRANT SELECT ON "
       "d.* TO u@'127.0.0.1', u@localhost\"",
       client, requirement);
    return pid;
}

TEST(ssl_mode_means_what_it_means_to_mysql)
{
    /* The account needs TLS, so that a connection without it fails. The certificate is for localhost alone. */
    static const struct {
        const char *host, *options;
        int status;
    } tries[] = {
        { "127.0.0.1", "", 0 },
        { "127.0.0.1", "ssl-mode=DISABLED", 3 },
        { "127.0.0.1", "ssl-mode=required", 0 },
        { "127.0.0.1", "ssl-mode=required&ssl-ca=other.pem", 0 },
        { "127.0.0.1", "ssl-mode=verify_ca&ssl-ca=ca.pem", 0 },
        { "127.0.0.1", "ssl-mode=verify_ca&ssl-ca=other.pem", 3 },
        { "127.0.0.1", "ssl-ca=other.pem", 3 },
        { "localhost", "ssl-mode=verify_identity&ssl-ca=ca.pem", 0 },
        { "127.0.0.1", "ssl-mode=verify_identity&ssl-ca=ca.pem", 3 },
        { "localhost", "ssl-mode=verify_identity&ssl-ca=other.pem", 3 },
    };
    const int port = free_port();

    ok("for n in ca other; do openssl req -x509 -newkey rsa:2048 -nodes -keyout $n.key -out $n.pem -subj /CN=$n -days "
       "2; done;"
       "openssl req -newkey rsa:2048 -nodes -keyout s.key -subj /CN=localhost | openssl x509 -req -CA ca.pem -CAkey "
       "ca.key -days 2 -out s.pem -extfile <(echo subjectAltName=DNS:localhost); chmod 644 s.key");
    start_mysql(port, "--ssl-ca=$PWD/ca.pem --ssl-cert=$PWD/s.pem --ssl-key=$PWD/s.key", "REQUIRE SSL");
    for (gsize i = 0; i < G_N_ELEMENTS(tries); i++)
        expect(tries[i].status, "schemaudit snapshot 'mysql://u@%s:%d/d?%s'", tries[i].host, port, tries[i].options);
}

TEST(required_never_logs_in_without_tls_and_a_stopped_server_is_given_up)
{
    const int port = free_port();
    const GPid server = start_mysql(port, is_mariadb() ? "--skip-ssl" : "--tls-version=", "");
    const char *client = text("mariadb --no-defaults -S %d/socket -u root -Ne", port);

    ok("openssl req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.pem -subj /CN=ca; %s \"SET GLOBAL log_output "
       "= 'TABLE', GLOBAL general_log = 1\"",
       client);
    for (const char *const *mode = (const char *const[]){ "required", "verify_ca", "verify_identity", NULL }; *mode;
         mode++)
        expect(3, "schemaudit snapshot 'mysql://u@127.0.0.1:%d/d?ssl-mode=%s&ssl-ca=ca.pem'", port, *mode);
    assert_string_equal(ok("%s \"SELECT COUNT(*) FROM mysql.general_log WHERE argument LIKE 'u@%%'\"", client), "0");
    put_source(text("mysql://u@127.0.0.1:%d/d", port), "timeout = 5s");
    audit(0);
    kill(server, SIGSTOP);
    put_source(text("mysql://u@127.0.0.1:%d/d", port), "timeout = 300ms");
    assert_has(expect(3, "timeout 60 schemaudit run"), "timed out");
}

#define MODULE(body, members)                                                                                          \
    "#include <provider.h>\nstatic const char *start(void) { return \"none\"; }\n"                                     \
    "static SaType *type(SaSpelling *s, const SaDialect *d) { return NULL; }\n"                                        \
    "static gboolean fill(const SaRequest *r, SaCatalog *c, GError **e) { " body " }\n"                                \
    "const SaProvider sa_provider = { SA_PROVIDER_ABI, \"odd\", \"1\", .start = start, .read_type = type, "            \
    ".read_catalog = fill, " members " };"
#define SERVER "sa_catalog_set_server(c, \"odd\", \"1\", NULL, NULL);"

/* Its C source, a command to run once it is built, and why it is refused. */
static const char *const modules[][4] = {
    { "a file that is no module", "", "echo text >odd.so", "odd.so is refused: it is not a shared library" },
    { "a module cut short", MODULE("return 1;", ""), "truncate -s 3000 odd.so", "is cut short" },
    { "a library that is no provider", "int x;", "", "it has no sa_provider" },
    { "another ABI", MODULE("return 1;", ".abi = 99"), "", "it has ABI version 99" },
    { "a member missing", MODULE("return 1;", ".read_type = NULL"), "", "lacks a member" },
    { "a client library missing", MODULE("return 1;", ""),
      "cc -shared -o libgone.so -xc /dev/null && cc -shared -o odd.so odd.o -Wl,--no-as-needed -L. -lgone && rm "
      "libgone.so",
      "libgone.so: cannot open" },
    { "a file that others can write", MODULE("return 1;", ""), "chmod g+w odd.so", "it is writable by other users" },
    { "a folder that others can write", MODULE("return 1;", ""), "chmod o+w .",
      "its folder is writable by other users" },
    { "a failure with no reason", MODULE("return 0;", ""), "", "did not say why" },
    { "a catalog with no server", MODULE("return 1;", ""), "", "does not describe its server" },
    { "a name that is not UTF-8", MODULE(SERVER "sa_catalog_add_table(c, \"s\", \"\\xff\", 0); return 1;", ""), "",
      "a name is not UTF-8" },
    { "a table with no name", MODULE(SERVER "sa_catalog_add_table(c, NULL, NULL, 0); return 1;", ""), "",
      "has no name" },
    { "a column with no type",
      MODULE(SERVER "sa_catalog_add_column(c, sa_catalog_add_table(c, \"s\", \"t\", 0), \"a\", NULL, 0); return 1;",
             ""),
      "", "table s.t: a column lacks its name or its type" },
};

TEST(check_module)
{
    const char *const *row = *state;

    put("m/odd.c", row[1]);
    ok("cd m; umask 022; cc -w -c -fPIC odd.c -I$BUILT/include $(pkg-config --cflags glib-2.0) && cc -shared -o odd.so "
       "odd.o; %s",
       row[2]);
    put_job(database(PG, TABLE), NULL, "[source odd]\nurl = odd:x\n[job k]\nsource = odd");
    const char *output = expect(3, "SCHEMAUDIT_PROVIDER_PATH=m schemaudit run");
    assert_has(output, "j: PASS");
    assert_has(output, row[3]);
}

/* Of the jobs below, the first six wait for one source, and the others share six more. It runs under
 * ThreadSanitizer. */
TEST(jobs_share_sources_and_a_slow_one_holds_up_no_other)
{
    const Db *db = database(PG, TABLE);
    Relay *slow = relay_to(db), *fast = relay_to(db);
    g_autoptr(GString) ini =
        g_string_new(text("[schemaudit]\nmetrics = m.prom\n[source slow]\nurl = %s\n[source my]\nurl = %s\n", slow->url,
                          database(MY, TABLE)->url));
    g_autoptr(GString) order = g_string_new(NULL);

    for (int i = 0; i < 18; i++) {
        g_string_append_printf(ini, "[job j%02d]\nsource = %s\ntarget = %s\n", i,
                               i < 6 ? "slow" : text("fast%d", i % 6),
                               i % 2   ? "my"
                               : i < 6 ? "slow"
                                       : text("fast%d", i % 6));
        g_string_append_printf(ini, i < 6 ? "[source fast%d]\nurl = %s\n" : "", i, fast->url);
        g_string_append_printf(order, "%sj%02d", i ? "\n" : "", i);
    }
    put("jobs.ini", ini->str);
    g_atomic_int_set(&slow->is_silent, TRUE);
    const GPid run = start("env -u SCHEMAUDIT_PROVIDER_PATH TSAN_OPTIONS=suppressions=$REPOSITORY/tests/data/races.txt "
                           "setarch -R $THREADED run -j 4 --format json >report.json 2>errors");
    await("[ $(ls -d audit/*/latest | wc -l) = 12 ]");
    g_atomic_int_set(&slow->is_silent, FALSE);
    const int status = finish(run, 0);
    assert_string_equal(ok("cat errors"), "");
    assert_int_equal(status, 0);
    assert_string_equal(report(".job"), order->str);
    assert_int_equal(g_atomic_int_get(&slow->connections), 1);
    assert_int_equal(g_atomic_int_get(&fast->connections), 6);
    assert_string_equal(ok("grep -c 'status=\"pass\"} 1' m.prom"), "18");
}

TEST(a_server_gets_two_reads_at_a_time)
{
    Relay *relay = relay_to(database(PG, TABLE));
    g_autoptr(GString) ini = g_string_new(NULL);

    for (int i = 0; i < 8; i++)
        g_string_append_printf(ini, "[source s%1$d]\nurl = %2$s\n[job j%1$d]\nsource = s%1$d\n", i, relay->url);
    put("jobs.ini", ini->str);
    g_atomic_int_set(&relay->is_silent, TRUE);
    const GPid run = start("script -qec 'schemaudit run -j 8' terminal >/dev/null --flush");
    await("grep -aq 'reading s1' terminal");
    assert_int_equal(g_atomic_int_get(&relay->connections), 2);
    g_atomic_int_set(&relay->is_silent, FALSE);
    assert_int_equal(finish(run, 0), 0);
}

int
main(void)
{
    static const struct {
        const char *name;
        CMUnitTestFunction function;
    } on_each[] = {
#define EACH(function) { #function, function }
        EACH(a_silent_listener_is_given_up),
        EACH(a_cut_result_is_read_again_and_never_passes),
        EACH(a_refused_connection_is_tried_again),
        EACH(a_signal_ends_a_run_and_files_nothing),
        EACH(a_refused_password_is_not_tried_again),
        EACH(a_password_reaches_no_output),
        EACH(a_malformed_url_shows_no_part_of_its_password),
    };

    for (gsize i = 0; i < G_N_ELEMENTS(on_each) * 2; i++)
        add_test(text("%s %s", on_each[i / 2].name, engines[i % 2].name), on_each[i / 2].function, &engines[i % 2]);
    ADD(ssl_mode_means_what_it_means_to_mysql);
    ADD(required_never_logs_in_without_tls_and_a_stopped_server_is_given_up);
    ADD_ROWS(modules, check_module);
    ADD(jobs_share_sources_and_a_slow_one_holds_up_no_other);
    ADD(a_server_gets_two_reads_at_a_time);
    return run_added_tests();
}
