/* The types and collations that a column may be given. */
#include "ddl.h"

#include "type-sizes.h"

#include <string.h>

static gboolean
is_postgres(const SaDialect *dialect)
{
    return dialect && g_str_equal(dialect->engine, "postgres");
}

static void
propose_enum(const SaType *type, GPtrArray *spellings)
{
    const SaType *scalar = pg_scalar_type(type);

    if (scalar->base != SA_ENUM || scalar->traits & SA_UNSURE_LABELS)
        return;
    g_autofree char *labels = pg_quote_labels(scalar->labels);
    pg_add_text(spellings, "enum(%s)%s", labels, type->element ? "[]" : "");
}

void
pg_propose_column_types(const SaType *type, const SaDialect *dialect, GPtrArray *spellings)
{
    propose_enum(type, spellings);
    /* Between two servers, json, money and the built-in types that are not modelled stay what they are. */
    if (is_postgres(type->dialect)) {
        const SaBase base = pg_scalar_type(type)->base;

        if (base == SA_JSON || base == SA_MONEY || base == SA_UNKNOWN)
            pg_add_text(spellings, "%s", type->native);
    }
    pg_propose_types(type, dialect, spellings);
}

void
pg_propose_nearest_types(const SaType *type, const SaDialect *dialect, GPtrArray *spellings)
{
    switch (type->base) {
    case SA_INTEGER:
    case SA_BITFIELD:
        pg_add_text(spellings, "bigint");
        break;
    case SA_DECIMAL:
        if (type->scale == 0)
            pg_add_text(spellings, "bigint");
        pg_add_text(spellings, "numeric");
        break;
    case SA_DURATION:
        pg_add_text(spellings, "interval(%d)", MIN(type->scale, PG_MOST_FRACTION_DIGITS));
        break;
    case SA_GEOMETRY:
        pg_propose_types(type, dialect, spellings);
        pg_add_text(spellings, "bytea");
        break;
    default:
        pg_propose_types(type, dialect, spellings);
        pg_add_text(spellings, "text");
        break;
    }
}

/* Every server has C and POSIX. Which other collations it has depends on its system and its build. */
void
pg_propose_collations(const SaType *type, const SaCollation *like, const SaDialect *like_dialect, GPtrArray *names)
{
    if (pg_scalar_type(type)->base != SA_STRING)
        return;
    if (like && like->name && is_postgres(like_dialect)) {
        const gboolean is_of_this_server = like_dialect == type->dialect;

        if (is_of_this_server || g_str_equal(like->name, "POSIX"))
            pg_add_text(names, "%s", like->name);
        else if (g_strcmp0(like->identity, "libc c") == 0)
            pg_add_text(names, "C");
    }
    g_ptr_array_add(names, g_strdup(""));
}

const SaCollation *
pg_add_collation(SaCatalog *catalog, const char *name)
{
    const gboolean is_default = !name || *name == '\0';
    SaCollation *collation = sa_catalog_add_collation(catalog, is_default ? NULL : name);

    if (collation->identity)
        return collation;
    collation->equals_by_code_point = TRUE;
    if (is_default) {
        collation->identity = sa_catalog_text(catalog, "libc en-us.utf8");
    } else {
        collation->identity = sa_catalog_text(catalog, "libc c");
        collation->sorts_by_code_point = pg_bytes_sort_by_code_point(catalog);
    }
    return collation;
}

const char *
pg_extension_of(const SaType *type)
{
    switch (pg_scalar_type(type)->base) {
    case SA_HSTORE:
        return "hstore";
    case SA_VECTOR:
        return "vector";
    case SA_GEOMETRY:
        return "postgis";
    default:
        return NULL;
    }
}

const char *
pg_extension_schema(const SaCatalog *catalog, const SaType *type)
{
    if (!pg_extension_of(type))
        return NULL;
    g_autofree char *name = g_strndup(type->native, strcspn(type->native, "(["));
    return pg_find_fact(pg_plan_facts(catalog)->extension_types, name, NULL, NULL);
}

char *
pg_spell_type(const SaColumn *column)
{
    if (!column->collation)
        return g_strdup(column->type->native);
    g_autofree char *collation = pg_quote_name(column->collation);
    return g_strdup_printf("%s COLLATE %s", column->type->native, collation);
}

/* Release 15 is the first with NULLS NOT DISTINCT. What is written for it runs on every later one. */
void
pg_describe_empty_server(SaCatalog *catalog, const char *name G_GNUC_UNUSED)
{
    sa_catalog_set_server(catalog, "postgresql", "15.0", NULL, "utf8");
    pg_set_syntax(catalog);
    pg_add_collation(catalog, NULL);
    pg_add_plan_facts(catalog);
}
