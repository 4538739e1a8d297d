/* What a read of PostgreSQL's catalog must not miss or mix: partitions at the edge of the scope, and concurrent DDL. */
#include "support/support.h"

#define PARTITIONS                                                                                                     \
    "CREATE SCHEMA outside; CREATE TABLE p (id int8 PRIMARY KEY) PARTITION BY LIST (id);"                              \
    "CREATE TABLE p1 PARTITION OF p DEFAULT;"                                                                          \
    "CREATE TABLE outside.root (k int PRIMARY KEY, a int8, p int8 REFERENCES p) PARTITION BY RANGE (k);"               \
    "CREATE TABLE leaf PARTITION OF outside.root FOR VALUES FROM (0) TO (10);"                                         \
    "CREATE TABLE branch PARTITION OF outside.root FOR VALUES FROM (10) TO (20) PARTITION BY LIST (k);"                \
    "CREATE TABLE outside.twig PARTITION OF branch DEFAULT PARTITION BY LIST (k);"                                     \
    "CREATE TABLE bud PARTITION OF outside.twig DEFAULT;"                                                              \
    "INSERT INTO outside.root VALUES (1, 1e10), (11, 1e10), (12, 1e10)"

static void
audit_public_schema(const Db *source, const Db *target, int status)
{
    put("jobs.ini", text("[source a]\nurl = %s\nschemas = public\n[source b]\nurl = %s\n"
                         "[job j]\nsource = a\ntarget = b\nprobe = yes\n",
                         source->rows_url, target->rows_url));
    audit(status);
}

TEST(a_partition_with_no_ancestor_in_scope_is_a_table)
{
    const Db *source = database(PG, PARTITIONS);
    const Db *target = database(PG, "CREATE TABLE p (id int8 PRIMARY KEY)");

    audit_public_schema(source, target, 1);
    assert_string_equal(findings(), "table-missing branch, table-missing leaf");

    sql(target, "CREATE TABLE leaf (k int PRIMARY KEY, a int, p int8 REFERENCES p);"
                "CREATE TABLE branch (k int PRIMARY KEY, a int, p int8)");
    audit_public_schema(source, target, 1);
    assert_string_equal(report("[.findings[] | [.table, .column, .rows_unfit]] | sort"),
                        "[[\"branch\",\"a\",2],[\"branch\",\"p\",null],[\"leaf\",\"a\",1]]");
    assert_has(findings(), "foreign-key-lost branch.p");
}

#define FUNCTION "CREATE FUNCTION s.f(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1';"
#define ENUM "CREATE TYPE e AS ENUM ('old'); CREATE TABLE t (a int, b e);"

/* Each change also adds a table, which tells a snapshot from before it from one after it. */
static const struct Change {
    const char *name, *schema, *change;
} changes[] = {
    { "a column in an expression", "CREATE TABLE t (a text); CREATE UNIQUE INDEX ON t (lower(a))",
      "ALTER TABLE t RENAME a TO b" },
    { "a column in a predicate", "CREATE TABLE t (a int, b int); CREATE UNIQUE INDEX ON t (a) WHERE b > 0",
      "ALTER TABLE t RENAME b TO c" },
    { "a column of an exclusion constraint", "CREATE TABLE t (a int4range, EXCLUDE USING gist (a WITH &&))",
      "ALTER TABLE t RENAME a TO b" },
    { "a function", "CREATE SCHEMA s;" FUNCTION "CREATE TABLE t (a int); CREATE UNIQUE INDEX ON t (s.f(a))",
      "ALTER FUNCTION s.f RENAME TO g" },
    { "a function's schema", "CREATE SCHEMA s;" FUNCTION "CREATE TABLE t (a int); CREATE UNIQUE INDEX ON t (s.f(a))",
      "ALTER SCHEMA s RENAME TO r" },
    { "an enum's label", ENUM "CREATE UNIQUE INDEX ON t (a) WHERE b = 'old'",
      "ALTER TYPE e RENAME VALUE 'old' TO 'new'" },
    { "a label in an array", ENUM "CREATE UNIQUE INDEX ON t (a) WHERE b = ANY ('{old}')",
      "ALTER TYPE e RENAME VALUE 'old' TO 'new'" },
    { "a type", ENUM "CREATE UNIQUE INDEX ON t (a) WHERE b = 'old'", "ALTER TYPE e RENAME TO f" },
    { "a field of a composite type",
      "CREATE TYPE c AS (x int); CREATE TABLE t (a c); CREATE UNIQUE INDEX ON t (((a).x))",
      "ALTER TYPE c RENAME ATTRIBUTE x TO y" },
    { "a collation",
      "CREATE COLLATION c FROM \"C\"; CREATE TABLE t (a text); CREATE UNIQUE INDEX ON t (a) WHERE a > 'a' COLLATE c",
      "ALTER COLLATION c RENAME TO d" },
    { "a column in a check", "CREATE TABLE t (a int CHECK (a > 0))", "ALTER TABLE t RENAME a TO b" },
    { "a dropped column in a check", "CREATE TABLE t (a int CHECK (a > 0), b int)", "ALTER TABLE t DROP a" },
    { "a column in a generating expression", "CREATE TABLE t (a int, b int GENERATED ALWAYS AS (a + 1) STORED)",
      "ALTER TABLE t RENAME a TO c" },
    { "a column in a partition key", "CREATE TABLE t (a int) PARTITION BY LIST ((a + 1))",
      "ALTER TABLE t RENAME a TO b" },
    { "a label in a partition's bound",
      ENUM "CREATE TABLE p (a e) PARTITION BY LIST (a); CREATE TABLE q PARTITION OF p FOR VALUES IN ('old')",
      "ALTER TYPE e RENAME VALUE 'old' TO 'new'" },
    { "a function in a default", "CREATE SCHEMA s;" FUNCTION "CREATE TABLE t (a int DEFAULT s.f(1))",
      "ALTER FUNCTION s.f RENAME TO g" },
    { "a function in a domain's check",
      "CREATE SCHEMA s;" FUNCTION "CREATE DOMAIN d int CHECK (s.f(VALUE) > 0); CREATE TABLE t (a d)",
      "ALTER FUNCTION s.f RENAME TO g" },
    { "a type in a routine's signature", ENUM "CREATE PROCEDURE p(e) LANGUAGE sql AS ''", "ALTER TYPE e RENAME TO f" },
    { "a dropped type with a modifier",
      "CREATE TYPE v; CREATE FUNCTION v_in(cstring, oid, int) RETURNS v LANGUAGE internal AS 'varcharin';"
      "CREATE FUNCTION v_out(v) RETURNS cstring LANGUAGE internal AS 'varcharout';"
      "CREATE TYPE v (INPUT = v_in, OUTPUT = v_out, TYPMOD_IN = varchartypmodin, TYPMOD_OUT = varchartypmodout);"
      "CREATE TABLE t (a int, b v(5))",
      "DROP TYPE v CASCADE" },
};

/* A lock on pg_range holds the reader after it has read the columns, and before it has any text printed. */
TEST(check_change_during_a_read)
{
    const struct Change *row = *state;
    const Db *db = database(PG, row->schema);
    const Db *watcher = session(db);

    sql(db, "BEGIN; LOCK pg_range");
    const GPid reader = start("schemaudit snapshot '%s' >during.json", db->url);
    for (int tries = 0; !*sql(watcher, "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'pg_range'::regclass");
         tries++) {
        assert_true(tries < 6000);
        g_usleep(5000);
    }
    sql(db, "%s; CREATE TABLE later (); COMMIT", row->change);
    assert_int_equal(finish(reader, 0), 0);
    assert_string_equal(ok("jq -c .tables during.json"), ok("schemaudit snapshot '%s' | jq -c .tables", db->url));
    assert_string_equal(ok("jq -r .catalog_sha256 during.json"),
                        ok("schemaudit snapshot '%s' | jq -r .catalog_sha256", db->url));
    assert_has(ok("jq -c .tables during.json"), "later");
}

int
main(void)
{
    ADD(a_partition_with_no_ancestor_in_scope_is_a_table);
    ADD_ROWS(changes, check_change_during_a_read);
    return run_added_tests();
}
