/* What an account can see. information_schema leaves out the rest without a sign, so only its grants tell. */
#include "mysql-provider.h"

#include <string.h>

#define NAME "`(?:[^`]|``)*`"
#define PRIVILEGE_LINE "^(GRANT|REVOKE) ([A-Z_ ,]+) ON (\\*|" NAME ")\\.\\* (?:TO|FROM) (" NAME "(?:@" NAME ")?|PUBLIC)"
#define ROLE_LINE "^GRANT (" NAME ") TO " NAME "@"
#define MYSQL_ROLE_LINE "^GRANT " NAME "@"

typedef struct {
    char *database;        /* A LIKE pattern, unless partial revokes are on; NULL for *.* */
    gboolean is_inherited; /* From a role, or from PUBLIC. MySQL lists its roles' grants as the account's own. */
    gboolean revokes, lists_databases;
    guint shows_all; /* A bit each for SELECT and REFERENCES. Either shows every table and column. */
} Grant;

struct MyGrants {
    GPtrArray *grants;
    GPtrArray *roles; /* MariaDB's, quoted. Only one can be active. */
    char *set_role;
    char *account;
    gboolean literal, is_mariadb;
    gboolean has_mysql_roles;
};

static void
free_grant(gpointer data)
{
    Grant *grant = data;

    g_free(grant->database);
    g_free(grant);
}

void
my_grants_free(MyGrants *grants)
{
    g_ptr_array_unref(grants->grants);
    g_ptr_array_unref(grants->roles);
    g_free(grants->set_role);
    g_free(grants->account);
    g_free(grants);
}

static void
on_grant(char *const *row, gpointer data)
{
    MyGrants *grants = data;
    g_auto(GStrv) parts = g_regex_split_simple(PRIVILEGE_LINE, row[0], G_REGEX_RAW, 0);

    if (g_strv_length(parts) < 5) {
        g_auto(GStrv) role = g_regex_split_simple(ROLE_LINE, row[0], G_REGEX_RAW, 0);

        if (g_regex_match_simple(MYSQL_ROLE_LINE, row[0], G_REGEX_RAW, 0))
            grants->has_mysql_roles = TRUE;
        if (g_strv_length(role) > 1 && !grants->set_role)
            g_ptr_array_add(grants->roles, g_strdup(role[1]));
        return;
    }
    Grant *grant = g_new0(Grant, 1);
    if (*parts[3] == '`') {
        GString *name = g_string_new_len(parts[3] + 1, (gssize)strlen(parts[3]) - 2);

        g_string_replace(name, "``", "`", 0);
        grant->database = g_string_free(name, FALSE);
    }
    grant->is_inherited = !g_regex_match_simple("^" NAME "@", parts[4], G_REGEX_RAW, 0);
    grant->revokes = *parts[1] == 'R';
    grant->shows_all = strstr(parts[2], "ALL PRIVILEGES")
                           ? 3
                           : (strstr(parts[2], "SELECT") ? 1 : 0) | (strstr(parts[2], "REFERENCES") ? 2 : 0);
    grant->lists_databases = !grant->database && (grant->shows_all || strstr(parts[2], "SHOW DATABASES"));
    g_ptr_array_add(grants->grants, grant);
}

/* Whether a LIKE pattern matches a name; or, if is_glob, every name that a pattern with * and ? does. */
static gboolean
is_like(const char *pattern, const char *name, gboolean is_glob)
{
    const char *after_any = NULL, *retry = NULL;

    while (*name) {
        const char *literal = pattern + (*pattern == '\\' && pattern[1]);

        if (*pattern == '%') {
            after_any = ++pattern;
            retry = name;
        } else if (*pattern == '_' && !(is_glob && *name == '*')) {
            pattern++;
            name = g_utf8_next_char(name);
        } else if (*literal == *name && !(is_glob && strchr("*?", *name))) {
            pattern = literal + 1;
            name++;
        } else if (after_any) {
            pattern = after_any;
            name = retry = g_utf8_next_char(retry);
        } else {
            return FALSE;
        }
    }
    return !pattern[strspn(pattern, "%")];
}

static gboolean
names(const MyGrants *grants, const Grant *grant, const char *database, gboolean is_glob)
{
    if (!grant->database)
        return FALSE;
    return grants->literal ? g_str_equal(grant->database, database) : is_like(grant->database, database, is_glob);
}

static gboolean
is_wild(const char *pattern)
{
    return g_regex_match_simple("(^|[^\\\\])(\\\\\\\\)*[%_]", pattern, G_REGEX_RAW, 0);
}

/* Whether the server is sure to try the first of two patterns before the second. */
static gboolean
comes_before(const MyGrants *grants, const char *first, const char *second)
{
    /* With a role active, MySQL looks for the plain name, and then at the others with no regard to how narrow. */
    if (grants->has_mysql_roles)
        return !strpbrk(first, "%_\\");
    if (!is_wild(first))
        return is_wild(second);
    if (strchr(first, '%') || !is_wild(second) || strchr(second, '\\') || !strchr(second, '%'))
        return FALSE;
    /* MySQL goes by where the first wildcard stands. */
    return grants->is_mariadb || strcspn(first, "_") > strcspn(second, "%_");
}

/* Of the account's own grants that match a database, the server uses only the first. The same goes for those of a
 * role, with which MariaDB pools those of every role that it inherits. Grants on one pattern add up. */
static gboolean
may_be_shadowed(const MyGrants *grants, const Grant *grant, const char *database)
{
    if (grants->literal)
        return FALSE;
    SA_EACH(const Grant, other, grants->grants) {
        if (other->shows_all || other->revokes)
            continue;
        if (other->is_inherited != grant->is_inherited)
            continue;
        if (!names(grants, other, database, FALSE) || g_str_equal(other->database, grant->database))
            continue;
        if (!comes_before(grants, grant->database, other->database))
            return TRUE;
    }
    return FALSE;
}

static gboolean
covers(const MyGrants *grants, const char *database, gboolean is_glob)
{
    guint global = 0, revoked = 0;

    SA_EACH(const Grant, grant, grants->grants) {
        if (!grant->shows_all)
            continue;
        if (!grant->revokes && names(grants, grant, database, is_glob) && !may_be_shadowed(grants, grant, database))
            return TRUE;
        global |= grant->database ? 0 : grant->shows_all;
        revoked |= grant->revokes && names(grants, grant, database, FALSE) ? grant->shows_all : 0;
    }
    return (global & ~revoked) != 0;
}

gboolean
my_grants_cover(const MyGrants *grants, const char *database)
{
    return covers(grants, database, FALSE);
}

static gboolean
covers_all(const MyGrants *grants, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (!covers(grants, *patterns, TRUE))
            return FALSE;
    return TRUE;
}

static gboolean
read_as(MyGrants *grants, MYSQL *connection, char *set_role, GError **error)
{
    g_free(grants->set_role);
    grants->set_role = set_role;
    g_ptr_array_set_size(grants->grants, 0);
    return my_grants_share(grants, connection, error) && my_query(connection, "SHOW GRANTS", on_grant, grants, error);
}

MyGrants *
my_grants_read(MYSQL *connection, const char *const *patterns, GError **error)
{
    gboolean is_mariadb = FALSE;

    if (!my_ask_is_mariadb(connection, &is_mariadb, error))
        return NULL;
    g_autoptr(MyGrants) grants = g_new0(MyGrants, 1);
    g_autoptr(GPtrArray) rows = my_fetch(
        connection,
        is_mariadb ? "SELECT CURRENT_USER(), 0, CURRENT_ROLE()" : "SELECT CURRENT_USER(), @@partial_revokes", error);

    grants->is_mariadb = is_mariadb;
    grants->grants = g_ptr_array_new_with_free_func(free_grant);
    grants->roles = g_ptr_array_new_with_free_func(g_free);
    if (!rows || !read_as(grants, connection, is_mariadb ? NULL : g_strdup("SET ROLE ALL"), error))
        return NULL;
    char **account = rows->pdata[0];
    char *host = strrchr(account[0], '@');
    GString *quoted = g_string_new(NULL);
    if (host)
        *host++ = '\0';
    my_append_literal(quoted, connection, account[0]);
    my_append_literal(g_string_append_c(quoted, '@'), connection, host ? host : "%");
    grants->account = g_string_free(quoted, FALSE);
    grants->literal = *account[1] == '1';
    for (guint i = 0; is_mariadb && i <= grants->roles->len && grants->roles->len && !covers_all(grants, patterns);
         i++) {
        GString *sql = g_string_new("SET ROLE ");

        if (i < grants->roles->len)
            g_string_append(sql, grants->roles->pdata[i]);
        else if (*account[2]) /* None was enough, so go back to the one that it had. */
            my_append_name(sql, connection, account[2]);
        else
            g_string_append(sql, "NONE");
        if (!read_as(grants, connection, g_string_free(sql, FALSE), error))
            return NULL;
    }
    return g_steal_pointer(&grants);
}

gboolean
my_grants_share(const MyGrants *grants, MYSQL *connection, GError **error)
{
    return !grants->set_role || my_query(connection, grants->set_role, NULL, NULL, error);
}

static void
add_gap(const MyGrants *grants, SaCatalog *catalog, const char *name, gboolean is_glob)
{
    g_autoptr(GString) object = g_string_new("`");

    for (const char *c = name; *c; c++) {
        if (*c == '`' || (!grants->literal && strchr("%_\\", *c)))
            g_string_append_c(object, *c == '`' ? '`' : '\\');
        g_string_append_c(object, is_glob && *c == '*' ? '%' : is_glob && *c == '?' ? '_' : *c);
    }
    g_string_append_c(object, '`');
    sa_catalog_add_gap(catalog, is_glob ? NULL : name,
                       "the account may not see every %s %s; to mend that, run: GRANT REFERENCES ON %s.* TO %s;",
                       is_glob ? "database that matches" : "table and column of", name,
                       is_glob && grants->literal ? "*" : object->str, grants->account);
}

static gboolean
matches_any(const char *const *patterns, const char *name)
{
    for (; *patterns; patterns++)
        if (sa_glob_matches(*patterns, name))
            return TRUE;
    return FALSE;
}

void
my_grants_report(const MyGrants *grants, const char *const *patterns, const GPtrArray *chosen, SaCatalog *catalog)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean lists_databases = FALSE;

    SA_EACH(char, database, chosen)
        if (g_hash_table_add(named, database) && !covers(grants, database, FALSE))
            add_gap(grants, catalog, database, FALSE);
    SA_EACH(const Grant, grant, grants->grants) {
        lists_databases = lists_databases || grant->lists_databases;
        /* A database that is wholly revoked is not even listed. */
        if (grant->revokes && matches_any(patterns, grant->database) && !covers(grants, grant->database, FALSE) &&
            g_hash_table_add(named, grant->database))
            add_gap(grants, catalog, grant->database, FALSE);
    }
    for (; *patterns && !lists_databases; patterns++) {
        const gboolean is_glob = strpbrk(*patterns, "*?") != NULL;
        gboolean seen = FALSE;

        SA_EACH(const char, database, is_glob ? NULL : chosen)
            seen = seen || sa_glob_matches(*patterns, database);
        if (!seen && !covers(grants, *patterns, is_glob))
            add_gap(grants, catalog, *patterns, is_glob);
    }
}
