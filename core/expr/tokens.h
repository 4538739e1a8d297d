/* Splitting SQL into tokens, one at a time, and keeping the first reason why it cannot be read. */
#pragma once

#include "base/arena.h"
#include "expr/public.h"

typedef enum {
    SA_TOKEN_END,
    SA_TOKEN_WORD,
    SA_TOKEN_QUOTED_NAME,
    SA_TOKEN_STRING,
    SA_TOKEN_NUMBER, /* With any letters that follow it, so it may not be valid. */
    SA_TOKEN_OPERATOR,
    SA_TOKEN_PUNCTUATION,
    SA_TOKEN_UNCLOSED_QUOTE,
} SaTokenKind;

typedef struct {
    SaTokenKind kind;
    const char *start;
    gsize length;
    gsize closing; /* How many characters after it belong to it too, as the bracket of OPERATOR(=) does. */
} SaToken;

typedef struct {
    SaArena *arena;
    const SaSyntax *syntax; /* Or NULL. */
    /* For what people write: a smaller grammar, in which anything else is an error and not an SA_EXPR_UNKNOWN. */
    gboolean strict;

    SaToken token;            /* The next one to be taken. */
    const char *previous_end; /* Where the last one taken ends. */
    const char *expected;     /* What should have stood at the token. Once it is set, no token is taken. */
} SaTokens;

/* Goes to the first token at or after this place, and forgets any failure. */
void sa_tokens_seek(SaTokens *tokens, const char *at);
void sa_tokens_advance(SaTokens *tokens);
/* The token after the next one. */
SaToken sa_tokens_peek(const SaTokens *tokens);

/* Whether it is this symbol, or this whole word in any case. */
gboolean sa_token_is(SaToken token, const char *text);
gboolean sa_tokens_at(const SaTokens *tokens, const char *text);
/* The same, and if so it advances. */
gboolean sa_tokens_take(SaTokens *tokens, const char *text);
/* The same, and if not it fails. */
void sa_tokens_need(SaTokens *tokens, const char *text);
void sa_tokens_fail(SaTokens *tokens, const char *expected);

/* Advances to the end, or to the bracket that closes the present one, or else to a comma if that is asked for. */
void sa_tokens_skip(SaTokens *tokens, gboolean stop_at_comma);
/* What was taken from start on, as written. */
char *sa_tokens_text_since(const SaTokens *tokens, const char *start);
/* Takes any token, and returns it as written. */
char *sa_tokens_take_text(SaTokens *tokens);
/* Whether a backslash is an escape in the string that is the next token. */
gboolean sa_tokens_has_escapes(const SaTokens *tokens);
