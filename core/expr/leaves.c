#include "expr/leaves.h"

#include "base/names.h"
#include "base/quoting.h"
#include "expr/node.h"
#include "expr/words.h"
#include "types/decimal.h"

#include <string.h>

enum {
    LONGEST_NUMBER = 1000,
};

static char *
to_lower_case(char *text)
{
    for (char *c = text; *c; c++)
        *c = g_ascii_tolower(*c);
    return text;
}

static const SaExpr *
new_digits(SaTokens *tokens, SaExprKind kind, const char *start, gsize length)
{
    const char *digits = to_lower_case(sa_arena_text_len(tokens->arena, start, length));
    const char *allowed = kind == SA_EXPR_BITS ? "01" : "0123456789abcdef";

    if (strspn(digits, allowed) != length)
        sa_tokens_fail(tokens, "digits");
    if (kind == SA_EXPR_BYTES && length % 2 != 0)
        sa_tokens_fail(tokens, "two digits for each byte");
    sa_tokens_advance(tokens);
    return sa_expr_new_leaf(tokens->arena, kind, digits);
}

const SaExpr *
sa_expr_read_number(SaTokens *tokens)
{
    const SaToken token = tokens->token;

    if (!tokens->strict && strncmp(token.start, "0x", 2) == 0)
        return new_digits(tokens, SA_EXPR_BYTES, token.start + 2, token.length - 2);
    const char *digits = sa_arena_text_len(tokens->arena, token.start, token.length);
    if (*digits == '.')
        digits = sa_arena_printf(tokens->arena, "0%s", digits);
    if (token.length > LONGEST_NUMBER || !sa_decimal_is_valid(digits))
        sa_tokens_fail(tokens, "a number");
    sa_tokens_advance(tokens);
    return sa_expr_new_leaf(tokens->arena, SA_EXPR_NUMBER, digits);
}

const SaExpr *
sa_expr_negate_number(SaArena *arena, const SaExpr *number)
{
    if (number->text[0] == '-')
        return sa_expr_new_leaf(arena, SA_EXPR_NUMBER, number->text + 1);
    return sa_expr_new_leaf(arena, SA_EXPR_NUMBER, sa_arena_printf(arena, "-%s", number->text));
}

/* The others give a NUL, which no C string holds, or give a character by its number. */
static gboolean
has_only_known_escapes(SaToken token)
{
    const char *known = *token.start == '\'' ? "\\'\"nrtbZ%_" : "\\'\"nrtb";

    for (gsize i = 0; i < token.length; i++) {
        if (token.start[i] != '\\')
            continue;
        i++;
        if (!strchr(known, token.start[i]))
            return FALSE;
    }
    return TRUE;
}

static const char *
take_quoted(SaTokens *tokens)
{
    const gboolean has_escapes = sa_tokens_has_escapes(tokens);
    const char *at = tokens->token.start;

    if (g_ascii_isalpha(*at))
        at++;
    if (has_escapes && !has_only_known_escapes(tokens->token))
        sa_tokens_fail(tokens, "a known escape");
    g_autofree char *text = sa_read_quoted(&at, has_escapes);
    sa_tokens_advance(tokens);
    return sa_arena_text(tokens->arena, text);
}

const SaExpr *
sa_expr_read_string(SaTokens *tokens)
{
    const SaToken token = tokens->token;
    const char prefix = g_ascii_tolower(*token.start);

    if (prefix == 'b')
        return new_digits(tokens, SA_EXPR_BITS, token.start + 2, token.length - 3);
    if (prefix == 'x')
        return new_digits(tokens, SA_EXPR_BYTES, token.start + 2, token.length - 3);
    return sa_expr_new_leaf(tokens->arena, SA_EXPR_STRING, take_quoted(tokens));
}

const SaExpr *
sa_expr_read_labelled_string(SaTokens *tokens)
{
    static const char *const unicode_sets[] = { "_utf8", "_utf8mb3", "_utf8mb4", NULL };
    static const char *const ascii_supersets[] = { "_ascii", "_latin1", "_latin2", "_cp850", "_cp1251", NULL };
    const char *label = to_lower_case(sa_tokens_take_text(tokens));
    const SaExpr *string = sa_expr_read_string(tokens);

    if (*label != '_')
        return sa_expr_new_unary(tokens->arena, SA_EXPR_CAST, label, string);
    if (g_str_equal(label, "_binary"))
        return sa_expr_new_unary(tokens->arena, SA_EXPR_CAST, "binary", string);
    if (string->kind == SA_EXPR_STRING) {
        if (sa_word_find(unicode_sets, label) >= 0)
            return string;
        if (sa_word_find(ascii_supersets, label) >= 0 && g_str_is_ascii(string->text))
            return string;
    }
    sa_tokens_fail(tokens, "text in a known character set");
    return string;
}

const char *
sa_expr_read_name(SaTokens *tokens)
{
    const SaToken token = tokens->token;

    if (token.kind == SA_TOKEN_QUOTED_NAME)
        return take_quoted(tokens);
    if (token.kind == SA_TOKEN_UNCLOSED_QUOTE)
        sa_tokens_fail(tokens, "a closing quote for the one");
    const char *word = sa_arena_text_len(tokens->arena, token.start, token.length);
    if (token.kind != SA_TOKEN_WORD || sa_sql_is_keyword(word))
        sa_tokens_fail(tokens, "a name or a value");
    sa_tokens_advance(tokens);
    return word;
}

const char *
sa_expr_read_dotted_name(SaTokens *tokens)
{
    const char *name = sa_expr_read_name(tokens);

    if (sa_tokens_take(tokens, "."))
        return sa_arena_printf(tokens->arena, "%s.%s", name, sa_expr_read_name(tokens));
    return name;
}

const char *
sa_expr_read_function_name(SaTokens *tokens)
{
    g_autoptr(GString) name = g_string_new(NULL);

    do {
        const gboolean is_quoted = tokens->token.kind == SA_TOKEN_QUOTED_NAME;
        g_autofree char *part = g_strdup(sa_expr_read_name(tokens));

        if (name->len > 0)
            g_string_append_c(name, '.');
        if (!is_quoted)
            g_string_append(name, to_lower_case(part));
        else if (sa_sql_is_plain_name(part) || sa_sql_is_bare_function(part))
            g_string_append(name, part);
        else
            sa_append_quoted(name, part, '"');
    } while (sa_tokens_take(tokens, "."));
    return sa_arena_text(tokens->arena, sa_sql_function_name(name->str, tokens->syntax));
}

static gboolean
at_any(const SaTokens *tokens, const char *const *words)
{
    for (const char *const *word = words; *word; word++)
        if (sa_tokens_at(tokens, *word))
            return TRUE;
    return FALSE;
}

gboolean
sa_expr_at_time_unit(const SaTokens *tokens)
{
    static const char *const units[] = {
        "year",
        "quarter",
        "month",
        "week",
        "day",
        "hour",
        "minute",
        "second",
        "microsecond",
        "year_month",
        "day_hour",
        "day_minute",
        "day_second",
        "day_microsecond",
        "hour_minute",
        "hour_second",
        "hour_microsecond",
        "minute_second",
        "minute_microsecond",
        "second_microsecond",
        NULL,
    };

    return at_any(tokens, units);
}

const char *
sa_expr_read_type(SaTokens *tokens)
{
    static const char *const later_words[] = { "varying", "precision", "with", "without", "time", "zone", "to", NULL };
    const char *start = tokens->token.start;

    sa_expr_read_dotted_name(tokens);
    while (TRUE) {
        if (at_any(tokens, later_words) || sa_expr_at_time_unit(tokens)) {
            sa_tokens_advance(tokens);
        } else if (sa_tokens_take(tokens, "(")) {
            sa_tokens_skip(tokens, FALSE);
            sa_tokens_need(tokens, ")");
        } else if (sa_tokens_take(tokens, "[")) {
            sa_tokens_need(tokens, "]");
        } else {
            return sa_tokens_text_since(tokens, start);
        }
    }
}

const SaExpr *
sa_expr_new_unknown(const SaTokens *tokens, const char *start)
{
    SaExpr *unknown = sa_expr_new_branch(tokens->arena, SA_EXPR_UNKNOWN, sa_tokens_text_since(tokens, start));
    SaTokens inner = { .arena = tokens->arena, .syntax = tokens->syntax };

    sa_tokens_seek(&inner, unknown->text);
    while (inner.token.kind != SA_TOKEN_END) {
        const char *name = NULL;

        if (inner.token.kind == SA_TOKEN_QUOTED_NAME) {
            name = take_quoted(&inner);
        } else if (inner.token.kind == SA_TOKEN_WORD) {
            name = sa_tokens_take_text(&inner);
            if (sa_sql_is_keyword(name))
                continue;
        } else {
            sa_tokens_advance(&inner);
            continue;
        }
        sa_expr_append(tokens->arena, unknown, sa_expr_new_leaf(tokens->arena, SA_EXPR_COLUMN, name));
    }
    return unknown;
}
