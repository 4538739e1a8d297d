/* The neutral spellings that hold others: range(T), multirange(T) and composite('name' T, ...).
 * An inner type may be followed by its traits, as in range(date {far-date vast-date}). */
#include "types/neutral.h"

#include "base/names.h"
#include "base/tree.h"
#include "types/nested.h"
#include "types/parts.h"
#include "types/type.h"

#include <string.h>

typedef struct {
    const char *at;
    guint depth;
} Parser;

static SaType *read_inner_type(Parser *parser);

static void
skip_spaces(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
}

/* Moves past the token, if it comes next. */
static gboolean
accept(Parser *parser, const char *token)
{
    const gsize length = strlen(token);

    skip_spaces(parser);
    if (g_ascii_strncasecmp(parser->at, token, length) != 0)
        return FALSE;
    parser->at += length;
    return TRUE;
}

/* Moves past the name and an opening parenthesis, if both come next. */
static gboolean
accept_opening(Parser *parser, const char *name)
{
    Parser ahead = *parser;

    if (!accept(&ahead, name))
        return FALSE;
    if (!accept(&ahead, "("))
        return FALSE;
    *parser = ahead;
    return TRUE;
}

static SaType *
read_subtype(Parser *parser)
{
    g_autoptr(SaType) subtype = read_inner_type(parser);

    if (!accept(parser, ")"))
        return NULL;
    return g_steal_pointer(&subtype);
}

static gboolean
read_field(Parser *parser, GPtrArray *fields)
{
    skip_spaces(parser);
    if (*parser->at != '\'')
        return FALSE;

    g_autofree char *name = sa_read_quoted(&parser->at, FALSE);
    if (name == NULL)
        return FALSE;

    SaType *type = read_inner_type(parser);
    if (type == NULL)
        return FALSE;
    sa_type_fields_add(fields, name, type);
    return TRUE;
}

static SaType *
read_composite(Parser *parser)
{
    g_autoptr(GPtrArray) fields = sa_type_fields_new();

    while (!accept(parser, ")")) {
        if (fields->len > 0 && !accept(parser, ","))
            return NULL;
        if (!read_field(parser, fields))
            return NULL;
    }
    return sa_type_new_from_fields(fields);
}

/* An inner spelling ends at a comma, a brace or a closing parenthesis that is outside its own parameters. */
static gsize
inner_spelling_length(const char *text)
{
    gboolean in_quotes = FALSE;
    gboolean in_parameters = FALSE;
    const char *at = text;

    for (; *at != '\0'; at++) {
        if (*at == '\'')
            in_quotes = !in_quotes;
        else if (in_quotes)
            continue;
        else if (in_parameters)
            in_parameters = *at != ')';
        else if (*at == '(')
            in_parameters = TRUE;
        else if (strchr(",{)", *at) != NULL)
            break;
    }
    return (gsize)(at - text);
}

static SaType *
read_simple_type(Parser *parser)
{
    const gsize length = parser->depth == 0 ? strlen(parser->at) : inner_spelling_length(parser->at);
    g_autofree char *text = g_strndup(parser->at, length);
    g_autoptr(SaSpelling) spelling = sa_spelling_split(text, FALSE);

    parser->at += length;
    if (spelling == NULL)
        return NULL;
    return sa_neutral_read_simple(spelling);
}

static SaType *
read_type(Parser *parser)
{
    SaType *type = NULL;

    if (accept_opening(parser, "range"))
        type = sa_type_new_range(read_subtype(parser));
    else if (accept_opening(parser, "multirange"))
        type = sa_type_new_multirange(read_subtype(parser));
    else if (accept_opening(parser, "composite"))
        type = read_composite(parser);
    else
        return read_simple_type(parser);
    while (accept(parser, "[]"))
        type = sa_type_new_array(type);
    return type;
}

/* Reads the names of traits, up to the closing brace. */
static gboolean
read_traits(Parser *parser, guint *traits)
{
    while (!accept(parser, "}")) {
        const gsize length = strcspn(parser->at, " }");
        g_autofree char *name = g_strndup(parser->at, length);
        const int bit = sa_word_find(sa_trait_names, name);

        if (bit < 0)
            return FALSE;
        *traits |= 1U << bit;
        parser->at += length;
    }
    return TRUE;
}

static SaType *
read_inner_type(Parser *parser)
{
    guint traits = 0;

    if (parser->depth == SA_DEPTH_LIMIT)
        return NULL;
    parser->depth++;
    g_autoptr(SaType) type = read_type(parser);
    parser->depth--;
    if (accept(parser, "{")) {
        if (!read_traits(parser, &traits))
            return NULL;
    }
    return sa_type_with_traits(g_steal_pointer(&type), traits);
}

SaType *
sa_neutral_read(const char *text)
{
    Parser parser = { .at = text };
    g_autoptr(SaType) type = read_type(&parser);

    skip_spaces(&parser);
    if (*parser.at != '\0')
        return NULL;
    return g_steal_pointer(&type);
}
