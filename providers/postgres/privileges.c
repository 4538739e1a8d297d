/* What roles other than an object's owner may do with it. */
#include "reader.h"

/* A routine that has no list of privileges may be run by everyone. A schema's go by the name SCHEMA, so that tenants
 * are alike. A column's name is qualified only where it would else be taken for its table's. */
static const char privileges_sql[] =
    "WITH object(class, oid, schema, relation, name, owner, acl) AS ("
    " SELECT tableoid, oid, oid, 0::oid, 'SCHEMA'::text, nspowner, nspacl FROM pg_namespace"
    " UNION ALL SELECT tableoid, oid, relnamespace, 0, relname::text, relowner, relacl FROM pg_class WHERE relkind = "
    "'S'"
    " UNION ALL SELECT tableoid, oid, relnamespace, oid, relname::text, relowner, relacl FROM pg_class"
    "  WHERE oid IN ${tables}"
    " UNION ALL SELECT c.tableoid, c.oid, relnamespace, c.oid,"
    "  CASE attname WHEN relname THEN relname || '.' || attname ELSE attname::text END, relowner, attacl"
    "  FROM pg_attribute JOIN pg_class c ON c.oid = attrelid"
    "  WHERE attacl IS NOT NULL AND NOT attisdropped AND c.oid IN ${tables}"
    " UNION ALL SELECT tableoid, oid, pronamespace, 0, proname || '(' || oidvectortypes(proargtypes) || ')', proowner,"
    "  coalesce(proacl, acldefault('f', proowner)) FROM pg_proc WHERE pronamespace IN ${schemas}"
    "  AND oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_proc'::regclass AND deptype = 'i'))"
    "SELECT schema, relation, name, class = 'pg_proc'::regclass, coalesce(rolname, 'PUBLIC'), granted FROM object,"
    " LATERAL (SELECT grantee, string_agg(privilege, ', ' ORDER BY privilege COLLATE \"C\") FROM ("
    "  SELECT grantee, privilege_type || CASE WHEN bool_or(is_grantable) THEN ' WITH GRANT OPTION' ELSE '' END"
    "  FROM aclexplode(acl) WHERE grantee <> owner GROUP BY grantee, privilege_type) one(grantee, privilege)"
    "  GROUP BY grantee) grants(grantee, granted)"
    " LEFT JOIN pg_roles r ON r.oid = grantee"
    " WHERE cardinality(acl) > 0 AND schema IN ${schemas} AND (class, object.oid) NOT IN ${extension_members}";

enum {
    PRIVILEGE_SCHEMA,
    PRIVILEGE_TABLE,
    PRIVILEGE_NAME,
    PRIVILEGE_IS_ON_ROUTINE,
    PRIVILEGE_GRANTEE,
    PRIVILEGE_GRANTED,
};

static void
on_privilege(const char *const *row, gpointer data)
{
    PgReader *reader = data;
    const char *schema = pg_lookup(reader->schemas, row[PRIVILEGE_SCHEMA]);
    const PgRelation *relation = pg_lookup(reader->relations, row[PRIVILEGE_TABLE]);
    const char *table = relation ? relation->table->name : NULL;
    const char *name = row[PRIVILEGE_NAME];

    if (pg_true(row[PRIVILEGE_IS_ON_ROUTINE]))
        name = pg_local_text(reader, name, schema);
    SaObject *privilege = sa_catalog_add_object(reader->catalog, SA_OBJECT_PRIVILEGE, schema, table, name);
    privilege->signature = sa_catalog_text(reader->catalog, row[PRIVILEGE_GRANTEE]);
    privilege->definition = sa_catalog_text(reader->catalog, row[PRIVILEGE_GRANTED]);
}

gboolean
pg_read_privileges(PgReader *reader, GError **error)
{
    return pg_read(reader, privileges_sql, on_privilege, reader, error);
}
