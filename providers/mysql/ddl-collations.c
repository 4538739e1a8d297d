/* Which of a server's collations compare as another does. A name is a character set, an underscore and a suffix. */
#include "ddl.h"

#include <string.h>

enum {
    FIRST_MARIADB_WITH_UCA1400 = 101001,
    FIRST_MARIADB_WITH_0900 = 110405,
};

static gboolean
is_among(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
}

static gboolean
is_unicode(const char *charset)
{
    static const char *const names[] = { "utf8mb4", "utf8mb3", "utf8", "ucs2", "utf16", "utf32", NULL };

    return g_strv_contains(names, charset);
}

static gboolean
has_uca1400(const SaDialect *dialect)
{
    return my_dialect_is_mariadb(dialect) && dialect->version >= FIRST_MARIADB_WITH_UCA1400;
}

static gboolean
has_0900(const SaDialect *dialect, const char *charset)
{
    if (!g_str_equal(charset, "utf8mb4"))
        return FALSE;
    return !my_dialect_is_mariadb(dialect) || dialect->version >= FIRST_MARIADB_WITH_0900;
}

/* Whether this server has a suffix in a character set, given that some server has it in that or another set. */
static gboolean
has_suffix(const SaDialect *dialect, const char *charset, const char *suffix, gboolean is_same_charset)
{
    if (strstr(suffix, "0900_"))
        return has_0900(dialect, charset);
    if (g_str_has_prefix(suffix, "uca1400_"))
        return has_uca1400(dialect) && is_unicode(charset);
    if (is_among(suffix, ".*nopad|thai_520_w2|myanmar_ci|croatian_mysql561_ci") && !my_dialect_is_mariadb(dialect))
        return FALSE;
    if (g_str_equal(suffix, "tolower_ci"))
        return is_same_charset && !my_dialect_is_mariadb(dialect);
    if (is_same_charset || is_among(suffix, "(nopad_)?bin$"))
        return TRUE;
    return is_unicode(charset) && is_among(suffix, "(?!general_mysql500|general1400).*_(ci|w2)$");
}

static void
propose(GPtrArray *names, const char *charset, const char *suffix)
{
    g_autofree char *name = g_strconcat(charset, "_", suffix, NULL);

    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_steal_pointer(&name));
}

/* latin1_swedish_ci and utf8mb4_swedish_ci share only a word, so only Unicode's and the binary ones have namesakes. */
static void
propose_namesake(GPtrArray *names, const SaDialect *dialect, const char *charset, const char *like_name)
{
    const char *underscore = strchr(like_name, '_');

    if (!underscore)
        return;
    g_autofree char *like_charset = g_strndup(like_name, underscore - like_name);
    const char *suffix = underscore + 1;
    const gboolean is_old_name = g_str_equal(like_charset, "utf8") && g_str_equal(charset, "utf8mb3");
    const gboolean is_same_charset = is_old_name || g_str_equal(like_charset, charset);

    if (!is_same_charset && !is_unicode(like_charset) && !g_str_has_suffix(suffix, "bin"))
        return;
    if (has_suffix(dialect, charset, suffix, is_same_charset))
        propose(names, is_old_name ? like_charset : charset, suffix);
}

/* Those that follow the Unicode Collation Algorithm, and count trailing spaces. */
static void
propose_by_strength(GPtrArray *names, const SaDialect *dialect, const char *charset, const char *strength)
{
    if (!my_dialect_is_mariadb(dialect) && has_0900(dialect, charset)) {
        g_autofree char *suffix = g_strconcat("0900_", strength, NULL);

        propose(names, charset, suffix);
    } else if (has_uca1400(dialect) && is_unicode(charset)) {
        g_autofree char *suffix = g_strconcat("uca1400_nopad_", strength, NULL);

        propose(names, charset, suffix);
    }
}

static void
propose_ignoring_case(GPtrArray *names, const SaDialect *dialect, const char *charset, guint comparison)
{
    const gboolean has_general = is_unicode(charset) || g_str_equal(charset, "ascii");

    if (!(comparison & SA_COLUMN_IGNORES_ACCENTS))
        propose_by_strength(names, dialect, charset, "as_ci");
    else if (!(comparison & SA_COLUMN_IGNORES_PADDING))
        propose_by_strength(names, dialect, charset, "ai_ci");
    if (has_general && my_dialect_is_mariadb(dialect) && !(comparison & SA_COLUMN_IGNORES_PADDING))
        propose(names, charset, "general_nopad_ci");
    if (has_general || g_str_equal(charset, "latin1"))
        propose(names, charset, "general_ci");
}

static void
propose_exact(GPtrArray *names, const SaDialect *dialect, const char *charset)
{
    if (my_dialect_is_mariadb(dialect))
        propose(names, charset, "nopad_bin");
    else if (has_0900(dialect, charset))
        propose(names, charset, "0900_bin");
    else
        propose(names, charset, "bin");
}

void
my_propose_collations(const SaType *type, const SaCollation *like, const SaDialect *like_dialect, GPtrArray *names)
{
    const SaDialect *dialect = type->dialect;
    const char *charset = type->base == SA_STRING ? my_charset(type->charset) : NULL;

    if (!charset)
        return;
    if (like->name && g_strcmp0(like_dialect->engine, dialect->engine) == 0) {
        propose_namesake(names, dialect, charset, like->name);
        if (g_str_has_suffix(like->name, "_as_cs"))
            propose_by_strength(names, dialect, charset, "as_cs");
    }
    if (like->comparison & SA_COLUMN_IGNORES_CASE)
        propose_ignoring_case(names, dialect, charset, like->comparison);
    if (like->comparison & SA_COLUMN_IGNORES_PADDING)
        propose(names, charset, "bin");
    propose_exact(names, dialect, charset);
}
