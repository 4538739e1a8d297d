#include "report/habits.h"

#include "base/text.h"
#include "types/charset.h"

enum {
    SMALLEST_LARGE_OBJECT = 65535, /* Bytes. A lower limit is one that someone chose. */
};

static gboolean
are_integers_of_one_width(const SaType *from, const SaType *to)
{
    if (from->base != SA_INTEGER || to->base != SA_INTEGER)
        return FALSE;
    return from->bits != 0 && from->bits == to->bits;
}

static gboolean
is_unsigned(const SaType *integer)
{
    return g_strcmp0(integer->min, "0") == 0;
}

static gboolean
is_unsigned_to_signed(const SaType *from, const SaType *to)
{
    return are_integers_of_one_width(from, to) && is_unsigned(from) && !is_unsigned(to);
}

static gboolean
is_signed_to_unsigned(const SaType *from, const SaType *to)
{
    return is_unsigned_to_signed(to, from);
}

static gboolean
is_unbounded_text_to_text(const SaType *from, const SaType *to)
{
    return from->base == SA_STRING && from->length == SA_UNBOUNDED && to->base == SA_STRING;
}

/* A fixed length is one that someone chose. */
static gboolean
is_text_to_varchar(const SaType *from, const SaType *to)
{
    return is_unbounded_text_to_text(from, to) && !to->in_bytes && !to->fixed;
}

static gboolean
is_large_text(const SaType *from, const SaType *to)
{
    return is_unbounded_text_to_text(from, to) && to->in_bytes && to->length >= SMALLEST_LARGE_OBJECT;
}

static gboolean
is_large_binary(const SaType *from, const SaType *to)
{
    if (from->base != SA_BINARY || to->base != SA_BINARY)
        return FALSE;
    return from->length == SA_UNBOUNDED && to->length >= SMALLEST_LARGE_OBJECT;
}

static gboolean
is_three_byte_charset(const SaType *from G_GNUC_UNUSED, const SaType *to)
{
    if (to->base != SA_STRING)
        return FALSE;
    const SaCharset *charset = sa_charset_find(to->charset);
    return charset->whole && charset->widths[SA_CHAR_BMP] > 0 && charset->widths[SA_CHAR_ASTRAL] == 0;
}

static gboolean
is_whole_seconds(const SaType *from G_GNUC_UNUSED, const SaType *to)
{
    if (to->base != SA_TIMESTAMP && to->base != SA_TIME && to->base != SA_DURATION)
        return FALSE;
    return to->scale == 0;
}

static gboolean
is_char_padding(const SaType *from, const SaType *to)
{
    return from->base == SA_STRING && to->base == SA_STRING;
}

typedef struct {
    SaHabit habit;
    SaCause cause;
    gboolean (*explains)(const SaType *from, const SaType *to); /* NULL if it is no habit of types. */
    const char *name;
    const char *reason;
} Habit;

/* Users type these names: add new ones, never rename. */
static const Habit known_habits[] = {
    { SA_HABIT_UNSIGNED_TO_SIGNED, SA_CAUSE_RANGE, is_unsigned_to_signed, "unsigned-to-signed",
      "No value is expected in the upper half of the unsigned range." },
    { SA_HABIT_SIGNED_TO_UNSIGNED, SA_CAUSE_RANGE, is_signed_to_unsigned, "signed-to-unsigned",
      "No negative value is expected." },
    { SA_HABIT_TEXT_TO_VARCHAR, SA_CAUSE_LENGTH, is_text_to_varchar, "text-to-varchar",
      "No text is expected to have more characters than the target holds." },
    { SA_HABIT_LARGE_TEXT, SA_CAUSE_LENGTH, is_large_text, "large-text",
      "No text is expected to have more bytes than the target holds." },
    { SA_HABIT_LARGE_BINARY, SA_CAUSE_LENGTH, is_large_binary, "large-binary",
      "No binary value is expected to be longer than the target holds." },
    { SA_HABIT_THREE_BYTE_CHARSET, SA_CAUSE_CHARSET, is_three_byte_charset, "3-byte-charset",
      "No character of four bytes, such as an emoji, is expected." },
    { SA_HABIT_WHOLE_SECONDS, SA_CAUSE_FRACTION, is_whole_seconds, "whole-seconds",
      "Fractions of a second may be lost." },
    { SA_HABIT_CHAR_PADDING, SA_CAUSE_PADDING, is_char_padding, "char-padding",
      "Trailing spaces may be added or lost." },
    { SA_HABIT_TRAILING_SPACES, SA_N_CAUSES, NULL, "trailing-spaces",
      "No two keys are expected to differ only in trailing spaces." },
};

/* Between two databases of one engine, every difference is one that someone made. */
static gboolean
crosses_engines(const SaPair *pair)
{
    if (!pair || !pair->source || !pair->target)
        return FALSE;
    if (pair->source->columns->len == 0 || pair->target->columns->len == 0)
        return FALSE;
    const SaColumn *source = pair->source->columns->pdata[0];
    const SaColumn *target = pair->target->columns->pdata[0];
    return !g_str_equal(source->type->dialect->engine, target->type->dialect->engine);
}

static guint
habits_of_types(const SaFinding *finding)
{
    const SaVerdict *verdict = finding->verdict;
    const SaType *declared = finding->difference.source.column->type;
    guint habits = 0;
    guint unexplained = verdict->causes;

    /* A check that lets in some negative numbers shows that they are meant. */
    if (g_strcmp0(verdict->from->min, declared->min) != 0 && !is_unsigned(verdict->from))
        return 0;
    for (gsize i = 0; i < G_N_ELEMENTS(known_habits); i++) {
        const Habit *known = &known_habits[i];
        const guint cause = 1U << known->cause;

        if (unexplained & cause && known->explains(verdict->from, verdict->to)) {
            habits |= known->habit;
            unexplained &= ~cause;
        }
    }
    return unexplained ? 0 : habits;
}

guint
sa_habits_of(const SaFinding *finding)
{
    if (finding->rows_unfit > 0 || !finding->cause)
        return 0;
    if (!crosses_engines(finding->difference.pair))
        return 0;
    if (finding->rule == SA_RULE_TYPE_MISMATCH)
        return habits_of_types(finding);
    if (g_str_has_suffix(finding->cause, " ignores trailing spaces"))
        return SA_HABIT_TRAILING_SPACES;
    return 0;
}

const char *
sa_habits_name(SaArena *arena, guint habits)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (gsize i = 0; i < G_N_ELEMENTS(known_habits); i++)
        if (habits & known_habits[i].habit)
            g_ptr_array_add(names, (gpointer)known_habits[i].name);
    return sa_list_join(arena, names, "+");
}

guint
sa_habits_causes(guint habits)
{
    guint causes = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(known_habits); i++)
        if (habits & known_habits[i].habit && known_habits[i].explains)
            causes |= 1U << known_habits[i].cause;
    return causes;
}

const char *
sa_habits_reason(SaArena *arena, guint habits)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();

    for (gsize i = 0; i < G_N_ELEMENTS(known_habits); i++)
        if (habits & known_habits[i].habit)
            g_ptr_array_add(reasons, (gpointer)known_habits[i].reason);
    return sa_list_join(arena, reasons, " ");
}
