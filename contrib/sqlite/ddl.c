#include "ddl.h"

#include <string.h>

#define QUOTES "'\"`["

static gboolean
starts_comment(const char *at)
{
    return strncmp(at, "--", 2) == 0 || strncmp(at, "/*", 2) == 0;
}

static const char *
skip_past(const char *at, const char *closing)
{
    const char *found = strstr(at, closing);

    return found ? found + strlen(closing) : at + strlen(at);
}

static const char *
skip_spaces_and_comments(const char *at)
{
    for (;;) {
        if (g_ascii_isspace(*at))
            at++;
        else if (starts_comment(at))
            at = skip_past(at + 2, *at == '-' ? "\n" : "*/");
        else
            return at;
    }
}

static const char *
skip_quoted(const char *at)
{
    const char quote[] = { *at, '\0' };

    if (*at == '[')
        return skip_past(at, "]");
    while (*at == quote[0]) /* A quote within the text is doubled. */
        at = skip_past(at + 1, quote);
    return at;
}

static gboolean
ends_word(const char *at)
{
    return !*at || g_ascii_isspace(*at) || strchr(QUOTES "(),", *at) || starts_comment(at);
}

/* A bracket counts as a token of its own here. */
static const char *
skip_simple_token(const char *at)
{
    if (strchr(QUOTES, *at))
        return skip_quoted(at);
    if (strchr("(),", *at))
        return at + 1;
    while (!ends_word(at))
        at++;
    return at;
}

static const char *
skip_token(const char *at)
{
    int depth = 0;

    while (*at) {
        if (*at == '(')
            depth++;
        else if (*at == ')')
            depth--;
        at = skip_simple_token(at);
        if (depth <= 0)
            break;
        at = skip_spaces_and_comments(at);
    }
    return at;
}

/* Splits up to the end of the text or of its group, or else up to a comma if asked. Moves *at there. */
static GPtrArray *
split(const char **at, gboolean stops_at_comma)
{
    GPtrArray *tokens = g_ptr_array_new_with_free_func(g_free);

    for (;;) {
        *at = skip_spaces_and_comments(*at);
        if (**at == '\0' || **at == ')')
            return tokens;
        if (**at == ',' && stops_at_comma)
            return tokens;
        Token *token = g_new(Token, 1);
        token->start = *at;
        token->end = skip_token(*at);
        g_ptr_array_add(tokens, token);
        *at = token->end;
    }
}

GPtrArray *
ddl_tokens(const char *sql)
{
    const char *at = sql ? sql : "";

    return split(&at, FALSE);
}

/* NULL if no group is there. */
static const Token *
group_at(const GPtrArray *tokens, guint position)
{
    if (position >= tokens->len)
        return NULL;
    const Token *token = tokens->pdata[position];
    return *token->start == '(' ? token : NULL;
}

GPtrArray *
ddl_items(const GPtrArray *tokens)
{
    GPtrArray *items = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    const Token *group = NULL;

    for (guint i = 0; !group && i < tokens->len; i++)
        group = group_at(tokens, i);
    if (!group)
        return items;
    const char *at = group->start;
    while (*at == '(' || *at == ',') {
        at++;
        g_ptr_array_add(items, split(&at, TRUE));
    }
    return items;
}

gboolean
ddl_is(const GPtrArray *tokens, guint position, const char *keyword)
{
    if (position >= tokens->len)
        return FALSE;
    const Token *token = tokens->pdata[position];
    const gsize length = (gsize)(token->end - token->start);
    return length == strlen(keyword) && g_ascii_strncasecmp(token->start, keyword, length) == 0;
}

guint
ddl_find(const GPtrArray *tokens, guint from, const char *keyword)
{
    for (guint i = from; i < tokens->len; i++)
        if (ddl_is(tokens, i, keyword))
            return i;
    return tokens->len;
}

char *
ddl_text(const GPtrArray *tokens, guint from, guint to)
{
    if (from >= to)
        return NULL;
    const Token *first = tokens->pdata[from];
    const Token *last = tokens->pdata[to - 1];
    return g_strndup(first->start, (gsize)(last->end - first->start));
}

char *
ddl_group_text(const GPtrArray *tokens, guint position)
{
    const Token *group = group_at(tokens, position);

    if (!group)
        return NULL;
    g_autoptr(GPtrArray) within = ddl_tokens(group->start + 1);
    return ddl_text(within, 0, within->len);
}
