/* A provider for sqlite:FILE, and the worked example of schemaudit-providers(7).
 *
 * It claims only what SQLite enforces. Outside a STRICT table a column takes any value, whatever type it declares.
 * Foreign keys hold only on connections that turn them on, so they promise nothing of the rows that are there. */
#include <provider.h>

#include <sqlite3.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

#define TABLES_SQL                                                                                                     \
    "SELECT name, l.type = 'view', strict, sql FROM pragma_table_list l JOIN sqlite_schema s USING (name)"             \
    " WHERE schema = 'main' AND l.type <> 'shadow' AND s.type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"

/* The one primary key that has no index is the row's own number. */
#define COLUMNS_SQL                                                                                                    \
    "SELECT name, type, \"notnull\", upper(dflt_value) <> 'NULL', hidden > 1,"                                         \
    " pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')"                                     \
    " FROM pragma_table_xinfo(?1) WHERE hidden <> 1"

#define KEYS_SQL                                                                                                       \
    "SELECT i.name, seqno, c.name, coll = 'NOCASE' COLLATE NOCASE, origin = 'pk', partial,"                            \
    " (SELECT substr(sql, instr(sql, '(')) FROM sqlite_schema WHERE name = i.name)"                                    \
    " FROM pragma_index_list(?1) i, pragma_index_xinfo(i.name) c WHERE \"unique\" AND key ORDER BY i.name, seqno"

#define FOREIGN_KEYS_SQL                                                                                               \
    "SELECT seq, \"from\", \"table\", coalesce(\"to\", (SELECT name FROM pragma_table_info(f.\"table\")"               \
    " WHERE pk = f.seq + 1), 'rowid') FROM pragma_foreign_key_list(?1) f ORDER BY id, seq"

/* No pragma lists checks. This skips quotes and comments, and captures what each CHECK has in its brackets. */
#define QUOTED "'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^]]*]|--[^\\n]*|/\\*.*?\\*/"
#define CHECK_PATTERN QUOTED "|\\bcheck\\s*(\\((?:" QUOTED "|[^()]|(?1))*+\\))"

typedef struct {
    SaCatalog *catalog;
    SaTable *table;
    gboolean is_strict;
    SaConstraint *constraint; /* The one whose rows are arriving. */
} Reader;

static const char *
field(sqlite3_stmt *row, int index)
{
    return (const char *)sqlite3_column_text(row, index);
}

static SaType *
read_type(SaSpelling *spelling, const SaDialect *dialect G_GNUC_UNUSED)
{
    if (spelling->parameters->len || spelling->dimensions)
        return NULL;
    return sa_spelling_is(spelling, "integer|int") ? sa_type_new(0, "int64")
           : sa_spelling_is(spelling, "real")      ? sa_type_new(SA_HOLDS_INFINITY, "float64")
           : sa_spelling_is(spelling, "text")      ? sa_type_new(SA_HOLDS_NUL, "string")
           : sa_spelling_is(spelling, "blob")      ? sa_type_new(0, "binary")
           : sa_spelling_is(spelling, "any")       ? sa_type_new_unknown("any")
                                                   : NULL;
}

static void
propose_types(const SaType *type G_GNUC_UNUSED, const SaDialect *dialect G_GNUC_UNUSED, GPtrArray *spellings)
{
    static const char *const all[] = { "integer", "real", "text", "blob" };

    for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
        g_ptr_array_add(spellings, g_strdup(all[i]));
}

static void
add_column(Reader *reader, sqlite3_stmt *row)
{
    const gboolean is_row_number = sqlite3_column_int(row, 5);
    const guint flags = (sqlite3_column_int(row, 2) ? SA_COLUMN_NOT_NULL : 0) |
                        (sqlite3_column_int(row, 3) ? SA_COLUMN_DEFAULT : 0) |
                        (sqlite3_column_int(row, 4) ? SA_COLUMN_GENERATED : 0) |
                        (is_row_number ? SA_COLUMN_NOT_NULL | SA_COLUMN_IDENTITY : 0);
    g_autofree char *declared = g_ascii_strdown(field(row, 1), -1);
    g_autofree char *native = g_strstrip(g_strconcat(declared, reader->is_strict ? "" : " (not enforced)", NULL));
    SaType *type = reader->is_strict ? sa_type_read(native, sa_catalog_dialect(reader->catalog)) : NULL;
    const SaColumn *column = sa_catalog_add_column(reader->catalog, reader->table, field(row, 0),
                                                   sa_catalog_add_type(reader->catalog, type, native, NULL), flags);

    if (is_row_number) {
        SaConstraint *key = sa_catalog_add_constraint(reader->catalog, reader->table, SA_KEY, "rowid");

        key->flags = SA_CONSTRAINT_PRIMARY;
        sa_catalog_add_part(reader->catalog, key, column);
    }
}

static void
add_key_part(Reader *reader, sqlite3_stmt *row)
{
    if (!sqlite3_column_int(row, 1)) {
        reader->constraint = sa_catalog_add_constraint(reader->catalog, reader->table, SA_KEY, field(row, 0));
        reader->constraint->flags = sqlite3_column_int(row, 4) ? SA_CONSTRAINT_PRIMARY : 0;
        reader->constraint->predicate =
            sqlite3_column_int(row, 5) ? sa_catalog_text(reader->catalog, field(row, 6)) : NULL;
    }
    if (field(row, 2))
        sa_catalog_add_part(reader->catalog, reader->constraint,
                            sa_catalog_find_column(reader->catalog, reader->table, field(row, 2)))
            ->comparison = sqlite3_column_int(row, 3) ? SA_COLUMN_IGNORES_CASE : 0;
    else
        sa_catalog_add_expression(reader->catalog, reader->table, reader->constraint, field(row, 6));
}

static void
add_foreign_key_part(Reader *reader, sqlite3_stmt *row)
{
    if (!sqlite3_column_int(row, 0)) {
        reader->constraint = sa_catalog_add_constraint(reader->catalog, reader->table, SA_FOREIGN_KEY, "");
        reader->constraint->flags = SA_CONSTRAINT_NOT_VALID;
        reader->constraint->parent_schema = reader->table->schema;
        reader->constraint->parent_table = sa_catalog_text(reader->catalog, field(row, 2));
    }
    sa_catalog_add_part(reader->catalog, reader->constraint,
                        sa_catalog_find_column(reader->catalog, reader->table, field(row, 1)))
        ->references = sa_catalog_text(reader->catalog, field(row, 3));
}

static void
add_checks(const Reader *reader, const char *definition)
{
    g_autoptr(GRegex) pattern = g_regex_new(CHECK_PATTERN, G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(pattern, definition, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *clause = g_match_info_fetch(match, 1);

        if (clause && *clause)
            sa_catalog_add_expression(reader->catalog, reader->table,
                                      sa_catalog_add_constraint(reader->catalog, reader->table, SA_CHECK, clause),
                                      clause);
    }
}

/* The file is in this process, so a query for each table costs no round trip, and one bad view spoils no other. */
static void
for_each_row(Reader *reader, sqlite3 *db, const char *sql, void (*add)(Reader *reader, sqlite3_stmt *row))
{
    g_autoptr(sqlite3_stmt) row = NULL;
    int status = sqlite3_prepare_v2(db, sql, -1, &row, NULL);

    if (status == SQLITE_OK && sqlite3_bind_text(row, 1, reader->table->name, -1, SQLITE_STATIC) == SQLITE_OK)
        while ((status = sqlite3_step(row)) == SQLITE_ROW)
            add(reader, row);
    if (status != SQLITE_DONE)
        reader->table->unreadable = sa_catalog_text(reader->catalog, sqlite3_errmsg(db));
}

static gboolean
read_catalog(const SaRequest *request, SaCatalog *catalog, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(strchr(request->url, ':') + 1, request->directory);
    g_autoptr(GPtrArray) schemas =
        sa_request_choose_schemas(request, catalog, &(GPtrArray){ (gpointer[]){ "main" }, 1 });
    g_autoptr(sqlite3) db = NULL;
    g_autoptr(sqlite3_stmt) row = NULL;
    int status = sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, NULL);

    sa_catalog_set_server(catalog, "sqlite", sqlite3_libversion(), path, NULL);
    sqlite3_busy_timeout(db, sa_milliseconds_until(request->deadline));
    if (status == SQLITE_OK) /* While this statement is open, all the others see the same schema. */
        status = sqlite3_prepare_v2(db, TABLES_SQL, -1, &row, NULL);
    while (row && (status = sqlite3_step(row)) == SQLITE_ROW && schemas->len) {
        Reader reader = { catalog,
                          sa_catalog_add_table(catalog, "main", field(row, 0),
                                               sqlite3_column_int(row, 1) ? SA_TABLE_VIEW : 0),
                          sqlite3_column_int(row, 2), NULL };

        for_each_row(&reader, db, COLUMNS_SQL, add_column);
        if (reader.table->unreadable || reader.table->flags & SA_TABLE_VIEW)
            continue;
        for_each_row(&reader, db, KEYS_SQL, add_key_part);
        for_each_row(&reader, db, FOREIGN_KEYS_SQL, add_foreign_key_part);
        add_checks(&reader, field(row, 3));
    }
    return status == SQLITE_DONE || status == SQLITE_ROW || sa_fail(error, "%s: %s", path, sqlite3_errmsg(db));
}

static const char *
start(void)
{
    return "SQLite " SQLITE_VERSION;
}

const SaProvider sa_provider = {
    .abi = SA_PROVIDER_ABI,
    .name = "sqlite",
    .version = "1",
    .start = start,
    .read_catalog = read_catalog,
    .read_type = read_type,
    .propose_types = propose_types,
};
