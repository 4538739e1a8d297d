/* The customary ways for one kind to hold another, such as a uuid in 36 characters. */
#include "types/losses.h"

#include "types/decimal.h"
#include "types/type.h"

#define SOME_UUID "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"

static gboolean
is_one_bit(const SaType *type)
{
    if (type->length != 1)
        return FALSE;
    return type->base == SA_BITFIELD || (type->base == SA_BITS && type->fixed);
}

static gboolean
convert_from_boolean(SaFit *fit, const SaType *to)
{
    if (to->base != SA_INTEGER)
        return is_one_bit(to);
    sa_fit_numbers(fit, sa_fit_neutral_type(fit, "whole(0..1)"), to);
    return TRUE;
}

/* As under CHECK (n IN (0, 1)). */
static gboolean
is_zero_or_one(const SaType *type)
{
    if (type->base != SA_INTEGER || type->min == NULL || type->max == NULL)
        return FALSE;
    return sa_decimal_compare(type->min, "0") >= 0 && sa_decimal_compare(type->max, "1") <= 0;
}

static gboolean
convert_to_boolean(SaFit *fit, const SaType *from, const SaType *to)
{
    const SaLimit zero_or_one = { .kind = SA_LIMIT_ORDINARY, .number = SA_MEANS_BOOLEAN };

    if (is_one_bit(from) || is_zero_or_one(from))
        return TRUE;
    if (from->base != SA_INTEGER || from->bits != 8)
        return FALSE;
    if (from->traits & SA_MEANS_BOOLEAN)
        sa_fit_special_values(fit, SA_MEANS_BOOLEAN, to);
    else
        sa_fit_add_loss(fit, SA_CAUSE_RANGE, zero_or_one, from->max);
    return TRUE;
}

static gboolean
convert_from_uuid(SaFit *fit, const SaType *to)
{
    const guint first = fit->losses->len;

    if (to->base == SA_STRING)
        sa_fit_strings(fit, sa_fit_neutral_type(fit, "string(36) padded ascii"), to);
    else if (to->base == SA_BINARY)
        sa_fit_bytes_or_bits(fit, sa_fit_neutral_type(fit, "binary(16)"), to);
    else
        return FALSE;

    /* All UUIDs have one length, so where one does not fit, none does. */
    for (guint i = first; i < fit->losses->len; i++) {
        SaLoss *loss = g_ptr_array_index(fit->losses, i);

        loss->witness = SOME_UUID;
        loss->limit = (SaLimit){ .kind = SA_LIMIT_NOTHING };
    }
    return TRUE;
}

static gboolean
convert_to_uuid(SaFit *fit, const SaType *from, const SaType *to)
{
    if (from->base != SA_BINARY || !from->fixed || from->length != 16)
        return FALSE;
    sa_fit_special_values(fit, SA_HOLDS_ANY_UUID, to);
    return TRUE;
}

static void
convert_json_to_string(SaFit *fit, const SaType *from, const SaType *to)
{
    const guint first = fit->losses->len;

    /* Trailing spaces mean nothing to a document, as to a padded string. */
    sa_fit_strings(fit, sa_fit_neutral_type(fit, "string padded"), to);
    sa_fit_wrap_witnesses(fit, first, "\"", "\"");
    sa_fit_special_values(fit, from->traits & SA_HOLDS_HUGE, to);
}

static void
convert_hstore_to_string(SaFit *fit, const SaType *to)
{
    const guint first = fit->losses->len;

    /* Its text ends in a quote or in NULL, never in a space. */
    sa_fit_strings(fit, sa_fit_neutral_type(fit, "string padded"), to);
    sa_fit_wrap_witnesses(fit, first, "\"a\"=>\"", "\"");
}

static gboolean
convert_to_string(SaFit *fit, const SaType *from, const SaType *to)
{
    switch (from->base) {
    case SA_ENUM:
    case SA_SET:
        sa_fit_labels_in_string(fit, from, to);
        return TRUE;
    case SA_JSON:
        convert_json_to_string(fit, from, to);
        return TRUE;
    case SA_XML: /* Any text is XML content. */
        sa_fit_strings(fit, sa_fit_neutral_type(fit, "string"), to);
        return TRUE;
    case SA_HSTORE:
        convert_hstore_to_string(fit, to);
        return TRUE;
    case SA_IP_ADDRESS:
    case SA_MAC_ADDRESS:
        sa_fit_address_in_string(fit, from, to);
        return TRUE;
    default:
        return FALSE;
    }
}

static SaType
as_number(const SaType *type)
{
    SaType number = *type;

    if (type->base == SA_MONEY)
        number.base = SA_DECIMAL;
    return number;
}

void
sa_fit_money(SaFit *fit, const SaType *from, const SaType *to)
{
    const SaType source = as_number(from);
    const SaType target = as_number(to);

    sa_fit_numbers(fit, &source, &target);
    sa_fit_special_values(fit, from->traits, to);
}

static gboolean
is_money_or_number(const SaType *type)
{
    return type->base == SA_MONEY || sa_type_is_number(type);
}

static gboolean
is_bits_or_bitfield(const SaType *type)
{
    return type->base == SA_BITS || type->base == SA_BITFIELD;
}

/* As a string of bits, a bitfield always has its full length. */
static SaType
as_bit_string(const SaType *type)
{
    SaType bits = *type;

    if (type->base == SA_BITFIELD)
        bits.fixed = TRUE;
    return bits;
}

gboolean
sa_fit_conversion(SaFit *fit, const SaType *from, const SaType *to)
{
    if (from->base == SA_BOOLEAN)
        return convert_from_boolean(fit, to);
    if (to->base == SA_BOOLEAN)
        return convert_to_boolean(fit, from, to);
    if (from->base == SA_UUID)
        return convert_from_uuid(fit, to);
    if (to->base == SA_UUID)
        return convert_to_uuid(fit, from, to);
    if (to->base == SA_STRING)
        return convert_to_string(fit, from, to);
    if (is_money_or_number(from) && is_money_or_number(to)) {
        sa_fit_money(fit, from, to);
        return TRUE;
    }
    if (from->base == SA_YEAR && sa_type_is_number(to)) {
        sa_fit_numbers(fit, sa_fit_neutral_type(fit, "whole(0..2155)"), to);
        return TRUE;
    }
    if (is_bits_or_bitfield(from) && is_bits_or_bitfield(to)) {
        const SaType source = as_bit_string(from);
        const SaType target = as_bit_string(to);

        sa_fit_bytes_or_bits(fit, &source, &target);
        return TRUE;
    }
    return FALSE;
}
