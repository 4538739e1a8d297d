/* The type of an expression: wide enough for whatever its arguments hold. */
#include "flows/stage.h"

#include "types/decimal.h"
#include "types/type.h"

enum {
    DIGITS_OF_A_ROW_COUNT = 19,
};

/* The literal NULL, which any function takes. */
static const SaType null_type = { SA_UNKNOWN, .neutral = "null" };

typedef struct {
    SaStage *stage;
    SaFormat *input;
    const SaTerm *term;
} Typing;

static const SaType *
keep(const Typing *typing, SaType *type)
{
    return sa_lattice_keep(typing->stage->audit->lattice, type);
}

static gboolean
is_text(const SaType *type)
{
    return type->base == SA_STRING || type->base == SA_ENUM || type->base == SA_SET;
}

static gboolean
is_numeric(const SaType *type)
{
    return sa_type_is_number(type) || type->base == SA_YEAR;
}

static gboolean
is_boolean(const SaType *type)
{
    return type->base == SA_BOOLEAN || type->traits & SA_MEANS_BOOLEAN ||
           (type->base == SA_BITFIELD && type->length == 1);
}

/* A string that is written out may stand for a value of any kind but numbers and booleans, as in SQL. */
static gboolean
compares_with(const SaType *type, const SaExpression *expression, const SaType *other)
{
    const gboolean is_written = !expression->function && !expression->field && type->base == SA_STRING;

    return sa_lattice_same_kind(type, other) || (is_text(type) && is_text(other)) ||
           (is_numeric(type) && is_numeric(other)) || (is_boolean(type) && is_boolean(other)) ||
           (is_written && !sa_type_is_number(other) && other->base != SA_BOOLEAN);
}

/* NULL if the type will do; else what would. */
static const char *
wanted_instead(SaTakes takes, const SaType *type)
{
    switch (takes) {
    case SA_TAKES_BOOLEAN:
        return is_boolean(type) ? NULL : "a boolean";
    case SA_TAKES_NUMBER:
        return is_numeric(type) ? NULL : "a number";
    case SA_TAKES_TEXT:
        return is_text(type) ? NULL : "text";
    case SA_TAKES_TEXT_OR_NUMBER:
        return is_text(type) || is_numeric(type) ? NULL : "text or a number";
    case SA_TAKES_CASTABLE:
        return is_text(type) || is_numeric(type) || is_boolean(type) || type->base == SA_BITFIELD
                   ? NULL
                   : "text, a number or a boolean";
    case SA_TAKES_DATE:
        return is_text(type) || is_numeric(type) || type->base == SA_DATE || type->base == SA_TIMESTAMP
                   ? NULL
                   : "a date, a timestamp, text or a number";
    default:
        return NULL;
    }
}

static gboolean
refuse(const Typing *typing, const char *taker, const char *wanted, const SaExpression *argument, const char *actual)
{
    SaArena *arena = typing->stage->audit->arena;
    const char *field = argument ? argument->field : NULL;
    const SaFinding like = { SA_RULE_FUNCTION_ARGUMENT,
                             .column = field ? field : typing->term->name,
                             .expected = wanted,
                             actual,
                             .identity = sa_arena_printf(arena, "%s\n%s", taker, actual),
                             .place = typing->term->place };

    sa_stage_find(typing->stage, like, "%s takes %s, not %s%s%s%s, in: %s", taker, sa_shorten(arena, wanted),
                  field ? field : "", field ? " (" : "", sa_shorten(arena, actual), field ? ")" : "",
                  sa_shorten(arena, typing->term->text));
    return FALSE;
}

static gboolean
is_condition(const SaExpression *call, guint position)
{
    return call->function->first == SA_TAKES_CASES && position % 2 == 0 && position + 1 < call->arguments->len;
}

static gboolean
check_arguments(const Typing *typing, const SaExpression *call, const SaType *const *types)
{
    const SaFunction *function = call->function;
    const guint count = call->arguments->len;
    SaArena *arena = typing->stage->audit->arena;
    int model = -1;

    if (count < function->least || count > function->most)
        return refuse(typing, function->name,
                      sa_arena_printf(
                          arena, "%s%s",
                          function->least == function->most ? ""
                          : count < function->least         ? "at least "
                                                            : "at most ",
                          sa_count_text(arena, count < function->least ? function->least : function->most, "argument")),
                      NULL, sa_count_text(arena, count, ""));
    for (guint i = 0; i < count; i++) {
        const SaTakes takes = is_condition(call, i) ? SA_TAKES_BOOLEAN : i ? function->rest : function->first;
        const SaExpression *argument = call->arguments->pdata[i];

        if (!types[i] || types[i] == &null_type)
            continue;
        if (wanted_instead(takes, types[i]))
            return refuse(typing, function->name, wanted_instead(takes, types[i]), argument, types[i]->neutral);
        if (takes < SA_TAKES_ALIKE)
            continue;
        if (model >= 0 && !compares_with(types[i], argument, types[model]) &&
            !compares_with(types[model], call->arguments->pdata[model], types[i]))
            return refuse(typing, function->name,
                          sa_arena_printf(arena, "values of one kind, here %s", types[model]->neutral), argument,
                          types[i]->neutral);
        model = model < 0 ? (int)i : model;
    }
    return TRUE;
}

static const SaType *
common_type(const Typing *typing, const SaExpression *call, const SaType *const *types)
{
    const SaType *common = &null_type;

    for (guint i = 0; i < call->arguments->len; i++) {
        const SaExpression *argument = call->arguments->pdata[i];

        if (is_condition(call, i) || types[i] == &null_type)
            continue;
        g_assert(types[i]);
        const SaType *joined =
            common == &null_type ? types[i] : sa_lattice_join(typing->stage->audit->lattice, common, types[i]);
        if (!joined &&
            (is_text(common) || is_text(types[i]))) /* Labels and text are text; else the text is a literal. */
            joined = is_text(common) && is_text(types[i])
                         ? keep(typing, sa_type_new(common->traits & SA_HOLDS_NUL, "string"))
                     : is_text(common) ? types[i]
                                       : common;
        if (!joined) {
            refuse(
                typing, call->function->name,
                sa_arena_printf(typing->stage->audit->arena, "results that one type holds, here %s", common->neutral),
                argument, types[i]->neutral);
            return NULL;
        }
        common = joined;
    }
    return common;
}

/* The most characters that a value takes as text. */
static gint64
text_length(const SaType *type)
{
    static const int lengths[SA_ARRAY + 1] = {
        [SA_BOOLEAN] = 5, [SA_FLOAT] = 24,    [SA_DATE] = 13, [SA_TIMESTAMP] = 44,
        [SA_TIME] = 27,   [SA_DURATION] = 20, [SA_YEAR] = 4,  [SA_UUID] = 36
    };
    gint64 longest = 0;

    if (type->base == SA_STRING)
        return sa_string_characters(type);
    if ((type->base == SA_INTEGER || type->base == SA_DECIMAL) && type->max)
        return MAX(g_utf8_strlen(type->min, -1), g_utf8_strlen(type->max, -1));
    SA_EACH(const char, label, is_text(type) ? type->labels : NULL)
        longest =
            type->base == SA_SET ? longest + g_utf8_strlen(label, -1) + 1 : MAX(longest, g_utf8_strlen(label, -1));
    return is_text(type) || type == &null_type ? longest : lengths[type->base] ? lengths[type->base] : SA_UNBOUNDED;
}

static const SaType *
text_type(const Typing *typing, const SaExpression *call, const SaType *const *types)
{
    const gboolean has_format = call->function->rest == SA_TAKES_TEXT && call->arguments->len > 1;
    gint64 length = has_format ? SA_UNBOUNDED : 0;
    gboolean is_ascii = !has_format;
    guint traits = 0;

    if (call->arguments->len == 1 && types[0]->base == SA_STRING)
        return types[0];
    for (guint i = 0; i < call->arguments->len; i++) {
        const SaType *type = types[i];

        length += text_length(type);
        is_ascii =
            is_ascii && (is_text(type) ? g_strcmp0(type->charset, "ascii") == 0 : text_length(type) != SA_UNBOUNDED);
        traits |= type->traits & (type->base == SA_STRING ? SA_HOLDS_NUL | SA_HOLDS_HUGE : SA_HOLDS_HUGE);
    }
    return keep(typing, length >= SA_UNBOUNDED
                            ? sa_type_new(traits, "string")
                            : sa_type_new(traits, "string(%d) %s", (int)length, is_ascii ? "ascii" : "utf8"));
}

/* Exact numbers keep every digit. One float among them makes a float. */
static const SaType *
number_type(const Typing *typing, const SaExpression *call, const SaType *const *types)
{
    const SaGives gives = call->function->gives;
    gboolean is_float = FALSE, is_bounded = gives != SA_GIVES_QUOTIENT;
    gint64 whole = 0, scale = 0;
    guint traits = 0;

    for (guint i = 0; i < call->arguments->len; i++) {
        const SaType *type = types[i];
        const int digits = type->max ? MAX(sa_decimal_magnitude(type->max), 0) : type->base == SA_YEAR ? 4 : 0;

        traits |= type->traits & (SA_HOLDS_NAN | SA_HOLDS_INFINITY);
        is_float = is_float || type->base == SA_FLOAT;
        is_bounded = is_bounded && (type->max || !sa_type_is_number(type));
        whole = gives == SA_GIVES_PRODUCT ? whole + digits : MAX(whole, digits);
        scale = gives == SA_GIVES_PRODUCT ? scale + MAX(type->scale, 0) : MAX(scale, type->scale);
    }
    for (guint terms = call->arguments->len - 1; gives == SA_GIVES_ADDITION && terms; terms /= 10)
        whole++;
    whole += gives == SA_GIVES_SUM ? DIGITS_OF_A_ROW_COUNT : 0;
    if (is_float || !is_bounded || whole + scale > 1000)
        return keep(typing, sa_type_new(traits, "%s", is_float ? "float64" : "decimal"));
    return keep(typing, sa_type_new(traits, "decimal(%d,%d)", (int)MAX(whole + scale, 1), (int)scale));
}

/* TO_DECIMAL(x), or with its precision and scale written out. */
static const SaType *
decimal_type(const Typing *typing, const SaExpression *call, const SaType *first)
{
    const char *digits[] = { NULL, "0" };

    for (guint i = 1; i < call->arguments->len; i++)
        digits[i - 1] = ((const SaExpression *)call->arguments->pdata[i])->literal;
    if (call->arguments->len == 1)
        return first->base == SA_DECIMAL ? first
                                         : keep(typing, first->bits && first->base == SA_INTEGER
                                                            ? sa_type_new(0, "decimal(%d,0)", first->precision)
                                                            : sa_type_new(0, "decimal"));
    const SaType *type =
        digits[0] && digits[1] ? keep(typing, sa_type_new(0, "decimal(%s,%s)", digits[0], digits[1])) : NULL;
    if (!type)
        refuse(typing, call->function->name, "a precision and a scale that are written out", NULL, "these");
    return type;
}

static const SaType *
result_type(const Typing *typing, const SaExpression *call, const SaType *const *types)
{
    switch (call->function->gives) {
    case SA_GIVES_FIXED:
        return keep(typing, sa_type_new(0, "%s", call->function->type));
    case SA_GIVES_FIRST:
        return types[0];
    case SA_GIVES_COMMON:
        return common_type(typing, call, types);
    case SA_GIVES_CAST:
        return call->type;
    case SA_GIVES_TEXT:
        return text_type(typing, call, types);
    case SA_GIVES_DECIMAL:
        return decimal_type(typing, call, types[0]);
    default:
        return number_type(typing, call, types);
    }
}

static const SaType *
type_of(const Typing *typing, const SaExpression *expression)
{
    if (expression->field) {
        const SaField *field = sa_stage_field(typing->stage, typing->input, typing->term->place, expression->field);

        return field ? field->type : NULL;
    }
    if (!expression->function)
        return expression->type ? expression->type : &null_type;
    g_autofree const SaType **types = g_new0(const SaType *, expression->arguments->len + 1);
    gboolean is_open = FALSE;
    for (guint i = 0; i < expression->arguments->len; i++) {
        types[i] = type_of(typing, expression->arguments->pdata[i]);
        is_open = is_open || !types[i];
    }
    return check_arguments(typing, expression, types) && !is_open ? result_type(typing, expression, types) : NULL;
}

const SaType *
sa_expression_type(SaStage *stage, SaFormat *input, const SaTerm *term)
{
    const Typing typing = { stage, input, term };
    const SaType *type = type_of(&typing, term->expression);

    if (type && type != &null_type && term->is_condition && !is_boolean(type))
        refuse(&typing, "where", "a boolean", term->expression, type->neutral);
    return type == &null_type ? NULL : type;
}
