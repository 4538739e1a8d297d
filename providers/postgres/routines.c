/* Functions, procedures and aggregates, but not those that come with an extension or a range type. */
#include "reader.h"

#include <string.h>

/* Its settings, with a word in the place of its own schema in a search_path. */
#define SETTINGS_SQL                                                                                                   \
    "(SELECT string_agg('SET ' || name || ' = ' || CASE WHEN name <> 'search_path' THEN value"                         \
    "  ELSE array_to_string(array_replace(string_to_array(value, ', '), pronamespace::regnamespace::text,"             \
    "   'CURRENT_SCHEMA'), ', ') END, ' ' ORDER BY name)"                                                              \
    " FROM pg_options_to_table(proconfig) setting(name, value))"

/* A body in standard SQL is printed from its tree, which needs a lock on each table that it names. */
static const char routines_sql[] =
    "SELECT p.oid, pronamespace, proname, oidvectortypes(proargtypes),"
    " CASE WHEN ${wants_definitions} THEN concat_ws(' ',"
    "  CASE prokind WHEN 'p' THEN 'PROCEDURE' WHEN 'a' THEN 'AGGREGATE' ELSE 'FUNCTION' END,"
    "  quote_ident(proname) || '(' || pg_get_function_arguments(p.oid) || ')',"
    "  'RETURNS ' || pg_get_function_result(p.oid),"
    "  (SELECT 'LANGUAGE ' || lanname FROM pg_language WHERE oid = prolang),"
    "  CASE provolatile WHEN 'i' THEN 'IMMUTABLE' WHEN 's' THEN 'STABLE' END,"
    "  CASE proparallel WHEN 's' THEN 'PARALLEL SAFE' WHEN 'r' THEN 'PARALLEL RESTRICTED' END,"
    "  CASE WHEN proisstrict THEN 'STRICT' END, CASE WHEN prosecdef THEN 'SECURITY DEFINER' END,"
    "  CASE WHEN proleakproof THEN 'LEAKPROOF' END, " SETTINGS_SQL ") END,"
    " CASE WHEN NOT ${wants_definitions} THEN NULL"
    "  WHEN prokind = 'a' THEN (SELECT concat_ws(', ', 'SFUNC = ' || aggtransfn, 'STYPE = ' || aggtranstype::regtype,"
    "   'FINALFUNC = ' || nullif(aggfinalfn, 0)::regproc, 'INITCOND = ' || quote_literal(agginitval))"
    "   FROM pg_aggregate WHERE aggfnoid = p.oid)"
    "  WHEN prosrc <> '' THEN concat_ws(', ', probin, prosrc)"
    "  WHEN p.oid NOT IN ${uses_locked} THEN coalesce(${sqlbody}, '') END"
    " FROM pg_proc p WHERE pronamespace IN ${schemas}"
    " AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = p.tableoid AND objid = p.oid AND deptype IN ('e', 'i')"
    "  OFFSET 0)";

enum {
    ROUTINE_OID,
    ROUTINE_SCHEMA,
    ROUTINE_NAME,
    ROUTINE_SIGNATURE,
    ROUTINE_DEFINITION,
    ROUTINE_BODY,
};

/* Any other type is printed with its schema, or as ??? once it is dropped. */
static gboolean
has_only_built_in_types(const char *signature)
{
    return strpbrk(signature, ".?") == NULL;
}

static void
on_routine(const char *const *row, gpointer data)
{
    PgReader *reader = data;
    const char *schema = pg_lookup(reader->schemas, row[ROUTINE_SCHEMA]);
    SaObject *routine = sa_catalog_add_object(reader->catalog, SA_OBJECT_ROUTINE, schema, NULL, row[ROUTINE_NAME]);

    routine->signature = pg_local_text(reader, row[ROUTINE_SIGNATURE], schema);
    routine->definition = pg_local_text(reader, row[ROUTINE_DEFINITION], schema);
    routine->body = pg_definition_text(reader, row[ROUTINE_BODY], schema);
    if (routine->definition && !routine->body)
        pg_note_unprinted(reader, NULL);
    if (routine->definition || !has_only_built_in_types(row[ROUTINE_SIGNATURE]))
        pg_note_printed(reader, pg_oid(row[ROUTINE_OID]), NULL);
}

gboolean
pg_read_routines(PgReader *reader, GError **error)
{
    return pg_read(reader, routines_sql, on_routine, reader, error);
}
