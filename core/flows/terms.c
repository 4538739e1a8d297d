/* A recursive-descent parser. From the loosest: OR, AND, NOT, comparisons, + - ||, * /, signs. */
#include "flows/terms.h"

#include "base/text.h"
#include "base/tree.h"
#include "config/ini.h"
#include "types/decimal.h"
#include "types/type.h"

#include <string.h>

typedef struct {
    SaArena *arena;
    const char *at;
    guint depth;
    gboolean may_aggregate;
    GError *error;
} Parser;

static const char *const keywords[] = { "AND",  "OR",  "NOT", "AS", "CASE", "WHEN",    "THEN",
                                        "ELSE", "END", "IS",  "IN", "LIKE", "BETWEEN", NULL };

static gsize
word_length(const char *at)
{
    gsize length = 0;

    while (g_ascii_isalnum(at[length]) || at[length] == '_' || at[length] == '$' || (guchar)at[length] >= 0x80)
        length++;
    return length;
}

static void
advance(Parser *parser, gsize length)
{
    parser->at += length;
    parser->at += strspn(parser->at, " \t");
}

/* Takes a symbol, or a whole word in any case. */
static gboolean
take(Parser *parser, const char *token)
{
    const gsize length = strlen(token);

    if (parser->error || g_ascii_strncasecmp(parser->at, token, length) != 0 ||
        (word_length(token) && word_length(parser->at) != length))
        return FALSE;
    advance(parser, length);
    return TRUE;
}

static gpointer
expected(Parser *parser, const char *what)
{
    if (!parser->error && *parser->at)
        sa_fail(&parser->error, "expected %s before '%s'", what, sa_shorten(parser->arena, parser->at));
    else if (!parser->error)
        sa_fail(&parser->error, "expected %s at the end", what);
    return NULL;
}

static void
need(Parser *parser, const char *token)
{
    if (!take(parser, token))
        expected(parser, token);
}

static gboolean
check_depth(Parser *parser, guint depth)
{
    if (depth > SA_DEPTH_LIMIT && !parser->error)
        sa_fail(&parser->error, "the expression nests deeper than the limit of %d", SA_DEPTH_LIMIT);
    return !parser->error;
}

static SaExpression *
add_argument(Parser *parser, SaExpression *call, SaExpression *argument)
{
    if (argument) {
        g_ptr_array_add(call->arguments, argument);
        call->depth = MAX(call->depth, argument->depth + 1);
        check_depth(parser, call->depth);
    }
    return call;
}

static SaExpression *
new_call(Parser *parser, const char *name, SaExpression *first)
{
    SaExpression *call = sa_arena_make(parser->arena, SaExpression, 1);

    call->function = sa_function_find(name);
    call->arguments = sa_arena_list(parser->arena);
    return add_argument(parser, call, first);
}

static SaExpression *
new_literal(Parser *parser, SaType *type)
{
    SaExpression *literal = sa_arena_make(parser->arena, SaExpression, 1);

    literal->type = sa_arena_own(parser->arena, type, (GDestroyNotify)sa_type_free);
    return literal;
}

static const char *
read_quoted(Parser *parser)
{
    const char *text = sa_arena_take(parser->arena, sa_read_quoted(&parser->at, FALSE));

    advance(parser, 0);
    return text ? text : expected(parser, "a closing quote for the one");
}

static const char *
read_name(Parser *parser)
{
    const gsize length = word_length(parser->at);
    const char *word = sa_arena_text_len(parser->arena, parser->at, length);

    if (*parser->at == '"' || *parser->at == '`')
        return read_quoted(parser);
    if (!length || sa_word_find(keywords, word) >= 0)
        return expected(parser, "a name or a value");
    advance(parser, length);
    return word;
}

static SaExpression *
read_number(Parser *parser)
{
    const char *end = parser->at + strspn(parser->at, G_CSET_DIGITS ".");
    const gboolean is_float = *end == 'e' || *end == 'E';

    end += is_float ? 1 + (end[1] == '-' || end[1] == '+') : 0;
    end += word_length(end);
    const char *digits =
        sa_arena_printf(parser->arena, "%s%.*s", *parser->at == '.' ? "0" : "", (int)(end - parser->at), parser->at);
    const int scale = strchr(digits, '.') ? (int)strlen(strchr(digits, '.') + 1) : 0;
    if (!sa_decimal_is_valid(digits) || strlen(digits) > 1000)
        return expected(parser, "a number");
    advance(parser, end - parser->at);
    SaExpression *literal = new_literal(
        parser, is_float ? sa_type_new(0, "float64")
                : !scale && sa_decimal_compare(digits, "9223372036854775807") <= 0
                    ? sa_type_new(0, "int%d", sa_decimal_compare(digits, "2147483647") <= 0 ? 32 : 64)
                    : sa_type_new(0, "decimal(%d,%d)", MAX(sa_decimal_magnitude(digits), 0) + scale, scale));
    literal->literal = digits;
    return literal;
}

static SaExpression *read_expression(Parser *parser);

static SaExpression *
read_case(Parser *parser)
{
    SaExpression *call = new_call(parser, "CASE", NULL);
    const Parser before = *parser;
    SaExpression *subject = take(parser, "WHEN") ? NULL : read_expression(parser);

    parser->at = subject ? parser->at : before.at;
    need(parser, "WHEN");
    do {
        SaExpression *test = read_expression(parser);

        add_argument(parser, call, subject ? add_argument(parser, new_call(parser, "=", subject), test) : test);
        need(parser, "THEN");
        add_argument(parser, call, read_expression(parser));
    } while (take(parser, "WHEN"));
    if (take(parser, "ELSE"))
        add_argument(parser, call, read_expression(parser));
    need(parser, "END");
    return call;
}

static void
read_cast_type(Parser *parser, SaExpression *cast)
{
    const char *end = parser->at;

    for (int depth = 0; *end && (depth += (*end == '(') - (*end == ')')) >= 0;)
        end++;
    const char *spelling = sa_arena_text_len(parser->arena, parser->at, end - parser->at);
    cast->type = sa_arena_own(parser->arena, sa_type_read(spelling, NULL), (GDestroyNotify)sa_type_free);
    if (!cast->type)
        expected(parser, "a neutral type, such as int64 or decimal(18,2),");
    parser->at = end;
}

static SaExpression *
read_call(Parser *parser, const char *name)
{
    const SaFunction *function = sa_function_find(name);
    const gboolean may_aggregate = parser->may_aggregate;
    SaNearest search = { .name = name };

    for (const SaFunction *known = sa_functions; known->name && !function; known++)
        sa_nearest_offer(&search, g_ascii_isalpha(*known->name) ? known->name : "");
    if (!function)
        sa_fail_unknown(&parser->error, "function", name, search.nearest);
    else if (function->aggregate && !may_aggregate)
        sa_fail(&parser->error, "%s belongs in a field of an aggregate step, and not within another aggregate",
                function->name);
    if (!function || parser->error)
        return NULL;
    SaExpression *call = new_call(parser, name, NULL);
    parser->may_aggregate = may_aggregate && !function->aggregate;
    if (function->aggregate)
        take(parser, "DISTINCT");
    if (*parser->at != ')' && !(function->aggregate && take(parser, "*")))
        do
            add_argument(parser, call, read_expression(parser));
        while (take(parser, ","));
    if (function->gives == SA_GIVES_CAST) {
        need(parser, "AS");
        read_cast_type(parser, call);
    }
    need(parser, ")");
    parser->may_aggregate = may_aggregate;
    return call;
}

static SaExpression *
read_value(Parser *parser)
{
    static const char *const dated[] = { "date", "timestamp", "time", NULL };

    if (g_ascii_isdigit(parser->at[*parser->at == '.']))
        return read_number(parser);
    if (*parser->at == '\'') {
        const char *text = read_quoted(parser);

        return text ? new_literal(parser, sa_type_new(0, "string(%ld)%s", g_utf8_strlen(text, -1),
                                                      g_str_is_ascii(text) ? " ascii" : ""))
                    : NULL;
    }
    if (take(parser, "TRUE") || take(parser, "FALSE"))
        return new_literal(parser, sa_type_new(0, "boolean"));
    if (take(parser, "NULL"))
        return new_literal(parser, NULL);
    if (take(parser, "CASE"))
        return read_case(parser);
    const gboolean is_bare = word_length(parser->at) > 0;
    const char *name = read_name(parser);
    if (name && is_bare && take(parser, "("))
        return read_call(parser, name);
    if (is_bare && *parser->at == '\'' && sa_word_find(dated, name) >= 0 && read_quoted(parser))
        return new_literal(parser, sa_type_new(0, "%s", name));
    SaExpression *field = sa_arena_make(parser->arena, SaExpression, 1);
    field->field = name;
    return field;
}

static SaExpression *
read_signed(Parser *parser)
{
    gboolean negated = FALSE;
    SaExpression *value = NULL;

    for (const char *sign = parser->at; take(parser, "-") || take(parser, "+"); sign = parser->at)
        negated = negated != (*sign == '-');
    if (take(parser, "(")) {
        value = read_expression(parser);
        need(parser, ")");
    } else {
        value = parser->error ? NULL : read_value(parser);
    }
    return negated && value && !value->literal ? new_call(parser, "-", value) : value;
}

/* A run of one operator is one call, so that a long sum or a long list of conditions is not a deep one. */
static SaExpression *
read_chain(Parser *parser, const char *const *operators, SaExpression *(*read_operand)(Parser *parser))
{
    SaExpression *left = read_operand(parser);
    const char *last = NULL;

    for (const char *const *symbol = operators; *symbol;) {
        if (!take(parser, *symbol)) {
            symbol++;
            continue;
        }
        if (*symbol != last)
            left = new_call(parser, g_str_equal(*symbol, "||") ? "CONCAT" : *symbol, left);
        add_argument(parser, left, read_operand(parser));
        last = *symbol;
        symbol = operators;
    }
    return left;
}

static SaExpression *
read_product(Parser *parser)
{
    return read_chain(parser, (const char *const[]){ "*", "/", NULL }, read_signed);
}

static SaExpression *
read_sum(Parser *parser)
{
    return read_chain(parser, (const char *const[]){ "+", "-", "||", NULL }, read_product);
}

/* IS NULL, BETWEEN, IN and LIKE. With NOT or without, they take and give the same types. */
static SaExpression *
read_predicate(Parser *parser, SaExpression *left)
{
    const gboolean is = take(parser, "IS"), negated = take(parser, "NOT");

    if (is) {
        need(parser, "NULL");
        return new_call(parser, "IS_NULL", left);
    }
    if (take(parser, "LIKE"))
        return add_argument(parser, new_call(parser, "LIKE", left), read_sum(parser));
    if (take(parser, "BETWEEN")) {
        SaExpression *call = add_argument(parser, new_call(parser, "BETWEEN", left), read_sum(parser));

        need(parser, "AND");
        return add_argument(parser, call, read_sum(parser));
    }
    if (!take(parser, "IN"))
        return negated ? expected(parser, "IN, LIKE or BETWEEN") : left;
    SaExpression *call = new_call(parser, "IN", left);
    need(parser, "(");
    do
        add_argument(parser, call, read_expression(parser));
    while (take(parser, ","));
    need(parser, ")");
    return call;
}

static SaExpression *
read_comparison(Parser *parser)
{
    static const char *const comparisons[][2] = {
        { "<>", "<>" }, { "!=", "<>" }, { "<=", "<=" }, { ">=", ">=" },
        { "==", "=" },  { "=", "=" },   { "<", "<" },   { ">", ">" },
    };
    SaExpression *left = read_sum(parser);

    for (gsize i = 0; i < G_N_ELEMENTS(comparisons); i++)
        if (take(parser, comparisons[i][0]))
            return add_argument(parser, new_call(parser, comparisons[i][1], left), read_sum(parser));
    return read_predicate(parser, left);
}

static SaExpression *
read_negation(Parser *parser)
{
    guint count = 0;

    while (take(parser, "NOT"))
        count++;
    SaExpression *operand = read_comparison(parser);
    for (; count && !parser->error; count--)
        operand = new_call(parser, "NOT", operand);
    return operand;
}

static SaExpression *
read_conjunction(Parser *parser)
{
    return read_chain(parser, (const char *const[]){ "AND", NULL }, read_negation);
}

static SaExpression *
read_expression(Parser *parser)
{
    if (!check_depth(parser, parser->depth))
        return NULL;
    parser->depth++;
    SaExpression *expression = read_chain(parser, (const char *const[]){ "OR", NULL }, read_conjunction);
    parser->depth--;
    return expression;
}

static const char *
first_field(const SaExpression *expression)
{
    const char *field = expression->field;

    SA_EACH(const SaExpression, argument, expression->arguments)
        field = field ? field : first_field(argument);
    return field;
}

static void
name_output(Parser *parser, SaTerm *term)
{
    const SaFunction *function = term->expression->function;

    term->name = take(parser, "AS") ? read_name(parser) : first_field(term->expression);
    if (!term->name && function && function->aggregate)
        term->name = sa_arena_take(parser->arena, g_ascii_strdown(function->name, -1));
    if (!term->name)
        expected(parser, "AS and a name, since it reads no field,");
}

gboolean
sa_terms_read(SaArena *arena, SaPlace place, const char *text, SaTermsKind kind, GPtrArray *terms, GError **error)
{
    Parser parser = { arena, text, 0, kind == SA_TERMS_AGGREGATE, NULL };

    advance(&parser, 0);
    do {
        SaTerm *term = sa_arena_make(arena, SaTerm, 1);
        const char *start = parser.at;

        *term = (SaTerm){ place, .is_condition = kind == SA_TERMS_CONDITION };
        term->expression = kind != SA_TERMS_CONDITION && take(&parser, "*") ? NULL : read_expression(&parser);
        term->text = g_strchomp(sa_arena_text_len(arena, start, parser.at - start));
        if (!parser.error && term->expression && kind <= SA_TERMS_AGGREGATE)
            name_output(&parser, term);
        if (kind == SA_TERMS_NAMED && !take(&parser, "ASC"))
            take(&parser, "DESC");
        g_ptr_array_add(terms, term);
    } while (take(&parser, ",") && *parser.at);
    if (*parser.at)
        expected(&parser, "an operator, a comma or the end");
    if (parser.error)
        g_propagate_error(error, parser.error);
    return !parser.error || sa_locate(error, place);
}
