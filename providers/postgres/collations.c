/* Collations, which are told apart by how they behave and not by their names. */
#include "reader.h"

enum {
    DEFAULT_COLLATION_OID = 100,
};

/* The row of the default collation says nothing, so the database's settings take its place. */
static const char collations_sql[] =
    "SELECT c.oid, collname::text, nullif(nspname, 'pg_catalog'), collprovider, collisdeterministic,"
    " coalesce(${colllocale}, collcollate), collctype, ${collicurules}::text"
    " FROM pg_collation c JOIN pg_namespace n ON n.oid = collnamespace"
    " WHERE collprovider <> 'd' AND collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding()))"
    " UNION ALL SELECT 100, NULL, NULL, ${datlocprovider}, true, coalesce(${datlocale}, datcollate), datctype,"
    " ${daticurules} FROM pg_database WHERE datname = current_database()";

enum {
    COLLATION_OID,
    COLLATION_NAME,
    COLLATION_SCHEMA,
    COLLATION_PROVIDER,
    COLLATION_IS_DETERMINISTIC,
    COLLATION_LOCALE,
    COLLATION_CTYPE,
    COLLATION_RULES,
};

struct PgCollation {
    const char *name;
    const char *schema; /* NULL for a built-in one. */
    const char *identity;
    guint comparison;
    gboolean is_deterministic;
    gboolean sorts_by_bytes;
    const SaCollation *in_catalog; /* NULL until it is used. */
};

/* One spelling for en_US.UTF-8 and en_US.utf8, for POSIX and C, and for ICU's en_US and en-US. */
static char *
normal_locale(const char *locale)
{
    g_autofree char *lower = g_ascii_strdown(locale ? locale : "", -1);

    if (g_str_equal(lower, "posix"))
        return g_strdup("c");
    GString *normal = g_string_new(g_strdelimit(lower, "_", '-'));
    g_string_replace(normal, ".utf-8", ".utf8", 0);
    return g_string_free(normal, FALSE);
}

static guint
icu_comparison(const char *locale)
{
    const gboolean is_primary = g_regex_match_simple("ks-level1|strength=primary", locale, 0, 0);
    const gboolean is_secondary = g_regex_match_simple("ks-level2|strength=secondary", locale, 0, 0);
    const gboolean has_case_level = g_regex_match_simple("-kc(?!-false)|caselevel=yes", locale, 0, 0);
    guint comparison = 0;

    if ((is_primary || is_secondary) && !has_case_level)
        comparison |= SA_COLUMN_IGNORES_CASE;
    if (is_primary)
        comparison |= SA_COLUMN_IGNORES_ACCENTS;
    return comparison;
}

static void
on_collation(const char *const *row, gpointer data)
{
    PgReader *reader = data;
    PgCollation *collation = g_new0(PgCollation, 1);
    const char provider = *row[COLLATION_PROVIDER];
    g_autofree char *locale = normal_locale(row[COLLATION_LOCALE]);
    g_autofree char *ctype = normal_locale(row[COLLATION_CTYPE]);
    g_autoptr(GString) identity = g_string_new(NULL);

    collation->is_deterministic = pg_true(row[COLLATION_IS_DETERMINISTIC]);
    if (provider == 'i') {
        g_string_printf(identity, "icu %s", locale);
    } else if (provider == 'b' && !g_str_equal(locale, "c")) {
        g_string_printf(identity, "builtin %s", locale);
        collation->sorts_by_bytes = TRUE;
    } else {
        g_string_printf(identity, "libc %s", locale);
        collation->sorts_by_bytes = g_str_equal(locale, "c");
    }
    if (provider == 'c' && !g_str_equal(ctype, locale))
        g_string_append_printf(identity, " ctype %s", ctype);
    if (!collation->is_deterministic) {
        g_string_append(identity, " nondeterministic");
        collation->comparison = icu_comparison(locale);
    }
    if (row[COLLATION_RULES])
        g_string_append_printf(identity, " rules %s", row[COLLATION_RULES]);
    collation->name = sa_catalog_text(reader->catalog, row[COLLATION_NAME]);
    collation->schema = sa_catalog_text(reader->catalog, row[COLLATION_SCHEMA]);
    collation->identity = sa_catalog_text(reader->catalog, identity->str);
    pg_insert(reader->collations, row[COLLATION_OID], collation);
}

/* A collation goes by its bare name, so that tenants are alike, unless one of that name behaves otherwise.
 * The catalog holds each text once, so equal texts have one address. */
static void
qualify_ambiguous_names(PgReader *reader)
{
    g_autoptr(GList) collations = g_hash_table_get_values(reader->collations);
    g_autoptr(GHashTable) identity_by_name = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ambiguous = g_hash_table_new(NULL, NULL);

    for (const GList *each = collations; each; each = each->next) {
        const PgCollation *collation = each->data;
        const char *other_identity = g_hash_table_lookup(identity_by_name, collation->name);

        if (other_identity && other_identity != collation->identity)
            g_hash_table_add(ambiguous, (gpointer)collation->name);
        g_hash_table_insert(identity_by_name, (gpointer)collation->name, (gpointer)collation->identity);
    }
    for (const GList *each = collations; each; each = each->next) {
        PgCollation *collation = each->data;

        if (!collation->schema || !g_hash_table_contains(ambiguous, collation->name))
            continue;
        g_autofree char *qualified = g_strconcat(collation->schema, ".", collation->name, NULL);
        collation->name = sa_catalog_text(reader->catalog, qualified);
    }
}

gboolean
pg_bytes_sort_by_code_point(const SaCatalog *catalog)
{
    static const char *const charsets[] = { "utf8", "iso8859_1", NULL };

    return g_strv_contains(charsets, sa_catalog_dialect(catalog)->charset);
}

const SaCollation *
pg_use_collation(PgReader *reader, Oid oid)
{
    PgCollation *collation = g_hash_table_lookup(reader->collations, GUINT_TO_POINTER(oid));

    if (!collation)
        return NULL;
    if (collation->in_catalog)
        return collation->in_catalog;
    SaCollation *added = sa_catalog_add_collation(reader->catalog, collation->name);
    added->identity = collation->identity;
    added->comparison = collation->comparison;
    if (collation->comparison & SA_COLUMN_IGNORES_ACCENTS) /* In ICU, ß is ss with an accent. */
        added->sharp_s = sa_catalog_text(reader->catalog, "ss");
    added->equals_by_code_point = collation->is_deterministic;
    if (collation->sorts_by_bytes)
        added->sorts_by_code_point = pg_bytes_sort_by_code_point(reader->catalog);
    collation->in_catalog = added;
    return added;
}

gboolean
pg_read_collations(PgReader *reader, GError **error)
{
    if (!pg_read(reader, collations_sql, on_collation, reader, error))
        return FALSE;
    qualify_ambiguous_names(reader);
    pg_use_collation(reader, DEFAULT_COLLATION_OID);
    return TRUE;
}
