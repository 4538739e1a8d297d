/* Expressions that are spelt apart and mean the same, and those that are spelt alike and do not. */
#include "support/audits.h"
#include "support/support.h"

#define PG_TO_PG "postgres", "postgres"
#define MARIADB_TO_PG "mariadb", "postgres"

static const struct Case {
    const char *name;
    const char *from, *to;
    const char *source, *target;
    const char *findings;
} cases[] = {
    { "a cast of a domain to its type", PG_TO_PG,
      "t (a timestamp(0) without time zone, b int, CHECK (a < '2024-03-01' OR b > 0))",
      "t (a timestamp(0) without time zone, b int, CHECK (a::timestamp without time zone < '2024-03-01' OR b > 0))",
      "" },
    { "a cast to a wider integer", PG_TO_PG, "t (a int2, b int AS (a / 2))", "t (a int2, b int AS (a::integer / 2))",
      "" },
    { "a cast that keeps the fraction", PG_TO_PG, "t (a int2, b int AS (a / 2))",
      "t (a int2, b int AS (a::numeric / 2))", "default-differs t.b" },
    { "an opaque list, written out", PG_TO_PG, "t (a text, CHECK (lower(a) NOT IN ('x', 'y')))",
      "t (a text, CHECK (lower(a) <> 'y' AND lower(a) <> 'x'))", "" },
    { "columns compared the other way round", PG_TO_PG, "t (a text, b text, CHECK (a < b))",
      "t (a text, b text, CHECK (b > a))", "" },
    { "too many columns to try, compared the other way round", PG_TO_PG,
      "t (a int2, b int, c int, d int8, CHECK (d >= b AND d <> 5 OR d = a OR d <= c))",
      "t (a int2, b int, c int, d int8, CHECK (d = a OR c >= d OR d <> 5 AND b <= d))", "" },
    { "two checks on many columns, joined by AND", PG_TO_PG,
      "t (a int2, b int, c int, d int8, e int, CHECK (d >= b AND d <> 5 OR d = a OR d <= c), CHECK (e > 0))",
      "t (a int2, b int, c int, d int8, e int, CHECK ((d = a OR c >= d OR d <> 5 AND b <= d) AND e > 0))", "" },
    { "columns in the other order", PG_TO_PG, "t (a text, b text, CHECK (a < b))", "t (a text, b text, CHECK (a > b))",
      "check-added t, check-lost t" },
    { "a MySQL enum may ignore trailing spaces", "mariadb", "mariadb",
      "t (a enum('x','y') NOT NULL, n int, CHECK (a = 'x '))",
      "t (a enum('x','y') NOT NULL, n int, CHECK (a = 'x ' AND n > 0))", "check-unknown t" },
    { "char(n) under a collation that does not pad", "mysql", "mysql", "t (a char(4), CHECK (a <> 'a '))",
      "t (a varchar(4), CHECK (a <> 'a'))", "check-added t.a" },
    { "only PostgreSQL counts the bytes of padding", MARIADB_TO_PG, "t (a char(4), CHECK (octet_length(a) <= 2))",
      "t (a char(4), CHECK (octet_length(a) <= 2))", "check-unknown t.a" },
    { "a column that the target computes has no witness", PG_TO_PG, "t (a int, b int)",
      "t (a int, b int AS (a), CHECK (b > 0))", "check-unknown t.b, column-generated t.b" },
    { "a sum that only the target keeps in 32 bits", MARIADB_TO_PG, "t (a int, b int, CHECK (a + b > 0))",
      "t (a int, b int, CHECK (a + b > 0))", "check-unknown t" },
    { "a sum that both keep in 32 bits", PG_TO_PG, "t (a int, b int, CHECK (a + b > 0))",
      "t (a int, b int, CHECK (b + a > 0))", "" },
    { "a difference that a check keeps in range", MARIADB_TO_PG, "t (a int CHECK (a > 0), b int AS (a - 1))",
      "t (a int CHECK (a > 0), b int AS (a - 1))", "" },
    { "a result that MariaDB cuts to fit", MARIADB_TO_PG, "t (a bigint, b int AS (coalesce(a, 0)))",
      "t (a bigint, b int AS (coalesce(a, 0)))", "check-unknown t" },
    { "and that a wider column does not", MARIADB_TO_PG, "t (a bigint, b int AS (coalesce(a, 0)))",
      "t (a bigint, b bigint AS (coalesce(a, 0)))", "check-unknown t" },
    { "an enum whose collation comes to ignore case", "mysql", "mysql",
      "t (a enum('x','y') COLLATE x_bin, CHECK (a <> 'X'))", "t (a enum('x','y') COLLATE x_ci, CHECK (a <> 'X'))",
      "check-added t.a" },
    { "an enum whose collation comes to ignore trailing spaces", "mysql", "mysql",
      "t (a enum('x','y') COLLATE x_bin, CHECK (a <> 'x '))", "t (a enum('x','y') COLLATE x_pad, CHECK (a <> 'x '))",
      "check-added t.a" },
    { "the same labels under another collation", "mysql", "mariadb",
      "t (a enum('x','é') COLLATE x_bin UNIQUE, CHECK (a <> 'é'))",
      "t (a enum('x','é') COLLATE x_ai_ci UNIQUE, CHECK (a <> 'é'))", "" },
    { "a default that only the source rounds", PG_TO_PG, "t (a numeric(7,1) DEFAULT 999.99)",
      "t (a numeric DEFAULT 999.99)", "default-differs t.a" },
    { "a default time that only the source rounds", PG_TO_PG, "t (a time(0) without time zone DEFAULT '10:00:00.6')",
      "t (a time(3) without time zone DEFAULT '10:00:00.6')", "default-differs t.a" },
    { "a default that neither side rounds", PG_TO_PG, "t (a numeric(7,1) DEFAULT 9.90)", "t (a numeric DEFAULT 9.90)",
      "" },
    { "ß is ss only in the target", "mysql", "mysql", "t (a varchar(8) COLLATE general_ai_ci, CHECK (a <> 'ss'))",
      "t (a varchar(8) COLLATE x_ai_ci, CHECK (a <> 'ss'))", "check-added t.a, check-lost t.a" },
    { "ß is ss on both sides", "mysql", "mysql", "t (a varchar(8) COLLATE y_ai_ci, CHECK (a <> 'ss'))",
      "t (a varchar(8) COLLATE x_ai_ci, CHECK (a <> 'ss'))", "" },
    { "ß cannot be part of the literal", "mysql", "mysql", "t (a varchar(8) COLLATE general_ai_ci, CHECK (a <> 'on'))",
      "t (a varchar(8) COLLATE x_ai_ci, CHECK (a <> 'on'))", "" },
    { "an OR whose order no longer skips an overflow", PG_TO_PG, "t (a int8, CHECK (a < 9 OR a * 2 <= 50))",
      "t (a int8, CHECK (a * 2 <= 50 OR a < 9))", "check-unknown t" },
    { "an OR whose order comes to skip one", PG_TO_PG, "t (a int8, CHECK (a * 2 <= 50 OR a < 9))",
      "t (a int8, CHECK (a < 9 OR a * 2 <= 50))", "" },
    { "an OR that skips the same rows in other words", PG_TO_PG, "t (a int8, CHECK (a < 9 OR a * 2 <= 50))",
      "t (a int8, CHECK (NOT (a > 8 AND a * 2 > 50)))", "" },
    { "an AND, all of which each stored row went through", PG_TO_PG, "t (a int8, CHECK (a < 9 AND a * 2 <= 5))",
      "t (a int8, CHECK (a * 2 <= 5 AND a < 9))", "" },
    { "an index that comes to cover the rows that overflow", PG_TO_PG, "t (a int8, INDEX (a * 2) WHERE a = 1)",
      "t (a int8, INDEX (a * 2) WHERE a = 1, INDEX (a * 2))", "check-unknown t" },
};

TEST(check_case)
{
    const struct Case *row = *state;
    const SaResult *result =
        audit_of(catalog_of(row->from, row->source), catalog_of(row->to, row->target), "caveats = report");

    assert_string_equal(findings_of(result), row->findings);
}

TEST(format_1_is_not_believed_about_accents)
{
    SaCatalog *stored = catalog_of("mysql", "t (a varchar(8) COLLATE latin1_general_ci UNIQUE)");
    SaCatalog *today = catalog_of("mysql", "t (a varchar(8) COLLATE latin1_general_ci UNIQUE)");
    const SaTable *table = sa_catalog_find_table(stored, "s", "t");
    const SaConstraint *key = table->constraints->pdata[0];
    SaColumn *column = table->columns->pdata[0];
    SaPart *part = key->parts->pdata[0];

    column->flags |= SA_COLUMN_IGNORES_ACCENTS;
    part->comparison |= SA_COLUMN_IGNORES_ACCENTS;
    stored->snapshot_format = 1;
    assert_string_equal(findings_of(audit_of(stored, today, "")), "");
    assert_string_equal(findings_of(audit_of(today, stored, "")), "");
    stored->snapshot_format = 2;
    assert_string_equal(findings_of(audit_of(stored, today, "")), "key-case t.a");
}

TEST(a_witness_does_not_overflow_a_generated_column)
{
    const SaResult *result =
        audit_of(catalog_of("mysql", "t (a smallint unsigned, b int AS (a - 1))"),
                 catalog_of("mysql", "t (a smallint unsigned, b int AS (a - 1), CHECK (a > 1))"), "");

    assert_string_equal(findings_of(result), "check-added t.a");
    const SaFinding *finding = result->findings->pdata[0];
    assert_string_equal(finding->witness, "a = 1");
}

int
main(void)
{
    ADD(a_witness_does_not_overflow_a_generated_column);
    ADD(format_1_is_not_believed_about_accents);
    ADD_ROWS(cases, check_case);
    return run_added_tests();
}
