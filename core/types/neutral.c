/* Neutral spellings. Reading one also prints it, in the one form that reports use. */
#include "types/charset.h"
#include "types/decimal.h"
#include "types/type.h"

#include <string.h>

enum {
    MOST_DIGITS = 1000,
};

typedef struct {
    const char *names; /* The first is printed. */
    SaBase base;
    gboolean (*read)(SaSpelling *spelling, SaType *type, GString *printed);
    guint most_parameters;
    int bits;
    gboolean fixed, zoned;
} Form;

static void
set_range(SaType *type, char *max, gboolean is_unsigned, GString *printed)
{
    type->max = max;
    type->min = is_unsigned ? g_strdup("0") : max ? g_strconcat("-", max, NULL) : NULL;
    if (is_unsigned)
        g_string_append(printed, " unsigned");
}

static gboolean
read_integer(SaSpelling *spelling G_GNUC_UNUSED, SaType *type, GString *printed)
{
    gboolean is_unsigned = printed->str[0] == 'u';
    guint64 max = G_MAXUINT64 >> (64 - type->bits + !is_unsigned);

    type->min = is_unsigned ? g_strdup("0") : g_strdup_printf("-%" G_GUINT64_FORMAT, max + 1);
    type->max = g_strdup_printf("%" G_GUINT64_FORMAT, max);
    type->precision = (int)strlen(type->max);
    return TRUE;
}

static gboolean
read_bounds(SaSpelling *spelling, SaType *type, GString *printed)
{
    type->scale = type->base == SA_NUMBER ? SA_UNBOUNDED : 0;
    if (!spelling->parameters->len)
        return TRUE;
    g_auto(GStrv) ends = g_strsplit(spelling->parameters->pdata[0], "..", 2);
    if (g_strv_length(ends) != 2 || (*ends[0] && !sa_decimal_is_valid(ends[0])) ||
        (*ends[1] && !sa_decimal_is_valid(ends[1])))
        return FALSE;
    type->min = *ends[0] ? g_strdup(ends[0]) : NULL;
    type->max = *ends[1] ? g_strdup(ends[1]) : NULL;
    g_string_append_printf(printed, "(%s..%s)", ends[0], ends[1]);
    return TRUE;
}

static gboolean
read_digits(const SaSpelling *spelling, SaType *type, GString *printed)
{
    gint64 precision = SA_UNBOUNDED, scale = spelling->parameters->len ? 0 : SA_UNBOUNDED;

    if (!sa_spelling_number(spelling, 0, 1, MOST_DIGITS, &precision) ||
        !sa_spelling_number(spelling, 1, type->base == SA_FLOAT ? 0 : -MOST_DIGITS, MOST_DIGITS, &scale))
        return FALSE;
    type->precision = (int)precision;
    type->scale = (int)scale;
    if (spelling->parameters->len)
        g_string_append_printf(printed, "(%d,%d)", type->precision, type->scale);
    return TRUE;
}

static gboolean
read_decimal(SaSpelling *spelling, SaType *type, GString *printed)
{
    if (!read_digits(spelling, type, printed))
        return FALSE;
    set_range(type, type->precision == SA_UNBOUNDED ? NULL : sa_decimal_largest(type->precision, type->scale),
              sa_spelling_take(spelling, "unsigned"), printed);
    return TRUE;
}

/* The nearest float may lie above the largest decimal: float32(10,2) holds 100000000.00. */
static char *
largest_float(const SaType *type)
{
    if (type->precision == SA_UNBOUNDED || type->precision - type->scale > (type->bits == 32 ? 38 : 308))
        return g_strdup(type->bits == 32 ? "3.4028234663852886e38" : "1.7976931348623157e308");
    g_autofree char *nines = sa_decimal_largest(type->precision, type->scale);
    double nearest = g_ascii_strtod(nines, NULL);
    return g_strdup_printf("%.*f", type->scale, type->bits == 32 ? (double)(float)nearest : nearest);
}

static gboolean
read_float(SaSpelling *spelling, SaType *type, GString *printed)
{
    if (spelling->parameters->len == 1 || !read_digits(spelling, type, printed))
        return FALSE;
    set_range(type, largest_float(type), sa_spelling_take(spelling, "unsigned"), printed);
    return TRUE;
}

static gboolean
read_length(SaSpelling *spelling, SaType *type, GString *printed)
{
    gint64 length = SA_UNBOUNDED;

    if (!sa_spelling_number(spelling, 0, 0, SA_UNBOUNDED - 1, &length))
        return FALSE;
    type->length = (int)length;
    if (length != SA_UNBOUNDED) {
        g_string_append_printf(printed, type->in_bytes ? "(%d bytes)" : "(%d)", type->length);
    } else if (type->base != SA_STRING) {
        type->fixed = FALSE;
        g_string_assign(printed, type->base == SA_BINARY ? "binary" : "varbits");
    }
    return length != SA_UNBOUNDED || type->base != SA_BITFIELD;
}

static gboolean
read_string(SaSpelling *spelling, SaType *type, GString *printed)
{
    char *parameter = spelling->parameters->len ? spelling->parameters->pdata[0] : NULL;

    type->in_bytes = parameter && g_str_has_suffix(parameter, " bytes");
    if (type->in_bytes)
        parameter[strlen(parameter) - strlen(" bytes")] = '\0';
    if (!read_length(spelling, type, printed))
        return FALSE;
    type->fixed = sa_spelling_take(spelling, "padded") || type->fixed;
    if (type->fixed)
        g_string_append(printed, " padded");
    const SaCharset *charset = sa_charset_find(spelling->words->len ? spelling->words->pdata[0] : "utf8");
    if (!charset)
        return FALSE;
    sa_spelling_take(spelling, charset->name);
    type->charset = charset->name;
    if (!g_str_equal(charset->name, "utf8"))
        g_string_append_printf(printed, " %s", charset->name);
    return TRUE;
}

static gboolean
read_fraction(SaSpelling *spelling, SaType *type, GString *printed)
{
    gint64 digits = 6;

    if (!sa_spelling_number(spelling, 0, 0, 9, &digits))
        return FALSE;
    type->scale = (int)digits;
    g_string_append_printf(printed, "(%d)", type->scale);
    return TRUE;
}

static gboolean
read_timestamp(SaSpelling *spelling, SaType *type, GString *printed)
{
    if (!read_fraction(spelling, type, printed))
        return FALSE;
    type->last_year = sa_spelling_take(spelling, "until 2038")   ? 2038
                      : sa_spelling_take(spelling, "until 2106") ? 2106
                                                                 : 0;
    if (type->last_year)
        g_string_append_printf(printed, " until %d", type->last_year);
    return TRUE;
}

static gboolean
read_interval(SaSpelling *spelling, SaType *type, GString *printed)
{
    static const char *const units[] = { "year", "month", "day", "hour", "minute" };

    for (int unit = SA_UNIT_YEAR; unit <= SA_UNIT_MINUTE; unit++)
        if (sa_spelling_take(spelling, units[unit - SA_UNIT_YEAR])) {
            type->scale = unit;
            g_string_append_printf(printed, " %s", units[unit - SA_UNIT_YEAR]);
            return !spelling->parameters->len;
        }
    return read_fraction(spelling, type, printed);
}

static gboolean
read_labels(SaSpelling *spelling, SaType *type, GString *printed)
{
    type->labels = g_ptr_array_ref(spelling->parameters);
    SA_EACH(const char, label, type->labels) {
        g_string_append_c(printed, label == type->labels->pdata[0] ? '(' : ',');
        sa_append_quoted(printed, label, '\'');
    }
    if (type->labels->len)
        g_string_append_c(printed, ')');
    return spelling->labelled || !type->labels->len;
}

static const Form forms[] = {
    { "boolean|bool", SA_BOOLEAN, .read = NULL },
    { "int8", SA_INTEGER, read_integer, .bits = 8 },
    { "int16|smallint", SA_INTEGER, read_integer, .bits = 16 },
    { "int24", SA_INTEGER, read_integer, .bits = 24 },
    { "int32|int|integer", SA_INTEGER, read_integer, .bits = 32 },
    { "int64|long|bigint", SA_INTEGER, read_integer, .bits = 64 },
    { "uint8", SA_INTEGER, read_integer, .bits = 8 },
    { "uint16", SA_INTEGER, read_integer, .bits = 16 },
    { "uint24", SA_INTEGER, read_integer, .bits = 24 },
    { "uint32", SA_INTEGER, read_integer, .bits = 32 },
    { "uint64", SA_INTEGER, read_integer, .bits = 64 },
    { "whole", SA_INTEGER, read_bounds, .most_parameters = 1 },
    { "number", SA_NUMBER, read_bounds, .most_parameters = 1 },
    { "decimal|numeric", SA_DECIMAL, read_decimal, .most_parameters = 2 },
    { "float32|float", SA_FLOAT, read_float, 2, .bits = 32 },
    { "float64|double", SA_FLOAT, read_float, 2, .bits = 64 },
    { "string|varchar|text", SA_STRING, read_string, .most_parameters = 1 },
    { "string|char", SA_STRING, read_string, 1, .fixed = TRUE },
    { "binary", SA_BINARY, read_length, 1, .fixed = TRUE },
    { "varbinary|bytes", SA_BINARY, read_length, .most_parameters = 1 },
    { "bits", SA_BITS, read_length, 1, .fixed = TRUE },
    { "varbits", SA_BITS, read_length, .most_parameters = 1 },
    { "bitfield", SA_BITFIELD, read_length, .most_parameters = 1 },
    { "date", SA_DATE, .read = NULL },
    { "timestamp|datetime", SA_TIMESTAMP, read_timestamp, .most_parameters = 1 },
    { "timestamptz", SA_TIMESTAMP, read_timestamp, 1, .zoned = TRUE },
    { "time", SA_TIME, read_fraction, .most_parameters = 1 },
    { "timetz", SA_TIME, read_fraction, 1, .zoned = TRUE },
    { "duration", SA_DURATION, read_fraction, .most_parameters = 1 },
    { "interval", SA_INTERVAL, read_interval, .most_parameters = 1 },
    { "year", SA_YEAR, .read = NULL },
    { "uuid", SA_UUID, .read = NULL },
    { "json", SA_JSON, .read = NULL },
    { "enum", SA_ENUM, read_labels, .most_parameters = G_MAXUINT },
    { "set", SA_SET, read_labels, .most_parameters = G_MAXUINT },
    { "unknown", SA_UNKNOWN, read_labels, .most_parameters = 1 },
};

static const Form *
take_form(SaSpelling *spelling)
{
    GPtrArray first = { spelling->words->pdata, 1 };
    const SaSpelling head = { .words = &first };

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        if (sa_spelling_is(&head, forms[i].names)) {
            g_ptr_array_remove_index(spelling->words, 0);
            return &forms[i];
        }
    return NULL;
}

SaType *
sa_type_from_neutral(SaSpelling *spelling)
{
    const Form *form = take_form(spelling);

    if (!form || spelling->parameters->len > form->most_parameters)
        return NULL;
    g_autoptr(SaType) type = g_new(SaType, 1);
    g_autoptr(GString) printed = g_string_new_len(form->names, (gssize)strcspn(form->names, "|"));

    *type = (SaType){ .base = form->base, .bits = form->bits, .fixed = form->fixed, .zoned = form->zoned };
    type->precision = type->length = SA_UNBOUNDED;
    if (form->bits == 64 && form->base == SA_FLOAT)
        sa_spelling_take(spelling, "precision");
    if ((form->read && !form->read(spelling, type, printed)) || spelling->words->len)
        return NULL;
    type->neutral = g_strdup(printed->str);
    type->native = g_strdup(printed->str);
    return spelling->dimensions ? sa_type_new_array(g_steal_pointer(&type)) : g_steal_pointer(&type);
}
