/* Finding the columns that an SQL expression names, as a server prints it. */
#include "catalog/catalog.h"
#include "types/spelling.h"

#include <string.h>

static gboolean
is_name_byte(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

/* Reads one token, and returns it if it may be a column's name. */
static char *
read_name(const char **at, gboolean backslash_escapes)
{
    const char *start = *at;

    if (strchr("'\"`", *start)) {
        g_autofree char *text = sa_read_quoted(at, backslash_escapes && *start == '\'');

        *at += text ? 0 : strlen(*at);
        return *start == '\'' ? NULL : g_steal_pointer(&text);
    }
    gboolean is_cast = g_str_has_prefix(start, "::");
    *at += is_cast ? 2 : 1;
    if (!is_cast && !is_name_byte(*start))
        return NULL;
    while (is_name_byte(**at))
        ++*at;
    return is_cast || **at == '(' ? NULL : g_strndup(start, *at - start);
}

/* Whether it is lower(column) or upper(column), with nothing else but brackets and casts to text. */
static gboolean
only_folds(const char *sql)
{
    return g_regex_match_simple("^[( ]*(lower|upper|lcase|ucase)[( ]+(\"([^\"]|\"\")*\"|`([^`]|``)*`|[^()\"`:, ]+)"
                                "([) ]|::text)*$",
                                sql, G_REGEX_CASELESS, 0);
}

static gboolean
has_part(const SaConstraint *constraint, guint from, const SaColumn *column)
{
    for (guint i = from; i < constraint->parts->len; i++)
        if (((const SaPart *)constraint->parts->pdata[i])->column == column)
            return TRUE;
    return FALSE;
}

void
sa_catalog_add_expression(SaCatalog *catalog, const SaTable *table, SaConstraint *constraint, const char *sql)
{
    const guint first = constraint->parts->len;

    for (const char *at = sql; *at;) {
        g_autofree char *name = read_name(&at, catalog->dialect.backslash_escapes);
        const SaColumn *column = name ? sa_catalog_find_column(catalog, table, name) : NULL;

        if (column && !has_part(constraint, first, column))
            sa_catalog_add_part(catalog, constraint, column);
    }
    if (constraint->kind == SA_CHECK) {
        constraint->expression = sa_catalog_text(catalog, sql);
        return;
    }
    if (constraint->parts->len == first + 1 && only_folds(sql)) {
        ((SaPart *)constraint->parts->pdata[first])->comparison |= SA_COLUMN_IGNORES_CASE;
        return;
    }
    g_autofree char *all = constraint->expression ? g_strconcat(constraint->expression, ", ", sql, NULL) : NULL;
    constraint->expression = sa_catalog_text(catalog, all ? all : sql);
}
