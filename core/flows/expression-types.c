#include "flows/expression-types.h"

#include "expr/node.h"
#include "flows/value-types.h"
#include "types/type.h"

typedef struct {
    SaStage *stage;
    SaArena *arena;
    SaLattice *lattice;
    SaFormat *input;
    const SaTerm *term;
} Typing;

/* A function or an operator, with its arguments. */
typedef struct {
    const SaFunction *function;
    const SaExpr *expression;
    guint count;
    const SaType **types; /* Of the arguments; NULL where one is open. */
} Call;

static const SaExpr *
argument_of(const Call *call, guint position)
{
    return sa_expr_argument(call->expression, position);
}

/* The argument may be NULL. */
static void
report_argument(const Typing *typing, const char *function, const char *wanted, const SaExpr *argument,
                const char *actual)
{
    SaFinding finding = {
        .rule = SA_RULE_FUNCTION_ARGUMENT,
        .column = typing->term->name,
        .expected = wanted,
        .actual = actual,
        .identity = sa_arena_printf(typing->arena, "%s\n%s", function, actual),
        .place = typing->term->place,
    };
    const char *given = sa_shorten(typing->arena, actual);

    if (argument && argument->kind == SA_EXPR_COLUMN) {
        finding.column = argument->text;
        given = sa_arena_printf(typing->arena, "%s (%s)", argument->text, given);
    }
    sa_stage_report(typing->stage, finding, "%s takes %s, not %s, in: %s", function, sa_shorten(typing->arena, wanted),
                    given, sa_shorten(typing->arena, typing->term->text));
}

/* Arguments */

static gboolean
check_argument_count(const Typing *typing, const Call *call)
{
    const SaFunction *function = call->function;
    const gboolean too_few = call->count < function->min_arguments;

    if (!too_few && call->count <= function->max_arguments)
        return TRUE;
    const guint limit = too_few ? function->min_arguments : function->max_arguments;
    const char *wanted = sa_count_text(typing->arena, limit, "argument");
    if (function->min_arguments != function->max_arguments)
        wanted = sa_arena_printf(typing->arena, "%s %s", too_few ? "at least" : "at most", wanted);
    report_argument(typing, function->name, wanted, NULL, sa_count_text(typing->arena, call->count, ""));
    return FALSE;
}

static gboolean
is_case_condition(const Call *call, guint position)
{
    return call->function->first == SA_TAKES_CASES && position % 2 == 0 && position + 1 < call->count;
}

static SaTakes
takes_at(const Call *call, guint position)
{
    if (is_case_condition(call, position))
        return SA_TAKES_BOOLEAN;
    return position == 0 ? call->function->first : call->function->rest;
}

/* NULL if the type will do; else what would. */
static const char *
wanted_instead(SaTakes takes, const SaType *type)
{
    const gboolean is_text_or_number = sa_value_is_text(type) || sa_value_is_number(type);

    switch (takes) {
    case SA_TAKES_BOOLEAN:
        return sa_value_is_boolean(type) ? NULL : "a boolean";
    case SA_TAKES_NUMBER:
        return sa_value_is_number(type) ? NULL : "a number";
    case SA_TAKES_TEXT:
        return sa_value_is_text(type) ? NULL : "text";
    case SA_TAKES_TEXT_OR_NUMBER:
        return is_text_or_number ? NULL : "text or a number";
    case SA_TAKES_CASTABLE:
        if (is_text_or_number || sa_value_is_boolean(type) || type->base == SA_BITFIELD)
            return NULL;
        return "text, a number or a boolean";
    case SA_TAKES_DATE:
        if (is_text_or_number || type->base == SA_DATE || type->base == SA_TIMESTAMP)
            return NULL;
        return "a date, a timestamp, text or a number";
    default:
        return NULL;
    }
}

/* As in SQL, a string literal may stand for a value of any kind but numbers and booleans. */
static gboolean
is_literal_for(const SaExpr *expression, const SaType *type)
{
    return expression->kind == SA_EXPR_STRING && !sa_type_is_number(type) && type->base != SA_BOOLEAN;
}

static gboolean
are_comparable(const Call *call, guint first, guint second)
{
    const SaType *a = call->types[first];
    const SaType *b = call->types[second];

    if (sa_lattice_same_kind(a, b) || sa_lattice_same_kind(b, a))
        return TRUE;
    if (sa_value_is_text(a) && sa_value_is_text(b))
        return TRUE;
    if (sa_value_is_number(a) && sa_value_is_number(b))
        return TRUE;
    if (sa_value_is_boolean(a) && sa_value_is_boolean(b))
        return TRUE;
    return is_literal_for(argument_of(call, first), b) || is_literal_for(argument_of(call, second), a);
}

static gboolean
check_argument_types(const Typing *typing, const Call *call)
{
    const guint none = G_MAXUINT;
    guint first_compared = none;

    for (guint i = 0; i < call->count; i++) {
        const SaType *type = call->types[i];
        const SaTakes takes = takes_at(call, i);

        if (!type || type == &sa_null_type)
            continue;
        const char *wanted = wanted_instead(takes, type);
        if (takes == SA_TAKES_ALIKE || takes == SA_TAKES_CASES) {
            if (first_compared == none)
                first_compared = i;
            else if (!are_comparable(call, first_compared, i))
                wanted =
                    sa_arena_printf(typing->arena, "values of one kind, here %s", call->types[first_compared]->neutral);
        }
        if (wanted) {
            report_argument(typing, call->function->name, wanted, argument_of(call, i), type->neutral);
            return FALSE;
        }
    }
    return TRUE;
}

/* Results */

/* NULL if no type holds both. */
static const SaType *
join_results(const Typing *typing, const SaType *a, const SaType *b)
{
    if (a == &sa_null_type)
        return b;
    const SaType *joined = sa_lattice_join(typing->lattice, a, b);
    if (joined)
        return joined;
    if (sa_value_is_text(a) && sa_value_is_text(b))
        return sa_lattice_keep(typing->lattice, sa_type_new((a->traits | b->traits) & SA_HOLDS_NUL, "string"));
    /* Text beside another kind passed the check of arguments only as a literal of that kind. */
    if (sa_value_is_text(a))
        return b;
    if (sa_value_is_text(b))
        return a;
    return NULL;
}

static const SaType *
common_type(const Typing *typing, const Call *call)
{
    const SaType *common = &sa_null_type;

    for (guint i = 0; i < call->count; i++) {
        const SaType *type = call->types[i];

        if (is_case_condition(call, i) || type == &sa_null_type)
            continue;
        g_assert(type);
        const SaType *joined = join_results(typing, common, type);
        if (!joined) {
            const char *wanted =
                sa_arena_printf(typing->arena, "results that one type holds, here %s", common->neutral);

            report_argument(typing, call->function->name, wanted, argument_of(call, i), type->neutral);
            return NULL;
        }
        common = joined;
    }
    return common;
}

/* TO_DECIMAL(x). */
static const SaType *
implied_decimal_type(const Typing *typing, const SaType *from)
{
    if (from->base == SA_DECIMAL)
        return from;
    if (from->base == SA_INTEGER && from->bits > 0)
        return sa_lattice_keep(typing->lattice, sa_type_new(0, "decimal(%d,0)", from->precision));
    return sa_lattice_keep(typing->lattice, sa_type_new(0, "decimal"));
}

/* TO_DECIMAL(x, precision), or TO_DECIMAL(x, precision, scale). */
static const SaType *
written_decimal_type(const Typing *typing, const Call *call)
{
    static const SaExpr zero = { .kind = SA_EXPR_NUMBER, .text = "0" };
    const SaExpr *precision = argument_of(call, 1);
    const SaExpr *scale = call->count > 2 ? argument_of(call, 2) : &zero;
    const SaType *type = NULL;

    if (precision->kind == SA_EXPR_NUMBER && scale->kind == SA_EXPR_NUMBER)
        type = sa_lattice_keep(typing->lattice, sa_type_new(0, "decimal(%s,%s)", precision->text, scale->text));
    if (!type)
        report_argument(typing, call->function->name, "a precision and a scale that are written out", NULL, "these");
    return type;
}

static const SaType *
result_type(const Typing *typing, const Call *call)
{
    const SaFunction *function = call->function;
    const gboolean has_format = function->rest == SA_TAKES_TEXT && call->count > 1;

    switch (function->gives) {
    case SA_GIVES_FIXED:
        return sa_lattice_keep(typing->lattice, sa_type_new(0, "%s", function->type));
    case SA_GIVES_FIRST:
        return call->types[0];
    case SA_GIVES_COMMON:
        return common_type(typing, call);
    case SA_GIVES_CAST:
        return sa_arena_own(typing->arena, sa_type_read(call->expression->text, NULL), (GDestroyNotify)sa_type_free);
    case SA_GIVES_TEXT:
        return sa_concatenation_type(typing->lattice, call->types, call->count, has_format);
    case SA_GIVES_DECIMAL:
        if (call->count == 1)
            return implied_decimal_type(typing, call->types[0]);
        return written_decimal_type(typing, call);
    default:
        return sa_arithmetic_type(typing->lattice, function->gives, call->types, call->count);
    }
}

static const SaType *
type_of(const Typing *typing, const SaExpr *expression)
{
    if (expression->kind == SA_EXPR_COLUMN) {
        const SaField *field = sa_stage_need_field(typing->stage, typing->input, typing->term->place, expression->text);

        return field ? field->type : NULL;
    }
    const SaFunction *function = sa_function_of(expression);
    if (!function)
        return sa_literal_type(typing->lattice, expression);

    const guint count = sa_expr_count_arguments(expression);
    g_autofree const SaType **types = g_new0(const SaType *, count + 1);
    gboolean is_open = FALSE;
    for (guint i = 0; i < count; i++) {
        types[i] = type_of(typing, sa_expr_argument(expression, i));
        if (!types[i])
            is_open = TRUE;
    }
    const Call call = { .function = function, .expression = expression, .count = count, .types = types };
    if (!check_argument_count(typing, &call))
        return NULL;
    if (!check_argument_types(typing, &call))
        return NULL;
    return is_open ? NULL : result_type(typing, &call);
}

const SaType *
sa_expression_type(SaStage *stage, SaFormat *input, const SaTerm *term)
{
    const Typing typing = {
        .stage = stage,
        .arena = stage->audit->arena,
        .lattice = stage->audit->lattice,
        .input = input,
        .term = term,
    };
    const SaType *type = type_of(&typing, term->expression);

    if (!type || type == &sa_null_type)
        return NULL;
    if (term->is_condition && !sa_value_is_boolean(type))
        report_argument(&typing, "where", "a boolean", term->expression, type->neutral);
    return type;
}
