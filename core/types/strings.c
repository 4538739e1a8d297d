/* Strings of characters, bytes and bits. */
#include "types/inquiry.h"

#include "types/charset.h"

int
sa_string_characters(const SaType *string)
{
    return string->in_bytes ? string->length / sa_charset_find(string->charset)->widths[SA_CHAR_ASCII] : string->length;
}

/* The longest value is one character throughout: the one that is cheapest in the source and dearest in the target. */
static void
inquire_bytes(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    const SaCharset *source = sa_charset_find(from->charset), *target = sa_charset_find(to->charset);

    for (SaCharClass class = 0; class < SA_N_CHAR_CLASSES; class ++) {
        const gint64 cost = target->widths[class];
        const int least = class && source->narrowest && source != target ? source->narrowest : source->widths[class];

        if (!source->widths[class] || (from->in_bytes ? from->length / least : from->length) * cost <= to->length)
            continue;
        sa_inquiry_add(inquiry, SA_CAUSE_LENGTH, (SaLimit){ SA_LIMIT_BYTES, to->length, .text = to->charset },
                       sa_inquiry_repeat(inquiry, to->length / cost + 1, sa_charset_sample(source, class)));
        return;
    }
}

void
sa_inquire_strings(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    const SaCharset *source = sa_charset_find(from->charset), *target = sa_charset_find(to->charset);

    if (to->in_bytes)
        inquire_bytes(inquiry, from, to);
    else if (sa_string_characters(from) > to->length)
        sa_inquiry_add(inquiry, SA_CAUSE_LENGTH, (SaLimit){ SA_LIMIT_LONGEST, .number = to->length },
                       sa_inquiry_repeat(inquiry, to->length + 1, "a"));
    if (from->length && !sa_charset_contains(target, source))
        sa_inquiry_add(inquiry, SA_CAUSE_CHARSET, (SaLimit){ SA_LIMIT_CHARSET, .text = to->charset },
                       sa_charset_unrepresentable_character(source, target));
    if (from->length && to->fixed && !from->fixed)
        sa_inquiry_add(inquiry, SA_CAUSE_PADDING, (SaLimit){ .kind = SA_LIMIT_TRIMMED }, from->length > 1 ? "a " : " ");
}

static const char *
sequence_of(SaInquiry *inquiry, const SaType *type, int length)
{
    if (type->base == SA_BINARY)
        return sa_arena_printf(inquiry->arena, "%d byte%s of 0xff", length, length == 1 ? "" : "s");
    return sa_inquiry_repeat(inquiry, length, "1");
}

static SaLimit
length_limit(const SaType *from, SaLimitKind kind, int length)
{
    return (SaLimit){ from->fixed ? SA_LIMIT_NOTHING : kind, .number = length };
}

void
sa_inquire_sequences(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    if (from->length > to->length)
        sa_inquiry_add(inquiry, SA_CAUSE_LENGTH, length_limit(from, SA_LIMIT_LONGEST, to->length),
                       sequence_of(inquiry, from, from->fixed ? from->length : to->length + 1));
    if (to->fixed && (from->fixed ? from->length : 0) < to->length)
        sa_inquiry_add(inquiry, SA_CAUSE_PADDING, length_limit(from, SA_LIMIT_SHORTEST, to->length),
                       sequence_of(inquiry, from, MIN(from->length, to->length - 1)));
}
