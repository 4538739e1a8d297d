/* PostgreSQL's type spellings, read as neutral types. */
#include "postgres.h"

#include "type-sizes.h"

#include <string.h>

enum {
    FLOAT_TRAITS = SA_HOLDS_NAN | SA_HOLDS_INFINITY,
    JSON_TRAITS = SA_HOLDS_JSON_LONG_NUMBERS | SA_HOLDS_JSON_DEPTH_32 | SA_HOLDS_JSON_DEPTH_101,
    JSON_TEXT_TRAITS = JSON_TRAITS | SA_HOLDS_JSON_DUPLICATES | SA_HOLDS_NUL | SA_HOLDS_JSON_SURROGATE,
    POSTGIS_TRAITS = SA_HOLDS_EMPTY_SHAPE | SA_HOLDS_CURVE_INSIDE,
    MOST_VECTOR_DIMENSIONS = 16000,
    LARGEST_SRID = 999999,
};

typedef struct Form Form;

/* A spelling, and the row of forms[] that has its name. */
typedef struct {
    const Form *form;
    const SaSpelling *spelling;
    const SaDialect *dialect;
} Reading;

struct Form {
    const char *names;
    SaType *(*read)(const Reading *reading);
    const char *neutral; /* The neutral name, where read() serves several. */
    const char *subtype; /* Of a range or a multirange. */
    guint traits;
    guint most_parameters;
    int default_length; /* 0 for no limit. */
    gboolean in_bytes;
    gboolean padded;
};

const char *
pg_charset(const char *encoding)
{
    static const struct {
        const char *encoding;
        const char *neutral;
    } charsets[] = {
        { "UTF8", "utf8" },      { "SQL_ASCII", "raw" },  { "LATIN1", "iso8859_1" }, { "LATIN2", "latin2" },
        { "LATIN5", "latin5" },  { "LATIN7", "latin7" },  { "LATIN9", "latin9" },    { "WIN866", "cp866" },
        { "WIN1250", "cp1250" }, { "WIN1251", "cp1251" }, { "WIN1252", "cp1252" },   { "WIN1256", "cp1256" },
        { "WIN1257", "cp1257" }, { "KOI8R", "koi8r" },    { "KOI8U", "koi8u" },
    };

    for (gsize i = 0; i < G_N_ELEMENTS(charsets); i++) {
        if (g_str_equal(charsets[i].encoding, encoding))
            return charsets[i].neutral;
    }
    return encoding;
}

/* With no server to ask, a spelling means what it does in the newest version. */
static gboolean
is_at_least(const SaDialect *dialect, guint major_version)
{
    return dialect->version == 0 || dialect->version >= major_version * 10000;
}

static const char *
charset_of(const SaDialect *dialect)
{
    return dialect->charset != NULL ? dialect->charset : "utf8";
}

static SaType *
unknown_in_charset(const char *name, const char *charset)
{
    g_autofree char *identity = g_strdup_printf("%s in %s", name, charset);

    return sa_type_new_unknown(identity);
}

static SaType *
read_plain(const Reading *reading)
{
    return sa_type_new(reading->form->traits, "%s", reading->form->neutral);
}

static SaType *
read_unmodelled(const Reading *reading)
{
    return sa_type_new_unknown(g_ptr_array_index(reading->spelling->words, 0));
}

static SaType *
read_numeric(const Reading *reading)
{
    guint traits = reading->form->traits;
    gint64 precision = 0;
    gint64 scale = 0;

    if (!sa_spelling_number(reading->spelling, 0, 1, 1000, &precision))
        return NULL;
    if (!sa_spelling_number(reading->spelling, 1, -1000, 1000, &scale))
        return NULL;
    if (precision != 0)
        return sa_type_new(traits, "decimal(%d,%d)", (int)precision, (int)scale);
    if (is_at_least(reading->dialect, 14))
        traits |= SA_HOLDS_INFINITY;
    return sa_type_new(traits, "decimal");
}

static SaType *
read_float(const Reading *reading)
{
    gint64 mantissa_bits = 53;

    if (!sa_spelling_number(reading->spelling, 0, 1, 53, &mantissa_bits))
        return NULL;
    return sa_type_new(reading->form->traits, "float%d", mantissa_bits > 24 ? 64 : 32);
}

static SaType *
read_string(const Reading *reading)
{
    const Form *form = reading->form;
    const char *charset = charset_of(reading->dialect);
    const gboolean in_bytes = form->in_bytes || g_str_equal(charset, "raw");
    gint64 length = form->default_length;

    if (!sa_spelling_number(reading->spelling, 0, 1, PG_LONGEST_VARCHAR, &length))
        return NULL;

    /* Snapshots store this text, space for space, as the identity of a string in an unknown encoding. */
    g_autoptr(GString) neutral = g_string_new("string");
    if (length != 0)
        g_string_append_printf(neutral, "(%d%s)", (int)length, in_bytes ? " bytes" : "");
    g_string_append(neutral, form->padded ? " padded" : " ");

    SaType *type = sa_type_new(0, "%s %s", neutral->str, charset);
    if (type == NULL)
        return unknown_in_charset(neutral->str, charset);
    return type;
}

static gboolean
holds_all_of_unicode(const SaDialect *dialect)
{
    const char *charset = charset_of(dialect);

    return g_str_equal(charset, "utf8") || g_str_equal(charset, "raw");
}

static SaType *
read_json(const Reading *reading)
{
    if (!holds_all_of_unicode(reading->dialect))
        return unknown_in_charset(reading->form->names, charset_of(reading->dialect));
    return sa_type_new(reading->form->traits, "json");
}

/* XML and hstore, whose neutral types hold any character. */
static SaType *
read_document(const Reading *reading)
{
    if (!holds_all_of_unicode(reading->dialect))
        return read_unmodelled(reading);
    return read_plain(reading);
}

static SaType *
read_range(const Reading *reading)
{
    SaType *subtype = sa_type_read(reading->form->subtype, reading->dialect);

    if (g_str_has_suffix(g_ptr_array_index(reading->spelling->words, 0), "multirange"))
        return sa_type_new_multirange(subtype);
    return sa_type_new_range(subtype);
}

static SaType *
read_vector(const Reading *reading)
{
    const char *elements = sa_spelling_is(reading->spelling, "halfvec") ? "float16" : "";
    gint64 dimensions = 0;

    if (!sa_spelling_number(reading->spelling, 0, 1, MOST_VECTOR_DIMENSIONS, &dimensions))
        return NULL;
    if (dimensions == 0)
        return sa_type_new(0, "varvector(%d) %s", MOST_VECTOR_DIMENSIONS, elements);
    return sa_type_new(0, "vector(%d) %s", (int)dimensions, elements);
}

/* An SRID of 0 is the same as none: a geometry then takes any, and a geography takes WGS 84. */
static SaType *
read_postgis(const Reading *reading)
{
    const GPtrArray *parameters = reading->spelling->parameters;
    const char *name = reading->form->names;
    const gboolean is_geography = g_str_equal(name, "geography");
    guint traits = POSTGIS_TRAITS;
    gint64 srid = 0;

    if (reading->spelling->labelled || !sa_spelling_number(reading->spelling, 1, 0, LARGEST_SRID, &srid))
        return NULL;
    if (!is_geography && (srid == 0 || srid == SA_WGS84_SRID))
        traits |= SA_HOLDS_OFF_GLOBE;
    if (parameters->len == 0)
        return sa_type_new(traits, "%s", name);

    const char *shape = g_ptr_array_index(parameters, 0);
    if (is_geography && srid == 0)
        srid = SA_WGS84_SRID;
    if (srid == 0)
        return sa_type_new(traits, "%s(%s)", name, shape);
    return sa_type_new(traits, "%s(%s,%d)", name, shape, (int)srid);
}

static SaType *
read_bits(const Reading *reading)
{
    gint64 length = reading->form->default_length;

    if (!sa_spelling_number(reading->spelling, 0, 1, (gint64)PG_LONGEST_VARCHAR * 8, &length))
        return NULL;
    if (length == 0)
        return read_plain(reading);
    return sa_type_new(0, "%s(%d)", reading->form->neutral, (int)length);
}

/* The server accepts more digits of a second than it keeps. */
static SaType *
read_with_fraction(const Reading *reading, guint traits)
{
    gint64 digits = PG_MOST_FRACTION_DIGITS;

    if (!sa_spelling_number(reading->spelling, 0, 0, G_MAXINT32, &digits))
        return NULL;
    return sa_type_new(traits, "%s(%d)", reading->form->neutral, (int)MIN(digits, PG_MOST_FRACTION_DIGITS));
}

static SaType *
read_time(const Reading *reading)
{
    return read_with_fraction(reading, reading->form->traits);
}

/* An interval can be infinite since version 17. */
static guint
interval_traits(const SaDialect *dialect)
{
    return is_at_least(dialect, 17) ? SA_HOLDS_FAR_DATE : 0;
}

static SaType *
read_interval(const Reading *reading)
{
    return read_with_fraction(reading, interval_traits(reading->dialect));
}

/* An interval without seconds. */
static SaType *
read_coarse_interval(const Reading *reading)
{
    return sa_type_new(interval_traits(reading->dialect), "%s", reading->form->neutral);
}

static SaType *
read_enum(const Reading *reading)
{
    if (!reading->spelling->labelled)
        return NULL;
    return sa_type_new_labels(0, SA_ENUM, reading->spelling->parameters);
}

static const Form forms[] = {
    { .names = "smallint|int2|smallserial|serial2", .read = read_plain, .neutral = "int16" },
    { .names = "integer|int|int4|serial|serial4", .read = read_plain, .neutral = "int32" },
    { .names = "bigint|int8|bigserial|serial8", .read = read_plain, .neutral = "int64" },
    { .names = "real|float4", .read = read_plain, .neutral = "float32", .traits = FLOAT_TRAITS },
    { .names = "double precision|float8", .read = read_plain, .neutral = "float64", .traits = FLOAT_TRAITS },
    { .names = "boolean|bool", .read = read_plain, .neutral = "boolean" },
    { .names = "bytea", .read = read_plain, .neutral = "binary" },
    { .names = "date", .read = read_plain, .neutral = "date", .traits = SA_HOLDS_FAR_DATE | SA_HOLDS_VAST_DATE },
    { .names = "uuid", .read = read_plain, .neutral = "uuid", .traits = SA_HOLDS_ANY_UUID },
    { .names = "numeric|decimal|dec", .read = read_numeric, .traits = SA_HOLDS_NAN, .most_parameters = 2 },
    { .names = "float", .read = read_float, .traits = FLOAT_TRAITS, .most_parameters = 1 },
    { .names = "text|citext", .read = read_string },
    { .names = "name", .read = read_string, .default_length = 63, .in_bytes = TRUE },
    { .names = "character varying|varchar|char varying|nchar varying|national character varying|national char varying",
      .read = read_string,
      .most_parameters = 1 },
    { .names = "character|char|nchar|national character|national char",
      .read = read_string,
      .most_parameters = 1,
      .default_length = 1,
      .padded = TRUE },
    { .names = "bpchar", .read = read_string, .most_parameters = 1, .padded = TRUE },
    { .names = "bit", .read = read_bits, .neutral = "bits", .most_parameters = 1, .default_length = 1 },
    { .names = "bit varying|varbit", .read = read_bits, .neutral = "varbits", .most_parameters = 1 },
    { .names = "timestamp|timestamp without time zone",
      .read = read_time,
      .neutral = "timestamp",
      .traits = SA_HOLDS_FAR_DATE,
      .most_parameters = 1 },
    { .names = "timestamptz|timestamp with time zone",
      .read = read_time,
      .neutral = "timestamptz",
      .traits = SA_HOLDS_FAR_DATE,
      .most_parameters = 1 },
    { .names = "time|time without time zone", .read = read_time, .neutral = "time", .most_parameters = 1 },
    { .names = "timetz|time with time zone", .read = read_time, .neutral = "timetz", .most_parameters = 1 },
    /* Only the last field limits the values: an interval day keeps its months. */
    { .names = "interval|interval second|interval day to second|interval hour to second|interval minute to second",
      .read = read_interval,
      .neutral = "interval",
      .most_parameters = 1 },
    { .names = "interval minute|interval day to minute|interval hour to minute",
      .read = read_coarse_interval,
      .neutral = "interval minute" },
    { .names = "interval hour|interval day to hour", .read = read_coarse_interval, .neutral = "interval hour" },
    { .names = "interval day", .read = read_coarse_interval, .neutral = "interval day" },
    { .names = "interval month|interval year to month", .read = read_coarse_interval, .neutral = "interval month" },
    { .names = "interval year", .read = read_coarse_interval, .neutral = "interval year" },
    { .names = "json", .read = read_json, .traits = JSON_TEXT_TRAITS },
    { .names = "jsonb", .read = read_json, .traits = JSON_TRAITS },
    { .names = "enum", .read = read_enum, .most_parameters = G_MAXUINT },
    /* The catalog's reader knows the scale of money. Without a server, it is that of most locales. */
    { .names = "money", .read = read_plain, .neutral = "money(2)" },
    { .names = "inet", .read = read_plain, .neutral = "inet" },
    { .names = "cidr", .read = read_plain, .neutral = "cidr" },
    { .names = "macaddr", .read = read_plain, .neutral = "macaddr" },
    { .names = "macaddr8", .read = read_plain, .neutral = "macaddr8" },
    { .names = "xml", .read = read_document, .neutral = "xml" },
    { .names = "int4range|int4multirange", .read = read_range, .subtype = "int4" },
    { .names = "int8range|int8multirange", .read = read_range, .subtype = "int8" },
    { .names = "numrange|nummultirange", .read = read_range, .subtype = "numeric" },
    { .names = "daterange|datemultirange", .read = read_range, .subtype = "date" },
    { .names = "tsrange|tsmultirange", .read = read_range, .subtype = "timestamp" },
    { .names = "tstzrange|tstzmultirange", .read = read_range, .subtype = "timestamptz" },
    /* Those of extensions. */
    { .names = "hstore", .read = read_document, .neutral = "hstore" },
    { .names = "vector|halfvec", .read = read_vector, .most_parameters = 1 },
    { .names = "geometry", .read = read_postgis, .most_parameters = 2 },
    { .names = "geography", .read = read_postgis, .most_parameters = 2 },
    { .names = "jsonpath|tsvector|tsquery|\"char\"|point|line|lseg|box|path|polygon|circle|oid|xid|xid8|cid|tid|pg_lsn|"
               "pg_snapshot|txid_snapshot|aclitem|refcursor|int2vector|oidvector|regclass|regcollation|regconfig|"
               "regdictionary|"
               "regnamespace|regoper|regoperator|regproc|regprocedure|regrole|regtype",
      .read = read_unmodelled },
};

static const Form *
find_form(const SaSpelling *spelling)
{
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (sa_spelling_is(spelling, forms[i].names))
            return &forms[i];
    }
    return NULL;
}

/* pg_catalog.int4 and "int4" are int4. "char" is not char. */
static void
unqualify(char *word)
{
    const char *name = word;

    if (g_str_has_prefix(name, "pg_catalog."))
        name += strlen("pg_catalog.");

    gsize length = strlen(name);
    if (*name == '"' && !g_str_equal(name, "\"char\"")) {
        name++;
        length -= 2;
    }
    memmove(word, name, length);
    word[length] = '\0';
}

SaType *
pg_read_type(SaSpelling *spelling, const SaDialect *dialect)
{
    const gboolean says_array = sa_spelling_take(spelling, "array");

    g_free(sa_spelling_take_after(spelling, "collate"));
    if (spelling->words->len == 0)
        return NULL;
    unqualify(g_ptr_array_index(spelling->words, 0));

    const Form *form = find_form(spelling);
    if (form == NULL || spelling->parameters->len > form->most_parameters)
        return NULL;

    const Reading reading = { .form = form, .spelling = spelling, .dialect = dialect };
    SaType *type = form->read(&reading);
    if (says_array || spelling->dimensions > 0)
        return sa_type_new_array(type);
    return type;
}
