/* Reads what stands in the way of a column's new type, in any schema, with the statements that would restore it. */
#include "plan-facts.h"

/* Who uses which column, or which view. A view goes by its own OID, and not its rule's. What uses a partition or a
 * child table also uses the tables above it. An OID below 16384 is of a built-in object. */
static const char uses_sql[] =
    "WITH RECURSIVE use(class, object, relation, name) AS ("
    " SELECT classid, objid, refobjid, attname FROM pg_depend JOIN pg_class c ON c.oid = refobjid"
    "  LEFT JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid"
    "  WHERE classid IN ('pg_rewrite'::regclass, 'pg_policy'::regclass, 'pg_trigger'::regclass, 'pg_proc'::regclass,"
    "   'pg_publication_rel'::regclass) AND objid >= 16384 AND refclassid = 'pg_class'::regclass"
    "  AND deptype IN ('n', 'a') AND (refobjsubid > 0 OR relkind IN ('v', 'm'))"
    "  AND NOT EXISTS (SELECT FROM pg_trigger t WHERE t.oid = objid AND tgparentid <> 0)"
    /* What uses the type of a whole row. */
    " UNION SELECT classid, objid, c.oid, NULL FROM pg_depend JOIN pg_type t ON t.oid = refobjid"
    "  LEFT JOIN pg_type element ON element.oid = t.typelem"
    "  JOIN pg_class c ON c.oid = coalesce(element.typrelid, t.typrelid)"
    "  WHERE refclassid = 'pg_type'::regclass AND refobjid >= 16384 AND deptype = 'n' AND relkind <> 'c'"
    "  AND (relkind IN ('v', 'm') OR classid = 'pg_class'::regclass)"
    "  AND NOT EXISTS (SELECT FROM pg_class v WHERE v.oid = objid AND v.relkind = 'v')"
    " UNION SELECT class, object, inhparent, name FROM use JOIN pg_inherits ON inhrelid = relation)"
    "SELECT DISTINCT dependent, relation, name,"
    " (SELECT type || ' ' || identity FROM pg_identify_object("
    "  CASE WHEN dependent = object THEN class ELSE 'pg_class'::regclass END, dependent, 0))"
    " FROM use LEFT JOIN pg_rewrite r ON r.oid = object AND rulename = '_RETURN', coalesce(ev_class, object) dependent"
    " WHERE dependent <> relation ORDER BY 4, 3";

enum {
    USE_DEPENDENT,
    USE_RELATION,
    USE_COLUMN,
    USE_DESCRIPTION,
};

#define LOCKED_TEXT "'another session holds an exclusive lock on a table that it uses'"

/* The next four have these columns. */
enum {
    DEFINITION_DEPENDENT,
    DEFINITION_PRINTED_OID,
    DEFINITION_OBSTACLE,
    DEFINITION_DROP,
    DEFINITION_FIRST_STATEMENT, /* This and the rest are statements, or NULL. */
    DEFINITION_LAST_STATEMENT = DEFINITION_FIRST_STATEMENT + 2,
};

static const char views_sql[] =
    "SELECT c.oid, r.oid, CASE WHEN r.oid IN ${uses_locked} THEN " LOCKED_TEXT
    "  WHEN (c.tableoid, c.oid) IN ${extension_members} THEN 'it belongs to an extension'"
    "  WHEN relpersistence = 't' THEN 'it is temporary, and belongs to another session'"
    "  WHEN EXISTS (SELECT FROM pg_seclabel WHERE objoid = c.oid) THEN 'it has a security label'"
    "  WHEN EXISTS (SELECT FROM pg_statistic_ext WHERE stxrelid = c.oid) THEN 'it has extended statistics'"
    "  WHEN EXISTS (SELECT FROM aclexplode(relacl) WHERE grantor <> relowner UNION ALL"
    "   SELECT FROM pg_attribute, aclexplode(attacl) WHERE attrelid = c.oid AND grantor <> relowner)"
    "   THEN 'a role other than its owner has granted privileges on it' END,"
    " format('DROP %s %s', kind, c.oid::regclass),"
    " CASE WHEN r.oid NOT IN ${uses_locked} THEN concat('CREATE ', kind, ' ', c.oid::regclass,"
    "  (SELECT ' USING ' || quote_ident(amname) FROM pg_am WHERE oid = relam AND amname <> 'heap'),"
    "  (SELECT ' WITH (' || string_agg(format('%s = %L', option_name, option_value), ', ') || ')'"
    "   FROM pg_options_to_table(reloptions)),"
    "  (SELECT ' TABLESPACE ' || quote_ident(spcname) FROM pg_tablespace WHERE oid = reltablespace),"
    "  E' AS\\n', rtrim(pg_get_viewdef(c.oid), ';'), CASE relkind WHEN 'm' THEN E'\\n  WITH NO DATA' END) END,"
    " format('ALTER %s %s OWNER TO %s', kind, c.oid::regclass, relowner::regrole),"
    " 'COMMENT ON ' || kind || ' ' || c.oid::regclass || ' IS ' || quote_literal(obj_description(c.oid, 'pg_class'))"
    " FROM pg_class c JOIN pg_rewrite r ON ev_class = c.oid AND rulename = '_RETURN',"
    " LATERAL (SELECT CASE relkind WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'VIEW' END) k(kind)"
    " WHERE c.oid = ANY (${dependent_oids})";

#define ENABLE_SQL(state, table, kind, name)                                                                           \
    "'ALTER TABLE ' || " table "::regclass || CASE " state " WHEN 'D' THEN ' DISABLE' WHEN 'R' THEN ' ENABLE REPLICA'" \
    " WHEN 'A' THEN ' ENABLE ALWAYS' END || ' " kind " ' || quote_ident(" name ")"

#define COMMENT_SQL(kind, catalog)                                                                                     \
    "'COMMENT ON " kind " ' || name || ' IS ' || quote_literal(obj_description(o.oid, '" catalog "'))"

/* clang-format off */
static const char rules_sql[] =
    "SELECT o.oid, o.oid, CASE WHEN o.oid IN ${uses_locked} THEN " LOCKED_TEXT " END, 'DROP RULE ' || name,"
    " CASE WHEN o.oid NOT IN ${uses_locked} THEN rtrim(pg_get_ruledef(o.oid), ';') END,"
    ENABLE_SQL("ev_enabled", "ev_class", "RULE", "rulename") "," COMMENT_SQL("RULE", "pg_rewrite")
    " FROM pg_rewrite o, format('%I ON %s', rulename, ev_class::regclass) name WHERE o.oid = ANY (${dependent_oids})";

static const char triggers_sql[] =
    "SELECT o.oid, o.oid, CASE WHEN o.oid IN ${uses_locked} THEN " LOCKED_TEXT
    "  WHEN EXISTS (SELECT FROM pg_trigger WHERE tgparentid = o.oid AND tgenabled <> o.tgenabled)"
    "  THEN 'it is enabled on some partitions only' END, 'DROP TRIGGER ' || name,"
    " CASE WHEN o.oid NOT IN ${uses_locked} THEN pg_get_triggerdef(o.oid) END,"
    ENABLE_SQL("tgenabled", "tgrelid", "TRIGGER", "tgname") "," COMMENT_SQL("TRIGGER", "pg_trigger")
    " FROM pg_trigger o, format('%I ON %s', tgname, tgrelid::regclass) name WHERE o.oid = ANY (${dependent_oids})";

static const char policies_sql[] =
    "SELECT o.oid, o.oid, CASE WHEN o.oid IN ${uses_locked} THEN " LOCKED_TEXT " END, 'DROP POLICY ' || name,"
    " CASE WHEN o.oid NOT IN ${uses_locked} THEN concat_ws(E'\\n    ', 'CREATE POLICY ' || name,"
    "  CASE WHEN NOT polpermissive THEN 'AS RESTRICTIVE' END,"
    "  'FOR ' || CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE'"
    "   WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,"
    "  (SELECT 'TO ' || string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ')"
    "   FROM unnest(polroles) role),"
    "  'USING (' || pg_get_expr(polqual, polrelid) || ')',"
    "  'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')') END,"
    " NULL," COMMENT_SQL("POLICY", "pg_policy")
    " FROM pg_policy o, format('%I ON %s', polname, polrelid::regclass) name WHERE o.oid = ANY (${dependent_oids})";
/* clang-format on */

#define GRANTEE_SQL "CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END"

/* The rest of each view, a statement to a row. A new view gets the default privileges of whoever creates it, so those
 * are revoked first. A refresh runs as the owner, where WITH DATA would run as whoever applies the plan. */
static const char view_parts_sql[] =
    "SELECT c.oid, rank = 8, statement FROM pg_class c, LATERAL (SELECT c.oid::regclass,"
    " relacl IS NULL OR (acldefault('r', relowner))[1] = ANY (relacl)) v(name, owner_has_all), LATERAL ("
    " SELECT 1, format('REVOKE ALL ON %s FROM %s', name, " GRANTEE_SQL ") FROM pg_default_acl, aclexplode(defaclacl)"
    "  WHERE defaclobjtype = 'r' AND defaclnamespace IN (0, relnamespace) AND grantee <> relowner"
    " UNION SELECT 1, format('REVOKE ALL ON %s FROM %s', name, relowner::regrole) WHERE NOT owner_has_all"
    " UNION SELECT 2, concat('GRANT ', string_agg(privilege, ', ' ORDER BY privilege COLLATE \"C\"), ' ON ', name,"
    "  ' TO ', " GRANTEE_SQL ", CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END) FROM ("
    "  SELECT grantee, is_grantable, privilege_type FROM aclexplode(relacl)"
    "   WHERE grantee <> relowner OR NOT owner_has_all"
    "  UNION ALL SELECT grantee, is_grantable, format('%s (%I)', privilege_type, attname)"
    "   FROM pg_attribute, aclexplode(attacl) WHERE attrelid = c.oid) g(grantee, is_grantable, privilege)"
    "  GROUP BY grantee, is_grantable"
    " UNION SELECT 3, format('ALTER VIEW %s ALTER COLUMN %I SET DEFAULT %s', name, attname, pg_get_expr(adbin, 0))"
    "  FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE adrelid = c.oid"
    " UNION SELECT 3, format('ALTER MATERIALIZED VIEW %s ALTER COLUMN %I SET STATISTICS %s', name, attname,"
    "  attstattarget) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND attstattarget >= 0"
    " UNION SELECT 4, format('COMMENT ON COLUMN %s.%I IS %L', name, attname, description) FROM pg_description"
    "  JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid WHERE objoid = c.oid AND classoid = c.tableoid"
    " UNION SELECT 5, pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid AND c.oid NOT IN ${locked}"
    " UNION SELECT 6, format('COMMENT ON INDEX %s IS %L', indexrelid::regclass, description) FROM pg_index"
    "  JOIN pg_description ON objoid = indexrelid AND classoid = c.tableoid WHERE indrelid = c.oid"
    " UNION SELECT 7, format('ALTER MATERIALIZED VIEW %s CLUSTER ON %I', name, i.relname) FROM pg_index"
    "  JOIN pg_class i ON i.oid = indexrelid WHERE indrelid = c.oid AND indisclustered"
    " UNION SELECT 8, 'REFRESH MATERIALIZED VIEW ' || name WHERE relkind = 'm' AND relispopulated"
    " ) part(rank, statement)"
    " WHERE c.oid = ANY (${dependent_oids}) AND relkind IN ('v', 'm') ORDER BY rank, statement COLLATE \"C\"";

enum {
    PART_VIEW,
    PART_IS_REFRESH,
    PART_STATEMENT,
};

typedef struct {
    PgReader *reader;
    PgPlanFacts *facts;
    GHashTable *users; /* For the OID of each relation, a list of the PgDependent that use it. */
} DependentReader;

static PgDependent *
add_dependent(PgPlanFacts *facts, const char *const *row)
{
    PgDependent *dependent = pg_lookup(facts->dependents, row[USE_DEPENDENT]);

    if (dependent)
        return dependent;
    dependent = g_new0(PgDependent, 1);
    dependent->description = g_strdup(row[USE_DESCRIPTION] ? row[USE_DESCRIPTION] : "object");
    /* This holds unless one of the queries for definitions has a row for it. */
    dependent->obstacle = g_strdup("a plan only recreates views, rules, policies and triggers");
    dependent->statements = g_ptr_array_new_with_free_func(g_free);
    pg_insert(facts->dependents, row[USE_DEPENDENT], dependent);
    return dependent;
}

static void
on_use(const char *const *row, gpointer data)
{
    const DependentReader *reading = data;
    PgDependent *dependent = add_dependent(reading->facts, row);
    const PgRelation *relation = pg_lookup(reading->reader->relations, row[USE_RELATION]);
    GPtrArray *users = pg_lookup(reading->users, row[USE_RELATION]);

    if (!users) {
        users = g_ptr_array_new();
        pg_insert(reading->users, row[USE_RELATION], users);
    }
    g_ptr_array_add(users, dependent);
    if (!relation)
        return;
    PgColumnFacts *column = pg_add_column_facts(reading->facts, relation->table, row[USE_COLUMN]);
    if (!column->dependents)
        column->dependents = g_ptr_array_new();
    g_ptr_array_add(column->dependents, dependent);
}

static void
on_definition(const char *const *row, gpointer data)
{
    const DependentReader *reading = data;
    PgDependent *dependent = pg_lookup(reading->facts->dependents, row[DEFINITION_DEPENDENT]);
    GPtrArray *users = pg_lookup(reading->users, row[DEFINITION_DEPENDENT]);

    g_free(dependent->obstacle);
    dependent->obstacle = g_strdup(row[DEFINITION_OBSTACLE]);
    dependent->drop = g_strdup(row[DEFINITION_DROP]);
    if (users)
        dependent->dependents = g_ptr_array_ref(users);
    for (int i = DEFINITION_FIRST_STATEMENT; i <= DEFINITION_LAST_STATEMENT; i++)
        if (row[i])
            g_ptr_array_add(dependent->statements, g_strdup(row[i]));
    if (!dependent->obstacle && !row[DEFINITION_FIRST_STATEMENT])
        pg_note_unprinted(reading->reader, NULL);
    pg_note_printed(reading->reader, pg_oid(row[DEFINITION_PRINTED_OID]), NULL);
}

static void
on_view_part(const char *const *row, gpointer data)
{
    const DependentReader *reading = data;
    PgDependent *view = pg_lookup(reading->facts->dependents, row[PART_VIEW]);

    if (!row[PART_STATEMENT]) {
        pg_note_unprinted(reading->reader, NULL);
        return;
    }
    g_ptr_array_add(view->statements, g_strdup(row[PART_STATEMENT]));
    if (pg_true(row[PART_IS_REFRESH]))
        view->is_materialized = TRUE;
}

gboolean
pg_read_dependents(PgReader *reader, GError **error)
{
    PgPlanFacts *facts = (PgPlanFacts *)pg_plan_facts(reader->catalog);
    static const char *const definition_queries[] = { views_sql, rules_sql, triggers_sql, policies_sql };
    g_autoptr(GHashTable) users = pg_lists_new();
    DependentReader reading = { .reader = reader, .facts = facts, .users = users };

    if (!pg_read(reader, uses_sql, on_use, &reading, error))
        return FALSE;
    if (g_hash_table_size(facts->dependents) == 0)
        return TRUE;
    pg_define_oids(reader, "dependent_oids", facts->dependents);
    for (gsize i = 0; i < G_N_ELEMENTS(definition_queries); i++)
        if (!pg_read(reader, definition_queries[i], on_definition, &reading, error))
            return FALSE;
    return pg_read(reader, view_parts_sql, on_view_part, &reading, error);
}
