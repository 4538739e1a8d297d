/* The target's settings, size limits and kinds of table. The server confirms each verdict with the same row. */
#include "support/support.h"

#define T(columns) "CREATE TABLE t (" columns ");"
#define INDEX(terms) "CREATE INDEX ON t " terms ";"
#define PROBE "probe = yes"

/* Text of so many bytes, that does not compress. */
static const char *
noise(guint bytes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(bytes);
    char *letters = sa_arena_make(test_arena(), char, bytes + 1);

    for (guint i = 0; i < bytes; i++)
        letters[i] = (char)g_rand_int_range(random, ']', '~');
    return letters;
}

static const char *
rows_unfit(void)
{
    return report("[.. | .rows_unfit? | numbers] | add");
}

static const char *
severities(void)
{
    return report("[.findings[].severity] | unique | join(\",\")");
}

static const struct Setting {
    const char *name;
    const char *sql_mode, *column, *value;
    const char *caveat; /* NULL if the server keeps the value. */
    gboolean only_mariadb;
} settings[] = {
    { "zero date refused", "STRICT_TRANS_TABLES,NO_ZERO_DATE", "date", "0000-00-00", "zero-date" },
    { "zero timestamp refused", "TRADITIONAL", "timestamp NULL", "0000-00-00 00:00:00", "zero-date" },
    { "zero date only warned of", "NO_ZERO_DATE", "date", "0000-00-00" },
    { "zero date under NO_ZERO_IN_DATE", "STRICT_ALL_TABLES,NO_ZERO_IN_DATE", "date", "0000-00-00" },
    { "zero month refused", "STRICT_ALL_TABLES,NO_ZERO_IN_DATE", "date", "2024-00-15", "zero-date" },
    { "zero month replaced", "NO_ZERO_IN_DATE", "datetime", "2024-00-15 00:00:00", "zero-date" },
    { "zero month kept", "STRICT_ALL_TABLES,NO_ZERO_DATE", "date", "2024-00-15" },
    { "year zero kept", "TRADITIONAL", "date", "0000-01-01" },
    { "31 February refused", "STRICT_ALL_TABLES", "date", "2024-02-31", "zero-date" },
    { "31 February kept", "STRICT_ALL_TABLES,ALLOW_INVALID_DATES", "date", "2024-02-31" },
    { "invalid label refused", "STRICT_ALL_TABLES", "enum('x')", "", "empty-enum" },
    { "invalid label kept", "", "enum('x')", "" },
    { "id 0 renumbered", "", "int AUTO_INCREMENT PRIMARY KEY", "0", "zero-id" },
    { "id 1 kept", "", "int AUTO_INCREMENT PRIMARY KEY", "1" },
    { "id 0 kept", "NO_AUTO_VALUE_ON_ZERO", "int AUTO_INCREMENT PRIMARY KEY", "0" },
    { "empty string made NULL", "EMPTY_STRING_IS_NULL", "varchar(9)", "", "empty-string", TRUE },
    { "empty label made NULL", "EMPTY_STRING_IS_NULL", "enum('x', '')", "", "empty-string", TRUE },
    { "a space kept", "EMPTY_STRING_IS_NULL", "varchar(9)", " ", NULL, TRUE },
};

/* The exit status of a run under a global setting, which is put back before anything is asserted. */
static const char *
status_under(const Db *db, const char *variable, const char *value)
{
    const char *before = sql(db, "SELECT @@GLOBAL.%s", variable);

    sql(db, "SET GLOBAL %s = %s", variable, value);
    const char *status = ok("schemaudit run --format json >report.json 2>errors; echo $?");
    if (g_ascii_isdigit(*before))
        sql(db, "SET GLOBAL %s = %s", variable, before);
    else
        sql(db, "SET GLOBAL %s = '%s'", variable, before);
    return status;
}

TEST(check_setting)
{
    const struct Setting *row = *state;

    const Db *source = database(MY, text(T("a %s"), row->column));
    const Db *target = database(MY, text(T("a %s"), row->column));
    const char *insert =
        text("INSERT INTO t VALUES ('%s'); SELECT coalesce(concat('=', a), 'NULL') FROM t", row->value);

    sql(source, "SET sql_mode = 'ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO'");
    sql(target, "SET sql_mode = '%s'", row->sql_mode);
    const char *stored = sql(source, "%s", insert);
    assert_int_equal(g_strcmp0(try_sql(target, insert), stored) != 0, row->caveat != NULL);

    put_job(source, target, "");
    assert_string_equal(status_under(target, "sql_mode", text("'%s'", row->sql_mode)), "0");
    put_job(source, target, PROBE);
    assert_string_equal(status_under(target, "sql_mode", text("'%s'", row->sql_mode)), row->caveat ? "1" : "0");
    if (!row->caveat)
        return;
    assert_string_equal(findings(), "type-caveat t.a");
    assert_string_equal(severities(), "error");
    assert_string_equal(report("[.. | .causes? | arrays | .[]] | join(\",\")"), row->caveat);
    assert_string_equal(rows_unfit(), "1");
}

TEST(settings_are_no_part_of_the_schema)
{
    const Db *db = database(MY, T("a date"));

    put_job(db, database(MY, T("a date")), "");
    assert_string_equal(status_under(db, "sql_mode", "''"), "0");
    const char *fingerprints = report("[.. | .catalog_sha256? | strings] | join(\",\")");
    assert_string_equal(status_under(db, "sql_mode", "'TRADITIONAL'"), "0");
    assert_string_equal(report("[.. | .catalog_sha256? | strings] | join(\",\")"), fingerprints);
    assert_string_equal(report("[.. | .drift? | arrays | .[]] | length"), "0");
    ok("schemaudit verify --replay audit");
}

TEST(a_value_beyond_the_packet_size)
{
    const Db *source = database(PG, T("a bytea, b text") "INSERT INTO t VALUES (repeat('x', 1048576)::bytea, 'x')");
    const Db *target = database(MY, T("a longblob, b longtext"));

    put_job(source, target, PROBE);
    assert_string_equal(status_under(target, "max_allowed_packet", "1048576"), "0");
    sql(source, "INSERT INTO t VALUES (repeat('x', 1048577)::bytea, repeat('é', 524289))");
    assert_string_equal(status_under(target, "max_allowed_packet", "1048576"), "1");
    assert_string_equal(findings(), "row-too-large t.a, row-too-large t.b");
    assert_string_equal(severities(), "error");

    const char *before = sql(target, "SELECT @@GLOBAL.max_allowed_packet");
    sql(target, "SET GLOBAL max_allowed_packet = 1048576");
    const Db *later = session(target);
    sql(target, "SET GLOBAL max_allowed_packet = %s", before);
    try_sql(later, text("INSERT INTO t (a) VALUES ('%s')", repeat("x", 1048000)));
    try_sql(later, text("INSERT INTO t (a) VALUES ('%s')", repeat("x", 1048577))); /* The server hangs up. */
    assert_string_equal(sql(target, "SELECT max(length(a)) FROM t"), "1048000");
}

static const struct Entry {
    const char *name;
    const char *columns, *index;
    const char *values; /* With %s for the long text. */
    guint longest;      /* That the server takes. */
} entries[] = {
    { "a B-tree entry", "a text", "(a)", "'%s'", 2692 },
    { "an entry of bytes", "a bytea", "(a)", "'%s'", 2692 },
    { "an entry of two columns", "n int NOT NULL, a text NOT NULL", "(n, a)", "1, '%s'", 2688 },
    { "an entry with a NULL", "n int, a text", "(n, a)", "NULL, '%s'", 2684 },
    { "an included column", "n int NOT NULL, a text NOT NULL", "(n) INCLUDE (a)", "1, '%s'", 2688 },
    { "an entry of lower()", "a text", "(lower(a))", "'%s'", 2692 },
    { "an element in a GIN index", "a text[]", "USING gin (a)", "ARRAY['x', '%s']", 2700 },
};

TEST(check_entry)
{
    const struct Entry *row = *state;
    const Db *source = database(PG, text(T("%s"), row->columns));
    const Db *target = database(PG, text(T("%s") INDEX("%s"), row->columns, row->index));

    put_job(source, target, "");
    audit(1);
    assert_string_equal(findings(), "row-too-large t.a");
    put_job(target, target, "");
    audit(0);
    put_job(source, target, PROBE);
    for (guint bytes = row->longest; bytes <= row->longest + 1; bytes++) {
        g_autoptr(GString) insert = g_string_new(text("INSERT INTO t VALUES (%s)", row->values));

        g_string_replace(insert, "%s", noise(bytes), 1);
        sql(source, "%s", insert->str);
        assert_int_equal(try_sql(target, insert->str) == NULL, bytes > row->longest);
        audit(bytes > row->longest);
    }
    assert_string_equal(findings(), "row-too-large t.a");
    assert_string_equal(rows_unfit(), "1");
    assert_string_equal(severities(), "warning");
    assert_has(ok("cat report.json"), "upper bound");
}

TEST(indexes_that_cannot_overflow_are_quiet)
{
    const char *columns = "a varchar(255), b varchar(255), c varchar(673), d text, e decimal(65), f json";
    const Db *source = database(MY, text(T("%s"), columns));
    const Db *target =
        database(PG, T("a text, b text, c text, d text, e numeric, f jsonb") INDEX("(a, b, e)") INDEX("(c)")
                         INDEX("USING hash (d)") INDEX("USING spgist (d)") INDEX("(md5(d))") INDEX("USING gin (f)"));

    sql(target, "INSERT INTO t (d) VALUES ('%s')", noise(60000));
    put_job(source, target, "caveats = report");
    audit(0);
}

static const struct Row {
    const char *name;
    const char *row_format, *type;
    guint count, bytes;   /* So many columns of the type, with values of so many bytes... */
    guint spare;          /* ...leave so many for a last column. */
    const char *severity; /* With one byte more. */
} rows[] = {
    { "a COMPACT row", "COMPACT", "blob", 10, 9000, 200, "error" },
    { "a REDUNDANT row", "REDUNDANT", "blob", 10, 9000, 191, "warning" },
    { "short columns stay in a DYNAMIC row", "DYNAMIC", "varbinary(255)", 31, 255, 162, "error" },
    { "so do short values", "DYNAMIC", "blob", 193, 40, 164, "error" },
};

TEST(check_row)
{
    const struct Row *row = *state;
    g_autoptr(GString) columns = g_string_new("id int PRIMARY KEY, last varbinary(255)");

    for (guint i = 0; i < row->count; i++)
        g_string_append_printf(columns, ", c%u %s", i, row->type);
    const Db *source = database(MY, text("CREATE TABLE t (%s) ENGINE = MyISAM", columns->str));
    const Db *target = database(
        MY, text("SET innodb_strict_mode = 0; CREATE TABLE t (%s) ROW_FORMAT = %s", columns->str, row->row_format));

    put_job(source, target, "");
    audit(1);
    assert_string_equal(findings(), "row-too-large t");
    put_job(target, target, "");
    audit(0);
    put_job(source, target, PROBE);
    for (guint bytes = row->spare; bytes <= row->spare + 1; bytes++) {
        const char *insert = text("INSERT INTO t VALUES (%u, repeat('x', %u)%s)", bytes, bytes,
                                  repeat(text(", repeat('x', %u)", row->bytes), row->count));

        sql(source, "%s", insert);
        assert_int_equal(try_sql(target, insert) == NULL, bytes > row->spare);
        audit(bytes > row->spare);
    }
    assert_string_equal(severities(), row->severity);
    assert_string_equal(rows_unfit(), "1");
}

static const char *
wide_table(const char *type, guint count)
{
    g_autoptr(GString) columns = g_string_new(NULL);

    for (guint i = 0; i < count; i++)
        g_string_append_printf(columns, "%sc%u %s NOT NULL DEFAULT 1", i > 0 ? ", " : "", i, type);
    return text(T("%s"), columns->str);
}

TEST(a_postgres_row_of_fixed_columns)
{
    for (guint count = 1017; count <= 1018; count++) {
        const Db *source = database(PG, wide_table("int", count));
        const Db *target = database(PG, wide_table("bigint", count));

        sql(source, "INSERT INTO t DEFAULT VALUES");
        assert_int_equal(try_sql(target, "INSERT INTO t DEFAULT VALUES") == NULL, count > 1017);
        put_job(source, target, "");
        audit(count > 1017);
        put_job(source, target, PROBE);
        audit(count > 1017);
    }
    assert_string_equal(findings(), "row-too-large t");
}

TEST(a_compressed_column)
{
    const Db *source = database(MY, T("a tinyblob, b varbinary(255)"));
    const Db *target = database(MY, T("a tinyblob COMPRESSED, b varbinary(255) COMPRESSED"));

    put_job(source, target, "");
    audit(1);
    assert_string_equal(findings(), "row-too-large t.a");
    put_job(target, target, "");
    audit(0);
    put_job(source, target, PROBE);
    for (guint bytes = 254; bytes <= 255; bytes++) {
        const char *insert = text("SET @v = concat(%s); INSERT INTO t VALUES (left(@v, %u), left(@v, 255))",
                                  repeat(", unhex(sha2(rand(), 512))", 4) + 1, bytes);

        sql(source, "%s", insert);
        assert_int_equal(try_sql(target, insert) == NULL, bytes == 255);
        audit(bytes == 255);
    }
}

#define ONE_COLUMN "CREATE TABLE t (a int NOT NULL)"
#define INSERT_ONE "INSERT INTO t VALUES (1); SELECT count(*) FROM t"

static const struct Kind {
    const char *name;
    Engine engine;
    const char *target;
    const char *statements; /* Which give 1 on an ordinary table. */
    const char *findings;
    gboolean only_mysql;
} kinds[] = {
    { "row security", PG, ONE_COLUMN "; ALTER TABLE t ENABLE ROW LEVEL SECURITY",
      "GRANT INSERT ON t TO pg_monitor; SET LOCAL ROLE pg_monitor; INSERT INTO t VALUES (1); RESET ROLE; SELECT "
      "count(*) FROM t",
      "table-kind t" },
    { "a rule instead of an insert", PG,
      ONE_COLUMN "; CREATE RULE r AS ON INSERT TO t WHERE new.a = 1 DO INSTEAD NOTHING", INSERT_ONE, "table-kind t" },
    { "a disabled rule", PG,
      ONE_COLUMN "; CREATE RULE r AS ON INSERT TO t DO INSTEAD NOTHING; ALTER TABLE t DISABLE RULE r", INSERT_ONE, "" },
    { "a rule beside an insert", PG, ONE_COLUMN "; CREATE RULE r AS ON INSERT TO t DO ALSO NOTIFY c", INSERT_ONE, "" },
    { "a CSV table", MY, ONE_COLUMN " ENGINE = CSV", INSERT_ONE, "" },
    { "a MERGE table", MY, ONE_COLUMN " ENGINE = MERGE", INSERT_ONE, "table-kind t" },
    { "a BLACKHOLE table", MY, ONE_COLUMN " ENGINE = BLACKHOLE", INSERT_ONE, "table-kind t", TRUE },
    { "an ARCHIVE table", MY, ONE_COLUMN " ENGINE = ARCHIVE",
      "INSERT INTO t VALUES (2); UPDATE t SET a = 1; SELECT a FROM t", "table-kind t", TRUE },
};

TEST(check_kind)
{
    const struct Kind *row = *state;
    const gboolean differs = *row->findings != '\0';

    const Db *source = database(row->engine, ONE_COLUMN);
    const Db *target = database(row->engine, row->target);

    assert_string_equal(sql(source, "%s", row->statements), "1");
    assert_int_equal(g_strcmp0(try_sql(target, row->statements), "1") != 0, differs);
    put_job(source, target, "");
    audit(differs);
    assert_string_equal(findings(), row->findings);
    put_job(target, target, "");
    audit(0);
}

static gboolean
has_setting(const struct Setting *row)
{
    return !row->only_mariadb || is_mariadb();
}

/* MariaDB has some engines only as plugins. */
static gboolean
has_kind(const struct Kind *row)
{
    return !row->only_mysql || !is_mariadb();
}

int
main(void)
{
    ADD_ROWS_IF(kinds, check_kind, has_kind);
    ADD_ROWS_IF(settings, check_setting, has_setting);
    ADD(settings_are_no_part_of_the_schema);
    ADD(a_value_beyond_the_packet_size);
    ADD_ROWS(entries, check_entry);
    ADD(indexes_that_cannot_overflow_are_quiet);
    ADD_ROWS(rows, check_row);
    ADD(a_postgres_row_of_fixed_columns);
    if (is_mariadb())
        ADD(a_compressed_column);
    return run_added_tests();
}
