#include "expr/tokens.h"

#include <string.h>

#define OPERATOR_CHARACTERS "+-*/<>=~!@#%^&|?"

enum {
    LONGEST_OPERATOR = 63,
    LOWER_CASE_BIT = 'a' - 'A',
};

static gsize
word_length(const char *at)
{
    gsize length = 0;

    while (g_ascii_isalnum(at[length]) || at[length] == '_' || at[length] == '$' || (guchar)at[length] >= 0x80)
        length++;
    return length;
}

static gsize
number_length(const char *at)
{
    gsize length = strspn(at, G_CSET_DIGITS ".");

    if (g_ascii_tolower(at[length]) == 'e' && (at[length + 1] == '-' || at[length + 1] == '+'))
        length += 2;
    return length + word_length(at + length);
}

/* 0 if the quote is not closed. */
static gsize
quoted_length(const char *at, gboolean has_escapes)
{
    for (gsize i = 1; at[i]; i++) {
        const gboolean is_escape = has_escapes && at[i] == '\\' && at[i + 1];
        const gboolean is_doubled = at[i] == at[0] && at[i + 1] == at[0];

        if (is_escape || is_doubled)
            i++;
        else if (at[i] == at[0])
            return i + 1;
    }
    return 0;
}

/* A sign at the end of an operator belongs to the operand, as in a>=-1. */
static gsize
operator_length(const SaTokens *tokens, const char *at)
{
    gsize length = 1;

    if (!tokens->strict) {
        /* Engines disagree on whether -- starts a comment, so it is one token, which the grammar lacks. */
        if (strncmp(at, "--", 2) == 0 || strncmp(at, "#-", 2) == 0)
            return 2;
        if (strncmp(at, "-|-", 3) == 0)
            return 3;
    }
    while (length < LONGEST_OPERATOR && at[length] && strchr(OPERATOR_CHARACTERS, at[length]))
        length++;
    while (length > 1 && strchr("+-", at[length - 1]))
        length--;
    return length;
}

static const char *
skip_spaces_and_comments(const SaTokens *tokens, const char *at)
{
    while (TRUE) {
        at += strspn(at, " \t\r\n\f");
        if (tokens->strict)
            return at;
        if (strncmp(at, "-- ", 3) == 0) {
            at += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");

            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static gboolean
has_escapes(const SaTokens *tokens, const char *start)
{
    if (g_ascii_tolower(*start) == 'e')
        return TRUE;
    return *start == '\'' && tokens->syntax && tokens->syntax->backslash_escapes;
}

static SaToken
scan_quoted(const SaTokens *tokens, SaTokenKind kind, const char *start, gsize prefix_length)
{
    const gsize length = quoted_length(start + prefix_length, has_escapes(tokens, start));

    if (length == 0)
        return (SaToken){ .kind = SA_TOKEN_UNCLOSED_QUOTE, .start = start, .length = strlen(start) };
    return (SaToken){ .kind = kind, .start = start, .length = prefix_length + length };
}

/* The comparisons of an extension's type, such as citext, are printed as OPERATOR(=) or OPERATOR(schema.=). */
static gboolean
scan_named_comparison(const char *at, SaToken *token)
{
    if (!g_str_has_prefix(at, "OPERATOR("))
        return FALSE;
    const char *symbol = at + strlen("OPERATOR(");
    const gsize schema_length = word_length(symbol);

    if (schema_length > 0 && symbol[schema_length] == '.')
        symbol += schema_length + 1;
    const gsize length = strspn(symbol, "<=>");
    const gboolean is_comparison = length == 1 || g_str_has_prefix(symbol, "<>)") || g_str_has_prefix(symbol, "<=)") ||
                                   g_str_has_prefix(symbol, ">=)");
    if (!is_comparison || symbol[length] != ')')
        return FALSE;
    *token = (SaToken){ .kind = SA_TOKEN_OPERATOR, .start = symbol, .length = length, .closing = 1 };
    return TRUE;
}

static SaToken
scan(const SaTokens *tokens, const char *from)
{
    const char *at = skip_spaces_and_comments(tokens, from);

    if (*at == '\0')
        return (SaToken){ .kind = SA_TOKEN_END, .start = at };
    if (*at == '\'')
        return scan_quoted(tokens, SA_TOKEN_STRING, at, 0);
    if (*at == '"' || *at == '`')
        return scan_quoted(tokens, SA_TOKEN_QUOTED_NAME, at, 0);
    if (!tokens->strict && at[1] == '\'' && strchr("bBeEnNxX", *at))
        return scan_quoted(tokens, SA_TOKEN_STRING, at, 1);
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1])))
        return (SaToken){ .kind = SA_TOKEN_NUMBER, .start = at, .length = number_length(at) };
    if (strchr(OPERATOR_CHARACTERS, *at))
        return (SaToken){ .kind = SA_TOKEN_OPERATOR, .start = at, .length = operator_length(tokens, at) };
    SaToken comparison;
    if (!tokens->strict && *at == 'O' && scan_named_comparison(at, &comparison))
        return comparison;
    const gsize length = word_length(at);
    if (length > 0)
        return (SaToken){ .kind = SA_TOKEN_WORD, .start = at, .length = length };
    return (SaToken){ .kind = SA_TOKEN_PUNCTUATION, .start = at, .length = strncmp(at, "::", 2) == 0 ? 2 : 1 };
}

void
sa_tokens_seek(SaTokens *tokens, const char *at)
{
    tokens->expected = NULL;
    tokens->previous_end = at;
    tokens->token = scan(tokens, at);
}

void
sa_tokens_advance(SaTokens *tokens)
{
    if (!tokens->expected)
        sa_tokens_seek(tokens, tokens->token.start + tokens->token.length + tokens->token.closing);
}

SaToken
sa_tokens_peek(const SaTokens *tokens)
{
    return scan(tokens, tokens->token.start + tokens->token.length + tokens->token.closing);
}

gboolean
sa_token_is(SaToken token, const char *text)
{
    /* Each token is tried against dozens of texts, and nearly all differ at once. */
    if ((*token.start | LOWER_CASE_BIT) != (*text | LOWER_CASE_BIT))
        return FALSE;
    return token.length == strlen(text) && g_ascii_strncasecmp(token.start, text, token.length) == 0;
}

gboolean
sa_tokens_at(const SaTokens *tokens, const char *text)
{
    return !tokens->expected && sa_token_is(tokens->token, text);
}

gboolean
sa_tokens_take(SaTokens *tokens, const char *text)
{
    if (!sa_tokens_at(tokens, text))
        return FALSE;
    sa_tokens_advance(tokens);
    return TRUE;
}

void
sa_tokens_need(SaTokens *tokens, const char *text)
{
    if (!sa_tokens_take(tokens, text))
        sa_tokens_fail(tokens, text);
}

void
sa_tokens_fail(SaTokens *tokens, const char *expected)
{
    if (!tokens->expected)
        tokens->expected = expected;
}

void
sa_tokens_skip(SaTokens *tokens, gboolean stop_at_comma)
{
    gsize depth = 0;

    while (!tokens->expected && tokens->token.kind != SA_TOKEN_END) {
        if (sa_tokens_at(tokens, "(") || sa_tokens_at(tokens, "[")) {
            depth++;
        } else if (sa_tokens_at(tokens, ")") || sa_tokens_at(tokens, "]")) {
            if (depth == 0)
                return;
            depth--;
        } else if (stop_at_comma && depth == 0 && sa_tokens_at(tokens, ",")) {
            return;
        }
        sa_tokens_advance(tokens);
    }
}

char *
sa_tokens_text_since(const SaTokens *tokens, const char *start)
{
    return sa_arena_text_len(tokens->arena, start, (gsize)MAX(tokens->previous_end - start, 0));
}

char *
sa_tokens_take_text(SaTokens *tokens)
{
    const char *start = tokens->token.start;

    sa_tokens_advance(tokens);
    return sa_tokens_text_since(tokens, start);
}

gboolean
sa_tokens_has_escapes(const SaTokens *tokens)
{
    return has_escapes(tokens, tokens->token.start);
}
