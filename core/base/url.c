#include "base/url.h"

#include <string.h>

#define SECRET_KEY "(?:password|passwd|pwd|secret|token)"

/* Whether the user part, the hosts and the rest can be told apart in only one way. */
static gboolean
is_unambiguous(const char *rest)
{
    return g_regex_match_simple("^([^@/?]*@)?"                                                /* user:password@ */
                                "((\\[[^]@/]*\\]|[^]@/?:,[]*)(:[0-9]*)?(,(?!,)|(?=[/?]|$)))*" /* host:port, ... */
                                "(/[^@?]*)?"                                                  /* /database */
                                "(\\?([\\w%.-]+=[^&]*(&|$))*)?$",                             /* ?key=value&... */
                                rest, G_REGEX_RAW, 0);
}

const char *
sa_url_scheme(SaArena *arena, const char *url, GError **error)
{
    gsize length = strspn(url, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-");

    if (!g_ascii_isalpha(*url) || url[length] != ':') {
        sa_fail(error, "the URL must start with the name of a provider and a colon, or with snapshot:");
        return NULL;
    }
    const char *rest = url + length + 1;
    if (g_str_has_prefix(rest, "//") ? !is_unambiguous(rest + 2) : g_regex_match_simple(":.*@", rest, G_REGEX_RAW, 0)) {
        sa_fail(error, "the URL is not scheme://user@host:port/database?key=value; "
                       "in a password, write @ / ? & as %%40 %%2F %%3F %%26");
        return NULL;
    }
    return sa_arena_take(arena, g_ascii_strdown(url, (gssize)length));
}

const char *
sa_url_server(SaArena *arena, const char *url)
{
    g_autoptr(GRegex) parts =
        g_regex_new("://(?:[^@/?]*@)?\\K[^/?]+|[?&]\\K(host|hostaddr|port|socket|service)=[^&]*", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) server = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(parts, url, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *part = g_match_info_fetch(match, 0);

        g_string_append_printf(server, "%s ", part);
    }
    return sa_arena_text(arena, server->str);
}

char *
sa_url_redact(const char *text)
{
    if (!strpbrk(text, "@="))
        return g_strdup(text);
    g_autoptr(GRegex) secrets =
        g_regex_new("://[^:/@\\s]*:\\K.*(?=@)|[a-z]:/?[^:/@\\s]*:(?!//)\\K\\S*(?=@)|" SECRET_KEY "=\\K[^&]*",
                    G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace_literal(secrets, text, -1, 0, "***", 0, NULL);
}
