/* A recursive-descent parser. From the loosest: OR, XOR, AND, NOT, comparisons, + -, * /, prefixes, :: and COLLATE.
 * Engines rank the other operators differently, so those are understood only where brackets leave no doubt.
 *
 * After a failure no token is taken, so each function soon returns, with a tree that is thrown away. */
#include "expr/parser.h"

#include "base/tree.h"
#include "expr/arrays.h"
#include "expr/expr.h"
#include "expr/leaves.h"
#include "expr/node.h"
#include "expr/words.h"

#include <string.h>

enum {
    MOST_REREADINGS = 8, /* Of the text, for unknown parts within others. After that, all of it is unknown. */
};

typedef const SaExpr *(*ReadFunction)(SaExprParser *parser);

typedef struct {
    const char *token;
    SaExprKind kind;
    const char *text;
    gboolean only_in_catalogs;
} Operator;

static const SaExpr placeholder = { .kind = SA_EXPR_NULL };

static const SaExpr *read_expression(SaExprParser *parser);
static const SaExpr *read_prefixed(SaExprParser *parser);
static const SaExpr *read_arithmetic(SaExprParser *parser);

static gboolean
take(SaExprParser *parser, const char *token)
{
    return sa_tokens_take(&parser->tokens, token);
}

/* For what only servers print. */
static gboolean
take_in_catalog(SaExprParser *parser, const char *token)
{
    return !parser->tokens.strict && take(parser, token);
}

static void
need(SaExprParser *parser, const char *token)
{
    sa_tokens_need(&parser->tokens, token);
}

static const SaExpr *
fail(SaExprParser *parser, const char *expected)
{
    sa_tokens_fail(&parser->tokens, expected);
    return &placeholder;
}

static const SaExpr *
fail_too_deep(SaExprParser *parser)
{
    parser->too_deep = TRUE;
    return fail(parser, "less nesting");
}

static const SaExpr *
leaf(SaExprParser *parser, SaExprKind kind, const char *text)
{
    return sa_expr_new_leaf(parser->tokens.arena, kind, text);
}

static SaExpr *
branch(SaExprParser *parser, SaExprKind kind, const char *text)
{
    return sa_expr_new_branch(parser->tokens.arena, kind, text);
}

static SaExpr *
unary(SaExprParser *parser, SaExprKind kind, const char *text, const SaExpr *argument)
{
    return sa_expr_new_unary(parser->tokens.arena, kind, text, argument);
}

static SaExpr *
binary(SaExprParser *parser, SaExprKind kind, const char *text, const SaExpr *left, const SaExpr *right)
{
    return sa_expr_new_binary(parser->tokens.arena, kind, text, left, right);
}

static void
append(SaExprParser *parser, SaExpr *parent, const SaExpr *argument)
{
    sa_expr_append(parser->tokens.arena, parent, argument);
}

static const SaExpr *
negate_if(SaExprParser *parser, gboolean negated, const SaExpr *expr)
{
    return negated ? unary(parser, SA_EXPR_NOT, NULL, expr) : expr;
}

/* Every recursion of the parser goes through here. */
static const SaExpr *
read_nested(SaExprParser *parser, ReadFunction read)
{
    if (parser->tokens.expected)
        return &placeholder;
    if (parser->depth > SA_DEPTH_LIMIT)
        return fail_too_deep(parser);
    parser->depth++;
    const SaExpr *expr = read(parser);
    parser->depth--;
    return expr;
}

static void
read_items(SaExprParser *parser, SaExpr *parent)
{
    do
        append(parser, parent, read_expression(parser));
    while (take(parser, ","));
}

static const SaExpr *
read_items_until(SaExprParser *parser, SaExpr *parent, const char *closing)
{
    if (!sa_tokens_at(&parser->tokens, closing))
        read_items(parser, parent);
    need(parser, closing);
    return parent;
}

/* What is not understood */

static gboolean
can_recover(const SaExprParser *parser)
{
    return parser->tokens.expected && !parser->tokens.strict && !parser->too_deep;
}

/* What was taken from start on. An unknown part within another is read once for each, so that nesting is limited. */
static const SaExpr *
new_unknown(SaExprParser *parser, const char *start)
{
    const gsize length = (gsize)MAX(parser->tokens.previous_end - start, 0);

    if (length > parser->rereading_left)
        return fail_too_deep(parser);
    parser->rereading_left -= length;
    return sa_expr_new_unknown(&parser->tokens, start);
}

static const SaExpr *
reread_as_unknown(SaExprParser *parser, const char *start, gboolean stop_at_comma)
{
    sa_tokens_seek(&parser->tokens, start);
    sa_tokens_skip(&parser->tokens, stop_at_comma);
    return new_unknown(parser, start);
}

/* Operands */

/* From start, which is after an opening bracket, through the closing one. */
static const SaExpr *
read_bracket_contents(SaExprParser *parser, const char *start)
{
    const SaExpr *expr = read_expression(parser);

    if (take_in_catalog(parser, ",")) {
        SaExpr *row = unary(parser, SA_EXPR_LIST, NULL, expr);

        read_items(parser, row);
        expr = row;
    }
    need(parser, ")");
    if (can_recover(parser)) {
        expr = reread_as_unknown(parser, start, FALSE);
        need(parser, ")");
    }
    return expr;
}

/* Servers print a long chain as (((a OR b) OR c) OR d). So a run of opening brackets is read in a loop, from the
 * innermost, and each result is the first operand within the next. */
static const SaExpr *
read_brackets(SaExprParser *parser)
{
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    const SaExpr *expr = NULL;

    need(parser, "(");
    do
        g_ptr_array_add(starts, (gpointer)parser->tokens.token.start);
    while (take_in_catalog(parser, "("));
    for (guint i = starts->len; i > 0; i--) {
        parser->first_operand = expr;
        expr = read_bracket_contents(parser, starts->pdata[i - 1]);
        parser->first_operand = NULL;
        if (parser->tokens.expected)
            break;
    }
    return expr;
}

static const SaExpr *
read_case(SaExprParser *parser)
{
    SaExpr *choice = branch(parser, SA_EXPR_CASE, NULL);
    const SaExpr *subject = NULL;

    if (!sa_tokens_at(&parser->tokens, "WHEN")) {
        subject = read_expression(parser);
        if (!sa_expr_is_repeatable(subject))
            return fail(parser, "a shorter value after CASE");
    }
    need(parser, "WHEN");
    do {
        const SaExpr *condition = read_expression(parser);

        if (subject)
            condition = binary(parser, SA_EXPR_COMPARE, "=", subject, condition);
        append(parser, choice, condition);
        need(parser, "THEN");
        append(parser, choice, read_expression(parser));
    } while (take(parser, "WHEN"));
    if (take(parser, "ELSE"))
        append(parser, choice, read_expression(parser));
    need(parser, "END");
    return choice;
}

/* INTERVAL 1 DAY, or INTERVAL '1 day'. */
static const SaExpr *
read_interval(SaExprParser *parser)
{
    const SaExpr *amount = read_nested(parser, read_arithmetic);

    if (sa_expr_at_time_unit(&parser->tokens)) {
        g_autofree char *unit = g_ascii_strdown(sa_tokens_take_text(&parser->tokens), -1);

        return unary(parser, SA_EXPR_CAST, sa_arena_printf(parser->tokens.arena, "interval %s", unit), amount);
    }
    if (amount->kind != SA_EXPR_STRING)
        return fail(parser, "a unit of time");
    return unary(parser, SA_EXPR_CAST, "interval", amount);
}

/* Calls. Each of these reads what is between the brackets. */

static const SaExpr *
read_cast(SaExprParser *parser)
{
    const SaExpr *value = read_expression(parser);

    need(parser, "AS");
    const char *start = parser->tokens.token.start;
    sa_tokens_skip(&parser->tokens, FALSE);
    return unary(parser, SA_EXPR_CAST, sa_tokens_text_since(&parser->tokens, start), value);
}

static const SaExpr *
read_convert(SaExprParser *parser)
{
    const SaExpr *value = read_expression(parser);

    need(parser, "USING");
    const char *type = sa_arena_printf(parser->tokens.arena, "char charset %s", sa_expr_read_name(&parser->tokens));
    return unary(parser, SA_EXPR_CAST, type, value);
}

static const SaExpr *
read_extract(SaExprParser *parser)
{
    const SaExpr *unit = read_expression(parser);

    if (take(parser, ","))
        return binary(parser, SA_EXPR_CALL, "extract", unit, read_expression(parser));
    need(parser, "FROM");
    if (unit->kind != SA_EXPR_COLUMN && unit->kind != SA_EXPR_STRING)
        return fail(parser, "a unit of time");
    g_autofree char *name = g_ascii_strdown(unit->text, -1);
    unit = leaf(parser, SA_EXPR_STRING, sa_arena_text(parser->tokens.arena, name));
    return binary(parser, SA_EXPR_CALL, "extract", unit, read_expression(parser));
}

static const SaExpr *
read_position(SaExprParser *parser)
{
    const SaExpr *part = read_nested(parser, read_arithmetic);

    need(parser, "IN");
    return binary(parser, SA_EXPR_CALL, "strpos", read_expression(parser), part);
}

static const SaExpr *
read_substring(SaExprParser *parser)
{
    SaExpr *call = branch(parser, SA_EXPR_CALL, "substring");

    read_items(parser, call);
    if (take(parser, "FROM"))
        append(parser, call, read_expression(parser));
    else if (sa_tokens_at(&parser->tokens, "FOR"))
        append(parser, call, leaf(parser, SA_EXPR_NUMBER, "1"));
    if (take(parser, "FOR"))
        append(parser, call, read_expression(parser));
    return call;
}

static const SaExpr *
read_trim(SaExprParser *parser)
{
    const char *name = "trim";

    if (take(parser, "LEADING"))
        name = "ltrim";
    else if (take(parser, "TRAILING"))
        name = "rtrim";
    else
        take(parser, "BOTH");
    if (take(parser, "FROM"))
        return unary(parser, SA_EXPR_CALL, name, read_expression(parser));
    const SaExpr *first = read_expression(parser);
    if (take(parser, "FROM"))
        return binary(parser, SA_EXPR_CALL, name, read_expression(parser), first);
    SaExpr *call = unary(parser, SA_EXPR_CALL, name, first);
    if (take(parser, ","))
        read_items(parser, call);
    return call;
}

static const SaExpr *
read_row(SaExprParser *parser)
{
    SaExpr *row = branch(parser, SA_EXPR_LIST, NULL);

    read_items(parser, row);
    return row;
}

/* A name here is a sequence's, and no column's. */
static const SaExpr *
read_nextval(SaExprParser *parser)
{
    if (parser->tokens.token.kind != SA_TOKEN_QUOTED_NAME || *parser->tokens.token.start != '`')
        return unary(parser, SA_EXPR_CALL, "nextval", read_expression(parser));
    const SaExpr *sequence = leaf(parser, SA_EXPR_STRING, sa_expr_read_dotted_name(&parser->tokens));
    return unary(parser, SA_EXPR_CALL, "nextval", sequence);
}

/* Takes the name and the opening bracket of a call that has a grammar of its own, if one is next. */
static ReadFunction
take_special_call(SaExprParser *parser)
{
    static const struct {
        const char *name;
        ReadFunction read;
    } special_calls[] = {
        { "CONVERT", read_convert },     { "EXTRACT", read_extract }, { "POSITION", read_position },
        { "SUBSTRING", read_substring }, { "TRIM", read_trim },       { "ROW", read_row },
        { "NEXTVAL", read_nextval },
    };

    if (!sa_token_is(sa_tokens_peek(&parser->tokens), "("))
        return NULL;
    if (take(parser, "CAST")) {
        need(parser, "(");
        return read_cast;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(special_calls); i++) {
        if (take_in_catalog(parser, special_calls[i].name)) {
            need(parser, "(");
            return special_calls[i].read;
        }
    }
    return NULL;
}

static const SaExpr *
read_plain_call(SaExprParser *parser)
{
    SaTokens *tokens = &parser->tokens;
    const char *name = tokens->strict ? sa_expr_read_name(tokens) : sa_expr_read_function_name(tokens);
    SaExpr *call = branch(parser, SA_EXPR_CALL, name);

    need(parser, "(");
    if (parser->is_aggregate && parser->is_aggregate(name)) {
        take(parser, "DISTINCT");
        if (take(parser, "*")) {
            need(parser, ")");
            return call;
        }
    }
    return read_items_until(parser, call, ")");
}

static const SaExpr *
read_call(SaExprParser *parser)
{
    const char *start = parser->tokens.token.start;
    const ReadFunction read_special = take_special_call(parser);
    const SaExpr *call = NULL;

    if (read_special) {
        call = read_special(parser);
        need(parser, ")");
    } else {
        call = read_plain_call(parser);
    }
    if (!can_recover(parser))
        return call;
    sa_tokens_seek(&parser->tokens, start);
    sa_expr_read_function_name(&parser->tokens);
    need(parser, "(");
    sa_tokens_skip(&parser->tokens, FALSE);
    need(parser, ")");
    return new_unknown(parser, start);
}

static const SaExpr *
read_column_or_call(SaExprParser *parser)
{
    SaTokens *tokens = &parser->tokens;
    const SaToken first = tokens->token;
    const char *name = sa_expr_read_name(tokens);
    const gboolean is_word = first.kind == SA_TOKEN_WORD;

    while (take_in_catalog(parser, "."))
        name = sa_expr_read_name(tokens);
    if (sa_tokens_at(tokens, "(") && (is_word || !tokens->strict)) {
        sa_tokens_seek(tokens, first.start);
        return read_call(parser);
    }
    if (tokens->expected || tokens->strict || !is_word)
        return leaf(parser, SA_EXPR_COLUMN, name);
    /* In lower case these three are names of columns, which servers print without quotes. */
    if (g_str_equal(name, "MINVALUE"))
        return leaf(parser, SA_EXPR_MINVALUE, NULL);
    if (g_str_equal(name, "MAXVALUE"))
        return leaf(parser, SA_EXPR_MAXVALUE, NULL);
    if (g_str_equal(name, "USER"))
        return leaf(parser, SA_EXPR_CALL, "current_user");
    if (!sa_sql_is_bare_function(name))
        return leaf(parser, SA_EXPR_COLUMN, name);
    sa_tokens_seek(tokens, first.start);
    return leaf(parser, SA_EXPR_CALL, sa_expr_read_function_name(tokens));
}

static gboolean
at_labelled_string(const SaTokens *tokens)
{
    const gboolean is_character_set = !tokens->strict && *tokens->token.start == '_';
    const gboolean is_type =
        sa_tokens_at(tokens, "DATE") || sa_tokens_at(tokens, "TIME") || sa_tokens_at(tokens, "TIMESTAMP");

    return (is_character_set || is_type) && sa_tokens_peek(tokens).kind == SA_TOKEN_STRING;
}

/* These would pass for a call or a column. */
static gboolean
at_subquery_word(const SaTokens *tokens)
{
    static const char *const words[] = { "ALL", "ANY", "SOME", "EXISTS", "SELECT", "VALUES", "WITH", "DEFAULT" };

    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (sa_tokens_at(tokens, words[i]))
            return TRUE;
    return FALSE;
}

static const SaExpr *
read_operand(SaExprParser *parser)
{
    SaTokens *tokens = &parser->tokens;

    if (parser->first_operand)
        return g_steal_pointer(&parser->first_operand);
    if (tokens->expected)
        return &placeholder;
    if (tokens->token.kind == SA_TOKEN_NUMBER)
        return sa_expr_read_number(tokens);
    if (tokens->token.kind == SA_TOKEN_STRING)
        return sa_expr_read_string(tokens);
    if (sa_tokens_at(tokens, "("))
        return read_brackets(parser);
    if (take(parser, "NULL"))
        return leaf(parser, SA_EXPR_NULL, NULL);
    if (take(parser, "TRUE"))
        return leaf(parser, SA_EXPR_BOOLEAN, "true");
    if (take(parser, "FALSE"))
        return leaf(parser, SA_EXPR_BOOLEAN, "false");
    if (take(parser, "CASE"))
        return read_case(parser);
    if (take_in_catalog(parser, "INTERVAL"))
        return read_interval(parser);
    if (take_in_catalog(parser, "ARRAY")) {
        need(parser, "[");
        return read_items_until(parser, branch(parser, SA_EXPR_ARRAY, NULL), "]");
    }
    if (at_labelled_string(tokens))
        return sa_expr_read_labelled_string(tokens);
    if (!tokens->strict && at_subquery_word(tokens))
        return fail(parser, "a name or a value");
    return read_column_or_call(parser);
}

/* Operators */

static const SaExpr *
read_suffixed(SaExprParser *parser)
{
    const SaExpr *expr = read_operand(parser);

    while (TRUE) {
        if (take_in_catalog(parser, "::")) {
            expr = unary(parser, SA_EXPR_CAST, sa_expr_read_type(&parser->tokens), expr);
        } else if (take_in_catalog(parser, "COLLATE")) {
            expr = unary(parser, SA_EXPR_COLLATE, sa_expr_read_dotted_name(&parser->tokens), expr);
        } else if (take_in_catalog(parser, "AT")) {
            need(parser, "TIME");
            need(parser, "ZONE");
            expr = binary(parser, SA_EXPR_CALL, "timezone", read_nested(parser, read_prefixed), expr);
        } else {
            return expr;
        }
    }
}

static const SaExpr *
read_prefixed(SaExprParser *parser)
{
    if (parser->first_operand)
        return read_suffixed(parser);
    if (take(parser, "+"))
        return read_nested(parser, read_prefixed);
    if (take_in_catalog(parser, "!"))
        return unary(parser, SA_EXPR_NOT, NULL, read_nested(parser, read_prefixed));
    if (take_in_catalog(parser, "~"))
        return unary(parser, SA_EXPR_OPERATOR, "~", read_nested(parser, read_prefixed));
    if (!take(parser, "-"))
        return read_suffixed(parser);
    const SaExpr *operand = read_nested(parser, read_prefixed);
    if (operand->kind == SA_EXPR_NUMBER)
        return sa_expr_negate_number(parser->tokens.arena, operand);
    return unary(parser, SA_EXPR_OPERATOR, "-", operand);
}

/* The list ends with a row that has no token. */
static const Operator *
find_operator(const SaExprParser *parser, const Operator *operators)
{
    for (const Operator *row = operators; row->token; row++) {
        if (row->only_in_catalogs && parser->tokens.strict)
            continue;
        if (sa_tokens_at(&parser->tokens, row->token))
            return row;
    }
    return NULL;
}

/* A run of one operator is one node, so that a long sum or a long list of conditions is not a deep one. */
static const SaExpr *
extend_chain(SaExprParser *parser, SaExprKind kind, const char *text, const SaExpr *left, const SaExpr *right)
{
    if (!sa_expr_is(left, kind, text) || sa_expr_count_arguments(left) < 2)
        return binary(parser, kind, text, left, right);
    append(parser, (SaExpr *)left, right); /* The parser made it, and it is not yet part of a tree. */
    return left;
}

static const SaExpr *
read_chain(SaExprParser *parser, const Operator *operators, ReadFunction read_next)
{
    const SaExpr *left = read_next(parser);

    while (TRUE) {
        const Operator *found = find_operator(parser, operators);

        if (!found)
            return left;
        sa_tokens_advance(&parser->tokens);
        left = extend_chain(parser, found->kind, found->text, left, read_next(parser));
    }
}

static const Operator products[] = {
    { "*", SA_EXPR_OPERATOR, "*", FALSE },    { "/", SA_EXPR_OPERATOR, "/", FALSE },
    { "%", SA_EXPR_OPERATOR, "%", TRUE },     { "MOD", SA_EXPR_OPERATOR, "%", TRUE },
    { "DIV", SA_EXPR_OPERATOR, "div", TRUE }, { 0 },
};

static const Operator sums[] = {
    { "+", SA_EXPR_OPERATOR, "+", FALSE },
    { "-", SA_EXPR_OPERATOR, "-", FALSE },
    { 0 },
};

static const Operator strict_sums[] = {
    { "+", SA_EXPR_OPERATOR, "+", FALSE },
    { "-", SA_EXPR_OPERATOR, "-", FALSE },
    { "||", SA_EXPR_OPERATOR, "||", FALSE },
    { 0 },
};

static const Operator comparisons[] = {
    { "=", SA_EXPR_COMPARE, "=", FALSE },     { "==", SA_EXPR_COMPARE, "=", FALSE },
    { "<>", SA_EXPR_COMPARE, "<>", FALSE },   { "!=", SA_EXPR_COMPARE, "<>", FALSE },
    { "<", SA_EXPR_COMPARE, "<", FALSE },     { "<=", SA_EXPR_COMPARE, "<=", FALSE },
    { ">", SA_EXPR_COMPARE, ">", FALSE },     { ">=", SA_EXPR_COMPARE, ">=", FALSE },
    { "<=>", SA_EXPR_OPERATOR, "<=>", TRUE }, { 0 },
};

/* NOT may come before each of these. */
static const Operator matches[] = {
    { "LIKE", SA_EXPR_LIKE, NULL, FALSE },          { "ILIKE", SA_EXPR_OPERATOR, "~~*", TRUE },
    { "REGEXP", SA_EXPR_OPERATOR, "regexp", TRUE }, { "RLIKE", SA_EXPR_OPERATOR, "regexp", TRUE },
    { "GLOB", SA_EXPR_OPERATOR, "glob", TRUE },     { 0 },
};

static const SaExpr *
read_product(SaExprParser *parser)
{
    return read_chain(parser, products, read_prefixed);
}

static const SaExpr *
read_sum(SaExprParser *parser)
{
    return read_chain(parser, parser->tokens.strict ? strict_sums : sums, read_product);
}

static gboolean
at_other_operator(const SaExprParser *parser)
{
    if (parser->tokens.token.kind != SA_TOKEN_OPERATOR || parser->tokens.expected)
        return FALSE;
    if (sa_tokens_at(&parser->tokens, "--"))
        return FALSE;
    return !find_operator(parser, products) && !find_operator(parser, sums) && !find_operator(parser, comparisons);
}

static gboolean
at_quantifier(const SaExprParser *parser)
{
    return !parser->tokens.strict && (sa_tokens_at(&parser->tokens, "ANY") || sa_tokens_at(&parser->tokens, "ALL"));
}

/* The ANY (array) or ALL (array) after an operator. */
static const SaExpr *
read_quantified(SaExprParser *parser, const SaExpr *left, const char *symbol)
{
    const gboolean is_any = sa_tokens_at(&parser->tokens, "ANY");
    SaArena *arena = parser->tokens.arena;

    sa_tokens_advance(&parser->tokens);
    need(parser, "(");
    const SaExpr *array = read_expression(parser);
    need(parser, ")");
    if (g_str_equal(symbol, is_any ? "=" : "<>")) {
        const SaExpr *in = sa_expr_array_as_in(arena, left, array);

        if (in)
            return negate_if(parser, !is_any, in);
    }
    return binary(parser, SA_EXPR_OPERATOR, sa_arena_printf(arena, "%s %s", symbol, is_any ? "any" : "all"), left,
                  array);
}

/* A run of one such operator. */
static const SaExpr *
read_other_operator(SaExprParser *parser, const SaExpr *left, ReadFunction read_next)
{
    const char *symbol = sa_tokens_take_text(&parser->tokens);

    if (at_quantifier(parser))
        return read_quantified(parser, left, symbol);
    if (g_str_equal(symbol, "~~") || g_str_equal(symbol, "!~~"))
        return negate_if(parser, *symbol == '!', binary(parser, SA_EXPR_LIKE, NULL, left, read_next(parser)));
    do
        left = extend_chain(parser, SA_EXPR_OPERATOR, symbol, left, read_next(parser));
    while (take(parser, symbol));
    return left;
}

/* Every engine ranks these below + and -. */
static gboolean
at_bit_operator(const SaTokens *tokens)
{
    return sa_tokens_at(tokens, "&") || sa_tokens_at(tokens, "|") || sa_tokens_at(tokens, "<<") ||
           sa_tokens_at(tokens, ">>");
}

static const SaExpr *
read_arithmetic(SaExprParser *parser)
{
    if (parser->tokens.strict)
        return read_sum(parser);
    const SaExpr *first = read_prefixed(parser);
    if (at_other_operator(parser) && !at_bit_operator(&parser->tokens))
        return read_other_operator(parser, first, read_prefixed);
    parser->first_operand = first;
    const SaExpr *sum = read_sum(parser);
    if (at_bit_operator(&parser->tokens))
        return read_other_operator(parser, sum, read_sum);
    return sum;
}

static const SaExpr *
read_comparison(SaExprParser *parser, const SaExpr *left, const Operator *comparison)
{
    sa_tokens_advance(&parser->tokens);
    if (at_quantifier(parser))
        return read_quantified(parser, left, comparison->text);
    return binary(parser, comparison->kind, comparison->text, left, read_arithmetic(parser));
}

/* What follows IS or IS NOT. */
static const SaExpr *
read_is(SaExprParser *parser, const SaExpr *left)
{
    if (take_in_catalog(parser, "TRUE"))
        return binary(parser, SA_EXPR_OPERATOR, "is", left, leaf(parser, SA_EXPR_BOOLEAN, "true"));
    if (take_in_catalog(parser, "FALSE"))
        return binary(parser, SA_EXPR_OPERATOR, "is", left, leaf(parser, SA_EXPR_BOOLEAN, "false"));
    if (take_in_catalog(parser, "DISTINCT")) {
        need(parser, "FROM");
        const SaExpr *right = read_arithmetic(parser);
        if (find_operator(parser, comparisons))
            return fail(parser, "brackets");
        return binary(parser, SA_EXPR_OPERATOR, "is distinct from", left, right);
    }
    if (!take_in_catalog(parser, "UNKNOWN"))
        need(parser, "NULL");
    return unary(parser, SA_EXPR_IS_NULL, NULL, left);
}

/* IN, BETWEEN, LIKE and its kin; or NULL if none is next. */
static const SaExpr *
read_match(SaExprParser *parser, const SaExpr *left)
{
    const Operator *match = find_operator(parser, matches);

    if (match) {
        sa_tokens_advance(&parser->tokens);
        return binary(parser, match->kind, match->text, left, read_arithmetic(parser));
    }
    if (take(parser, "BETWEEN")) {
        SaExpr *between = binary(parser, SA_EXPR_BETWEEN, NULL, left, read_arithmetic(parser));

        need(parser, "AND");
        append(parser, between, read_arithmetic(parser));
        return between;
    }
    if (!take(parser, "IN"))
        return NULL;
    SaExpr *in = unary(parser, SA_EXPR_IN, NULL, left);
    need(parser, "(");
    read_items(parser, in);
    need(parser, ")");
    return in;
}

/* What follows IS. */
static const SaExpr *
read_is_or_is_not(SaExprParser *parser, const SaExpr *left)
{
    const gboolean negated = take(parser, "NOT");

    return negate_if(parser, negated, read_is(parser, left));
}

/* Of two tests in a row, engines agree only on a IS NULL = b, on a < b = c, and on a < b IS TRUE. */
static const SaExpr *
read_predicate(SaExprParser *parser)
{
    const SaExpr *left = read_arithmetic(parser);

    if (take(parser, "IS")) {
        left = read_is_or_is_not(parser, left);
        if (parser->tokens.strict || !find_operator(parser, comparisons))
            return left;
    }
    const Operator *comparison = find_operator(parser, comparisons);
    const SaExpr *test = NULL;
    if (comparison) {
        test = read_comparison(parser, left, comparison);
        if (!parser->tokens.strict && (sa_tokens_at(&parser->tokens, "=") || sa_tokens_at(&parser->tokens, "<>")))
            test = read_comparison(parser, test, find_operator(parser, comparisons));
    } else {
        const gboolean negated = take(parser, "NOT");

        test = read_match(parser, left);
        if (!test)
            return negated ? fail(parser, "IN, LIKE or BETWEEN") : left;
        test = negate_if(parser, negated, test);
    }
    if (take_in_catalog(parser, "IS"))
        return read_is_or_is_not(parser, test);
    return test;
}

static const SaExpr *
read_negation(SaExprParser *parser)
{
    if (!parser->first_operand && take(parser, "NOT"))
        return unary(parser, SA_EXPR_NOT, NULL, read_nested(parser, read_negation));
    return read_predicate(parser);
}

static const SaExpr *
read_and(SaExprParser *parser)
{
    static const Operator operators[] = { { "AND", SA_EXPR_AND, NULL, FALSE }, { 0 } };

    return read_chain(parser, operators, read_negation);
}

static const SaExpr *
read_xor(SaExprParser *parser)
{
    static const Operator operators[] = { { "XOR", SA_EXPR_OPERATOR, "xor", TRUE }, { 0 } };

    return read_chain(parser, operators, read_and);
}

static const SaExpr *
read_or(SaExprParser *parser)
{
    static const Operator operators[] = { { "OR", SA_EXPR_OR, NULL, FALSE }, { 0 } };

    return read_chain(parser, operators, read_xor);
}

static const SaExpr *
read_expression(SaExprParser *parser)
{
    return read_nested(parser, read_or);
}

/* Entry points */

/* Loops build deep trees too, as for a - b + c - d. */
static gboolean
is_deeper_than(const SaExpr *expr, guint limit)
{
    SA_EACH(const SaExpr, argument, expr->arguments)
        if (limit == 0 || is_deeper_than(argument, limit - 1))
            return TRUE;
    return FALSE;
}

const SaExpr *
sa_expr_parse(SaExprParser *parser)
{
    const SaExpr *expr = read_expression(parser);

    if (!parser->tokens.expected && is_deeper_than(expr, SA_DEPTH_LIMIT))
        fail_too_deep(parser);
    return parser->tokens.expected ? NULL : expr;
}

static SaExprParser
start_parser(SaArena *arena, const char *text, const SaSyntax *syntax)
{
    SaExprParser parser = {
        .tokens = { .arena = arena, .syntax = syntax },
        .rereading_left = strlen(text) * MOST_REREADINGS,
    };

    sa_tokens_seek(&parser.tokens, text);
    return parser;
}

static const SaExpr *
read_rest_as_unknown(SaTokens *tokens, const char *start)
{
    sa_tokens_seek(tokens, start + strlen(start));
    return sa_expr_new_unknown(tokens, start);
}

const SaExpr *
sa_expr_read(SaArena *arena, const char *text, const SaSyntax *syntax)
{
    SaExprParser parser = start_parser(arena, text, syntax);
    const SaExpr *expr = sa_expr_parse(&parser);

    if (expr && parser.tokens.token.kind == SA_TOKEN_END)
        return expr;
    return read_rest_as_unknown(&parser.tokens, text);
}

static gboolean
at_end_of_item(const SaTokens *tokens)
{
    return !tokens->expected && (tokens->token.kind == SA_TOKEN_END || sa_tokens_at(tokens, ","));
}

const SaExpr *
sa_expr_read_list(SaArena *arena, const char *text, const SaSyntax *syntax)
{
    SaExprParser parser = start_parser(arena, text, syntax);
    SaExpr *list = branch(&parser, SA_EXPR_LIST, NULL);

    if (parser.tokens.token.kind == SA_TOKEN_END)
        return list;
    do {
        const char *start = parser.tokens.token.start;
        const SaExpr *item = sa_expr_parse(&parser);

        if (!at_end_of_item(&parser.tokens))
            item = reread_as_unknown(&parser, start, TRUE);
        if (!at_end_of_item(&parser.tokens))
            item = read_rest_as_unknown(&parser.tokens, start);
        parser.too_deep = FALSE;
        append(&parser, list, item);
    } while (take(&parser, ","));
    return list;
}
