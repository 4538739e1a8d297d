/* The type spellings of MySQL and MariaDB, to neutral types and back. */
#include "mysql-provider.h"

#include <string.h>

enum {
    TINY = 255,
    PLAIN = 65535,
    MEDIUM = 16777215,
    LONG = -1,
    ZERO_DATES = SA_HOLDS_ZERO_DATE | SA_HOLDS_ZERO_IN_DATE,
};

typedef struct {
    const char *name, *neutral;
    int widest; /* Bytes in a character. */
} Charset;

static const Charset charsets[] = {
    { "utf8mb4", "utf8", 4 },  { "utf8mb3", "bmp", 3 },     { "utf8", "bmp", 3 },      { "ascii", "ascii", 1 },
    { "latin1", "latin1", 1 }, { "latin2", "latin2", 1 },   { "latin5", "latin5", 1 }, { "latin7", "latin7", 1 },
    { "ucs2", "ucs2", 2 },     { "utf16", "utf16", 4 },     { "utf16le", "utf16", 4 }, { "utf32", "utf32", 4 },
    { "greek", "greek", 1 },   { "hebrew", "hebrew", 1 },   { "tis620", "tis620", 1 }, { "macroman", "macroman", 1 },
    { "cp850", "cp850", 1 },   { "cp852", "cp852", 1 },     { "cp866", "cp866", 1 },   { "cp1250", "cp1250", 1 },
    { "cp1251", "cp1251", 1 }, { "cp1256", "cp1256", 1 },   { "cp1257", "cp1257", 1 }, { "koi8r", "koi8r", 1 },
    { "koi8u", "koi8u", 1 },   { "big5", "big5", 2 },       { "gb2312", "gb2312", 2 }, { "gbk", "gbk", 2 },
    { "euckr", "euckr", 2 },   { "gb18030", "gb18030", 4 }, { "sjis", "sjis", 2 },     { "cp932", "cp932", 2 },
    { "ujis", "ujis", 3 },     { "eucjpms", "eucjpms", 3 }, { "binary", NULL, 1 },     { "armscii8", NULL, 1 },
    { "dec8", NULL, 1 },       { "geostd8", NULL, 1 },      { "hp8", NULL, 1 },        { "keybcs2", NULL, 1 },
    { "macce", NULL, 1 },      { "swe7", NULL, 1 },
};

/* A spelling, with the words that qualify its name taken off. */
typedef struct {
    const SaSpelling *spelling;
    const SaDialect *dialect;
    gboolean is_unsigned;
    const Charset *charset;
} Reading;

typedef struct Form Form;
struct Form {
    const char *names;
    SaType *(*read)(const Form *form, const Reading *reading);
    guint most_parameters;
    const char *neutral;
    int size;
    const char *charset; /* One that the name implies. */
};

static const Charset *
find_charset(const char *name, gboolean by_neutral)
{
    for (gsize i = 0; i < G_N_ELEMENTS(charsets); i++)
        if (g_strcmp0(by_neutral ? charsets[i].neutral : charsets[i].name, name) == 0)
            return &charsets[i];
    return NULL;
}

const char *
my_charset(const char *neutral)
{
    const Charset *charset = find_charset(neutral, TRUE);

    return charset ? charset->name : NULL;
}

guint
my_comparison(const char *collation)
{
    const gboolean ignores_case = strstr(collation, "_ci") != NULL;

    return (ignores_case ? SA_COLUMN_IGNORES_CASE : 0) |
           (strstr(collation, "_ai_") || (ignores_case && !strstr(collation, "_as_")) ? SA_COLUMN_IGNORES_ACCENTS : 0) |
           (strstr(collation, "nopad") || strstr(collation, "_0900_") ? 0 : SA_COLUMN_IGNORES_PADDING);
}

static gboolean
is_mariadb(const SaDialect *dialect)
{
    return g_strcmp0(dialect->server, "mariadb") == 0;
}

static SaType *
read_integer(const Form *form, const Reading *reading)
{
    gint64 width = form->most_parameters ? 0 : 1;

    if (!sa_spelling_number(reading->spelling, 0, 0, 255, &width))
        return NULL;
    /* MySQL forgets the width of an unsigned one, so that can mean nothing on MariaDB either. */
    const gboolean is_unsigned = reading->is_unsigned || g_str_equal(form->names, "serial");
    return sa_type_new(form->size == 8 && width == 1 && !is_unsigned ? SA_MEANS_BOOLEAN : 0, "%sint%d",
                       is_unsigned ? "u" : "", form->size);
}

static SaType *
read_digits(const char *neutral, const Reading *reading, gint64 most, gint64 precision)
{
    const char *sign = reading->is_unsigned ? " unsigned" : "";
    gint64 stated = 0, scale = 0;

    if (!sa_spelling_number(reading->spelling, 0, 0, most, &stated) ||
        !sa_spelling_number(reading->spelling, 1, 0, MIN(stated, 38), &scale))
        return NULL;
    precision = stated ? stated : precision;
    return precision ? sa_type_new(0, "%s(%d,%d)%s", neutral, (int)precision, (int)scale, sign)
                     : sa_type_new(0, "%s%s", neutral, sign);
}

static SaType *
read_decimal(const Form *form, const Reading *reading)
{
    return read_digits(form->neutral, reading, 65, 10);
}

static SaType *
read_float(const Form *form, const Reading *reading)
{
    gint64 bits = 0;

    if (reading->spelling->parameters->len != 1)
        return read_digits(form->neutral, reading, 255, 0);
    if (form->size != 32 || !sa_spelling_number(reading->spelling, 0, 0, 53, &bits))
        return NULL;
    return sa_type_new(0, "float%d%s", bits > 24 ? 64 : 32, reading->is_unsigned ? " unsigned" : "");
}

static SaType *
read_bit(const Form *form G_GNUC_UNUSED, const Reading *reading)
{
    gint64 bits = 1;

    return sa_spelling_number(reading->spelling, 0, 0, 64, &bits) ? sa_type_new(0, "bitfield(%d)", (int)MAX(bits, 1))
                                                                  : NULL;
}

static SaType *
read_time(const Form *form, const Reading *reading)
{
    const gboolean is_long = is_mariadb(reading->dialect) && reading->dialect->version >= 110500;
    gint64 digits = 0;

    if (!sa_spelling_number(reading->spelling, 0, 0, 6, &digits))
        return NULL;
    return sa_type_new((guint)form->size, "%s(%d)%s", form->neutral, (int)digits,
                       !g_str_equal(form->names, "timestamp") ? ""
                       : is_long                              ? " until 2106"
                                                              : " until 2038");
}

static SaType *
read_year(const Form *form G_GNUC_UNUSED, const Reading *reading)
{
    gint64 digits = 4;

    if (!sa_spelling_number(reading->spelling, 0, 2, 4, &digits))
        return NULL;
    return digits == 2 ? sa_type_new_unknown("year(2)") : sa_type_new(0, "year");
}

static SaType *
new_string(const Charset *charset, gint64 length, gboolean in_bytes, gboolean padded)
{
    const guint huge = length == LONG ? SA_HOLDS_HUGE : 0;

    if (g_str_equal(charset->name, "binary"))
        return huge ? sa_type_new(huge, "binary") : sa_type_new(0, "%sbinary(%d)", padded ? "" : "var", (int)length);
    g_autofree char *size = huge ? g_strdup("") : g_strdup_printf("(%d%s)", (int)length, in_bytes ? " bytes" : "");
    g_autofree char *neutral = g_strdup_printf("string%s%s %s", size, padded ? " padded" : "",
                                               charset->neutral ? charset->neutral : charset->name);
    return charset->neutral ? sa_type_new(SA_HOLDS_NUL | huge, "%s", neutral) : sa_type_new_unknown(neutral);
}

static SaType *
read_char(const Form *form, const Reading *reading)
{
    gint64 length = form->size == TINY ? 1 : -1;

    if (!sa_spelling_number(reading->spelling, 0, 0, form->size, &length) || length < 0)
        return NULL;
    return new_string(reading->charset, length, FALSE, form->size == TINY);
}

/* The limit is in bytes, though text(n) asks for the smallest one with room for n characters. */
static SaType *
read_text(const Form *form, const Reading *reading)
{
    gint64 length = 0;

    if (!sa_spelling_number(reading->spelling, 0, 0, G_MAXUINT32, &length))
        return NULL;
    length *= reading->charset->widest;
    length = !length ? form->size : length <= TINY ? TINY : length <= PLAIN ? PLAIN : length <= MEDIUM ? MEDIUM : LONG;
    return new_string(reading->charset, length, TRUE, FALSE);
}

static SaType *
read_labels(const Form *form, const Reading *reading)
{
    const gboolean may_hide = reading->charset->widest == 4 || !reading->charset->neutral;
    guint traits = form->size == SA_ENUM ? SA_HOLDS_EMPTY_ENUM : 0;

    SA_EACH(char, label, reading->spelling->parameters) {
        for (gsize length = strlen(label); length && label[length - 1] == ' '; length--)
            label[length - 1] = '\0';
        for (char *astral = NULL; (astral = strpbrk(label, "\xf0\xf1\xf2\xf3\xf4"));) { /* As the catalog shows it. */
            *astral = '?';
            memmove(astral + 1, astral + 4, strlen(astral + 4) + 1);
        }
        traits |= may_hide && strchr(label, '?') ? SA_UNSURE_LABELS : 0;
    }
    return reading->spelling->labelled ? sa_type_new_labels(traits, (SaBase)form->size, reading->spelling->parameters)
                                       : NULL;
}

/* MariaDB keeps the text, and MySQL a parsed form. */
static SaType *
read_json(const Form *form G_GNUC_UNUSED, const Reading *reading)
{
    return sa_type_new(SA_HOLDS_NUL | SA_HOLDS_HUGE |
                           (is_mariadb(reading->dialect)
                                ? SA_HOLDS_JSON_DUPLICATES | SA_HOLDS_JSON_LONG_NUMBERS | SA_HOLDS_JSON_MALFORMED
                                : SA_HOLDS_JSON_DEPTH_32 | SA_HOLDS_JSON_TYPED),
                       "json");
}

static SaType *
read_plain(const Form *form, const Reading *reading G_GNUC_UNUSED)
{
    return sa_type_new((guint)form->size, "%s", form->neutral);
}

static SaType *
read_unmodelled(const Form *form, const Reading *reading)
{
    const GPtrArray *parameters = reading->spelling->parameters;
    g_autofree char *identity = g_strjoin(" ", form->neutral ? form->neutral : reading->spelling->words->pdata[0],
                                          parameters->len ? parameters->pdata[0] : NULL, NULL);

    return sa_type_new_unknown(identity);
}

static const Form forms[] = {
    { "tinyint|int1", read_integer, 1, .size = 8 },
    { "bool|boolean", read_integer, 0, .size = 8 },
    { "smallint|int2", read_integer, 1, .size = 16 },
    { "mediumint|int3|middleint", read_integer, 1, .size = 24 },
    { "int|integer|int4", read_integer, 1, .size = 32 },
    { "bigint|int8", read_integer, 1, .size = 64 },
    { "serial", read_integer, 0, .size = 64 },
    { "decimal|dec|numeric|fixed", read_decimal, 2, .neutral = "decimal" },
    { "float|float4", read_float, 2, "float32", .size = 32 },
    { "double|double precision|real|float8", read_float, 2, "float64", .size = 64 },
    { "bit", read_bit, .most_parameters = 1 },
    { "date", read_plain, 0, "date", .size = ZERO_DATES },
    { "datetime", read_time, 1, "timestamp", .size = ZERO_DATES },
    { "timestamp", read_time, 1, "timestamptz", .size = SA_HOLDS_ZERO_DATE },
    { "time", read_time, 1, .neutral = "duration" },
    { "year", read_year, .most_parameters = 1 },
    { "char|character", read_char, 1, .size = TINY },
    { "nchar|national char|national character", read_char, 1, .size = TINY, "utf8mb3" },
    { "binary", read_char, 1, .size = TINY, "binary" },
    { "varchar|varcharacter|char varying|character varying", read_char, 1, .size = PLAIN },
    { "nvarchar|nchar varchar|nchar varcharacter|nchar varying|national varchar|national varcharacter|"
      "national char varying|national character varying",
      read_char, 1, .size = PLAIN, "utf8mb3" },
    { "varbinary", read_char, 1, .size = PLAIN, "binary" },
    { "tinytext", read_text, 0, .size = TINY },
    { "text", read_text, 1, .size = PLAIN },
    { "mediumtext|long|long varchar|long varcharacter|long char varying|long character varying", read_text, 0,
      .size = MEDIUM },
    { "longtext", read_text, 0, .size = LONG },
    { "tinyblob", read_text, 0, .size = TINY, "binary" },
    { "blob", read_text, 1, .size = PLAIN, "binary" },
    { "mediumblob|long varbinary", read_text, 0, .size = MEDIUM, "binary" },
    { "longblob", read_text, 0, .size = LONG, "binary" },
    { "enum", read_labels, G_MAXUINT, .size = SA_ENUM },
    { "set", read_labels, 64, .size = SA_SET },
    { "json", read_json, .most_parameters = 0 },
    { "uuid", read_plain, 0, .neutral = "uuid" },
    { "geometrycollection|geomcollection", read_unmodelled, 1, .neutral = "geometrycollection" },
    { "geometry|point|linestring|polygon|multipoint|multilinestring|multipolygon|inet4|inet6|vector", read_unmodelled,
      .most_parameters = 1 },
};

/* Takes off the words that choose a character set, and returns its name or NULL. */
static char *
take_charset(SaSpelling *spelling)
{
    static const char *const phrases[] = { "character set", "char set", "charset" };
    static const char *const words[][2] = { { "ascii", "latin1" }, { "unicode", "ucs2" }, { "byte", "binary" } };
    g_autofree char *collation = sa_spelling_take_after(spelling, "collate");
    char *name = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(phrases) && !name; i++)
        name = sa_spelling_take_after(spelling, phrases[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(words) && !name; i++)
        name = sa_spelling_take(spelling, words[i][0]) ? g_strdup(words[i][1]) : NULL;
    if (spelling->words->len > 1) /* After a name, it only chooses a collation. */
        sa_spelling_take(spelling, "binary");
    return name || !collation || g_str_has_prefix(collation, "uca") ? name
                                                                    : g_strndup(collation, strcspn(collation, "_"));
}

SaType *
my_read_type(SaSpelling *spelling, const SaDialect *dialect)
{
    Reading reading = { spelling, dialect, sa_spelling_take(spelling, "zerofill"), NULL };
    char *srid = sa_spelling_take_after(spelling, "srid");

    if (srid) /* It limits the values, as a parameter would. */
        g_ptr_array_add(spelling->parameters, srid);
    reading.is_unsigned = sa_spelling_take(spelling, "unsigned") || reading.is_unsigned;
    const gboolean has_sign = sa_spelling_take(spelling, "signed") || reading.is_unsigned;
    sa_spelling_take(spelling, "compressed");
    g_autofree char *stated = take_charset(spelling);
    for (const Form *form = forms; form < forms + G_N_ELEMENTS(forms) && !spelling->dimensions; form++) {
        const gboolean is_number = form->read == read_integer || form->read == read_decimal || form->read == read_float;
        const gboolean is_text = form->read == read_char || form->read == read_text || form->read == read_labels;

        if (!sa_spelling_is(spelling, form->names))
            continue;
        const char *usual = dialect->charset ? my_charset(dialect->charset) : NULL;
        reading.charset = find_charset(form->charset ? form->charset
                                       : stated      ? stated
                                       : usual       ? usual
                                                     : "utf8mb4",
                                       FALSE);
        if (!reading.charset || spelling->parameters->len > form->most_parameters || (has_sign && !is_number) ||
            (stated && !is_text))
            return NULL;
        return form->read(form, &reading);
    }
    return NULL;
}

static void
propose(GPtrArray *spellings, const char *list, const char *suffix)
{
    g_auto(GStrv) each = g_strsplit(list, "|", -1);

    for (char **spelling = each; *spelling; spelling++)
        g_ptr_array_add(spellings, g_strconcat(*spelling, suffix, NULL));
}

/* The character set is spelt out, since a table's default may be any. */
static void
propose_strings(GPtrArray *spellings, const char *neutral, gint64 length, gboolean padded)
{
    const Charset *charset = find_charset(neutral, TRUE);

    charset = charset ? charset : charsets;
    g_autofree char *suffix = g_strconcat(" character set ", charset->name, NULL);
    if (length <= (PLAIN - 3) / charset->widest)
        g_ptr_array_add(
            spellings, g_strdup_printf("%s(%d)%s", padded && length <= TINY ? "char" : "varchar", (int)length, suffix));
    propose(spellings, "tinytext|text|mediumtext|longtext", suffix);
}

static void
propose_labels(const SaType *type, GPtrArray *spellings)
{
    GString *list = g_string_new(type->base == SA_SET ? "set(" : "enum(");
    glong longest = 0, all = 0;

    SA_EACH(const char, label, type->labels) {
        g_string_append(list, list->str[list->len - 1] == '(' ? "'" : ",'");
        for (const char *c = label; *c; g_string_append_c(list, *c++))
            if (*c == '\'' || *c == '\\')
                g_string_append_c(list, *c);
        g_string_append_c(list, '\'');
        longest = MAX(longest, g_utf8_strlen(label, -1));
        all += g_utf8_strlen(label, -1) + (all > 0);
    }
    g_ptr_array_add(spellings,
                    g_string_free(g_string_append(list, ") character set utf8mb4 collate utf8mb4_bin"), FALSE));
    propose_strings(spellings, "utf8", type->base == SA_SET ? all : longest, FALSE);
}

static void
propose_with_size(const SaType *type, GPtrArray *spellings)
{
    const int scale = MAX(type->scale, 0);
    const char *sign = g_strcmp0(type->min, "0") == 0 ? " unsigned" : "";

    if (type->base == SA_INTEGER)
        propose(spellings, "tinyint|smallint|mediumint|int|bigint", sign);
    else if (type->base == SA_DECIMAL && scale <= 30)
        g_ptr_array_add(
            spellings, g_strdup_printf("decimal(%d,%d)%s", MAX(type->precision - type->scale, 0) + scale, scale, sign));
    else if (type->base == SA_STRING)
        propose_strings(spellings, type->charset, type->in_bytes ? SA_UNBOUNDED : type->length, type->fixed);
    else if (type->base == SA_BINARY && type->length < PLAIN - 3)
        g_ptr_array_add(
            spellings, g_strdup_printf("%sbinary(%d)", type->fixed && type->length <= TINY ? "" : "var", type->length));
    else if (type->base == SA_BITS || type->base == SA_BITFIELD)
        g_ptr_array_add(spellings, g_strdup_printf("bit(%d)", type->length));
    else if (type->base >= SA_TIMESTAMP && type->base <= SA_DURATION)
        g_ptr_array_add(spellings, g_strdup_printf("%s(%d)",
                                                   type->base != SA_TIMESTAMP ? "time"
                                                   : type->zoned              ? "timestamp"
                                                                              : "datetime",
                                                   scale));
    else if (type->labels && type->base != SA_UNKNOWN)
        propose_labels(type, spellings);
}

void
my_propose_types(const SaType *type, const SaDialect *dialect G_GNUC_UNUSED, GPtrArray *spellings)
{
    static const char *const usual[SA_ARRAY + 1] = {
        [SA_BOOLEAN] = "tinyint(1)",
        [SA_FLOAT] = "float|double",
        [SA_BINARY] = "blob|mediumblob|longblob",
        [SA_DATE] = "date",
        [SA_YEAR] = "year|smallint",
        [SA_UUID] = "binary(16)|char(36) character set ascii",
        [SA_JSON] = "json|longtext character set utf8mb4",
    };

    propose_with_size(type, spellings);
    propose(spellings, usual[type->base] ? usual[type->base] : "", NULL);
}
