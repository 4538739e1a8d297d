/* PostgreSQL types that may hold a neutral type's values, smallest first. The core suggests the first that does. */
#include "postgres.h"

#include "type-sizes.h"

static void propose(GPtrArray *spellings, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void
propose(GPtrArray *spellings, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(spellings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void
propose_numbers(GPtrArray *spellings, const SaType *type)
{
    if (type->base == SA_FLOAT) {
        propose(spellings, "real");
        propose(spellings, "double precision");
        return;
    }
    if (type->base == SA_INTEGER) {
        propose(spellings, "smallint");
        propose(spellings, "integer");
        propose(spellings, "bigint");
        propose(spellings, "numeric(20,0)");
    }
    if (type->base != SA_INTEGER && type->precision != SA_UNBOUNDED)
        propose(spellings, "numeric(%d,%d)", type->precision, type->scale);
    propose(spellings, "numeric");
}

static void
propose_strings(GPtrArray *spellings, const SaType *type)
{
    /* A large limit in bytes, such as that of MySQL's text, is no length that anyone chose. */
    const int longest = type->in_bytes ? 255 : PG_LONGEST_VARCHAR;

    if (type->length <= longest)
        propose(spellings, "%s(%d)", type->fixed ? "char" : "varchar", MAX(type->length, 1));
    propose(spellings, "text");
}

static void
propose_for_labels(GPtrArray *spellings, const SaType *type)
{
    propose(spellings, "varchar(%d)", MAX(sa_type_longest_label_value(type), 1));
    propose(spellings, "text");
    if (type->base == SA_SET)
        propose(spellings, "text[]");
}

static void
propose_ranges(GPtrArray *spellings, const SaType *type)
{
    static const char *const prefixes[] = { "int4", "int8", "num", "date", "ts", "tstz" };

    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
        propose(spellings, "%s%s", prefixes[i], type->base == SA_RANGE ? "range" : "multirange");
}

static void
propose_vectors(GPtrArray *spellings, const SaType *type)
{
    const char *name = type->bits == 16 ? "halfvec" : "vector";

    if (type->fixed)
        propose(spellings, "%s(%d)", name, type->length);
    propose(spellings, "%s", name);
}

/* PostGIS cannot limit a column to several shapes, or to the SRID 0. */
static void
propose_geometries(GPtrArray *spellings, const SaType *type)
{
    static const char *const suffixes[] = { "", "z", "m", "zm" };
    const char *name = type->is_geography ? "geography" : "geometry";
    const char *shape = sa_type_only_shape(type);

    if (shape == NULL)
        shape = "geometry";
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        if (type->srid > 0)
            propose(spellings, "%s(%s%s,%d)", name, shape, suffixes[i], type->srid);
        else
            propose(spellings, "%s(%s%s)", name, shape, suffixes[i]);
    }
    propose(spellings, "%s", name);
}

static void
propose_times(GPtrArray *spellings, const SaType *type)
{
    const int digits = MIN(type->scale, PG_MOST_FRACTION_DIGITS);
    const char *zone = type->zoned ? "tz" : "";

    if (type->base == SA_TIMESTAMP)
        propose(spellings, "timestamp%s(%d)", zone, digits);
    else if (type->base == SA_TIME)
        propose(spellings, "time%s(%d)", zone, digits);
    else if (type->scale < 0) /* Such as interval day, which is spelt the same here. */
        propose(spellings, "%s", type->neutral);
    else
        propose(spellings, "interval(%d)", digits);
}

static void
propose_arrays(GPtrArray *spellings, const SaType *type, const SaDialect *dialect)
{
    g_autoptr(GPtrArray) elements = g_ptr_array_new_with_free_func(g_free);

    pg_propose_types(type->element, dialect, elements);
    SA_EACH(const char, element, elements)
        propose(spellings, "%s[]", element);
}

void
pg_propose_types(const SaType *type, const SaDialect *dialect, GPtrArray *spellings)
{
    switch (type->base) {
    case SA_BOOLEAN:
        propose(spellings, "boolean");
        break;
    case SA_INTEGER:
    case SA_DECIMAL:
    case SA_FLOAT:
    case SA_NUMBER:
    case SA_MONEY:
        propose_numbers(spellings, type);
        break;
    case SA_STRING:
        propose_strings(spellings, type);
        break;
    case SA_BINARY:
        propose(spellings, "bytea");
        break;
    case SA_BITS:
        if (type->length != SA_UNBOUNDED)
            propose(spellings, "%s(%d)", type->fixed ? "bit" : "varbit", type->length);
        propose(spellings, "varbit");
        break;
    case SA_BITFIELD:
        propose(spellings, "bit(%d)", type->length);
        break;
    case SA_DATE:
        propose(spellings, "date");
        break;
    case SA_TIMESTAMP:
    case SA_TIME:
    case SA_DURATION:
    case SA_INTERVAL:
        propose_times(spellings, type);
        break;
    case SA_YEAR:
        propose(spellings, "smallint");
        break;
    case SA_UUID:
        propose(spellings, "uuid");
        propose(spellings, "char(36)");
        break;
    case SA_JSON:
        propose(spellings, "jsonb");
        propose(spellings, "text");
        break;
    case SA_ENUM:
    case SA_SET:
        propose_for_labels(spellings, type);
        break;
    case SA_ARRAY:
        propose_arrays(spellings, type, dialect);
        break;
    case SA_RANGE:
    case SA_MULTIRANGE:
        propose_ranges(spellings, type);
        break;
    case SA_IP_ADDRESS:
        if (g_str_equal(type->neutral, "cidr"))
            propose(spellings, "cidr");
        propose(spellings, "inet");
        propose(spellings, "text");
        break;
    case SA_MAC_ADDRESS:
    case SA_XML:
    case SA_HSTORE: /* These are spelt the same here. */
        propose(spellings, "%s", type->neutral);
        propose(spellings, "text");
        break;
    case SA_VECTOR:
        propose_vectors(spellings, type);
        break;
    case SA_GEOMETRY:
        propose_geometries(spellings, type);
        break;
    default:
        break;
    }
}
