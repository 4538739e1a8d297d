/* Waivers, reviewed edges and caveats accept a risk, and must not hide a row that is really lost. */
#include "support/support.h"

#define WAIVE "schemaudit waive j --reason r --owner o --expires 2099-01-01"
#define TERMS "reason = r\nowner = o\nexpires = 2099-01-01\n"
#define REVIEW "reason = r\nreviewed_by = x\n"

TEST(a_waiver_covers_at_most_its_rows)
{
    const Db *source = database(MY, "CREATE TABLE t (id int unsigned); INSERT INTO t VALUES (1)");

    put_job(source, database(PG, "CREATE TABLE t (id int)"), "probe = yes");
    audit(1);
    assert_has(ok(WAIVE " | tee -a jobs.ini"), "\nrows = 0\n");
    audit(0);
    assert_has(ok("schemaudit run --all"), "Waived:\nerror type-mismatch (range)");
    assert_lacks(ok("schemaudit run"), "type-mismatch");

    sql(source, "INSERT INTO t VALUES (3000000000)");
    audit(1);
    assert_string_equal(report("[.findings[] | .rule, .waiver, .rows_unfit]"), "[\"type-mismatch\",null,1]");
    assert_has(report(".findings[0].message"), "covers this only up to 0 rows");

    assert_has(ok(WAIVE " | tee -a jobs.ini"), "\nrows = 1\n");
    audit(0);
    assert_string_equal(report(".findings[0].waiver.rows"), "1");
    sql(source, "INSERT INTO t VALUES (3000000001)");
    audit(1);
    ok("printf '[waiver all]\\nrule = type-mismatch\\nrows = Any\\n" TERMS "' >>jobs.ini");
    audit(0);
    ok("schemaudit verify --replay audit");
}

TEST(a_waiver_of_a_time_zone_does_not_cover_rows_out_of_range)
{
    const Db *source = database(PG, "CREATE TABLE t (at timestamp(0)); INSERT INTO t VALUES ('2020-01-01')");

    put_job(source, database(MY, "CREATE TABLE t (at timestamp NULL)"),
            "probe = yes\n[waiver w]\nrule = type-mismatch\n" TERMS);
    audit(0);
    assert_string_equal(report(".findings[0].rows_unfit"), "null");
    sql(source, "INSERT INTO t VALUES ('1950-01-01')");
    audit(1);
    assert_string_equal(report(".findings[0].rows_unfit"), "1");
    assert_has(report(".findings[0].message"), "More rows may not fit");
}

static const struct RowsKey {
    const char *name, *value;
    int status;
} rows_keys[] = {
    { "rows as the summary prints them", "2,000", 0 },
    { "rows that may mean two", "2.000", 2 },
    { "rows below zero", "-1", 2 },
    { "rows in words", "many", 2 },
};

TEST(check_rows_key)
{
    const struct RowsKey *row = *state;

    put_job(database(PG, ""), NULL, text("[waiver w]\nrule = key-lost\nrows = %s\n" TERMS, row->value));
    const char *output = expect(row->status, "schemaudit check");
    if (row->status != 0)
        assert_has(output, "jobs.ini:9");
}

TEST(nothing_is_waived_from_an_incomplete_run)
{
    put_job(database(PG, "CREATE TABLE t (a int8)"), database(PG, "CREATE TABLE t (a int)"), "map = gone -> public");
    audit(3);
    assert_has(expect(3, WAIVE " >waivers.ini"), "is incomplete, so nothing is waived");
    assert_string_equal(ok("cat waivers.ini"), "");
}

static const struct Bet {
    const char *name;
    const char *source, *target, *from, *to, *allow;
    const char *fitting, *unfit;
    gboolean is_finding;
} bets[] = {
    { "an edge bets on range", "int unsigned", "int", "mysql:int unsigned", "postgres:integer", "range", "1",
      "3000000000", TRUE },
    { "an edge bets on length", "varchar(9)", "varchar(2)", "mysql:varchar", "postgres:varchar", "length", "'ab'",
      "'abc'", TRUE },
    { "an edge bets on labels", "enum('a','b')", "only_a", "enum", "enum", "labels", "'a'", "'b'", TRUE },
    { "an edge accepts rounding", "decimal(5,3)", "numeric(9,1)", "decimal", "decimal", "scale", "1", "1.234", FALSE },
    { "an edge for range and scale accepts rounding", "decimal(9,3)", "numeric(3,1)", "decimal", "decimal",
      "range, scale", "1.234", "1000", TRUE },
};

TEST(check_bet)
{
    const struct Bet *row = *state;
    const Db *source =
        database(MY, text("CREATE TABLE t (a %s); INSERT INTO t VALUES (%s)", row->source, row->fitting));

    put_job(source, database(PG, text("CREATE TYPE only_a AS ENUM ('a'); CREATE TABLE t (a %s)", row->target)),
            text("probe = yes\n[coercion e]\nfrom = %s\nto = %s\nallow = %s\n" REVIEW, row->from, row->to, row->allow));
    audit(0);
    assert_string_equal(findings(), "");
    sql(source, "INSERT INTO t VALUES (%s)", row->unfit);
    audit(row->is_finding);
    if (row->is_finding) {
        assert_string_equal(report("[.findings[] | .rule, .rows_unfit]"), "[\"type-mismatch\",1]");
        assert_has(report(".findings[0].message"), "The reviewed edge e allows");
        sql(source, "DELETE FROM t");
        audit(0);
        assert_string_equal(report("[.counts.resolved, .counts.suppressed]"), "[1,0]");
    }
    ok("schemaudit verify --replay audit");
}

TEST(an_edge_bets_on_a_character_set_and_for_a_contract)
{
    const Db *source = database(PG, "CREATE TABLE t (a varchar(9), n int8); INSERT INTO t VALUES ('Ж', 1e10)");

    put("c.csv", "table,column,type\nt,n,integer\n");
    put_job(source, database(MY, "CREATE TABLE t (a varchar(9) CHARSET latin1, n bigint)"),
            "probe = yes\nexpect = c.csv\n[coercion e]\nfrom = string\nto = string\nallow = charset\n" REVIEW
            "[coercion f]\nfrom = int64\nto = int32\nallow = range\n" REVIEW);
    audit(1);
    assert_string_equal(findings(), "expected-type-differs t.n, type-mismatch t.a");
}

TEST(a_waiver_for_what_an_edge_leaves_does_not_hide_what_it_bets_against)
{
    put_job(database(MY, "CREATE TABLE t (a decimal(9,3)); INSERT INTO t VALUES (1000)"),
            database(PG, "CREATE TABLE t (a numeric(3,1))"),
            "probe = yes\n[coercion e]\nfrom = decimal\nto = decimal\nallow = range\n" REVIEW
            "[waiver w]\nrule = type-mismatch\n" TERMS);
    audit(1);
    assert_string_equal(report("[.findings[].rows_unfit]"), "[1]");
}

#define DATES "CREATE TABLE t (a date, b date, c date, d date)"

TEST(a_caveat_is_one_warning_until_a_probe_settles_it)
{
    const Db *source = database(MY, DATES);
    const Db *target = database(PG, DATES);

    put_job(source, target, "");
    const char *summary = expect(1, "schemaudit run -q");
    assert_has(summary, "FAIL, 1 warning\n");
    assert_has(summary, "t.a and 3 more: dates like 0000-00-00");
    assert_has(summary, "probe = yes");
    assert_has(summary, "caveats = report");

    put_job(source, target, "caveats = report");
    assert_has(ok("schemaudit run"), "0 resolved, 1 suppressed");
    assert_has(ok("schemaudit run"), "caveat zero-date (t.a and 3 more)");

    put_job(source, target, "");
    audit(1);
    put_job(source, target, "probe = yes");
    summary = ok("schemaudit run");
    assert_has(summary, "1 resolved since");
    assert_lacks(summary, "zero-date");

    sql(source, "SET sql_mode = ''; INSERT INTO t (b) VALUES ('0000-00-00')");
    audit(1);
    assert_string_equal(report("[.findings[] | .column, .severity, .rows_unfit]"), "[\"b\",\"error\",1]");
    assert_string_equal(report("[.caveats[] | .count, .settled]"), "[4,3]");
    ok("schemaudit verify --replay audit");
}

TEST(habits_are_accepted_in_one_step)
{
    put_job(database(MY, "CREATE TABLE t (a int unsigned, k varchar(9) COLLATE utf8mb4_bin PRIMARY KEY)"),
            database(PG, "CREATE TABLE t (a int, k varchar(9) PRIMARY KEY)"), "caveats = report");
    assert_has(expect(2, "schemaudit run --accept large-text"), "one of: unsigned-to-signed, trailing-spaces");
    assert_has(expect(2, "schemaudit run --accept all --format json"), "takes no --format");
    ok("schemaudit run --accept all >>jobs.ini; [ ! -e audit ]");
    assert_has(ok("schemaudit run"), "j: PASS, 1 waived\n");
}

TEST(a_waiver_takes_single_columns_out_of_the_warning)
{
    const Db *source = database(MY, DATES);
    const Db *target = database(PG, DATES);

    put_job(source, target, "[waiver w]\nrule = type-caveat\nmatch = t.a, t.b, t.c\n" TERMS);
    audit(1);
    assert_has(report(".findings[0].message"), "In t.d, dates");
    ok(WAIVE " >>jobs.ini");
    audit(0);
    assert_string_equal(report(".counts.waived"), "4");
}

TEST(gigabytes_and_the_farthest_years_are_only_mentioned)
{
    put_job(database(PG, "CREATE TABLE t (a date)"), database(PG, "CREATE TABLE t (a timestamp)"), "");
    assert_has(ok("schemaudit run"), "caveat date-range (t.a)");
    put_job(database(MY, "CREATE TABLE t (a longblob)"), database(PG, "CREATE TABLE t (a bytea)"), "");
    assert_has(ok("schemaudit run"), "caveat object-size (t.a)");
    put_job(database(PG, "CREATE TABLE t (a date)"), database(MY, "CREATE TABLE t (a date)"), "");
    assert_has(expect(1, "schemaudit run"), "warning type-caveat (date-range)");
}

/* The source has t (a int8) and old (a int); the target has t (a int) and new (a int). */
static const struct Silencer {
    const char *name, *lines;
    const char *rules;
} silencers[] = {
    { "an exclude suppresses", "exclude = t.a", "[\"type-mismatch\"]" },
    { "a map suppresses", "map = public.old -> public.new", "[\"table-extra\",\"table-missing\"]" },
    { "an edge suppresses", "[coercion e]\nfrom = int64\nto = int32\nallow = range\n" REVIEW, "[\"type-mismatch\"]" },
    { "an edge suppresses though no row is lost",
      "probe = yes\n[coercion e]\nfrom = int64\nto = int32\nallow = range\n" REVIEW, "[\"type-mismatch\"]" },
    { "a severity suppresses", "severity.table-missing = off", "[\"table-missing\"]" },
};

TEST(check_silencer)
{
    const struct Silencer *row = *state;
    const Db *source = database(PG, "CREATE TABLE t (a int8, mended int8); CREATE TABLE old (a int)");
    const Db *target = database(PG, "CREATE TABLE t (a int, mended int); CREATE TABLE new (a int)");

    put_job(source, target, "");
    audit(1);
    sql(target, "ALTER TABLE t ALTER mended TYPE int8");
    put_job(source, target, row->lines);
    audit(1);
    assert_string_equal(report("[.suppressed[].rule] | sort"), row->rules);
    assert_string_equal(report("[.resolved[].column]"), "[\"mended\"]");
}

TEST(what_is_no_longer_looked_at_is_suppressed)
{
    const char *tables = "CREATE SCHEMA s; CREATE TABLE t (a int); CREATE TABLE s.u (a %s)";
    const Db *source = database(PG, text(tables, "int8"));

    put("one.csv", "table,column,type\nt,a,integer\n");
    put("two.csv", "table,column,type\nt,gone,integer\n");
    put_job(source, database(PG, text(tables, "int")), "expect = one.csv\nexpect = two.csv");
    audit(1);
    ok("sed -i '/two.csv/d; /^url/a schemas = public' jobs.ini");
    audit(0);
    assert_string_equal(report("[.resolved, ([.suppressed[].rule] | sort)]"),
                        "[[],[\"expected-column-missing\",\"type-mismatch\"]]");
}

TEST(an_edge_that_comes_to_apply_suppresses)
{
    const Db *source = database(PG, "CREATE TABLE t (a int8 NOT NULL UNIQUE)");

    put_job(source, database(PG, "CREATE TABLE t (a int PRIMARY KEY)"),
            "[coercion e]\nfrom = int64\nto = int32\nallow = range\nonly = primary_key\n" REVIEW);
    audit(1);
    sql(source, "ALTER TABLE t ADD PRIMARY KEY (a)");
    audit(0);
    assert_string_equal(report("[.counts.resolved, .counts.suppressed]"), "[0,1]");
}

int
main(void)
{
    ADD(a_waiver_covers_at_most_its_rows);
    ADD(a_waiver_of_a_time_zone_does_not_cover_rows_out_of_range);
    ADD_ROWS(rows_keys, check_rows_key);
    ADD(nothing_is_waived_from_an_incomplete_run);
    ADD_ROWS(bets, check_bet);
    ADD(an_edge_bets_on_a_character_set_and_for_a_contract);
    ADD(a_waiver_for_what_an_edge_leaves_does_not_hide_what_it_bets_against);
    ADD(a_caveat_is_one_warning_until_a_probe_settles_it);
    ADD(habits_are_accepted_in_one_step);
    ADD(a_waiver_takes_single_columns_out_of_the_warning);
    ADD(gigabytes_and_the_farthest_years_are_only_mentioned);
    ADD_ROWS(silencers, check_silencer);
    ADD(what_is_no_longer_looked_at_is_suppressed);
    ADD(an_edge_that_comes_to_apply_suppresses);
    return run_added_tests();
}
