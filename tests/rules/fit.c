/* The rules of a target, on catalogs made in process. tests/program/target.c proves them on real servers. */
#include "support/audits.h"
#include "support/support.h"

#define PARENT "p (id int PRIMARY KEY, a int, b int, UNIQUE (a, b));"
#define EDGE(keys) "[coercion e]\nreason = r\nreviewed_by = x\n" keys
#define IDS(type) "p (id " type " IDENTITY PRIMARY KEY); t (p " type " REFERENCES p (id), n " type ")"
#define NARROWING_EDGE(scope) EDGE("from = int64\nto = int32\nallow = range\n" scope)

static const struct Case {
    const char *name;
    const char *source, *target;
    const char *findings;
    const char *keys;
} cases[] = {
    { "a widening", "t (a int, b varchar(9))", "t (a int8, b text)", "" },
    { "types", "t (a int8, b int, c point)", "t (a int, b text, c polygon)",
      "type-mismatch t.a, type-mismatch t.b, type-unknown t.c" },
    { "a missing table is one finding", PARENT "t (a int REFERENCES p (id))", "t (a int)", "table-missing p" },
    { "a missing column is one finding",
      PARENT "t (a int, b int NOT NULL DEFAULT 1 UNIQUE CHECK (b > 0) REFERENCES p (id))", PARENT "t (a int)",
      "column-missing t.b" },
    { "an extra column is an error if nothing fills it", "t ()",
      "t (a int, b int NOT NULL, c int NOT NULL DEFAULT 1, d int IDENTITY PRIMARY KEY)",
      "column-extra t.a, column-extra t.c, column-extra t.d, column-extra! t.b" },
    { "NULLs", "t (a int, b int NOT NULL)", "t (a int NOT NULL, b int)", "null-allowed t.b, null-rejected t.a" },
    { "what fills a column", "t (a int IDENTITY, b int DEFAULT 1, c int AS (b), d date ON UPDATE now())",
      "t (a int DEFAULT 0, b int, c int, d date)",
      "default-lost t.a, default-lost t.b, default-lost t.c, default-lost t.d" },
    { "a stored column that becomes generated", "t (a int DEFAULT 1)", "t (a int AS (1))", "column-generated t.a" },
    { "a view has only columns and types", "VIEW v (a int8, b int NOT NULL UNIQUE)",
      "VIEW v (a int, b int, c int NOT NULL)", "column-extra v.c, type-mismatch v.a" },

    { "keys pair in any order", "t (a int, b int, UNIQUE (a, b))", "t (a int, b int, UNIQUE (b, a))", "" },
    { "a wider key is a lost one", "t (a int UNIQUE, b int)", "t (a int, b int, UNIQUE (a, b))", "key-lost t.a" },
    { "a narrower key is an added one", "t (a int, b int, UNIQUE (a, b))", "t (a int UNIQUE, b int)", "key-added t.a" },
    { "a prefix one short of the column", "t (a varchar(9) UNIQUE)", "t (a varchar(9), UNIQUE (a(8)))",
      "key-added t.a" },
    { "a prefix of the whole column", "t (a varchar(9) UNIQUE)", "t (a varchar(9), UNIQUE (a(9)))", "" },
    { "a partial key is not a whole one", "t (a int UNIQUE)", "t (a int, UNIQUE (a) WHERE a > 0)", "key-lost t.a" },
    { "NULLS NOT DISTINCT", "t (a int UNIQUE, b int NOT NULL UNIQUE)",
      "t (a int UNIQUE NULLS NOT DISTINCT, b int NOT NULL UNIQUE NULLS NOT DISTINCT)", "key-added t.a" },
    { "the target ignores case", "t (a text UNIQUE)", "t (a text COLLATE x_ci UNIQUE)", "key-case! t.a" },
    { "the source ignores case", "t (a text COLLATE x_ci UNIQUE)", "t (a text UNIQUE)", "key-case t.a" },
    { "each side ignores something", "t (a text COLLATE x_ci UNIQUE)", "t (a text COLLATE x_ai UNIQUE)",
      "key-case! t.a" },

    { "foreign keys pair in any order", PARENT "t (a int, b int, FOREIGN KEY (a, b) REFERENCES p (a, b))",
      PARENT "t (a int, b int, FOREIGN KEY (b, a) REFERENCES p (b, a))", "" },
    { "crossed columns are another foreign key", PARENT "t (a int, b int, FOREIGN KEY (a, b) REFERENCES p (a, b))",
      PARENT "t (a int, b int, FOREIGN KEY (b, a) REFERENCES p (a, b))", "foreign-key-added t, foreign-key-lost t" },
    { "a foreign key that was never validated", PARENT "t (a int REFERENCES p (id) NOT VALID)",
      PARENT "t (a int REFERENCES p (id))", "foreign-key-added t.a" },
    { "MATCH FULL", PARENT "t (a int, b int, FOREIGN KEY (a, b) REFERENCES p (a, b))",
      PARENT "t (a int, b int, FOREIGN KEY (a, b) REFERENCES p (a, b) MATCH FULL)", "foreign-key-added t" },
    { "a parent out of scope goes by its name", "t (a int REFERENCES x.p (id), b int REFERENCES x.p (id))",
      "t (a int REFERENCES y.P (id), b int REFERENCES y.q (id))", "foreign-key-added t.b, foreign-key-lost t.b" },
    { "a narrow foreign key is found once", PARENT "t (a int2 REFERENCES p (id))",
      PARENT "t (a int2 REFERENCES p (id))", "foreign-key-type t.a" },
    { "and not beside its mismatch", PARENT "t (a int REFERENCES p (id))", PARENT "t (a int2 REFERENCES p (id))",
      "type-mismatch t.a" },

    { "an edge for ids", IDS("int8"), IDS("int"), "type-mismatch t.n",
      NARROWING_EDGE("only = auto_increment, foreign_key") },
    { "an edge for primary keys", IDS("int8"), IDS("int"), "type-mismatch t.n, type-mismatch t.p",
      NARROWING_EDGE("only = primary_key") },
    { "an edge for some columns", IDS("int8"), IDS("int"), "type-mismatch p.id", NARROWING_EDGE("columns = t.*") },
    { "severities", "t (a int8)", "t (a int, b int)", "column-extra! t.b",
      "severity.type-mismatch = off\nseverity.column-extra = error" },
};

TEST(check_case)
{
    const struct Case *row = *state;
    const SaResult *result =
        audit_of(catalog_of("postgres", row->source), catalog_of("postgres", row->target), row->keys ? row->keys : "");

    assert_string_equal(findings_of(result), row->findings);
    assert_int_equal(result->problems->len, 0);
}

TEST(a_catalog_that_records_less_is_said_once_to_be_not_compared)
{
    SaCatalog *source = catalog_of("postgres", "t (a int); u (a int)");
    SaCatalog *target = catalog_of("postgres", "t (a int); u (a int)");

    assert_int_equal(audit_of(source, target, "")->not_compared->len, 0);
    source->details = 0;
    source->snapshot_format = 1;
    sa_catalog_add_hidden_detail(target, SA_DETAIL_TRIGGERS, 3, "run a GRANT");
    const SaResult *result = audit_of(source, target, "");
    assert_int_equal(sa_result_status(result), SA_PASS);
    assert_int_equal(result->not_compared->len, 2);
    assert_has(((const SaNotCompared *)result->not_compared->pdata[0])->why, "format 1");
    assert_string_equal(((const SaNotCompared *)result->not_compared->pdata[1])->kind, "trigger");
}

int
main(void)
{
    ADD_ROWS(cases, check_case);
    ADD(a_catalog_that_records_less_is_said_once_to_be_not_compared);
    return run_added_tests();
}
