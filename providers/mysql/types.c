/* The type spellings of MySQL and MariaDB, read as neutral types. */
#include "mysql-provider.h"

#include "type-charsets.h"

#include <string.h>

enum {
    ZERO_DATES = SA_HOLDS_ZERO_DATE | SA_HOLDS_ZERO_IN_DATE,
    DEFAULT_VECTOR_DIMENSIONS = 2048,
    MOST_VECTOR_DIMENSIONS = 16383,
};

typedef struct Form Form;

/* A spelling, with the words that qualify its name taken off. */
typedef struct {
    const Form *form;
    const SaSpelling *spelling;
    const SaDialect *dialect;
    gboolean is_unsigned;
    const MyTypeCharset *charset;
} Reading;

struct Form {
    const char *names;
    SaType *(*read)(const Reading *reading);
    const char *neutral; /* The neutral name, where read() serves several. */
    guint traits;
    guint most_parameters;
    int bits;            /* Of an integer. */
    int default_width;   /* An integer's display width, where the name implies one. */
    int max_bytes;       /* Of a TEXT or BLOB type. */
    const char *charset; /* One that the name implies. */
};

gboolean
my_dialect_is_mariadb(const SaDialect *dialect)
{
    return g_strcmp0(dialect->server, "mariadb") == 0;
}

static const char *
sign_of(const Reading *reading)
{
    return reading->is_unsigned ? " unsigned" : "";
}

static SaType *
read_plain(const Reading *reading)
{
    return sa_type_new(reading->form->traits, "%s", reading->form->neutral);
}

static SaType *
read_integer(const Reading *reading)
{
    const int bits = reading->form->bits;
    gint64 width = reading->form->default_width;

    if (!sa_spelling_number(reading->spelling, 0, 0, 255, &width))
        return NULL;
    /* MySQL forgets the width of an unsigned one, so that can mean nothing on MariaDB either. */
    if (reading->is_unsigned)
        return sa_type_new(0, "uint%d", bits);
    if (bits == 8 && width == 1)
        return sa_type_new(SA_MEANS_BOOLEAN, "int8");
    return sa_type_new(0, "int%d", bits);
}

/* A precision of 0 is the same as none. */
static SaType *
read_precision_and_scale(const Reading *reading, gint64 most_digits, gint64 default_precision)
{
    const char *name = reading->form->neutral;
    gint64 precision = 0;
    gint64 scale = 0;

    if (!sa_spelling_number(reading->spelling, 0, 0, most_digits, &precision))
        return NULL;
    if (!sa_spelling_number(reading->spelling, 1, 0, MIN(precision, 38), &scale))
        return NULL;
    if (precision == 0)
        precision = default_precision;
    if (precision == 0)
        return sa_type_new(0, "%s%s", name, sign_of(reading));
    return sa_type_new(0, "%s(%d,%d)%s", name, (int)precision, (int)scale, sign_of(reading));
}

static SaType *
read_decimal(const Reading *reading)
{
    return read_precision_and_scale(reading, 65, 10);
}

/* A single parameter is the bits of the mantissa. */
static SaType *
read_float(const Reading *reading)
{
    gint64 mantissa_bits = 0;

    if (reading->spelling->parameters->len != 1)
        return read_precision_and_scale(reading, 255, 0);
    if (!sa_spelling_number(reading->spelling, 0, 0, 53, &mantissa_bits))
        return NULL;
    return sa_type_new(0, "float%d%s", mantissa_bits > 24 ? 64 : 32, sign_of(reading));
}

static SaType *
read_double(const Reading *reading)
{
    if (reading->spelling->parameters->len == 1)
        return NULL;
    return read_precision_and_scale(reading, 255, 0);
}

static SaType *
read_bit(const Reading *reading)
{
    gint64 bits = 1;

    if (!sa_spelling_number(reading->spelling, 0, 0, 64, &bits))
        return NULL;
    return sa_type_new(0, "bitfield(%d)", (int)MAX(bits, 1));
}

static SaType *
read_with_fraction(const Reading *reading, const char *suffix)
{
    gint64 digits = 0;

    if (!sa_spelling_number(reading->spelling, 0, 0, 6, &digits))
        return NULL;
    return sa_type_new(reading->form->traits, "%s(%d)%s", reading->form->neutral, (int)digits, suffix);
}

static SaType *
read_time(const Reading *reading)
{
    return read_with_fraction(reading, "");
}

static SaType *
read_timestamp(const Reading *reading)
{
    if (my_dialect_is_mariadb(reading->dialect) && reading->dialect->version >= 110500)
        return read_with_fraction(reading, " until 2106");
    return read_with_fraction(reading, " until 2038");
}

static SaType *
read_year(const Reading *reading)
{
    gint64 digits = 4;

    if (!sa_spelling_number(reading->spelling, 0, 2, 4, &digits))
        return NULL;
    if (digits == 2)
        return sa_type_new_unknown("year(2)");
    return sa_type_new(0, "year");
}

static SaType *
new_binary(gint64 length, gboolean padded)
{
    if (length == SA_UNBOUNDED)
        return sa_type_new(SA_HOLDS_HUGE, "binary");
    return sa_type_new(0, "%s(%d)", padded ? "binary" : "varbinary", (int)length);
}

static SaType *
new_string(const MyTypeCharset *charset, gint64 length, gboolean in_bytes, gboolean padded)
{
    if (g_str_equal(charset->name, "binary"))
        return new_binary(length, padded);

    g_autoptr(GString) neutral = g_string_new("string");
    guint traits = SA_HOLDS_NUL;

    if (length == SA_UNBOUNDED)
        traits |= SA_HOLDS_HUGE;
    else
        g_string_append_printf(neutral, "(%d%s)", (int)length, in_bytes ? " bytes" : "");
    if (padded)
        g_string_append(neutral, " padded");
    if (charset->neutral != NULL)
        return sa_type_new(traits, "%s %s", neutral->str, charset->neutral);
    g_string_append_printf(neutral, " %s", charset->name);
    return sa_type_new_unknown(neutral->str);
}

static SaType *
read_char(const Reading *reading)
{
    gint64 length = 1;

    if (!sa_spelling_number(reading->spelling, 0, 0, MY_LONGEST_CHAR, &length))
        return NULL;
    return new_string(reading->charset, length, FALSE, TRUE);
}

static SaType *
read_varchar(const Reading *reading)
{
    gint64 length = 0;

    if (reading->spelling->parameters->len == 0)
        return NULL;
    if (!sa_spelling_number(reading->spelling, 0, 0, MY_TEXT_BYTES, &length))
        return NULL;
    return new_string(reading->charset, length, FALSE, FALSE);
}

static int
smallest_text_size(gint64 bytes)
{
    if (bytes <= MY_TINY_BYTES)
        return MY_TINY_BYTES;
    if (bytes <= MY_TEXT_BYTES)
        return MY_TEXT_BYTES;
    if (bytes <= MY_MEDIUM_BYTES)
        return MY_MEDIUM_BYTES;
    return SA_UNBOUNDED;
}

/* The limit is in bytes, though text(n) asks for the smallest one with room for n characters. */
static SaType *
read_text(const Reading *reading)
{
    int max_bytes = reading->form->max_bytes;
    gint64 characters = 0;

    if (!sa_spelling_number(reading->spelling, 0, 0, G_MAXUINT32, &characters))
        return NULL;
    if (characters != 0)
        max_bytes = smallest_text_size(characters * reading->charset->widest);
    return new_string(reading->charset, max_bytes, TRUE, FALSE);
}

/* The server drops trailing spaces, and its catalog shows each character of four bytes as a ?. */
static void
write_as_catalog_does(char *label)
{
    char *end = label;

    for (const char *at = label; *at != '\0';) {
        if ((guchar)*at >= 0xf0) {
            *end++ = '?';
            at += 4;
        } else {
            *end++ = *at++;
        }
    }
    while (end > label && end[-1] == ' ')
        end--;
    *end = '\0';
}

static SaType *
read_labels(const Reading *reading, SaBase base, guint traits)
{
    const gboolean may_hide_characters = reading->charset->widest == 4 || reading->charset->neutral == NULL;

    if (!reading->spelling->labelled)
        return NULL;
    SA_EACH(char, label, reading->spelling->parameters) {
        write_as_catalog_does(label);
        if (may_hide_characters && strchr(label, '?') != NULL)
            traits |= SA_UNSURE_LABELS;
    }
    return sa_type_new_labels(traits, base, reading->spelling->parameters);
}

static SaType *
read_enum(const Reading *reading)
{
    return read_labels(reading, SA_ENUM, SA_HOLDS_EMPTY_ENUM);
}

static SaType *
read_set(const Reading *reading)
{
    return read_labels(reading, SA_SET, 0);
}

/* MariaDB keeps the text, and MySQL a parsed form. */
static SaType *
read_json(const Reading *reading)
{
    guint traits = SA_HOLDS_NUL | SA_HOLDS_HUGE;

    if (my_dialect_is_mariadb(reading->dialect))
        traits |= SA_HOLDS_JSON_DUPLICATES | SA_HOLDS_JSON_LONG_NUMBERS | SA_HOLDS_JSON_MALFORMED;
    else
        traits |= SA_HOLDS_JSON_DEPTH_32 | SA_HOLDS_JSON_TYPED;
    return sa_type_new(traits, "json");
}

/* MySQL's takes vectors of fewer dimensions too. MariaDB's does not. */
static SaType *
read_vector(const Reading *reading)
{
    gint64 dimensions = DEFAULT_VECTOR_DIMENSIONS;

    if (!sa_spelling_number(reading->spelling, 0, 1, MOST_VECTOR_DIMENSIONS, &dimensions))
        return NULL;
    return sa_type_new(0, "%s(%d)", my_dialect_is_mariadb(reading->dialect) ? "vector" : "varvector", (int)dimensions);
}

/* The parameter is the SRID. Only MySQL enforces one, and only MySQL checks longitudes and latitudes. */
static SaType *
new_geometry(const Reading *reading, const char *shape)
{
    gint64 srid = SA_ANY_SRID;

    if (!sa_spelling_number(reading->spelling, 0, 0, G_MAXINT32, &srid))
        return NULL;
    if (my_dialect_is_mariadb(reading->dialect))
        return sa_type_new(SA_HOLDS_OFF_GLOBE, "geometry(%s)", shape);
    if (srid == SA_ANY_SRID)
        return sa_type_new(0, "geometry(%s)", shape);
    return sa_type_new(0, "geometry(%s,%d)", shape, (int)srid);
}

static SaType *
read_shape(const Reading *reading)
{
    return new_geometry(reading, g_ptr_array_index(reading->spelling->words, 0));
}

static SaType *
read_any_shape(const Reading *reading)
{
    return new_geometry(reading, "linear");
}

/* MySQL's also takes a multipoint and the like. MariaDB's takes any shape. */
static SaType *
read_collection(const Reading *reading)
{
    return new_geometry(reading, my_dialect_is_mariadb(reading->dialect) ? "linear" : "collection");
}

/* These may be SIGNED or UNSIGNED. */
static const Form number_forms[] = {
    { .names = "tinyint|int1", .read = read_integer, .most_parameters = 1, .bits = 8 },
    { .names = "bool|boolean", .read = read_integer, .bits = 8, .default_width = 1 },
    { .names = "smallint|int2", .read = read_integer, .most_parameters = 1, .bits = 16 },
    { .names = "mediumint|int3|middleint", .read = read_integer, .most_parameters = 1, .bits = 24 },
    { .names = "int|integer|int4", .read = read_integer, .most_parameters = 1, .bits = 32 },
    { .names = "bigint|int8", .read = read_integer, .most_parameters = 1, .bits = 64 },
    { .names = "serial", .read = read_plain, .neutral = "uint64" },
    { .names = "decimal|dec|numeric|fixed", .read = read_decimal, .neutral = "decimal", .most_parameters = 2 },
    { .names = "float|float4", .read = read_float, .neutral = "float32", .most_parameters = 2 },
    { .names = "double|double precision|real|float8", .read = read_double, .neutral = "float64", .most_parameters = 2 },
    { .names = NULL },
};

/* These may have a character set. */
static const Form string_forms[] = {
    { .names = "char|character", .read = read_char, .most_parameters = 1 },
    { .names = "nchar|national char|national character",
      .read = read_char,
      .most_parameters = 1,
      .charset = "utf8mb3" },
    { .names = "binary", .read = read_char, .most_parameters = 1, .charset = "binary" },
    { .names = "varchar|varcharacter|char varying|character varying", .read = read_varchar, .most_parameters = 1 },
    { .names = "nvarchar|nchar varchar|nchar varcharacter|nchar varying|national varchar|national varcharacter|"
               "national char varying|national character varying",
      .read = read_varchar,
      .most_parameters = 1,
      .charset = "utf8mb3" },
    { .names = "varbinary", .read = read_varchar, .most_parameters = 1, .charset = "binary" },
    { .names = "tinytext", .read = read_text, .max_bytes = MY_TINY_BYTES },
    { .names = "text", .read = read_text, .most_parameters = 1, .max_bytes = MY_TEXT_BYTES },
    { .names = "mediumtext|long|long varchar|long varcharacter|long char varying|long character varying",
      .read = read_text,
      .max_bytes = MY_MEDIUM_BYTES },
    { .names = "longtext", .read = read_text, .max_bytes = SA_UNBOUNDED },
    { .names = "tinyblob", .read = read_text, .max_bytes = MY_TINY_BYTES, .charset = "binary" },
    { .names = "blob", .read = read_text, .most_parameters = 1, .max_bytes = MY_TEXT_BYTES, .charset = "binary" },
    { .names = "mediumblob|long varbinary", .read = read_text, .max_bytes = MY_MEDIUM_BYTES, .charset = "binary" },
    { .names = "longblob", .read = read_text, .max_bytes = SA_UNBOUNDED, .charset = "binary" },
    { .names = "enum", .read = read_enum, .most_parameters = G_MAXUINT },
    { .names = "set", .read = read_set, .most_parameters = 64 },
    { .names = NULL },
};

static const Form other_forms[] = {
    { .names = "bit", .read = read_bit, .most_parameters = 1 },
    { .names = "date", .read = read_plain, .neutral = "date", .traits = ZERO_DATES },
    { .names = "datetime", .read = read_time, .neutral = "timestamp", .traits = ZERO_DATES, .most_parameters = 1 },
    { .names = "timestamp",
      .read = read_timestamp,
      .neutral = "timestamptz",
      .traits = SA_HOLDS_ZERO_DATE,
      .most_parameters = 1 },
    { .names = "time", .read = read_time, .neutral = "duration", .most_parameters = 1 },
    { .names = "year", .read = read_year, .most_parameters = 1 },
    { .names = "json", .read = read_json },
    { .names = "uuid", .read = read_plain, .neutral = "uuid" },
    { .names = "inet4", .read = read_plain, .neutral = "ipv4" },
    { .names = "inet6", .read = read_plain, .neutral = "ipv6" },
    { .names = "vector", .read = read_vector, .most_parameters = 1 },
    { .names = "geometry", .read = read_any_shape, .most_parameters = 1 },
    { .names = "geometrycollection|geomcollection", .read = read_collection, .most_parameters = 1 },
    { .names = "point|linestring|polygon|multipoint|multilinestring|multipolygon",
      .read = read_shape,
      .most_parameters = 1 },
    { .names = NULL },
};

static const Form *
find_form(const Form *forms, const SaSpelling *spelling)
{
    for (const Form *form = forms; form->names != NULL; form++) {
        if (sa_spelling_is(spelling, form->names))
            return form;
    }
    return NULL;
}

/* Takes off CHARACTER SET or one of its shorthands. The caller frees the name; NULL if there is none. */
static char *
take_charset_name(SaSpelling *spelling)
{
    static const char *const phrases[] = { "character set", "char set", "charset" };
    static const struct {
        const char *word;
        const char *charset;
    } shorthands[] = { { "ascii", "latin1" }, { "unicode", "ucs2" }, { "byte", "binary" } };

    for (gsize i = 0; i < G_N_ELEMENTS(phrases); i++) {
        char *name = sa_spelling_take_after(spelling, phrases[i]);

        if (name != NULL)
            return name;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(shorthands); i++) {
        if (sa_spelling_take(spelling, shorthands[i].word))
            return g_strdup(shorthands[i].charset);
    }
    return NULL;
}

/* Likewise, where a collation may name the character set instead. */
static char *
take_charset(SaSpelling *spelling)
{
    g_autofree char *collation = sa_spelling_take_after(spelling, "collate");
    char *name = take_charset_name(spelling);

    if (spelling->words->len > 1) /* After a type's name, BINARY only chooses a collation. */
        sa_spelling_take(spelling, "binary");
    if (name != NULL)
        return name;
    if (collation == NULL || g_str_has_prefix(collation, "uca")) /* uca1400_ai_ci serves several sets. */
        return NULL;
    return g_strndup(collation, strcspn(collation, "_"));
}

/* NULL if the stated one does not exist. */
static const MyTypeCharset *
choose_charset(const Form *form, const char *stated, const SaDialect *dialect)
{
    if (form->charset != NULL)
        return my_type_charset_named(form->charset);
    if (stated != NULL)
        return my_type_charset_named(stated);
    return my_type_charset_or_utf8mb4(dialect->charset);
}

SaType *
my_read_type(SaSpelling *spelling, const SaDialect *dialect)
{
    const gboolean says_zerofill = sa_spelling_take(spelling, "zerofill");
    const gboolean says_unsigned = sa_spelling_take(spelling, "unsigned");
    const gboolean says_signed = sa_spelling_take(spelling, "signed");
    const gboolean has_sign = says_zerofill || says_unsigned || says_signed;
    char *srid = sa_spelling_take_after(spelling, "srid");

    if (srid != NULL) /* It limits the values, as a parameter would. */
        g_ptr_array_add(spelling->parameters, srid);
    sa_spelling_take(spelling, "compressed");

    g_autofree char *stated_charset = take_charset(spelling);
    const Form *form = NULL;

    if (stated_charset == NULL)
        form = find_form(number_forms, spelling);
    if (form == NULL && !has_sign)
        form = find_form(string_forms, spelling);
    if (form == NULL && !has_sign && stated_charset == NULL)
        form = find_form(other_forms, spelling);
    if (form == NULL || spelling->parameters->len > form->most_parameters || spelling->dimensions > 0)
        return NULL;

    const Reading reading = {
        .form = form,
        .spelling = spelling,
        .dialect = dialect,
        .is_unsigned = says_zerofill || says_unsigned,
        .charset = choose_charset(form, stated_charset, dialect),
    };
    if (reading.charset == NULL)
        return NULL;
    return form->read(&reading);
}
