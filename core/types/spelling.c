#include "types/spelling.h"

#include <string.h>

enum {
    MOST_WORDS = 32,
};

static const char *
skip_blanks(const char *at)
{
    for (;;) {
        const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;

        if (!end && !g_ascii_isspace(*at))
            return at;
        at = end ? end + 2 : at + 1;
    }
}

static char *
read_bare_parameter(const char **at)
{
    gsize length = strcspn(*at, ",()'\"");
    char *text = length ? g_strstrip(g_ascii_strdown(*at, (gssize)length)) : NULL;

    *at += length;
    return text;
}

static const char *
read_parameters(SaSpelling *spelling, const char *at, gboolean backslash_escapes)
{
    if (spelling->parameters->len || !spelling->words->len)
        return NULL;
    do {
        at = skip_blanks(at + 1);
        gboolean quoted = *at == '\'' || (*at == '"' && backslash_escapes);
        if (spelling->parameters->len && quoted != spelling->labelled)
            return NULL;
        spelling->labelled = quoted;
        char *parameter = quoted ? sa_read_quoted(&at, backslash_escapes) : read_bare_parameter(&at);
        if (!parameter)
            return NULL;
        g_ptr_array_add(spelling->parameters, parameter);
        at = skip_blanks(at);
    } while (*at == ',');
    return *at == ')' ? at + 1 : NULL;
}

static const char *
read_word(SaSpelling *spelling, const char *start)
{
    const char *at = start;

    if (strchr("\"'`", *at)) {
        g_autofree char *name = sa_read_quoted(&at, FALSE);

        if (name)
            g_ptr_array_add(spelling->words, *start == '"' ? g_strndup(start, at - start) : g_ascii_strdown(name, -1));
        return name ? at : NULL;
    }
    while (g_ascii_isalnum(*at) || *at == '_' || *at == '.' || (guchar)*at >= 0x80)
        at++;
    if (at == start)
        return NULL;
    g_ptr_array_add(spelling->words, g_ascii_strdown(start, at - start));
    return at;
}

SaSpelling *
sa_spelling_split(const char *text, gboolean backslash_escapes)
{
    g_autoptr(SaSpelling) spelling = g_new0(SaSpelling, 1);
    const char *at = g_utf8_validate(text, -1, NULL) ? text : NULL;

    spelling->words = g_ptr_array_new_with_free_func(g_free);
    spelling->parameters = g_ptr_array_new_with_free_func(g_free);
    while (at && *(at = skip_blanks(at))) {
        if (*at == '[') {
            at += 1 + strspn(at + 1, "0123456789 ");
            at = *at == ']' ? at + 1 : NULL;
            spelling->dimensions++;
        } else if (spelling->dimensions || spelling->words->len == MOST_WORDS) {
            at = NULL;
        } else {
            at = *at == '(' ? read_parameters(spelling, at, backslash_escapes) : read_word(spelling, at);
        }
    }
    return at && spelling->words->len ? g_steal_pointer(&spelling) : NULL;
}

void
sa_spelling_free(SaSpelling *spelling)
{
    g_ptr_array_unref(spelling->words);
    g_ptr_array_unref(spelling->parameters);
    g_free(spelling);
}

/* How many words, from start, spell the phrase that ends at a | or the end of the text. 0 if they do not. */
static guint
count_phrase(const SaSpelling *spelling, guint start, const char *phrase)
{
    for (guint i = start; i < spelling->words->len; i++) {
        const char *word = spelling->words->pdata[i];
        gsize length = strcspn(phrase, " |");

        if (strncmp(word, phrase, length) != 0 || word[length])
            return 0;
        if (phrase[length] != ' ')
            return i + 1 - start;
        phrase += length + 1;
    }
    return 0;
}

gboolean
sa_spelling_take(SaSpelling *spelling, const char *phrase)
{
    for (guint i = 0; i < spelling->words->len; i++) {
        guint count = count_phrase(spelling, i, phrase);

        if (count) {
            g_ptr_array_remove_range(spelling->words, i, count);
            return TRUE;
        }
    }
    return FALSE;
}

char *
sa_spelling_take_after(SaSpelling *spelling, const char *phrase)
{
    for (guint i = 0; i < spelling->words->len; i++) {
        guint count = count_phrase(spelling, i, phrase);

        if (count && i + count < spelling->words->len) {
            g_ptr_array_remove_range(spelling->words, i, count);
            return g_ptr_array_steal_index(spelling->words, i);
        }
    }
    return NULL;
}

gboolean
sa_spelling_is(const SaSpelling *spelling, const char *phrases)
{
    for (const char *at = phrases; at && spelling->words->len; at = strchr(at, '|')) {
        at += *at == '|';
        if (count_phrase(spelling, 0, at) == spelling->words->len)
            return TRUE;
    }
    return FALSE;
}

gboolean
sa_spelling_number(const SaSpelling *spelling, guint index, gint64 min, gint64 max, gint64 *value)
{
    return index >= spelling->parameters->len ||
           (!spelling->labelled &&
            g_ascii_string_to_signed(spelling->parameters->pdata[index], 10, min, max, value, NULL));
}
