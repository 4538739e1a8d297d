/* The parser understands what real servers print. */
#include "expr/expr.h"
#include "support/support.h"

#define COLUMNS "n int, m bigint, d decimal(9,2), f double precision, s varchar(20), t text, c char(3), day_ date"

/* Each has the same normal form as written here and as any server prints it. */
static const char *const portable[] = {
    "n >= -1 AND n <= 5",
    "m BETWEEN -3000000000 AND 3000000000",
    "n NOT BETWEEN 1 AND 2",
    "0 < d AND d <= 99.50 AND d <> -1.5",
    "f > 0",
    "d IN (1, 2.5, -3)",
    "m IN (1, -2)",
    "s IN ('b', 'a')",
    "s NOT IN ('a', 'b')",
    "s IN ('a')",
    "t IN ('a', 'b') OR c IN ('a', 'b')",
    "s <> '' AND t <> 'it''s'",
    "s LIKE 'a%' AND t NOT LIKE '_b'",
    "char_length(s) <= 10 AND octet_length(t) < 9",
    "lower(s) = t AND upper(t) <> 'A'",
    "char_length(trim(s)) > 0",
    "NOT (n > 1 OR (m IS NULL AND s IS NOT NULL))",
    "(n IS NULL) = (m IS NULL)",
    "n - (n - 1) * 2 > -n",
    "n % 2 = 0",
    "coalesce(n, 0) < abs(n)",
    "CASE WHEN n > 0 THEN 1 ELSE 2 END = n",
    "CASE n WHEN 1 THEN 2 WHEN 3 THEN 4 END = n",
};

static const char *const postgres_only[] = {
    "s ~ '^a' AND t !~* 'b' AND s ILIKE 'c' AND s NOT ILIKE 'd'",
    "n IS DISTINCT FROM m AND s IS NOT DISTINCT FROM t",
    "(n > 0) IS NOT TRUE OR (n > 1) IS UNKNOWN",
    "s COLLATE \"C\" > E'a\\\\b\\n'",
    "s || 'a' || t <> c",
    "EXTRACT(year FROM day_) > 2000",
    "SUBSTRING(s FROM 2 FOR 3) <> TRIM(LEADING 'x' FROM t) AND POSITION('@' IN s) > 1 AND left(s, 1) = 'a'",
    "day_ < CURRENT_DATE + interval '1 day' AND day_ > DATE '2020-01-01'",
    "now() AT TIME ZONE 'utc' < LOCALTIMESTAMP(3) AND CURRENT_TIMESTAMP(6) > day_::timestamp(0) with time zone",
    "t::jsonb ->> 'a' = 'b' AND t::jsonb ? 'k' AND t::jsonb #> '{a}' IS NULL",
    "t::varchar(3)[] <@ ARRAY['a', 'b']::varchar[]",
    "(n, m) < (1, 2)",
    "n & 1 = 0 AND n << 2 > 0 AND n ^ 2 > 1e3",
    "t::bytea <> '\\xff' AND n::bit(2) <> B'01'",
    "t <> CURRENT_USER AND t <> gen_random_uuid()::text",
    "nullif(n, 0) < greatest(n, m)",
    "s SIMILAR TO 'a%'",
    "t::interval day to second(3) > '1 hour'",
    "n = ANY ('{1,2}') AND s <> ALL ('{a}'::text[])",
    "s LIKE ANY (ARRAY['a%', 'b%']) AND n > ALL (ARRAY[1, 2])",
};

static const char *const mysql_only[] = {
    "s REGEXP '^a' AND t NOT REGEXP 'b'",
    "n DIV 2 = m MOD 3",
    "n > 0 XOR m > 0",
    "NOT (n <=> m)",
    "n AND NOT m",
    "(n > 0) IS TRUE AND (m > 0) IS NOT FALSE",
    "day_ + INTERVAL 1 DAY > '2020-01-01' AND day_ - INTERVAL (n + 1) MONTH < DATE '2030-01-01'",
    "CAST(n AS char) <> CONVERT(s USING utf8mb4) AND CAST(s AS decimal(9,2)) > CAST(t AS unsigned)",
    "s COLLATE utf8mb4_bin <> 'a\\\\b'",
    "n <> b'01' AND s <> x'41' AND s <> 0x42 AND s <> _binary'a'",
    "n & 1 = 0 AND n << 2 > 0 AND ~n > 0",
    "json_valid(t) AND json_extract(t, '$.a') IS NOT NULL",
    "EXTRACT(year FROM day_) > 2000",
    "SUBSTRING(s FROM 2 FOR 3) <> TRIM(LEADING 'x' FROM t) AND POSITION('@' IN s) > 1",
    "if(n > 0, 1, 0) = ifnull(m, 0) AND concat(s, 'a') <> left(t, 1)",
    "(n, m) <> (1, 2)",
    "(n IN (1, 2)) IS NOT TRUE AND (n = m) IS NULL",
    "(n > 0) = (m > 0) AND (n = 1) <> (m = 1)",
    "(n > 0) + (m IS NULL) = 1 AND -n = n - (-1)",
    "(n + 1) & 2 = 0 AND (n | m) & 1 = 0",
    "timestampdiff(DAY, day_, '2020-01-01') > 0 AND BINARY s <> 'a'",
};

static gboolean
has_unknown(const SaExpr *expr)
{
    SA_EACH(const SaExpr, argument, expr->arguments)
        if (has_unknown(argument))
            return TRUE;
    return expr->kind == SA_EXPR_UNKNOWN;
}

static const char *
normal_text(const char *printed, Engine engine)
{
    static const char *const synonyms[] = { "length", "octet_length", NULL };
    static const SaSyntax mysql = { .size = sizeof(SaSyntax), .backslash_escapes = TRUE, .synonyms = synonyms };
    const SaExpr *tree = sa_expr_read(test_arena(), printed, engine == MY ? &mysql : NULL);

    if (has_unknown(tree))
        fail_msg("not understood: %s", printed);
    return sa_expr_print(test_arena(), sa_expr_normalize(test_arena(), tree));
}

static void
make_check(const Db *db, const char *condition)
{
    sql(db, "DROP TABLE IF EXISTS checked; CREATE TABLE checked (" COLUMNS ", CHECK (%s))", condition);
}

static const char *
postgres_print(const Db *db, const char *pretty)
{
    return sql(db, "SELECT pg_get_expr(conbin, conrelid, %s) FROM pg_constraint WHERE conrelid = 'checked'::regclass",
               pretty);
}

/* Also asserts that neither pretty printing nor a restore from what was printed changes it. */
static const char *
postgres_normal_text(const Db *db, const char *condition)
{
    make_check(db, condition);
    const char *printed = postgres_print(db, "false");
    const char *normal = normal_text(printed, PG);
    assert_string_equal(normal_text(postgres_print(db, "true"), PG), normal);
    make_check(db, printed);
    assert_string_equal(normal_text(postgres_print(db, "false"), PG), normal);
    return normal;
}

static const char *
mysql_normal_text(const Db *db, const char *condition)
{
    make_check(db, condition);
    const char *printed =
        sql(db, "SELECT check_clause FROM information_schema.check_constraints WHERE constraint_schema = DATABASE()");
    if (!is_mariadb()) /* MySQL escapes the whole clause once more. */
        printed = sa_arena_take(test_arena(), g_strcompress(printed));
    return normal_text(printed, MY);
}

TEST(postgres_checks_are_understood)
{
    const Db *db = database(PG, "SELECT 1");

    for (gsize i = 0; i < G_N_ELEMENTS(portable); i++)
        assert_string_equal(postgres_normal_text(db, portable[i]), normal_text(portable[i], PG));
    for (gsize i = 0; i < G_N_ELEMENTS(postgres_only); i++)
        postgres_normal_text(db, postgres_only[i]);
}

TEST(mysql_checks_are_understood)
{
    const Db *db = database(MY, "ALTER DATABASE CHARACTER SET utf8mb4");

    for (gsize i = 0; i < G_N_ELEMENTS(portable); i++)
        assert_string_equal(mysql_normal_text(db, portable[i]), normal_text(portable[i], MY));
    for (gsize i = 0; i < G_N_ELEMENTS(mysql_only); i++)
        mysql_normal_text(db, mysql_only[i]);
}

int
main(void)
{
    ADD(postgres_checks_are_understood);
    ADD(mysql_checks_are_understood);
    return run_added_tests();
}
