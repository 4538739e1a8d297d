/* Kinds, the carriers between them, and special values. */
#include "types/inquiry.h"

#include "types/type.h"

#include <string.h>

enum {
    LONGEST_SPELT_OUT = 12,
    JSON_FORMS = SA_HOLDS_JSON_DUPLICATES | SA_HOLDS_JSON_LONG_NUMBERS | SA_HOLDS_JSON_DEPTH_32 |
                 SA_HOLDS_JSON_DEPTH_101 | SA_HOLDS_JSON_TYPED | SA_HOLDS_JSON_MALFORMED,
};

#define SOME_UUID "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"

static const struct {
    SaBase kind; /* The first base type of the kind. */
    void (*inquire)(SaInquiry *inquiry, const SaType *from, const SaType *to);
} kinds[] = {
    [SA_UNKNOWN] = { SA_UNKNOWN, NULL },
    [SA_BOOLEAN] = { SA_BOOLEAN, NULL },
    [SA_INTEGER] = { SA_INTEGER, sa_inquire_numbers },
    [SA_DECIMAL] = { SA_INTEGER, sa_inquire_numbers },
    [SA_FLOAT] = { SA_INTEGER, sa_inquire_numbers },
    [SA_NUMBER] = { SA_INTEGER, sa_inquire_numbers },
    [SA_STRING] = { SA_STRING, sa_inquire_strings },
    [SA_BINARY] = { SA_BINARY, sa_inquire_sequences },
    [SA_BITS] = { SA_BITS, sa_inquire_sequences },
    [SA_BITFIELD] = { SA_BITFIELD, sa_inquire_sequences },
    [SA_DATE] = { SA_DATE, sa_inquire_timestamps },
    [SA_TIMESTAMP] = { SA_DATE, sa_inquire_timestamps },
    [SA_TIME] = { SA_TIME, sa_inquire_times },
    [SA_DURATION] = { SA_TIME, sa_inquire_times },
    [SA_INTERVAL] = { SA_TIME, sa_inquire_times },
    [SA_YEAR] = { SA_YEAR, NULL },
    [SA_UUID] = { SA_UUID, NULL },
    [SA_JSON] = { SA_JSON, NULL },
    [SA_ENUM] = { SA_ENUM, sa_inquire_labels },
    [SA_SET] = { SA_ENUM, sa_inquire_labels },
    [SA_ARRAY] = { SA_ARRAY, NULL },
};

static const struct {
    SaTrait trait;
    SaCaveat caveat;
    const char *value;
} specials[] = {
    { SA_HOLDS_NUL, SA_CAVEAT_NUL_CHARACTER, "U+0000" },
    { SA_HOLDS_ZERO_DATE, SA_CAVEAT_ZERO_DATE, "0000-00-00" },
    { SA_HOLDS_ZERO_IN_DATE, SA_CAVEAT_ZERO_DATE, "2024-00-15" },
    { SA_HOLDS_NAN, SA_CAVEAT_NOT_A_NUMBER, "NaN" },
    { SA_HOLDS_INFINITY, SA_CAVEAT_NOT_A_NUMBER, "Infinity" },
    { SA_HOLDS_FAR_DATE, SA_CAVEAT_DATE_RANGE, "infinity" },
    { SA_HOLDS_VAST_DATE, SA_CAVEAT_DATE_RANGE, "5874897-12-31" },
    { SA_HOLDS_HUGE, SA_CAVEAT_OBJECT_SIZE, "a value of 1 GiB" },
    { SA_MEANS_BOOLEAN, SA_CAVEAT_BOOLEAN_RANGE, "2" },
    { SA_HOLDS_JSON_DUPLICATES, SA_CAVEAT_JSON_FORM, "{\"a\": 1, \"a\": 2}" },
    { SA_HOLDS_JSON_LONG_NUMBERS, SA_CAVEAT_JSON_FORM, "0.12345678901234567890123" },
    { SA_HOLDS_JSON_DEPTH_32, SA_CAVEAT_JSON_FORM, "32 x '['32 x ']'" },
    { SA_HOLDS_JSON_DEPTH_101, SA_CAVEAT_JSON_FORM, "101 x '['101 x ']'" },
    { SA_HOLDS_JSON_MALFORMED, SA_CAVEAT_JSON_FORM, "[1.]" },
    { SA_HOLDS_JSON_TYPED, SA_CAVEAT_JSON_FORM, "an SQL date inside a document" },
    { SA_HOLDS_EMPTY_ENUM, SA_CAVEAT_EMPTY_ENUM, "" },
    { SA_HOLDS_ANY_UUID, SA_CAVEAT_UUID_FORM, "00000000-0000-8000-8000-000000000000" },
};

gboolean
sa_lattice_same_kind(const SaType *a, const SaType *b)
{
    return kinds[a->base].kind == kinds[b->base].kind;
}

static void
add_loss(SaInquiry *inquiry, SaLoss loss)
{
    g_ptr_array_add(inquiry->losses, memcpy(sa_arena_make(inquiry->arena, SaLoss, 1), &loss, sizeof(loss)));
}

void
sa_inquiry_add(SaInquiry *inquiry, SaCause cause, SaLimit limit, const char *witness)
{
    add_loss(inquiry, (SaLoss){ 1U << cause, 0, limit, witness });
}

const char *
sa_inquiry_repeat(SaInquiry *inquiry, gint64 count, const char *character)
{
    if (count > LONGEST_SPELT_OUT)
        return sa_arena_printf(inquiry->arena, "%" G_GINT64_FORMAT " x '%s'", count, character);
    char *text = sa_arena_alloc(inquiry->arena, (gsize)count * strlen(character) + 1);
    for (char *end = text; count > 0; count--)
        end = g_stpcpy(end, character);
    return text;
}

static void
add_specials(SaInquiry *inquiry, guint held, const SaType *to)
{
    guint accepted = to->traits;

    if (!to->dialect) /* A neutral type is no engine's, and lacks only what its kind has no room for. */
        accepted |= SA_HOLDS_NUL | SA_HOLDS_HUGE | JSON_FORMS | SA_HOLDS_ANY_UUID |
                    (to->base == SA_FLOAT ? SA_HOLDS_NAN | SA_HOLDS_INFINITY : 0);
    if (to->base != SA_BOOLEAN)
        accepted |= SA_MEANS_BOOLEAN;
    if (to->base == SA_SET || (to->labels && g_ptr_array_find_with_equal_func(to->labels, "", g_str_equal, NULL)))
        accepted |= SA_HOLDS_EMPTY_ENUM;
    for (gsize i = 0; i < G_N_ELEMENTS(specials); i++) {
        const char *value =
            specials[i].trait == SA_HOLDS_NUL && to->base == SA_JSON ? "\"\\u0000\"" : specials[i].value;

        if (held & ~accepted & specials[i].trait)
            add_loss(
                inquiry,
                (SaLoss){ 0, 1U << specials[i].caveat, { SA_LIMIT_ORDINARY, .number = specials[i].trait }, value });
    }
}

/* Puts each witness from the first on into a larger value. */
static void
wrap_witnesses(SaInquiry *inquiry, guint first, const char *before, const char *after)
{
    for (guint i = first; i < inquiry->losses->len; i++) {
        SaLoss *loss = inquiry->losses->pdata[i];

        loss->witness = sa_arena_printf(inquiry->arena, "%s%s%s", before, loss->witness, after);
    }
}

static void
inquire_as(SaInquiry *inquiry, const char *stand_in, const SaType *to)
{
    const SaType *from = sa_arena_own(inquiry->arena, sa_type_read(stand_in, NULL), (GDestroyNotify)sa_type_free);

    kinds[from->base].inquire(inquiry, from, to);
}

static gboolean
is_one_bit(const SaType *type)
{
    return type->length == 1 && (type->base == SA_BITFIELD || (type->base == SA_BITS && type->fixed));
}

static void
carry_uuid(SaInquiry *inquiry, const SaType *to)
{
    const guint first = inquiry->losses->len;

    inquire_as(inquiry, to->base == SA_STRING ? "string(36) padded ascii" : "binary(16)", to);
    for (guint i = first; i < inquiry->losses->len; i++) { /* All have one length, so none fits. */
        SaLoss *loss = inquiry->losses->pdata[i];

        loss->witness = SOME_UUID;
        loss->limit = (SaLimit){ .kind = SA_LIMIT_NOTHING };
    }
}

static void
carry_to_boolean(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    if (from->traits & SA_MEANS_BOOLEAN)
        add_specials(inquiry, SA_MEANS_BOOLEAN, to);
    else
        sa_inquiry_add(inquiry, SA_CAUSE_RANGE, (SaLimit){ SA_LIMIT_ORDINARY, .number = SA_MEANS_BOOLEAN }, from->max);
}

/* The customary ways for one kind to hold another. FALSE if this is none of them. */
static gboolean
carry(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    const guint first = inquiry->losses->len;

    if (from->base == SA_INTEGER && from->bits == 8 && to->base == SA_BOOLEAN) {
        carry_to_boolean(inquiry, from, to);
    } else if (from->base == SA_UUID && (to->base == SA_STRING || to->base == SA_BINARY)) {
        carry_uuid(inquiry, to);
    } else if (from->base == SA_BINARY && from->fixed && from->length == 16 && to->base == SA_UUID) {
        add_specials(inquiry, SA_HOLDS_ANY_UUID, to);
    } else if (kinds[from->base].kind == SA_ENUM && to->base == SA_STRING) {
        sa_inquire_labels_as_text(inquiry, from, to);
    } else if (from->base == SA_JSON && to->base == SA_STRING) {
        inquire_as(inquiry, "string padded", to);
        wrap_witnesses(inquiry, first, "\"", "\"");
        add_specials(inquiry, from->traits & SA_HOLDS_HUGE, to);
    } else if (from->base == SA_YEAR && sa_type_is_number(to)) {
        inquire_as(inquiry, "whole(0..2155)", to);
    } else if ((from->base == SA_BITS && to->base == SA_BITFIELD) ||
               (from->base == SA_BITFIELD && to->base == SA_BITS)) {
        SaType bits = *from, room = *to;

        bits.fixed = bits.fixed || from->base == SA_BITFIELD;
        room.fixed = room.fixed || to->base == SA_BITFIELD;
        sa_inquire_sequences(inquiry, &bits, &room);
    } else {
        return (from->base == SA_BOOLEAN && (is_one_bit(to) || to->traits & SA_MEANS_BOOLEAN)) ||
               (is_one_bit(from) && to->base == SA_BOOLEAN);
    }
    return TRUE;
}

static gboolean
is_same_unknown(const SaType *a, const SaType *b)
{
    return g_str_equal(a->neutral, b->neutral) &&
           g_strcmp0(a->dialect ? a->dialect->engine : NULL, b->dialect ? b->dialect->engine : NULL) == 0;
}

SaOutcome
sa_inquire(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    if (from->base == SA_UNKNOWN || to->base == SA_UNKNOWN)
        return is_same_unknown(from, to) ? SA_WIDENING : SA_UNDECIDED;
    if (!sa_lattice_same_kind(from, to))
        return carry(inquiry, from, to) ? SA_WIDENING : SA_INCOMPATIBLE;
    if (from->base == SA_ARRAY) {
        SaOutcome outcome = sa_inquire(inquiry, from->element, to->element);

        wrap_witnesses(inquiry, 0, "{\"", "\"}");
        return outcome;
    }
    if (kinds[from->base].kind == SA_ENUM && sa_labels_in_doubt(from, to))
        return SA_UNDECIDED;
    if (kinds[from->base].inquire)
        kinds[from->base].inquire(inquiry, from, to);
    add_specials(inquiry, from->traits, to);
    return SA_WIDENING;
}
