/* Checks, defaults, keys, triggers and indexes by what they do, on catalogs made in process. */
#include "support/audits.h"
#include "support/support.h"

#define T(columns) "t (" columns ")"
#define N(check) T("n int CHECK (" check ")")
#define S(check) T("s varchar(9) CHECK (" check ")")
#define PARENT "p (id int PRIMARY KEY);"
#define CHILD(clauses) PARENT T("a int REFERENCES p (id)" clauses)

/* A schema is PostgreSQL's unless it starts with "mariadb:". */
static const struct Case {
    const char *name;
    const char *source, *target;
    const char *findings;
    const char *message; /* Part of the first finding's. */
} cases[] = {
    { "a range narrows a number", N("n BETWEEN 0 AND 255"), "mariadb:" T("n tinyint unsigned"), "" },
    { "by one too little", N("n BETWEEN 0 AND 256"), "mariadb:" T("n tinyint unsigned"), "type-mismatch t.n" },
    { "an OR narrows to its hull", N("n = 1 OR n = 32767"), T("n int2 CHECK (n IN (1, 32767))"), "" },
    { "a check that is NOT VALID narrows nothing", T("n int, CHECK (n BETWEEN 0 AND 9) NOT VALID"), T("n int2"),
      "check-lost t.n, type-mismatch t.n" },
    { "nor does one that another column can satisfy", T("n int, m int, CHECK (n BETWEEN 0 AND 9 OR m = 1)"),
      T("n int2, m int, CHECK (n BETWEEN 0 AND 9 OR m = 1)"), "type-mismatch t.n" },
    { "or a NULL in another", T("n int, m int2, CHECK (n >= 0 AND n <= m)"),
      T("n int2, m int2, CHECK (n >= 0 AND n <= m)"), "type-mismatch t.n" },
    { "a length narrows text", T("s text CHECK (char_length(s) <= 9)"), T("s varchar(9)"), "" },
    { "a length narrows bytes", T("b bytea CHECK (octet_length(b) = 20)"), "mariadb:" T("b binary(20)"), "" },
    { "shorter bytes would be padded", T("b bytea CHECK (octet_length(b) <= 20)"), "mariadb:" T("b binary(20)"),
      "type-mismatch t.b" },
    { "a list narrows text to labels", T("s text CHECK (s IN ('a', 'bb'))"), T("s enum('bb','a')"), "" },
    { "but not where case is ignored", T("s text COLLATE x_ci CHECK (s IN ('a', 'bb'))"), T("s enum('bb','a')"),
      "type-mismatch t.s" },
    { "0 or 1 is a boolean", N("n IN (0, 1)"), T("n boolean"), "" },
    { "a check is a NOT NULL", N("n IS NOT NULL"), T("n int NOT NULL"), "" },
    { "and a NOT NULL is a check", T("n int NOT NULL"), N("NOT (n IS NULL)"), "" },

    { "a stricter check has a witness", N("n >= 2"), N("n >= 3"), "check-added t.n", "n = 2" },
    { "so has a looser one", N("n < 5"), N("n <= 5"), "check-lost t.n", "n = 5" },
    { "no integer lies between", N("n > 2"), N("n >= 3"), "" },
    { "a decimal does", T("n numeric(4,1) CHECK (n > 2)"), T("n numeric(4,1) CHECK (n >= 3)"), "check-added t.n" },
    { "NaN is above all numbers", T("n numeric(4,1)"), T("n numeric(4,1) CHECK (n <= 999.9)"), "check-added t.n",
      "NaN" },
    { "a list is a range", N("n IN (1, 2, 3)"), N("n BETWEEN 1 AND 3"), "" },
    { "a list with a hole is not", N("n BETWEEN 1 AND 3"), N("n IN (1, 3)"), "check-added t.n", "n = 2" },
    { "De Morgan", N("NOT (n < 1 OR n > 9)"), N("n >= 1 AND NOT (n >= 10)"), "" },
    { "two checks are one", T("n int, CHECK (n > 0), CHECK (n < 9)"), N("n > 0 AND n < 9"), "" },
    { "a NULL passes a check", T("n int"), N("n <> NULL"), "" },
    { "a NULL in a list lets all in", N("n IN (1, 2)"), N("n IN (1, 2, NULL)"), "check-lost t.n" },
    { "a NULL that only IS NULL sees", N("n > 0"), N("n > 0 AND n IS NOT NULL"), "check-added t.n", "n = NULL" },
    { "columns against each other", T("a int, b int, CHECK (a < b)"), T("a int, b int, CHECK (b > a)"), "" },
    { "where equal values differ", T("a int, b int, CHECK (a <= b)"), T("a int, b int, CHECK (b > a)"),
      "check-added t" },
    { "a chain of columns", T("a int, b int NOT NULL, c int, CHECK (a < b), CHECK (b < c)"),
      T("a int, b int NOT NULL, c int, CHECK (a < b), CHECK (b < c), CHECK (a < c)"), "" },
    { "which a NULL breaks", T("a int, b int, c int, CHECK (a < b), CHECK (b < c)"),
      T("a int, b int, c int, CHECK (a < b), CHECK (b < c), CHECK (a < c)"), "check-added t", "b = NULL" },
    { "IF is CASE", "mariadb:" T("a int, b int, CHECK (if(a IS NULL, b IS NOT NULL, b IS NULL))"),
      T("a int, b int, CHECK (CASE WHEN b IS NULL THEN a IS NOT NULL ELSE a IS NULL END)"), "" },
    { "dates", T("d date CHECK (d > '2020-12-31')"), T("d date CHECK (d >= '2021-01-01')"), "" },
    { "a cast to the type that it has", T("d timestamp(3) CHECK (d::timestamp without time zone > '2020-12-31')"),
      T("d timestamp(3) CHECK (d > '2020-12-31')"), "" },
    { "timestamps", T("d timestamp CHECK (d > '2020-12-31')"), T("d timestamp CHECK (d >= '2021-01-01')"),
      "check-added t.d" },
    { "not empty, by its length", S("s <> ''"), S("char_length(s) > 0"), "" },
    { "which padding tells apart", S("char_length(s) > 0"), T("s varchar(9) COLLATE x_pad CHECK (s <> '')"),
      "check-added t.s", "s = ' '" },
    { "bytes are not characters", S("char_length(s) <= 4"), S("octet_length(s) <= 4"), "check-added t.s" },
    { "a list under another collation", T("s varchar(9) COLLATE x_ci CHECK (s IN ('a'))"), S("s IN ('a')"),
      "check-added t.s", "s = 'A'" },
    { "the same pattern", S("s ~ '^a'"), S("(s ~ '^a')"), "" },
    { "the same pattern among known parts", S("s ~ '^a' AND s <> 'ab'"), S("NOT (s = 'ab') AND s ~ '^a'"), "" },
    { "another pattern is one finding", S("s ~ '^a'"), S("s ~ '^b'"), "check-unknown t.s" },
    { "a division is not the same across engines", N("n / 2 > 1"), "mariadb:" N("n / 2 > 1"), "check-unknown t.n" },
    { "an extra column's default passes", T("a int"), T("a int, b int DEFAULT 1 CHECK (b > 0)"), "column-extra t.b" },
    { "or fails", T("a int"), T("a int, b int DEFAULT 0 CHECK (b > 0)"), "check-added t.b, column-extra t.b",
      "every row" },

    { "a number's spelling", T("n numeric(5,2) DEFAULT 1.5"), T("n numeric(6,3) DEFAULT '1.500'"), "" },
    { "money", T("n money DEFAULT '$1,000.25'::money"), T("n numeric DEFAULT 1000.25"), "" },
    { "another number", T("n int DEFAULT 1"), T("n int DEFAULT 2"), "default-differs t.n",
      "DEFAULT 1; the target has DEFAULT 2" },
    { "a double's last digits", T("n float8 DEFAULT 1.0000001"), T("n float8 DEFAULT 1.0000002"),
      "default-differs t.n" },
    { "a float's digits", T("n float4 DEFAULT 1234567.1"), T("n float8 DEFAULT 1234567.125"), "" },
    { "text is not a number", T("s text DEFAULT '01'"), T("s text DEFAULT '1'"), "default-differs t.s" },
    { "a date's spelling", T("d timestamp DEFAULT '2020-01-01'"), T("d timestamp DEFAULT '2020-01-01 00:00:00'"), "" },
    { "the clock", "mariadb:" T("d datetime(6) DEFAULT current_timestamp(6)"), T("d timestamp DEFAULT now()"), "" },
    { "another clock", T("d timestamp DEFAULT now()"), T("d timestamp DEFAULT timezone('utc', now())"),
      "default-differs t.d" },
    { "a new uuid", "mariadb:" T("u uuid DEFAULT uuid()"), T("u uuid DEFAULT uuid_generate_v1()"), "" },
    { "JSON's spelling", T("j jsonb DEFAULT '{\"a\": 1, \"b\": 2}'"), T("j jsonb DEFAULT '{\"b\":2,\"a\":1}'"), "" },
    { "an array's order", T("j jsonb DEFAULT '[1, 2]'"), T("j jsonb DEFAULT '[2, 1]'"), "default-differs t.j" },
    { "an array's spelling", T("a int[] DEFAULT '{}', b text[] DEFAULT '{x,y}'"),
      T("a int[] DEFAULT ARRAY[]::integer[], b text[] DEFAULT ARRAY['x'::text, 'y'::text]"), "" },
    { "a refused NULL is the one cause", T("n int"), T("n int NOT NULL DEFAULT 1"), "null-rejected t.n" },
    { "an extra NOT NULL column that is computed from a NULL", T("a int"), T("a int, b int NOT NULL AS (a + 1)"),
      "check-unknown t, column-extra! t.b" },
    { "or never is", T("a int NOT NULL, c int"),
      T("a int NOT NULL, c int, b int NOT NULL AS (f(a)), d int NOT NULL AS (coalesce(c, 0))"),
      "column-extra t.b, column-extra t.d", "Exclude it" },
    { "a default where there was NULL", T("n int"), T("n int DEFAULT 1"), "default-differs t.n" },
    { "a default where a value was required", T("n int NOT NULL"), T("n int NOT NULL DEFAULT 1"), "" },
    { "an ON UPDATE that only the target has", "mariadb:" T("d datetime"), "mariadb:" T("d datetime ON UPDATE now()"),
      "default-differs t.d" },
    { "GENERATED ALWAYS", T("n int IDENTITY"), T("n int IDENTITY ALWAYS"), "identity-always t.n" },
    { "a trigger that names an extra column", T("a int"),
      T("a int, b int NOT NULL") "; TRIGGER g ON t BEFORE INSERT SETS (b)", "column-extra t.b", "Exclude it" },
    { "one that may set it", T("a int"), T("a int, b int NOT NULL") "; TRIGGER g ON t BEFORE INSERT",
      "column-extra t.b", "A trigger may fill it" },
    { "one that comes too late", T("a int"), T("a int, b int NOT NULL") "; TRIGGER g ON t INSERT SETS (b)",
      "column-extra! t.b" },
    { "one that is disabled", T("a int"), T("a int, b int NOT NULL") "; TRIGGER g ON t BEFORE INSERT DISABLED SETS (b)",
      "column-extra! t.b" },

    { "a partial key that leaves out only NULLs", T("a int, UNIQUE (a) WHERE a IS NOT NULL"), T("a int UNIQUE"), "" },
    { "a partial key on fewer rows", T("a int, b int, UNIQUE (a) WHERE b > 0"),
      T("a int, b int, UNIQUE (a) WHERE b >= 2"), "key-lost t.a" },
    { "a partial key on more", T("a int, b int, UNIQUE (a) WHERE b >= 2"), T("a int, b int, UNIQUE (a) WHERE b > 0"),
      "key-added t.a" },
    { "labels that stay apart", T("k enum('a','b') UNIQUE"), T("k text COLLATE x_ci UNIQUE CHECK (k IN ('a', 'b'))"),
      "" },
    { "labels that collide", T("k enum('a','A') UNIQUE"), T("k text COLLATE x_ci UNIQUE"), "key-case! t.k" },
    { "a prefix that ignores case is no lost key", T("k text COLLATE x_ci, UNIQUE (k(9))"), T("k text UNIQUE"),
      "key-case t.k" },
    { "an index on lower() is not advised twice", T("k text COLLATE x_ci UNIQUE"),
      T("k text UNIQUE, UNIQUE (lower(k))"), "key-case t.k", "Give it a collation that compares as x_ci does." },

    { "ON DELETE", CHILD(""), CHILD(" ON DELETE CASCADE"), "foreign-key-action t.a", "is ON DELETE CASCADE" },
    { "RESTRICT is NO ACTION", CHILD(" ON UPDATE RESTRICT"), CHILD(""), "" },
    { "deferral", CHILD(" DEFERRABLE DEFERRED"), CHILD(""), "foreign-key-action t.a", "INITIALLY DEFERRED" },
    { "a narrow foreign key in each of two schemas",
      "x.p (id int PRIMARY KEY); x.t (a int2 REFERENCES p (id)); y.p (id int PRIMARY KEY); y.t (a int2 REFERENCES p "
      "(id))",
      "x.p (id int PRIMARY KEY); x.t (a int2 REFERENCES p (id)); y.p (id int PRIMARY KEY); y.t (a int2 REFERENCES p "
      "(id))",
      "foreign-key-type t.a, foreign-key-type t.a" },

    { "a view stores nothing", T("a int"), "VIEW " T("a int"), "table-kind t", "stores no rows" },
    { "a crash empties an unlogged table", T("a int"), "UNLOGGED " T("a int"), "table-kind t", "crash" },
    { "an index that another starts with", T("a int, b int, INDEX (a)"), T("a int, b int, INDEX (a, b)"), "" },
    { "an index that another ends with", T("a int, b int, INDEX (b)"), T("a int, b int, INDEX (a, b)"),
      "index-lost t.b" },
    { "a trigger of another name", T("a int") "; TRIGGER g ON t INSERT", T("a int") "; TRIGGER h ON t BEFORE INSERT",
      "" },
    { "a trigger for another event", T("a int") "; TRIGGER g ON t DELETE", T("a int") "; TRIGGER g ON t INSERT",
      "trigger-lost t" },
    { "a trigger that may change inserted rows", T("a int"), T("a int") "; TRIGGER g ON t BEFORE INSERT SETS (a)",
      "trigger-added t" },
    { "one that stands for ON UPDATE stands for no other",
      "mariadb:" T("d datetime ON UPDATE now()") "; TRIGGER g ON t UPDATE",
      T("d timestamp") "; TRIGGER h ON t BEFORE UPDATE SETS (d)", "trigger-lost t" },
    { "routines", T("a int") "; ROUTINE f; ROUTINE g", T("a int") "; ROUTINE G", "routine-lost f" },
};

static SaCatalog *
catalog_from(const char *schema)
{
    if (g_str_has_prefix(schema, "mariadb:"))
        return catalog_of("mariadb", schema + strlen("mariadb:"));
    return catalog_of("postgres", schema);
}

TEST(check_case)
{
    const struct Case *row = *state;
    const SaResult *result = audit_of(catalog_from(row->source), catalog_from(row->target), "caveats = report");

    assert_string_equal(findings_of(result), row->findings);
    assert_int_equal(result->problems->len, 0);
    if (row->message)
        assert_has(((const SaFinding *)result->findings->pdata[0])->message, row->message);
}

TEST(a_suggestion_as_long_as_a_large_enum_is_left_out)
{
    g_autoptr(GString) labels = g_string_new("'first'");

    for (int i = 0; i < 200; i++)
        g_string_append_printf(labels, ",'label%d'", i);
    const SaResult *result = audit_of(catalog_from(text(T("e enum(%s,'new')"), labels->str)),
                                      catalog_from(text(T("e enum(%s)"), labels->str)), "");
    const SaFinding *finding = result->findings->pdata[0];

    assert_null(finding->suggestion);
    assert_has(finding->message, "Add 'new' to its labels.");
}

TEST(a_check_is_compared_across_a_renamed_column)
{
    SaCatalog *source = catalog_from(T("a int CHECK (a > 0), b int"));

    assert_string_equal(
        findings_of(audit_of(source, catalog_from(T("x int CHECK (x >= 1), b int")), "map = s.t.a -> s.t.x")), "");
    assert_string_equal(findings_of(audit_of(source, catalog_from(T("a int CHECK (a > 0), b int")),
                                             "map = s.t.a -> s.t.b\nmap = s.t.b -> s.t.a")),
                        "check-added t.b, check-lost t.a");
}

int
main(void)
{
    ADD_ROWS(cases, check_case);
    ADD(a_suggestion_as_long_as_a_large_enum_is_left_out);
    ADD(a_check_is_compared_across_a_renamed_column);
    return run_added_tests();
}
