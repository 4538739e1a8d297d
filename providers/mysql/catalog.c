/* Reading information_schema: the server, the scope, tables and columns. Rows are joined here, since MariaDB's own
 * joins and lists confuse names that differ only in case. */
#include "mysql-provider.h"

#include <string.h>

#define SCHEMAS_SQL                                                                                                    \
    "SELECT SCHEMA_NAME FROM information_schema.SCHEMATA"                                                              \
    " WHERE SCHEMA_NAME NOT IN ('information_schema', 'performance_schema')"

#define TABLES_SQL "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES WHERE TABLE_SCHEMA %s"

#define COLUMNS_SQL                                                                                                    \
    "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, COLUMN_TYPE, COLLATION_NAME, IS_NULLABLE, EXTRA," \
    " %s FROM information_schema.COLUMNS WHERE TABLE_SCHEMA %s"
/* MariaDB writes NULL for no default, and puts the string in quotes. */
#define MARIADB_FIELDS "NULLIF(LEFT(COLUMN_DEFAULT, 8), 'NULL')"
#define MYSQL_FIELDS "IF(COLUMN_DEFAULT IS NULL, NULL, ''), SRS_ID"

/* A type with its collation. */
typedef struct {
    const SaType *type;
    const char *collation;
    guint flags;
} Typed;

/* The second connection, which MariaDB repays: each of its catalog queries opens every table again. */
typedef struct {
    const MyAddress *address;
    const MyGrants *grants;
    gint64 deadline;
    MyConstraints *constraints;
    GPtrArray *warnings;
} Helper;

SaTable *
my_find_table(MyReader *reader, const char *schema, const char *name)
{
    const SaTable *last = reader->last_table;

    if (!last || strcmp(last->name, name) != 0 || strcmp(last->schema, schema) != 0)
        reader->last_table = sa_catalog_find_table(reader->catalog, schema, name);
    return reader->last_table;
}

void
my_give_up(MyReader *reader, const char *schema, const char *name, const char *reason)
{
    SaTable *table = my_find_table(reader, schema, name);

    if (!g_hash_table_contains(reader->schemas, schema) ||
        (!table && g_hash_table_contains(reader->others, sa_catalog_text(reader->catalog, name))))
        return;
    table = table ? table : sa_catalog_add_table(reader->catalog, schema, name, 0);
    if (!table->unreadable)
        table->unreadable = sa_catalog_text(reader->catalog, reason);
    g_ptr_array_set_size(table->columns, 0);
    if (g_str_equal(reason, MY_CHANGED))
        sa_catalog_request_retry(reader->catalog, 30);
}

SaTable *
my_find_owner(MyReader *reader, const char *schema, const char *name)
{
    SaTable *table = my_find_table(reader, schema, name);

    if (!table)
        my_give_up(reader, schema, name, MY_CHANGED);
    return table && !table->unreadable ? table : NULL;
}

static void
on_table(char *const *row, gpointer data)
{
    MyReader *reader = data;

    if (!g_hash_table_contains(reader->schemas, row[0]) || my_find_table(reader, row[0], row[1]))
        return;
    if (row[2] && (g_str_equal(row[2], "SEQUENCE") || g_str_equal(row[2], "TEMPORARY")))
        g_hash_table_add(reader->others, (gpointer)sa_catalog_text(reader->catalog, row[1]));
    else
        sa_catalog_add_table(reader->catalog, row[0], row[1], row[2] && strstr(row[2], "VIEW") ? SA_TABLE_VIEW : 0);
}

/* One spelling for both servers: no display width, no comment, and the character set unless it is the usual one. */
static char *
spell(const char *column_type, const char *collation, const char *srid)
{
    g_autoptr(GRegex) noise =
        g_regex_new("^(?:(?:small|medium|big)?int|tinyint(?!\\(1\\)$)|year(?=\\(4))\\K\\(\\d+\\)| /\\*[^']*\\*/$",
                    G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(noise, column_type, -1, 0, "", 0, NULL);

    if (srid)
        return g_strdup_printf("%s srid %s", plain, srid);
    if (!collation || g_str_has_prefix(collation, "utf8mb4_"))
        return g_steal_pointer(&plain);
    return g_strdup_printf("%s character set %.*s", plain, (int)strcspn(collation, "_"), collation);
}

static const Typed *
find_typed(MyReader *reader, const char *column_type, const char *collation, const char *srid)
{
    g_string_append(g_string_append_c(g_string_assign(reader->key, column_type), '\n'), collation ? collation
                                                                                        : srid    ? srid
                                                                                                  : "");
    Typed *typed = g_hash_table_lookup(reader->types, reader->key->str);

    if (typed)
        return typed;
    g_autofree char *native = spell(column_type, collation, srid);
    typed = g_new0(Typed, 1);
    typed->type =
        sa_catalog_add_type(reader->catalog, sa_type_read(native, sa_catalog_dialect(reader->catalog)), native, NULL);
    if (collation && typed->type->base == SA_STRING) {
        typed->collation = sa_catalog_text(reader->catalog, collation);
        typed->flags = my_comparison(collation);
    }
    g_hash_table_insert(reader->types, g_strdup(reader->key->str), typed);
    return typed;
}

static guint
filling_of(const char *extra, const char *default_start)
{
    guint flags = !default_start ? 0 : g_str_equal(default_start, "nextval(") ? SA_COLUMN_IDENTITY : SA_COLUMN_DEFAULT;

    if (!extra || !*extra)
        return flags;
    if (strstr(extra, " GENERATED") && !g_str_has_prefix(extra, "DEFAULT_"))
        return SA_COLUMN_GENERATED;
    return flags | (strstr(extra, "auto_increment") ? SA_COLUMN_IDENTITY : 0) |
           (strstr(extra, "on update") ? SA_COLUMN_ON_UPDATE : 0);
}

static void
on_column(char *const *row, gpointer data)
{
    MyReader *reader = data;
    SaTable *table = my_find_owner(reader, row[0], row[1]);

    if (!table)
        return;
    const Typed *typed = find_typed(reader, row[4], row[5], reader->is_mariadb ? NULL : row[9]);
    /* What a view says of NULL and defaults differs between the servers, and promises nothing. */
    const guint flags =
        table->flags & SA_TABLE_VIEW ? 0 : (*row[6] == 'N' ? SA_COLUMN_NOT_NULL : 0) | filling_of(row[7], row[8]);
    SaColumn *column = sa_catalog_add_column(reader->catalog, table, row[2], typed->type, flags | typed->flags);
    column->collation = typed->collation;
    column->position = 0;
    for (const char *digit = row[3]; *digit; digit++)
        column->position = column->position * 10 + (guint)(*digit - '0');
}

static void
on_shown_table(char *const *row, gpointer data)
{
    on_table((char *const[]){ (char *)((MyReader *)data)->only_schema, row[0], row[1] }, data);
}

/* For one database, MariaDB's SHOW tells a view from a table without opening either, in less than half the time. */
static gboolean
read_names(MyReader *reader, GError **error)
{
    const gboolean shows = reader->is_mariadb && reader->only_schema;
    g_autoptr(GString) sql = g_string_new("SHOW FULL TABLES FROM ");

    if (shows)
        my_append_name(sql, reader->connection, reader->only_schema);
    else
        g_string_printf(sql, TABLES_SQL, reader->scope);
    return my_query(reader->connection, sql->str, shows ? on_shown_table : on_table, reader, error);
}

static gboolean
read_columns(MyReader *reader, GPtrArray *warnings, GError **error)
{
    g_autofree char *columns =
        g_strdup_printf(COLUMNS_SQL, reader->is_mariadb ? MARIADB_FIELDS : MYSQL_FIELDS, reader->scope);

    return read_names(reader, error) && my_collect_warnings(reader->connection, warnings, error) &&
           my_query(reader->connection, columns, on_column, reader, error) &&
           my_collect_warnings(reader->connection, warnings, error);
}

static gboolean
prepare(MYSQL *connection, gboolean is_mariadb, guint version, GError **error)
{
    if (!is_mariadb)
        return (version < 80030 ||
                my_query(connection, "SET show_gipk_in_create_table_and_information_schema = 1", NULL, NULL, error)) &&
               my_query(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY", NULL, NULL, error);
    /* While a session holds a lock, even one of its own naming, MariaDB skips a locked table and says which, where it
     * would otherwise wait and not say. Galera has no such locks; a wait then makes the read fail. */
    my_query(connection, "DO GET_LOCK(CONCAT('schemaudit ', CONNECTION_ID()), 0)", NULL, NULL, NULL);
    return my_query(connection, "SET max_error_count = 65535", NULL, NULL, error);
}

static gpointer
help(gpointer data)
{
    const Helper *helper = data;
    MYSQL *connection = my_connect(helper->address, sa_milliseconds_until(helper->deadline), NULL);

    /* Whatever fails here, the first connection does: an account may be allowed only one. */
    if (connection && my_grants_share(helper->grants, connection, NULL) && prepare(connection, TRUE, 0, NULL))
        my_constraints_fetch(helper->constraints, connection, helper->warnings, NULL);
    g_clear_pointer(&connection, mysql_close);
    mysql_thread_end();
    return NULL;
}

static gboolean
read_tables(MyReader *reader, Helper helper, GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) helper_warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(MyConstraints) constraints = my_constraints_new(reader->is_mariadb, reader->scope);
    MyWatch watch = { 0 };

    if (reader->is_mariadb && !my_watch_start(&watch, reader->connection, error))
        return FALSE;
    helper.warnings = helper_warnings;
    helper.constraints = constraints;
    /* MySQL's snapshot is one connection's. If no thread can be started, this connection does all the work. */
    GThread *thread = reader->is_mariadb ? g_thread_try_new("constraints", help, &helper, NULL) : NULL;
    const gboolean read =
        read_columns(reader, warnings, error) && my_constraints_fetch(constraints, reader->connection, warnings, error);
    if (thread)
        g_thread_join(thread);
    if (!read || !my_constraints_fetch(constraints, reader->connection, warnings, error) ||
        !my_heed_warnings(reader, warnings, error) || !my_heed_warnings(reader, helper_warnings, error))
        return FALSE;
    my_constraints_add(constraints, reader);
    SA_EACH(const SaTable, table, sa_catalog_tables(reader->catalog))
        if (!table->columns->len && !table->unreadable && my_grants_cover(helper.grants, table->schema))
            my_give_up(reader, table->schema, table->name, MY_CHANGED);
    return !reader->is_mariadb || my_watch_end(&watch, reader, error);
}

/* The columns that were seen can still be judged, but for one that only an unseen check would show to be JSON. */
static void
doubt_ungranted(const MyReader *reader, const MyGrants *grants)
{
    const char *schema = NULL;
    gboolean covered = FALSE;

    SA_EACH(SaTable, table, sa_catalog_tables(reader->catalog)) {
        covered = table->schema == schema ? covered : my_grants_cover(grants, schema = table->schema);
        if (covered)
            continue;
        table->unreadable = table->unreadable ? table->unreadable : "the account may not see all of it";
        for (guint i = table->columns->len; reader->is_mariadb && i-- > 0;) {
            const SaColumn *column = table->columns->pdata[i];

            if (g_str_equal(column->type->native, "longtext") && g_strcmp0(column->collation, "utf8mb4_bin") == 0)
                g_ptr_array_remove_index(table->columns, i);
        }
    }
}

static gboolean
read_server(const MyReader *reader, GError **error)
{
    g_autoptr(GPtrArray) rows =
        my_fetch(reader->connection,
                 reader->is_mariadb ? "SELECT VERSION(), CONCAT(@@hostname, ':', @@port, ':', @@datadir)"
                                    : "SELECT VERSION(), @@server_uuid",
                 error);

    if (!rows)
        return FALSE;
    char *const *row = rows->pdata[0];
    sa_catalog_set_server(reader->catalog, reader->is_mariadb ? "mariadb" : "mysql", row[0], row[1], NULL);
    const guint version = sa_catalog_dialect(reader->catalog)->version;
    if (version < (reader->is_mariadb ? 100500 : 80017))
        return sa_fail(error, "the server is older than MySQL 8.0.17 or MariaDB 10.5");
    return prepare(reader->connection, reader->is_mariadb, version, error);
}

static void
on_schema(char *const *row, gpointer names)
{
    g_ptr_array_add(names, g_strdup(row[0]));
}

static char *
read_scope(MyReader *reader, const SaRequest *request, const MyGrants *grants, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    if (!my_query(reader->connection, SCHEMAS_SQL, on_schema, names, error))
        return NULL;
    for (guint i = names->len; i-- > 0;) /* A pattern does not mean the server's own; their names do. */
        if (g_strv_contains((const char *const[]){ "mysql", "sys", NULL }, names->pdata[i]) &&
            !g_strv_contains(request->schemas, names->pdata[i]))
            g_ptr_array_remove_index(names, i);
    g_autoptr(GPtrArray) chosen = sa_request_choose_schemas(request, reader->catalog, names);
    GString *scope = g_string_new(chosen->len == 1 ? "= (" : "IN ("); /* Only for = does MariaDB skip the others. */
    reader->only_schema = chosen->len == 1 ? sa_catalog_text(reader->catalog, chosen->pdata[0]) : NULL;
    my_grants_report(grants, request->schemas, chosen, reader->catalog);
    SA_EACH(const char, name, chosen) {
        my_append_literal(g_string_append(scope, name == chosen->pdata[0] ? "" : ", "), reader->connection, name);
        g_hash_table_add(reader->schemas, (gpointer)sa_catalog_text(reader->catalog, name));
    }
    return g_string_free(g_string_append_c(scope, ')'), FALSE);
}

static gboolean
read_catalog(const SaRequest *given, SaCatalog *catalog, GError **error)
{
    g_autoptr(MyAddress) address = my_address_new(given, error);
    g_autoptr(MYSQL) connection = address ? my_connect(address, sa_milliseconds_until(given->deadline), error) : NULL;
    gboolean is_mariadb = FALSE;

    if (!connection || !my_ask_is_mariadb(connection, &is_mariadb, error))
        return FALSE;
    const char *const database[] = { address->options[MY_DATABASE], NULL };
    const SaRequest request = { .schemas = given->schemas ? given->schemas : database };
    g_autoptr(GHashTable) schemas = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) others = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(MyGrants) grants = my_grants_read(connection, request.schemas, error);
    MyReader reader = { catalog, connection, is_mariadb, schemas, .others = others, .types = types, .key = key };
    g_autofree char *scope =
        grants && read_server(&reader, error) ? read_scope(&reader, &request, grants, error) : NULL;

    reader.scope = scope;
    if (!scope || (g_hash_table_size(schemas) &&
                   !read_tables(&reader, (Helper){ address, grants, .deadline = given->deadline }, error)))
        return FALSE;
    doubt_ungranted(&reader, grants);
    return TRUE;
}

gboolean
my_read_catalog(const SaRequest *request, SaCatalog *catalog, GError **error)
{
    const gboolean read = read_catalog(request, catalog, error);

    mysql_thread_end();
    return read;
}
