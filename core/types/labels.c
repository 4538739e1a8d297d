/* Enums and sets. */
#include "types/inquiry.h"

#include "base/text.h"
#include "types/charset.h"

#include <string.h>

/* A catalog shows a character of four bytes as ?, so either may be what a ? stands for. */
static gboolean
may_show_as_question_mark(const SaType *type)
{
    SA_EACH(const char, label, type->labels)
        if (strpbrk(label, "?\xf0\xf1\xf2\xf3\xf4"))
            return TRUE;
    return FALSE;
}

gboolean
sa_labels_in_doubt(const SaType *from, const SaType *to)
{
    return from->traits & SA_UNSURE_LABELS || (to->traits & SA_UNSURE_LABELS && may_show_as_question_mark(from));
}

/* The longest value of a set. */
static const char *
all_labels(SaInquiry *inquiry, const SaType *set)
{
    return sa_list_join(inquiry->arena, set->labels, ",");
}

void
sa_inquire_labels(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    const char *stranger = NULL;

    SA_EACH(char, label, to->labels)
        g_hash_table_add(known, label);
    if (to->base == SA_SET)
        g_hash_table_add(known, "");
    SA_EACH(const char, label, from->labels)
        if (!stranger && !g_hash_table_contains(known, label))
            stranger = label;
    if (!stranger && from->base == SA_SET && to->base == SA_ENUM &&
        (from->labels->len > 1 || !g_hash_table_contains(known, "")))
        stranger = from->labels->len > 1 ? all_labels(inquiry, from) : "";
    if (stranger)
        sa_inquiry_add(inquiry, SA_CAUSE_LABELS, (SaLimit){ SA_LIMIT_LABELS, to->base == SA_SET, .labels = to->labels },
                       stranger);
}

/* A value as it may really be: any ? that is in doubt is a character of four bytes. */
static const char *
at_worst(SaInquiry *inquiry, const SaType *type, const char *value)
{
    if (!(type->traits & SA_UNSURE_LABELS))
        return value;
    GString *worst = g_string_new(value);
    g_string_replace(worst, "?", "😀", 0);
    return sa_arena_take(inquiry->arena, g_string_free(worst, FALSE));
}

void
sa_inquire_labels_as_text(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    const SaCharset *charset = sa_charset_find(to->charset);
    const char *longest = NULL, *foreign = NULL, *padded = NULL;
    GPtrArray *values = from->labels;

    if (from->base == SA_SET) {
        values = sa_arena_list(inquiry->arena);
        g_ptr_array_add(values, (gpointer)all_labels(inquiry, from));
    }
    SA_EACH(const char, value, values) {
        const gssize bytes = sa_charset_measure(charset, at_worst(inquiry, from, value));

        if (!longest && (to->in_bytes && bytes >= 0 ? bytes : g_utf8_strlen(value, -1)) > to->length)
            longest = value;
        if (!foreign && bytes < 0)
            foreign = value;
        if (!padded && to->fixed && g_str_has_suffix(value, " "))
            padded = value;
    }
    if (longest)
        sa_inquiry_add(inquiry, SA_CAUSE_LENGTH,
                       (SaLimit){ to->in_bytes ? SA_LIMIT_BYTES : SA_LIMIT_LONGEST, to->length, .text = to->charset },
                       longest);
    if (foreign)
        sa_inquiry_add(inquiry, SA_CAUSE_CHARSET, (SaLimit){ SA_LIMIT_CHARSET, .text = to->charset }, foreign);
    if (padded)
        sa_inquiry_add(inquiry, SA_CAUSE_PADDING, (SaLimit){ .kind = SA_LIMIT_TRIMMED }, padded);
}
