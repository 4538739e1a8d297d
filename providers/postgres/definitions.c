/* The definitions of views, policies, extensions and types, and the options of tables. */
#include "reader.h"

/* Each query below has these columns. */
enum {
    OBJECT_PRINTED_OID, /* Of the catalog row from which the server prints the definition; NULL if it prints none. */
    OBJECT_SCHEMA,
    OBJECT_TABLE, /* Or NULL. */
    OBJECT_NAME,
    OBJECT_DEFINITION, /* NULL where printing it would wait for a lock. */
};

static const char views_sql[] =
    "SELECT r.oid, relnamespace, c.oid, relname,"
    " CASE WHEN r.oid NOT IN ${uses_locked} THEN pg_get_viewdef(c.oid, true) END"
    " FROM pg_rewrite r JOIN pg_class c ON c.oid = ev_class"
    " WHERE rulename = '_RETURN' AND c.oid IN ${tables} AND (c.tableoid, c.oid) NOT IN ${extension_members}";

static const char policies_sql[] =
    "SELECT p.oid, relnamespace, c.oid, polname, CASE WHEN p.oid NOT IN ${uses_locked} THEN concat_ws(' ',"
    " CASE WHEN NOT polpermissive THEN 'AS RESTRICTIVE' END, 'FOR',"
    " CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE'"
    "  ELSE 'ALL' END,"
    " (SELECT 'TO ' || string_agg(coalesce(quote_ident(rolname), 'PUBLIC'), ', ' ORDER BY rolname)"
    "  FROM unnest(polroles) role LEFT JOIN pg_roles r ON r.oid = role),"
    " 'USING (' || pg_get_expr(polqual, c.oid, true) || ')',"
    " 'WITH CHECK (' || pg_get_expr(polwithcheck, c.oid, true) || ')') END"
    " FROM pg_policy p JOIN pg_class c ON c.oid = polrelid"
    " WHERE c.oid IN ${tables} AND (c.tableoid, c.oid) NOT IN ${extension_members}";

static const char extensions_sql[] =
    "SELECT NULL, extnamespace, NULL, extname, extversion FROM pg_extension WHERE extnamespace IN ${schemas}";

/* A composite type's fields belong to its row in pg_class, so that is the row that depends on their types. */
static const char types_sql[] =
    "SELECT CASE typtype WHEN 'c' THEN typrelid ELSE t.oid END, typnamespace, NULL, typname, CASE typtype"
    " WHEN 'd' THEN concat_ws(' ', 'DOMAIN', format_type(typbasetype, typtypmod),"
    "  (SELECT 'COLLATE ' || quote_ident(collname) FROM pg_collation WHERE oid = typcollation AND collprovider <> 'd'),"
    "  'DEFAULT ' || pg_get_expr(typdefaultbin, 0, true), CASE WHEN typnotnull THEN 'NOT NULL' END,"
    "  (SELECT string_agg(concat('CHECK (', pg_get_expr(conbin, 0, true), ')',"
    "   CASE WHEN NOT convalidated THEN ' NOT VALID' END), ' ' ORDER BY conname)"
    "   FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'))"
    " WHEN 'e' THEN (SELECT concat('ENUM (', string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder), ')')"
    "  FROM pg_enum WHERE enumtypid = t.oid)"
    " WHEN 'c' THEN (SELECT concat('(', string_agg(quote_ident(attname) || ' ' || format_type(atttypid, atttypmod),"
    "  ', ' ORDER BY attnum), ')') FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped)"
    " ELSE (SELECT concat('RANGE (', concat_ws(', ', 'SUBTYPE = ' || rngsubtype::regtype,"
    "  'CANONICAL = ' || nullif(rngcanonical, 0)::regproc, 'SUBTYPE_DIFF = ' || nullif(rngsubdiff, 0)::regproc), ')')"
    "  FROM pg_range WHERE rngtypid = t.oid) END"
    " FROM pg_type t WHERE typnamespace IN ${schemas} AND (t.tableoid, t.oid) NOT IN ${extension_members}"
    " AND (typtype IN ('d', 'e', 'r') OR typtype = 'c' AND (SELECT relkind FROM pg_class WHERE oid = typrelid) = 'c')";

/* A foreign table's own options are left out, since they may hold a password. */
static const char table_options_sql[] =
    "SELECT NULL, relnamespace, c.oid, relname, options FROM pg_class c, concat_ws(', ',"
    " (SELECT string_agg(option, ', ' ORDER BY option COLLATE \"C\") FROM unnest(reloptions) option),"
    " CASE WHEN relforcerowsecurity THEN 'FORCE ROW LEVEL SECURITY' END,"
    " CASE WHEN relkind IN ('r', 'p') THEN 'REPLICA IDENTITY ' ||"
    "  CASE relreplident WHEN 'n' THEN 'NOTHING' WHEN 'f' THEN 'FULL' WHEN 'i' THEN 'USING INDEX' END END,"
    " (SELECT 'INHERITS (' || string_agg(format('%I.%I', nspname, p.relname), ', ' ORDER BY inhseqno) || ')'"
    "  FROM pg_inherits JOIN pg_class p ON p.oid = inhparent JOIN pg_namespace n ON n.oid = p.relnamespace"
    "  WHERE inhrelid = c.oid AND NOT c.relispartition)) options"
    " WHERE c.oid IN ${tables} AND options <> '' AND (c.tableoid, c.oid) NOT IN ${extension_members}";

/* The checks that types_sql prints. */
static const char domain_checks_sql[] = "SELECT k.oid FROM pg_constraint k JOIN pg_type t ON t.oid = contypid"
                                        " WHERE typnamespace IN ${schemas}";

static const struct {
    SaObjectKind kind;
    const char *sql;
} queries[] = {
    { SA_OBJECT_VIEW, views_sql },
    { SA_OBJECT_POLICY, policies_sql },
    { SA_OBJECT_EXTENSION, extensions_sql },
    { SA_OBJECT_TYPE, types_sql },
    { SA_OBJECT_TABLE_OPTIONS, table_options_sql },
};

typedef struct {
    PgReader *reader;
    SaObjectKind kind;
    const GRegex *only_table;
} DefinitionReader;

/* The outermost FROM of a query that reads one table. Its group is the table's alias, or else its name. */
#define NAME_PATTERN "(?:[\\w$]+|\"(?:[^\"]|\"\")+\")"
static const char only_table_pattern[] =
    "^   FROM (?:ONLY )?(?:" NAME_PATTERN "[. ])*(" NAME_PATTERN ");?$(?!\\n     [A-Z ]*JOIN )";

/* Before PostgreSQL 16, the columns of a query on one table are printed with that table's name. */
static const char *
view_query(const DefinitionReader *definitions, const char *printed)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *table = NULL;
    g_autofree char *query = NULL;

    if (g_regex_match(definitions->only_table, printed, 0, &match))
        table = g_match_info_fetch(match, 1);
    if (table && !g_match_info_next(match, NULL)) {
        g_autofree char *name = pg_unquote_name(table);

        query = pg_remove_qualifier(printed, name);
    } else {
        query = g_strdup(printed);
    }
    return sa_catalog_text(definitions->reader->catalog, g_strstrip(query));
}

static void
on_object(const char *const *row, gpointer data)
{
    const DefinitionReader *definitions = data;
    PgReader *reader = definitions->reader;
    const char *schema = pg_lookup(reader->schemas, row[OBJECT_SCHEMA]);
    const PgRelation *relation = pg_lookup(reader->relations, row[OBJECT_TABLE]);
    SaTable *table = relation ? relation->table : NULL;

    if (!row[OBJECT_DEFINITION]) {
        pg_note_unprinted(reader, table);
        return;
    }
    if (row[OBJECT_PRINTED_OID])
        pg_note_printed(reader, pg_oid(row[OBJECT_PRINTED_OID]), table);
    SaObject *object =
        sa_catalog_add_object(reader->catalog, definitions->kind, schema, table ? table->name : NULL, row[OBJECT_NAME]);
    object->definition = pg_definition_text(reader, row[OBJECT_DEFINITION], schema);
    if (definitions->kind == SA_OBJECT_VIEW)
        object->definition = view_query(definitions, object->definition);
}

static void
on_domain_check(const char *const *row, gpointer reader)
{
    pg_note_printed(reader, pg_oid(row[OBJECT_PRINTED_OID]), NULL);
}

gboolean
pg_read_definitions(PgReader *reader, GError **error)
{
    g_autoptr(GRegex) only_table = g_regex_new(only_table_pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(queries); i++) {
        DefinitionReader definitions = { .reader = reader, .kind = queries[i].kind, .only_table = only_table };

        if (!pg_read(reader, queries[i].sql, on_object, &definitions, error))
            return FALSE;
    }
    return pg_read(reader, domain_checks_sql, on_domain_check, reader, error);
}
