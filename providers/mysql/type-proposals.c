/* MySQL types that may hold a neutral type's values, smallest first. The core suggests the first that does. */
#include "mysql-provider.h"

#include "type-charsets.h"

enum {
    /* A row has 65,535 bytes, which include the value's length and the flag for NULL. */
    LONGEST_VARCHAR_BYTES = MY_TEXT_BYTES - 3,
    MOST_DECIMAL_PLACES = 30,
    FIRST_MARIADB_WITH_INET4 = 101000,
    FIRST_MARIADB_WITH_VECTORS = 110700,
    FIRST_MYSQL_WITH_VECTORS = 90000,
};

/* Each spelling of a list such as "float|double", followed by the suffix. */
static void
propose_each(GPtrArray *spellings, const char *list, const char *suffix)
{
    g_auto(GStrv) names = g_strsplit(list, "|", -1);

    for (char **name = names; *name != NULL; name++)
        g_ptr_array_add(spellings, g_strconcat(*name, suffix, NULL));
}

static void
propose_sized(GPtrArray *spellings, const char *name, int size, const char *suffix)
{
    g_ptr_array_add(spellings, g_strdup_printf("%s(%d)%s", name, size, suffix));
}

static const char *
sign_for(const SaType *type)
{
    return g_strcmp0(type->min, "0") == 0 ? " unsigned" : "";
}

static void
propose_decimal(GPtrArray *spellings, const SaType *type)
{
    if (type->scale > MOST_DECIMAL_PLACES)
        return;

    const int whole_digits = MAX(type->precision - type->scale, 0);
    const int scale = MAX(type->scale, 0);
    g_ptr_array_add(spellings, g_strdup_printf("decimal(%d,%d)%s", whole_digits + scale, scale, sign_for(type)));
}

/* The character set is spelt out, since a table's default may be any. */
static void
propose_strings(GPtrArray *spellings, const char *neutral_charset, int characters, gboolean padded)
{
    const MyTypeCharset *charset = my_type_charset_or_utf8mb4(neutral_charset);
    g_autofree char *suffix = g_strconcat(" character set ", charset->name, NULL);

    if (padded && characters <= MY_LONGEST_CHAR)
        propose_sized(spellings, "char", characters, suffix);
    else if (characters <= LONGEST_VARCHAR_BYTES / charset->widest)
        propose_sized(spellings, "varchar", characters, suffix);
    propose_each(spellings, "tinytext|text|mediumtext|longtext", suffix);
}

static void
propose_binaries(GPtrArray *spellings, const SaType *type)
{
    if (type->fixed && type->length <= MY_LONGEST_CHAR)
        propose_sized(spellings, "binary", type->length, "");
    else if (type->length < LONGEST_VARCHAR_BYTES)
        propose_sized(spellings, "varbinary", type->length, "");
    propose_each(spellings, "blob|mediumblob|longblob", "");
}

static void
append_label(GString *spelling, const char *label)
{
    g_string_append_c(spelling, '\'');
    for (const char *at = label; *at != '\0'; at++) {
        if (*at == '\'' || *at == '\\')
            g_string_append_c(spelling, *at);
        g_string_append_c(spelling, *at);
    }
    g_string_append_c(spelling, '\'');
}

static void
propose_for_labels(GPtrArray *spellings, const SaType *type)
{
    GString *spelling = g_string_new(type->base == SA_SET ? "set(" : "enum(");

    for (guint i = 0; i < type->labels->len; i++) {
        if (i > 0)
            g_string_append_c(spelling, ',');
        append_label(spelling, g_ptr_array_index(type->labels, i));
    }
    g_string_append(spelling, ") character set utf8mb4 collate utf8mb4_bin");
    g_ptr_array_add(spellings, g_string_free(spelling, FALSE));
    propose_strings(spellings, "utf8", sa_type_longest_label_value(type), FALSE);
}

/* With no server to ask, the version is the newest. */
static gboolean
is_at_least(const SaDialect *dialect, guint version)
{
    return dialect->version == 0 || dialect->version >= version;
}

static void
propose_for_ip_addresses(GPtrArray *spellings, const SaDialect *dialect)
{
    if (my_dialect_is_mariadb(dialect) && is_at_least(dialect, FIRST_MARIADB_WITH_INET4))
        propose_each(spellings, "inet4", "");
    if (my_dialect_is_mariadb(dialect))
        propose_each(spellings, "inet6", "");
    propose_each(spellings, "varchar(15)|varchar(39)|varchar(43)", " character set ascii");
}

static void
propose_vectors(GPtrArray *spellings, const SaType *type, const SaDialect *dialect)
{
    const guint first_version = my_dialect_is_mariadb(dialect) ? FIRST_MARIADB_WITH_VECTORS : FIRST_MYSQL_WITH_VECTORS;

    if (is_at_least(dialect, first_version))
        propose_sized(spellings, "vector", type->length, "");
}

static void
propose_geometries(GPtrArray *spellings, const SaType *type, const SaDialect *dialect)
{
    const char *shape = sa_type_only_shape(type);
    g_autoptr(GString) srid = g_string_new(NULL);

    if (type->srid != SA_ANY_SRID && !my_dialect_is_mariadb(dialect))
        g_string_printf(srid, " srid %d", type->srid);
    if (shape != NULL)
        propose_each(spellings, shape, srid->str);
    propose_each(spellings, "geometry", srid->str);
}

void
my_propose_types(const SaType *type, const SaDialect *dialect, GPtrArray *spellings)
{
    switch (type->base) {
    case SA_BOOLEAN:
        propose_each(spellings, "tinyint(1)", "");
        break;
    case SA_INTEGER:
        propose_each(spellings, "tinyint|smallint|mediumint|int|bigint", sign_for(type));
        break;
    case SA_DECIMAL:
    case SA_MONEY:
        propose_decimal(spellings, type);
        break;
    case SA_FLOAT:
        propose_each(spellings, "float|double", "");
        break;
    case SA_STRING:
        propose_strings(spellings, type->charset, type->in_bytes ? SA_UNBOUNDED : type->length, type->fixed);
        break;
    case SA_BINARY:
        propose_binaries(spellings, type);
        break;
    case SA_BITS:
    case SA_BITFIELD:
        propose_sized(spellings, "bit", type->length, "");
        break;
    case SA_DATE:
        propose_each(spellings, "date", "");
        break;
    case SA_TIMESTAMP:
        propose_sized(spellings, type->zoned ? "timestamp" : "datetime", type->scale, "");
        break;
    case SA_TIME:
    case SA_DURATION:
        propose_sized(spellings, "time", type->scale, "");
        break;
    case SA_YEAR:
        propose_each(spellings, "year|smallint", "");
        break;
    case SA_UUID:
        propose_each(spellings, "binary(16)|char(36) character set ascii", "");
        break;
    case SA_JSON:
        propose_each(spellings, "json|longtext character set utf8mb4", "");
        break;
    case SA_ENUM:
    case SA_SET:
        propose_for_labels(spellings, type);
        break;
    case SA_IP_ADDRESS:
        propose_for_ip_addresses(spellings, dialect);
        break;
    case SA_MAC_ADDRESS:
        propose_each(spellings, "char(17)|char(23)", " character set ascii");
        break;
    case SA_XML:
    case SA_HSTORE:
        propose_each(spellings, "longtext character set utf8mb4", "");
        break;
    case SA_VECTOR:
        propose_vectors(spellings, type, dialect);
        break;
    case SA_GEOMETRY:
        propose_geometries(spellings, type, dialect);
        break;
    default:
        break;
    }
}
