/* Strings of characters, bytes and bits. */
#include "types/losses.h"

#include "types/charset.h"
#include "types/lattice.h"

int
sa_string_characters(const SaType *string)
{
    if (!string->in_bytes)
        return string->length;
    return string->length / sa_charset_find(string->charset)->widths[SA_CHAR_ASCII];
}

/* How many characters of one class the source can hold. */
static gint64
most_characters(const SaType *from, const SaCharset *source, const SaCharset *target, SaCharClass char_class)
{
    if (source->widths[char_class] == 0)
        return 0;
    if (!from->in_bytes)
        return from->length;
    /* In another set, a character that is narrow here may take the full width. */
    if (char_class != SA_CHAR_ASCII && source->narrowest != 0 && source != target)
        return from->length / source->narrowest;
    return from->length / source->widths[char_class];
}

/* The longest value is one character throughout: the one that is cheapest in the source and dearest in the target. */
static void
fit_length_in_bytes(SaFit *fit, const SaType *from, const SaType *to)
{
    const SaCharset *source = sa_charset_find(from->charset);
    const SaCharset *target = sa_charset_find(to->charset);
    const SaLimit limit = { .kind = SA_LIMIT_BYTES, .number = to->length, .text = to->charset };

    for (SaCharClass char_class = SA_CHAR_ASCII; char_class < SA_N_CHAR_CLASSES; char_class++) {
        const gint64 width = target->widths[char_class];

        if (width == 0 || most_characters(from, source, target, char_class) * width <= to->length)
            continue;

        const char *witness = sa_fit_repeat(fit, to->length / width + 1, sa_charset_sample(source, char_class));
        sa_fit_add_loss(fit, SA_CAUSE_LENGTH, limit, witness);
        return;
    }
}

void
sa_fit_strings(SaFit *fit, const SaType *from, const SaType *to)
{
    const SaCharset *source = sa_charset_find(from->charset);
    const SaCharset *target = sa_charset_find(to->charset);

    if (from->length == 0) /* The empty string fits anywhere. */
        return;
    if (to->in_bytes) {
        fit_length_in_bytes(fit, from, to);
    } else if (sa_string_characters(from) > to->length) {
        const SaLimit limit = { .kind = SA_LIMIT_LONGEST, .number = to->length };

        sa_fit_add_loss(fit, SA_CAUSE_LENGTH, limit, sa_fit_repeat(fit, to->length + 1, "a"));
    }
    if (!sa_charset_contains(target, source)) {
        const SaLimit limit = { .kind = SA_LIMIT_CHARSET, .text = to->charset };

        sa_fit_add_loss(fit, SA_CAUSE_CHARSET, limit, sa_charset_unrepresentable_character(source, target));
    }
    if (to->fixed && !from->fixed)
        sa_fit_add_loss(fit, SA_CAUSE_PADDING, (SaLimit){ .kind = SA_LIMIT_TRIMMED }, from->length > 1 ? "a " : " ");
}

static const char *
value_of_length(SaFit *fit, const SaType *type, int length)
{
    if (type->base == SA_BINARY)
        return sa_arena_printf(fit->arena, "%d byte%s of 0xff", length, length == 1 ? "" : "s");
    return sa_fit_repeat(fit, length, "1");
}

/* Where all of the source's values have one length, none satisfies the limit. */
static SaLimit
length_limit(const SaType *from, SaLimitKind kind, int length)
{
    return (SaLimit){ .kind = from->fixed ? SA_LIMIT_NOTHING : kind, .number = length };
}

void
sa_fit_bytes_or_bits(SaFit *fit, const SaType *from, const SaType *to)
{
    const int shortest = from->fixed ? from->length : 0;

    if (from->length > to->length) {
        const char *witness = value_of_length(fit, from, MAX(shortest, to->length + 1));

        sa_fit_add_loss(fit, SA_CAUSE_LENGTH, length_limit(from, SA_LIMIT_LONGEST, to->length), witness);
    }
    if (to->fixed && shortest < to->length) {
        const char *witness = value_of_length(fit, from, MIN(from->length, to->length - 1));

        sa_fit_add_loss(fit, SA_CAUSE_PADDING, length_limit(from, SA_LIMIT_SHORTEST, to->length), witness);
    }
}
