/* PostgreSQL's type spellings, to neutral types and back. */
#include "postgres.h"

#include <string.h>

enum {
    LONGEST_VARCHAR = 10485760,
    JSONB = SA_HOLDS_JSON_LONG_NUMBERS | SA_HOLDS_JSON_DEPTH_32 | SA_HOLDS_JSON_DEPTH_101,
};

typedef struct Form Form;
struct Form {
    const char *names;
    const char *neutral; /* NULL if it is not modelled. */
    guint traits;
    guint most_parameters;
    SaType *(*read)(const Form *form, const SaSpelling *spelling, const SaDialect *dialect);
    gint64 usual_length; /* When none is given; 0 for no limit. */
};

const char *
pg_charset(const char *encoding)
{
    static const char *const names[][2] = {
        { "UTF8", "utf8" },      { "SQL_ASCII", "raw" },  { "LATIN1", "iso8859_1" }, { "LATIN2", "latin2" },
        { "LATIN5", "latin5" },  { "LATIN7", "latin7" },  { "LATIN9", "latin9" },    { "WIN866", "cp866" },
        { "WIN1250", "cp1250" }, { "WIN1251", "cp1251" }, { "WIN1252", "cp1252" },   { "WIN1256", "cp1256" },
        { "WIN1257", "cp1257" }, { "KOI8R", "koi8r" },    { "KOI8U", "koi8u" },
    };

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(names[i][0], encoding))
            return names[i][1];
    return encoding;
}

static gboolean
is_since(const SaDialect *dialect, guint major)
{
    return !dialect->version || dialect->version >= major * 10000;
}

static SaType *
unknown_in(const char *what, const char *charset)
{
    g_autofree char *identity = g_strdup_printf("%s in %s", what, charset);

    return sa_type_new_unknown(identity);
}

static SaType *
read_numeric(const Form *form, const SaSpelling *spelling, const SaDialect *dialect)
{
    gint64 precision = 0, scale = 0;

    if (!sa_spelling_number(spelling, 0, 1, 1000, &precision) || !sa_spelling_number(spelling, 1, -1000, 1000, &scale))
        return NULL;
    if (!precision)
        return sa_type_new(form->traits | (is_since(dialect, 14) ? SA_HOLDS_INFINITY : 0), "decimal");
    return sa_type_new(form->traits, "decimal(%d,%d)", (int)precision, (int)scale);
}

static SaType *
read_float(const Form *form, const SaSpelling *spelling, const SaDialect *dialect G_GNUC_UNUSED)
{
    gint64 bits = 53;

    return sa_spelling_number(spelling, 0, 1, 53, &bits) ? sa_type_new(form->traits, "float%d", bits > 24 ? 64 : 32)
                                                         : NULL;
}

static SaType *
read_string(const Form *form, const SaSpelling *spelling, const SaDialect *dialect)
{
    const char *charset = dialect->charset ? dialect->charset : "utf8";
    const gboolean in_bytes = g_str_equal(charset, "raw") || g_str_equal(form->names, "name");
    gint64 length = form->usual_length;

    if (!sa_spelling_number(spelling, 0, 1, LONGEST_VARCHAR, &length))
        return NULL;
    g_autofree char *neutral =
        length ? g_strdup_printf("string(%d%s) %s", (int)length, in_bytes ? " bytes" : "", form->neutral)
               : g_strdup_printf("string %s", form->neutral);
    SaType *type = sa_type_new(0, "%s %s", neutral, charset);
    return type ? type : unknown_in(neutral, charset);
}

static SaType *
read_json(const Form *form, const SaSpelling *spelling G_GNUC_UNUSED, const SaDialect *dialect)
{
    if (dialect->charset && !g_str_equal(dialect->charset, "utf8") && !g_str_equal(dialect->charset, "raw"))
        return unknown_in(form->names, dialect->charset);
    return sa_type_new(form->traits, "json");
}

static SaType *
read_bits(const Form *form, const SaSpelling *spelling, const SaDialect *dialect G_GNUC_UNUSED)
{
    gint64 length = form->usual_length;

    if (!sa_spelling_number(spelling, 0, 1, (gint64)LONGEST_VARCHAR * 8, &length))
        return NULL;
    return length ? sa_type_new(0, "%s(%d)", form->neutral, (int)length) : sa_type_new(0, "%s", form->neutral);
}

static SaType *
read_fraction(const Form *form, const SaSpelling *spelling, const SaDialect *dialect G_GNUC_UNUSED)
{
    gint64 digits = 6;

    if (!sa_spelling_number(spelling, 0, 0, G_MAXINT32, &digits))
        return NULL;
    return sa_type_new(form->traits, "%s(%d)", form->neutral, (int)MIN(digits, 6)); /* The server allows more. */
}

/* Only the last field limits the values: an interval day keeps its months. */
static SaType *
read_interval(const Form *form, const SaSpelling *spelling, const SaDialect *dialect)
{
    const Form dated = { .neutral = form->neutral, .traits = is_since(dialect, 17) ? SA_HOLDS_FAR_DATE : 0 };

    return form->most_parameters ? read_fraction(&dated, spelling, dialect)
                                 : sa_type_new(dated.traits, "%s", form->neutral);
}

static SaType *
read_enum(const Form *form G_GNUC_UNUSED, const SaSpelling *spelling, const SaDialect *dialect G_GNUC_UNUSED)
{
    return spelling->labelled ? sa_type_new_labels(0, SA_ENUM, spelling->parameters) : NULL;
}

#define PLAIN(names, neutral, traits)                                                                                  \
    {                                                                                                                  \
        names, neutral, traits, 0, NULL, 0                                                                             \
    }
#define FLOATING (SA_HOLDS_NAN | SA_HOLDS_INFINITY)

static const Form forms[] = {
    PLAIN("smallint|int2|smallserial|serial2", "int16", 0),
    PLAIN("integer|int|int4|serial|serial4", "int32", 0),
    PLAIN("bigint|int8|bigserial|serial8", "int64", 0),
    PLAIN("real|float4", "float32", FLOATING),
    PLAIN("double precision|float8", "float64", FLOATING),
    PLAIN("boolean|bool", "boolean", 0),
    PLAIN("bytea", "binary", 0),
    PLAIN("date", "date", SA_HOLDS_FAR_DATE | SA_HOLDS_VAST_DATE),
    PLAIN("uuid", "uuid", SA_HOLDS_ANY_UUID),
    { "numeric|decimal|dec", "", SA_HOLDS_NAN, 2, read_numeric, 0 },
    { "float", "", FLOATING, 1, read_float, 0 },
    { "text|citext", "", 0, 0, read_string, 0 },
    { "name", "", 0, 0, read_string, 63 },
    { "character varying|varchar|char varying|nchar varying|national character varying|national char varying", "", 0, 1,
      read_string, 0 },
    { "character|char|nchar|national character|national char", "padded", 0, 1, read_string, 1 },
    { "bpchar", "padded", 0, 1, read_string, 0 },
    { "bit", "bits", 0, 1, read_bits, 1 },
    { "bit varying|varbit", "varbits", 0, 1, read_bits, 0 },
    { "timestamp|timestamp without time zone", "timestamp", SA_HOLDS_FAR_DATE, 1, read_fraction, 0 },
    { "timestamptz|timestamp with time zone", "timestamptz", SA_HOLDS_FAR_DATE, 1, read_fraction, 0 },
    { "time|time without time zone", "time", 0, 1, read_fraction, 0 },
    { "timetz|time with time zone", "timetz", 0, 1, read_fraction, 0 },
    { "interval|interval second|interval day to second|interval hour to second|interval minute to second", "interval",
      0, 1, read_interval, 0 },
    { "interval minute|interval day to minute|interval hour to minute", "interval minute", 0, 0, read_interval, 0 },
    { "interval hour|interval day to hour", "interval hour", 0, 0, read_interval, 0 },
    { "interval day", "interval day", 0, 0, read_interval, 0 },
    { "interval month|interval year to month", "interval month", 0, 0, read_interval, 0 },
    { "interval year", "interval year", 0, 0, read_interval, 0 },
    { "json", "", JSONB | SA_HOLDS_JSON_DUPLICATES | SA_HOLDS_NUL, 0, read_json, 0 },
    { "jsonb", "", JSONB, 0, read_json, 0 },
    { "enum", "", 0, G_MAXUINT, read_enum, 0 },
    PLAIN("money|inet|cidr|macaddr|macaddr8|xml|jsonpath|tsvector|tsquery|\"char\"|point|line|lseg|box|path|polygon|"
          "circle|int4range|int8range|numrange|tsrange|tstzrange|daterange|int4multirange|int8multirange|"
          "nummultirange|tsmultirange|tstzmultirange|datemultirange|oid|xid|xid8|cid|tid|pg_lsn|pg_snapshot|"
          "txid_snapshot|aclitem|refcursor|int2vector|oidvector|regclass|regcollation|regconfig|regdictionary|"
          "regnamespace|regoper|regoperator|regproc|regprocedure|regrole|regtype",
          NULL, 0),
};

/* pg_catalog.int4 and "int4" are int4. "char" is not char. */
static void
unqualify(char *word)
{
    const char *name = word + (g_str_has_prefix(word, "pg_catalog.") ? strlen("pg_catalog.") : 0);
    const gboolean quoted = *name == '"' && !g_str_equal(name, "\"char\"");
    const gsize length = strlen(name) - (quoted ? 2 : 0);

    memmove(word, name + quoted, length);
    word[length] = '\0';
}

SaType *
pg_read_type(SaSpelling *spelling, const SaDialect *dialect)
{
    const gboolean is_array = sa_spelling_take(spelling, "array") || spelling->dimensions;

    g_free(sa_spelling_take_after(spelling, "collate"));
    if (spelling->words->len)
        unqualify(spelling->words->pdata[0]);
    for (const Form *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        if (!sa_spelling_is(spelling, form->names) || spelling->parameters->len > form->most_parameters)
            continue;
        SaType *type = form->read      ? form->read(form, spelling, dialect)
                       : form->neutral ? sa_type_new(form->traits, "%s", form->neutral)
                                       : sa_type_new_unknown(spelling->words->pdata[0]);
        return is_array ? sa_type_new_array(type) : type;
    }
    return NULL;
}

static void
propose_all(GPtrArray *spellings, const char *list)
{
    g_auto(GStrv) each = g_strsplit(list, "|", -1);

    for (char **spelling = each; *spelling; spelling++)
        g_ptr_array_add(spellings, g_strdup(*spelling));
}

static void
propose_for_labels(const SaType *type, GPtrArray *spellings)
{
    glong longest = 1, all = 0;

    SA_EACH(const char, label, type->labels) {
        longest = MAX(longest, g_utf8_strlen(label, -1));
        all += g_utf8_strlen(label, -1) + (all > 0);
    }
    g_ptr_array_add(spellings, g_strdup_printf("varchar(%ld)", type->base == SA_SET ? MAX(all, 1) : longest));
}

static void
propose_with_size(const SaType *type, GPtrArray *spellings)
{
    const int digits = MIN(MAX(type->scale, 0), 6);

    if (type->base == SA_DECIMAL && type->precision != SA_UNBOUNDED)
        g_ptr_array_add(spellings, g_strdup_printf("numeric(%d,%d)", type->precision, type->scale));
    else if (type->base == SA_STRING && type->length <= (type->in_bytes ? 255 : LONGEST_VARCHAR))
        g_ptr_array_add(spellings, g_strdup_printf("%s(%d)", type->fixed ? "char" : "varchar", MAX(type->length, 1)));
    else if ((type->base == SA_BITS || type->base == SA_BITFIELD) && type->length != SA_UNBOUNDED)
        g_ptr_array_add(
            spellings,
            g_strdup_printf("%s(%d)", type->fixed || type->base == SA_BITFIELD ? "bit" : "varbit", type->length));
    else if (type->base == SA_TIMESTAMP || type->base == SA_TIME)
        g_ptr_array_add(spellings, g_strdup_printf("%s%s(%d)", type->base == SA_TIME ? "time" : "timestamp",
                                                   type->zoned ? "tz" : "", digits));
    else if (type->base == SA_DURATION || type->base == SA_INTERVAL)
        g_ptr_array_add(spellings, type->scale < 0 ? g_strdup(type->neutral) : g_strdup_printf("interval(%d)", digits));
    else if (type->base == SA_ENUM || type->base == SA_SET)
        propose_for_labels(type, spellings);
}

void
pg_propose_types(const SaType *type, const SaDialect *dialect, GPtrArray *spellings)
{
    static const char *const usual[SA_ARRAY + 1] = {
        [SA_BOOLEAN] = "boolean",    [SA_INTEGER] = "smallint|integer|bigint|numeric(20,0)|numeric",
        [SA_DECIMAL] = "numeric",    [SA_FLOAT] = "real|double precision",
        [SA_NUMBER] = "numeric",     [SA_STRING] = "text",
        [SA_BINARY] = "bytea",       [SA_BITS] = "varbit",
        [SA_DATE] = "date",          [SA_YEAR] = "smallint",
        [SA_UUID] = "uuid|char(36)", [SA_JSON] = "jsonb|text",
        [SA_ENUM] = "text",          [SA_SET] = "text",
    };

    if (type->base == SA_ARRAY) {
        g_autoptr(GPtrArray) elements = g_ptr_array_new_with_free_func(g_free);

        pg_propose_types(type->element, dialect, elements);
        SA_EACH(const char, element, elements)
            g_ptr_array_add(spellings, g_strconcat(element, "[]", NULL));
        return;
    }
    propose_with_size(type, spellings);
    propose_all(spellings, usual[type->base] ? usual[type->base] : "");
}
