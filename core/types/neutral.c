/* The neutral spellings that hold no others. Reading one also prints it, in the one form that reports use. */
#include "types/neutral.h"

#include "types/charset.h"
#include "types/decimal.h"
#include "types/geometry.h"

#include <float.h>
#include <string.h>

enum {
    MOST_DIGITS = 1000,
    MOST_MONEY_PLACES = 10,
    NETWORK_FORMS = SA_ADDRESS_IPV4 | SA_ADDRESS_IPV6 | SA_ADDRESS_NETWORK,
};

/* A type while its spelling is read. */
typedef struct {
    SaSpelling *spelling; /* Each word is taken off it once it is understood. */
    SaType *type;
    GString *printed;
} Reading;

typedef struct {
    const char *names; /* The first is printed. */
    SaBase base;
    gboolean (*read)(const Reading *reading); /* NULL if the name says everything. */
    guint most_parameters;
    int bits;
    gboolean fixed;
    gboolean zoned;
    int length; /* 0 for no limit. */
    guint address_forms;
    gboolean is_geography;
} Form;

/* NULL if there is none. */
static char *
first_parameter(const Reading *reading)
{
    const GPtrArray *parameters = reading->spelling->parameters;

    return parameters->len > 0 ? g_ptr_array_index(parameters, 0) : NULL;
}

static void
set_integer_range(SaType *type, gint64 min, guint64 max)
{
    type->min = g_strdup_printf("%" G_GINT64_FORMAT, min);
    type->max = g_strdup_printf("%" G_GUINT64_FORMAT, max);
    type->precision = (int)strlen(type->max);
}

static gboolean
read_signed(const Reading *reading)
{
    const gint64 max = G_MAXINT64 >> (64 - reading->type->bits);

    set_integer_range(reading->type, -max - 1, (guint64)max);
    return TRUE;
}

static gboolean
read_unsigned(const Reading *reading)
{
    set_integer_range(reading->type, 0, G_MAXUINT64 >> (64 - reading->type->bits));
    return TRUE;
}

/* An empty text is no bound. */
static gboolean
read_bound(const char *text, char **bound)
{
    if (*text == '\0')
        return TRUE;
    *bound = g_strdup(text);
    return sa_decimal_is_valid(text);
}

/* whole(0..9), number(..5) */
static gboolean
read_bounds(const Reading *reading)
{
    SaType *type = reading->type;
    const char *parameter = first_parameter(reading);

    type->scale = type->base == SA_NUMBER ? SA_UNBOUNDED : 0;
    if (parameter == NULL)
        return TRUE;

    const char *dots = strstr(parameter, "..");
    if (dots == NULL)
        return FALSE;

    g_autofree char *min = g_strndup(parameter, (gsize)(dots - parameter));
    if (!read_bound(min, &type->min))
        return FALSE;
    g_string_append_printf(reading->printed, "(%s)", parameter);
    return read_bound(dots + strlen(".."), &type->max);
}

static gboolean
read_precision_and_scale(const Reading *reading, int least_scale)
{
    SaType *type = reading->type;
    gint64 precision = 0;
    gint64 scale = 0;

    if (first_parameter(reading) == NULL) {
        type->scale = SA_UNBOUNDED;
        return TRUE;
    }
    if (!sa_spelling_number(reading->spelling, 0, 1, MOST_DIGITS, &precision))
        return FALSE;
    if (!sa_spelling_number(reading->spelling, 1, least_scale, MOST_DIGITS, &scale))
        return FALSE;
    type->precision = (int)precision;
    type->scale = (int)scale;
    g_string_append_printf(reading->printed, "(%d,%d)", type->precision, type->scale);
    return TRUE;
}

/* Sets the minimum, once the maximum is known. */
static void
read_sign(const Reading *reading)
{
    SaType *type = reading->type;

    if (sa_spelling_take(reading->spelling, "unsigned")) {
        type->min = g_strdup("0");
        g_string_append(reading->printed, " unsigned");
    } else if (type->max != NULL) {
        type->min = g_strconcat("-", type->max, NULL);
    }
}

static gboolean
read_decimal(const Reading *reading)
{
    SaType *type = reading->type;

    if (!read_precision_and_scale(reading, -MOST_DIGITS))
        return FALSE;
    if (type->precision != SA_UNBOUNDED)
        type->max = sa_decimal_largest(type->precision, type->scale);
    read_sign(reading);
    return TRUE;
}

/* The nearest float may lie above the largest decimal: float32(10,2) holds 100000000.00. */
static char *
largest_float(const SaType *type)
{
    const gboolean is_single = type->bits == 32;
    const int most_whole_digits = is_single ? FLT_MAX_10_EXP : DBL_MAX_10_EXP;

    if (type->precision == SA_UNBOUNDED || type->precision - type->scale > most_whole_digits)
        return g_strdup(is_single ? "3.4028234663852886e38" : "1.7976931348623157e308");

    g_autofree char *nines = sa_decimal_largest(type->precision, type->scale);
    double nearest = g_ascii_strtod(nines, NULL);
    if (is_single)
        nearest = (float)nearest;
    return g_strdup_printf("%.*f", type->scale, nearest);
}

static gboolean
read_float(const Reading *reading)
{
    if (reading->type->bits == 64) /* As in "double precision". */
        sa_spelling_take(reading->spelling, "precision");
    if (reading->spelling->parameters->len == 1)
        return FALSE;
    if (!read_precision_and_scale(reading, 0))
        return FALSE;
    reading->type->max = largest_float(reading->type);
    read_sign(reading);
    return TRUE;
}

static gboolean
read_length(const Reading *reading)
{
    SaType *type = reading->type;
    gint64 length = SA_UNBOUNDED;

    if (!sa_spelling_number(reading->spelling, 0, 0, SA_UNBOUNDED - 1, &length))
        return FALSE;
    type->length = (int)length;
    if (length != SA_UNBOUNDED)
        g_string_append_printf(reading->printed, "(%d%s)", type->length, type->in_bytes ? " bytes" : "");
    return TRUE;
}

/* With no length, there is nothing to pad to, and each has one name. */
static gboolean
read_bytes_or_bits(const Reading *reading)
{
    if (first_parameter(reading) != NULL)
        return read_length(reading);
    reading->type->fixed = FALSE;
    g_string_assign(reading->printed, reading->type->base == SA_BINARY ? "binary" : "varbits");
    return TRUE;
}

static gboolean
read_bitfield(const Reading *reading)
{
    if (first_parameter(reading) == NULL)
        return FALSE;
    return read_length(reading);
}

static gboolean
read_charset(const Reading *reading)
{
    const GPtrArray *words = reading->spelling->words;
    const SaCharset *charset = sa_charset_find(words->len > 0 ? g_ptr_array_index(words, 0) : "utf8");

    if (charset == NULL)
        return FALSE;
    sa_spelling_take(reading->spelling, charset->name);
    reading->type->charset = charset->name;
    if (!g_str_equal(charset->name, "utf8"))
        g_string_append_printf(reading->printed, " %s", charset->name);
    return TRUE;
}

static gboolean
read_string(const Reading *reading)
{
    SaType *type = reading->type;
    char *parameter = first_parameter(reading);

    if (parameter != NULL && g_str_has_suffix(parameter, " bytes")) {
        type->in_bytes = TRUE;
        parameter[strlen(parameter) - strlen(" bytes")] = '\0';
    }
    if (!read_length(reading))
        return FALSE;
    if (sa_spelling_take(reading->spelling, "padded"))
        type->fixed = TRUE;
    if (type->fixed)
        g_string_append(reading->printed, " padded");
    return read_charset(reading);
}

static gboolean
read_fraction(const Reading *reading)
{
    gint64 digits = 6;

    if (!sa_spelling_number(reading->spelling, 0, 0, 9, &digits))
        return FALSE;
    reading->type->scale = (int)digits;
    g_string_append_printf(reading->printed, "(%d)", reading->type->scale);
    return TRUE;
}

static gboolean
read_timestamp(const Reading *reading)
{
    SaType *type = reading->type;

    if (!read_fraction(reading))
        return FALSE;
    if (sa_spelling_take(reading->spelling, "until 2038"))
        type->last_year = 2038;
    else if (sa_spelling_take(reading->spelling, "until 2106"))
        type->last_year = 2106;
    if (type->last_year != 0)
        g_string_append_printf(reading->printed, " until %d", type->last_year);
    return TRUE;
}

static gboolean
read_interval(const Reading *reading)
{
    static const struct {
        const char *name;
        int scale;
    } units[] = {
        { "year", SA_UNIT_YEAR }, { "month", SA_UNIT_MONTH },   { "day", SA_UNIT_DAY },
        { "hour", SA_UNIT_HOUR }, { "minute", SA_UNIT_MINUTE },
    };

    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        if (!sa_spelling_take(reading->spelling, units[i].name))
            continue;
        reading->type->scale = units[i].scale;
        g_string_append_printf(reading->printed, " %s", units[i].name);
        return first_parameter(reading) == NULL;
    }
    return read_fraction(reading);
}

static gboolean
read_labels(const Reading *reading)
{
    char separator = '(';

    reading->type->labels = g_ptr_array_ref(reading->spelling->parameters);
    if (first_parameter(reading) == NULL)
        return TRUE;
    SA_EACH(const char, label, reading->type->labels) {
        g_string_append_c(reading->printed, separator);
        sa_append_quoted(reading->printed, label, '\'');
        separator = ',';
    }
    g_string_append_c(reading->printed, ')');
    return reading->spelling->labelled;
}

static char *
with_decimal_point(const char *digits, int scale)
{
    GString *text = g_string_new(digits);

    if (scale > 0)
        g_string_insert_c(text, (gssize)text->len - scale, '.');
    return g_string_free(text, FALSE);
}

/* A 64-bit count of the smallest unit. */
static gboolean
read_money(const Reading *reading)
{
    SaType *type = reading->type;
    gint64 scale = 2;

    if (!sa_spelling_number(reading->spelling, 0, 0, MOST_MONEY_PLACES, &scale))
        return FALSE;
    type->scale = (int)scale;
    type->precision = (int)strlen("9223372036854775807");
    type->max = with_decimal_point("9223372036854775807", type->scale);
    type->min = with_decimal_point("-9223372036854775808", type->scale);
    g_string_append_printf(reading->printed, "(%d)", type->scale);
    return TRUE;
}

static gboolean
read_vector(const Reading *reading)
{
    SaType *type = reading->type;

    if (first_parameter(reading) == NULL) {
        type->fixed = FALSE;
        g_string_assign(reading->printed, "vector");
    }
    if (!read_length(reading) || type->length == 0)
        return FALSE;
    if (sa_spelling_take(reading->spelling, "float16")) {
        type->bits = 16;
        g_string_append(reading->printed, " float16");
    }
    return TRUE;
}

static gboolean
read_geometry(const Reading *reading)
{
    return sa_geometry_read(reading->spelling, reading->type, reading->printed);
}

static const Form forms[] = {
    { .names = "boolean|bool", .base = SA_BOOLEAN },
    { .names = "int8", .base = SA_INTEGER, .read = read_signed, .bits = 8 },
    { .names = "int16|smallint", .base = SA_INTEGER, .read = read_signed, .bits = 16 },
    { .names = "int24", .base = SA_INTEGER, .read = read_signed, .bits = 24 },
    { .names = "int32|int|integer", .base = SA_INTEGER, .read = read_signed, .bits = 32 },
    { .names = "int64|long|bigint", .base = SA_INTEGER, .read = read_signed, .bits = 64 },
    { .names = "uint8", .base = SA_INTEGER, .read = read_unsigned, .bits = 8 },
    { .names = "uint16", .base = SA_INTEGER, .read = read_unsigned, .bits = 16 },
    { .names = "uint24", .base = SA_INTEGER, .read = read_unsigned, .bits = 24 },
    { .names = "uint32", .base = SA_INTEGER, .read = read_unsigned, .bits = 32 },
    { .names = "uint64", .base = SA_INTEGER, .read = read_unsigned, .bits = 64 },
    { .names = "whole", .base = SA_INTEGER, .read = read_bounds, .most_parameters = 1 },
    { .names = "number", .base = SA_NUMBER, .read = read_bounds, .most_parameters = 1 },
    { .names = "decimal|numeric", .base = SA_DECIMAL, .read = read_decimal, .most_parameters = 2 },
    { .names = "float32|float", .base = SA_FLOAT, .read = read_float, .most_parameters = 2, .bits = 32 },
    { .names = "float64|double", .base = SA_FLOAT, .read = read_float, .most_parameters = 2, .bits = 64 },
    { .names = "string|varchar|text", .base = SA_STRING, .read = read_string, .most_parameters = 1 },
    { .names = "string|char", .base = SA_STRING, .read = read_string, .most_parameters = 1, .fixed = TRUE },
    { .names = "binary", .base = SA_BINARY, .read = read_bytes_or_bits, .most_parameters = 1, .fixed = TRUE },
    { .names = "varbinary|bytes", .base = SA_BINARY, .read = read_bytes_or_bits, .most_parameters = 1 },
    { .names = "bits", .base = SA_BITS, .read = read_bytes_or_bits, .most_parameters = 1, .fixed = TRUE },
    { .names = "varbits", .base = SA_BITS, .read = read_bytes_or_bits, .most_parameters = 1 },
    { .names = "bitfield", .base = SA_BITFIELD, .read = read_bitfield, .most_parameters = 1 },
    { .names = "date", .base = SA_DATE },
    { .names = "timestamp|datetime", .base = SA_TIMESTAMP, .read = read_timestamp, .most_parameters = 1 },
    { .names = "timestamptz", .base = SA_TIMESTAMP, .read = read_timestamp, .most_parameters = 1, .zoned = TRUE },
    { .names = "time", .base = SA_TIME, .read = read_fraction, .most_parameters = 1 },
    { .names = "timetz", .base = SA_TIME, .read = read_fraction, .most_parameters = 1, .zoned = TRUE },
    { .names = "duration", .base = SA_DURATION, .read = read_fraction, .most_parameters = 1 },
    { .names = "interval", .base = SA_INTERVAL, .read = read_interval, .most_parameters = 1 },
    { .names = "year", .base = SA_YEAR },
    { .names = "uuid", .base = SA_UUID },
    { .names = "json", .base = SA_JSON },
    { .names = "money", .base = SA_MONEY, .read = read_money, .most_parameters = 1 },
    { .names = "inet", .base = SA_IP_ADDRESS, .address_forms = NETWORK_FORMS | SA_ADDRESS_HOST_IN_NETWORK },
    { .names = "cidr", .base = SA_IP_ADDRESS, .address_forms = NETWORK_FORMS },
    { .names = "ipv4", .base = SA_IP_ADDRESS, .address_forms = SA_ADDRESS_IPV4 },
    { .names = "ipv6", .base = SA_IP_ADDRESS, .address_forms = SA_ADDRESS_IPV6 },
    { .names = "macaddr", .base = SA_MAC_ADDRESS, .length = 6 },
    { .names = "macaddr8", .base = SA_MAC_ADDRESS, .length = 8 },
    { .names = "xml", .base = SA_XML },
    { .names = "hstore", .base = SA_HSTORE },
    { .names = "vector", .base = SA_VECTOR, .read = read_vector, .most_parameters = 1, .bits = 32, .fixed = TRUE },
    { .names = "varvector", .base = SA_VECTOR, .read = read_vector, .most_parameters = 1, .bits = 32 },
    { .names = "geometry", .base = SA_GEOMETRY, .read = read_geometry, .most_parameters = 2 },
    { .names = "geography", .base = SA_GEOMETRY, .read = read_geometry, .most_parameters = 2, .is_geography = TRUE },
    { .names = "enum", .base = SA_ENUM, .read = read_labels, .most_parameters = G_MAXUINT },
    { .names = "set", .base = SA_SET, .read = read_labels, .most_parameters = G_MAXUINT },
    { .names = "unknown", .base = SA_UNKNOWN, .read = read_labels, .most_parameters = 1 },
};

/* Takes off the first word, if it names a type. */
static const Form *
take_form(SaSpelling *spelling)
{
    GPtrArray first_word = { .pdata = spelling->words->pdata, .len = 1 };
    const SaSpelling name = { .words = &first_word };

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (sa_spelling_is(&name, forms[i].names)) {
            g_ptr_array_remove_index(spelling->words, 0);
            return &forms[i];
        }
    }
    return NULL;
}

SaType *
sa_neutral_read_simple(SaSpelling *spelling)
{
    const Form *form = take_form(spelling);

    if (form == NULL || spelling->parameters->len > form->most_parameters)
        return NULL;

    g_autoptr(SaType) type = g_new(SaType, 1);
    g_autoptr(GString) printed = g_string_new_len(form->names, (gssize)strcspn(form->names, "|"));
    const Reading reading = { .spelling = spelling, .type = type, .printed = printed };

    *type = (SaType){
        .base = form->base,
        .bits = form->bits,
        .precision = SA_UNBOUNDED,
        .length = form->length != 0 ? form->length : SA_UNBOUNDED,
        .fixed = form->fixed,
        .zoned = form->zoned,
        .address_forms = form->address_forms,
        .is_geography = form->is_geography,
    };
    if (form->read != NULL && !form->read(&reading))
        return NULL;
    if (spelling->words->len > 0)
        return NULL;
    type->neutral = g_strdup(printed->str);
    type->native = g_strdup(printed->str);
    if (spelling->dimensions > 0)
        return sa_type_new_array(g_steal_pointer(&type));
    return g_steal_pointer(&type);
}
