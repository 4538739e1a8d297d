/* Limits on the vectors of pgvector and the geometries of PostGIS. */
#include "probe-limits-parts.h"

enum {
    SCHEMA_QUERY_SECONDS = 10,
};

/* A float16 is a whole number of 2^-24, whose odd part has at most 11 bits. */
static char *
is_inexact_as_float16(const char *value)
{
    return g_strdup_printf(
        "EXISTS (SELECT FROM unnest(%s::real[]) e(x), LATERAL (SELECT abs(x::float8) * 16777216) s(n)"
        " WHERE CASE WHEN n = 0 THEN false WHEN n <> trunc(n) OR abs(x) > 65504 THEN true"
        " ELSE n::int8 / (n::int8 & -(n::int8)) >= 2048 END)",
        value);
}

/* A cast is found without the extension's schema, unlike a function. */
char *
pg_vector_condition(const char *value, const SaLimit *limit)
{
    switch (limit->kind) {
    case SA_LIMIT_LONGEST:
        return g_strdup_printf("cardinality(%s::real[]) > %d", value, (int)limit->number);
    case SA_LIMIT_SHORTEST:
        return g_strdup_printf("cardinality(%s::real[]) < %d", value, (int)limit->number);
    case SA_LIMIT_MAX:
        return g_strdup_printf("EXISTS (SELECT FROM unnest(%s::real[]) e(x) WHERE abs(x) > %s)", value, limit->text);
    case SA_LIMIT_FLOAT:
        return is_inexact_as_float16(value);
    default:
        return NULL;
    }
}

/* Quoted. NULL if the account may not use it. */
static char *
postgis_schema(PGconn *connection)
{
    static const char sql[] = "SELECT extnamespace::regnamespace FROM pg_extension"
                              " WHERE extname = 'postgis' AND has_schema_privilege(extnamespace, 'USAGE')";
    const PgLink link = {
        .connection = connection,
        .deadline = g_get_monotonic_time() + SCHEMA_QUERY_SECONDS * G_TIME_SPAN_SECOND,
    };
    g_auto(GStrv) row = NULL;

    if (!pg_query(&link, sql, pg_keep_row, &row, NULL) || !row)
        return NULL;
    return g_strdup(*row);
}

/* In this and the next two, each @ stands for the schema of PostGIS, and g for the value as a geometry. */
static char *
has_other_shape(guint shapes)
{
    GString *sql = g_string_new("lower(@.ST_GeometryType(g)) NOT IN (''");

    for (guint i = 0; sa_shape_name(i); i++) {
        if (shapes & 1U << i)
            g_string_append_printf(sql, ", 'st_%s'", sa_shape_name(i));
    }
    g_string_append_c(sql, ')');
    return g_string_free(sql, FALSE);
}

static const char *
is_special_geometry(SaTrait trait)
{
    switch (trait) {
    case SA_HOLDS_EMPTY_SHAPE: /* In well-known text, an empty member of a multipoint or the like has no name. */
        return "replace(@.ST_AsText(g), 'GEOMETRYCOLLECTION EMPTY', '') ~ 'EMPTY'";
    case SA_HOLDS_CURVE_INSIDE:
        return "@.ST_GeometryType(g) = 'ST_GeometryCollection' AND @.ST_AsText(g) ~ "
               "'CIRCULAR|CURVE|SURFACE|TRIANGLE|TIN\\M'";
    case SA_HOLDS_OFF_GLOBE:
        return "@.ST_SRID(g) = 4326 AND NOT @.ST_IsEmpty(g) AND (@.ST_XMin(g) < -180 OR @.ST_XMax(g) > 180"
               " OR @.ST_YMin(g) < -90 OR @.ST_YMax(g) > 90)";
    default:
        return NULL;
    }
}

static char *
breaks_geometry_limit(const SaLimit *limit)
{
    switch (limit->kind) {
    case SA_LIMIT_SHAPES:
        return has_other_shape((guint)limit->number);
    case SA_LIMIT_COORDINATES: /* ST_Zmflag counts XY, XYM, XYZ and XYZM from 0. */
        return g_strdup_printf("(ARRAY[%d, %d, %d, %d])[@.ST_Zmflag(g) + 1] & %d = 0", SA_COORDINATES_XY,
                               SA_COORDINATES_XYM, SA_COORDINATES_XYZ, SA_COORDINATES_XYZM, (int)limit->number);
    case SA_LIMIT_SRID:
        return g_strdup_printf("@.ST_SRID(g) <> %d", (int)limit->number);
    case SA_LIMIT_ORDINARY:
        return g_strdup(is_special_geometry((SaTrait)limit->number));
    default:
        return NULL;
    }
}

char *
pg_geometry_condition(PGconn *connection, const char *value, const SaLimit *limit)
{
    g_autofree char *template = breaks_geometry_limit(limit);
    g_autofree char *schema = postgis_schema(connection);

    if (!template || !schema)
        return NULL;

    g_autoptr(GString) condition = g_string_new(template);
    g_string_replace(condition, "@", schema, 0);
    return g_strdup_printf("(SELECT %s FROM (SELECT %s::%s.geometry) shape(g))", condition->str, value, schema);
}
