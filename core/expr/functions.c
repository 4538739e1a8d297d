/* The functions and operators that every engine computes alike. They help to find witnesses, and prove nothing. */
#include "expr/formula.h"

#include <string.h>

enum {
    DAYS_IN_THE_YEAR_0 = 365, /* to_days() counts them. */
};

static const SaValue unknown = { .state = SA_VALUE_UNKNOWN };

/* Beyond 32 bits, a server may refuse the row for an overflow and not for the check. */
static SaValue
unless_too_large(mpq_srcptr number)
{
    if (mpq_cmp_si(number, G_MAXINT32, 1) > 0 || mpq_cmp_si(number, -G_MAXINT32, 1) < 0)
        return unknown;
    return sa_value_of_number(number);
}

static SaValue
fold_left(SaArena *arena, const SaFormula *call, const SaValue *arguments,
          void (*apply)(mpq_ptr, mpq_srcptr, mpq_srcptr))
{
    const SaType *type = call->column.type;
    mpq_ptr result = sa_number_new(arena);

    if (type && (type->base == SA_FLOAT || (type->base == SA_INTEGER && type->bits < 32)))
        return unknown; /* Those round, or overflow sooner. */
    mpq_set(result, arguments[0].number);
    for (guint i = 1; i < call->arguments->len; i++)
        apply(result, result, arguments[i].number);
    if (mpq_sgn(result) < 0 && type && g_strcmp0(type->min, "0") == 0)
        return unknown; /* So does an unsigned number. */
    return unless_too_large(result);
}

static SaValue
add(SaArena *arena, const SaFormula *call, const SaValue *arguments)
{
    return fold_left(arena, call, arguments, mpq_add);
}

static SaValue
subtract(SaArena *arena, const SaFormula *call, const SaValue *arguments)
{
    return fold_left(arena, call, arguments, mpq_sub);
}

static SaValue
multiply(SaArena *arena, const SaFormula *call, const SaValue *arguments)
{
    return fold_left(arena, call, arguments, mpq_mul);
}

static gboolean
is_whole(mpq_srcptr number)
{
    return mpz_cmp_ui(mpq_denref(number), 1) == 0;
}

static SaValue
modulo(SaArena *arena, const SaFormula *call G_GNUC_UNUSED, const SaValue *arguments)
{
    mpq_ptr result = sa_number_new(arena);

    if (!is_whole(arguments[0].number) || !is_whole(arguments[1].number) || mpq_sgn(arguments[1].number) == 0)
        return unknown;
    mpz_tdiv_r(mpq_numref(result), mpq_numref(arguments[0].number), mpq_numref(arguments[1].number));
    return sa_value_of_number(result);
}

static SaValue
absolute(SaArena *arena, const SaFormula *call G_GNUC_UNUSED, const SaValue *arguments)
{
    mpq_ptr result = sa_number_new(arena);

    mpq_abs(result, arguments[0].number);
    return unless_too_large(result);
}

static guint32
day_number(const SaValue *moment)
{
    return (guint32)(mpq_get_d(moment->number) / SA_SECONDS_A_DAY) + 1;
}

static SaValue
year(SaArena *arena, const SaFormula *call G_GNUC_UNUSED, const SaValue *arguments)
{
    GDate date = { 0 };

    g_date_set_julian(&date, day_number(&arguments[0]));
    return sa_value_of_count(arena, MIN(g_date_get_year(&date), 9999));
}

static SaValue
to_days(SaArena *arena, const SaFormula *call G_GNUC_UNUSED, const SaValue *arguments)
{
    return sa_value_of_count(arena, day_number(&arguments[0]) + DAYS_IN_THE_YEAR_0);
}

/* NULL unless it is ASCII, as engines and locales differ over other letters. */
static const char *
plain_text(SaArena *arena, const SaValue *value)
{
    const char *text = sa_value_spell_text(arena, value);

    return text && g_str_is_ascii(text) ? text : NULL;
}

static SaValue
lower(SaArena *arena, const SaFormula *call G_GNUC_UNUSED, const SaValue *arguments)
{
    const char *text = plain_text(arena, &arguments[0]);

    return text ? sa_value_of_text(sa_arena_take(arena, g_ascii_strdown(text, -1))) : unknown;
}

static SaValue
upper(SaArena *arena, const SaFormula *call G_GNUC_UNUSED, const SaValue *arguments)
{
    const char *text = plain_text(arena, &arguments[0]);

    return text ? sa_value_of_text(sa_arena_take(arena, g_ascii_strup(text, -1))) : unknown;
}

static SaValue
trim(SaArena *arena, const SaFormula *call G_GNUC_UNUSED, const SaValue *arguments)
{
    const char *text = plain_text(arena, &arguments[0]);

    if (!text)
        return unknown;
    return sa_value_of_text(
        sa_arena_take(arena, sa_text_fold(text + strspn(text, " "), &(SaTextRules){ .ignores_padding = TRUE })));
}

static SaValue
like(SaArena *arena, const SaFormula *call, const SaValue *arguments)
{
    const SaTextRules rules = { .ignores_case = call->column.rules.ignores_case };
    const char *text = plain_text(arena, &arguments[0]);
    const char *pattern = plain_text(arena, &arguments[1]);

    if (!text || !pattern || strpbrk(pattern, "\\*?") || (call->column.type && call->column.type->fixed))
        return unknown;
    g_autofree char *folded = sa_text_fold(text, &rules);
    g_autofree char *glob = sa_text_fold(pattern, &rules);

    g_strdelimit(glob, "%", '*');
    g_strdelimit(glob, "_", '?');
    return sa_value_of_count(arena, g_pattern_match_simple(glob, folded));
}

static const SaComputable computables[] = {
    { "+", SA_SORT_NUMBER, SA_SORT_NUMBER, 2, G_MAXUINT, add },
    { "-", SA_SORT_NUMBER, SA_SORT_NUMBER, 2, G_MAXUINT, subtract },
    { "*", SA_SORT_NUMBER, SA_SORT_NUMBER, 2, G_MAXUINT, multiply },
    { "%", SA_SORT_NUMBER, SA_SORT_NUMBER, 2, 2, modulo },
    { "mod", SA_SORT_NUMBER, SA_SORT_NUMBER, 2, 2, modulo },
    { "abs", SA_SORT_NUMBER, SA_SORT_NUMBER, 1, 1, absolute },
    { "year", SA_SORT_MOMENT, SA_SORT_NUMBER, 1, 1, year },
    { "to_days", SA_SORT_MOMENT, SA_SORT_NUMBER, 1, 1, to_days },
    { "lower", SA_SORT_TEXT, SA_SORT_TEXT, 1, 1, lower },
    { "upper", SA_SORT_TEXT, SA_SORT_TEXT, 1, 1, upper },
    { "trim", SA_SORT_TEXT, SA_SORT_TEXT, 1, 1, trim },
    { "like", SA_SORT_TEXT, SA_SORT_NUMBER, 2, 2, like },
};

const SaComputable *
sa_computable_find(const char *name, guint arguments)
{
    for (gsize i = 0; i < G_N_ELEMENTS(computables); i++) {
        const SaComputable *computable = &computables[i];

        if (g_str_equal(computable->name, name) && arguments >= computable->least_arguments &&
            arguments <= computable->most_arguments)
            return computable;
    }
    return NULL;
}
