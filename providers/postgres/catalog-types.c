/* The types that a catalog's columns use: domains, arrays, enums and the rest, and their collations. */
#include "postgres.h"

#include <string.h>

/* Every type that the columns use, and every type that one of those is built from. */
#define TYPES_SQL                                                                                                      \
    "WITH RECURSIVE part(owner, rank, name, oid, mod) AS ("                                                            \
    " SELECT 0::oid, 0, ''::name, * FROM unnest('{%s}'::oid[], '{%s}'::int4[]) UNION"                                  \
    " SELECT t.oid, n.* FROM part p JOIN pg_type t ON t.oid = p.oid, LATERAL ("                                        \
    "  SELECT 0, ''::name, t.typbasetype, t.typtypmod WHERE t.typtype = 'd' UNION ALL"                                 \
    "  SELECT 0, '', t.typelem, p.mod WHERE t.typtype = 'b' AND t.typinput = 'array_in'::regproc UNION ALL"            \
    "  SELECT 0, '', rngsubtype, -1 FROM pg_range r WHERE t.typtype IN ('r', 'm') AND t.typnamespace <> 11"            \
    "   AND t.oid IN (rngtypid, (to_jsonb(r) ->> 'rngmultitypid')::oid) UNION ALL"                                     \
    "  SELECT attnum, attname, atttypid, atttypmod FROM pg_attribute"                                                  \
    "   WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped) n)"                                           \
    "SELECT p.owner, p.name, p.oid, p.mod, t.typname,"                                                                 \
    " CASE WHEN t.typtype = 'b' AND t.typinput = 'array_in'::regproc THEN 'a' WHEN t.typnamespace = 11 THEN 'B'"       \
    "  WHEN t.typname = 'citext' AND t.typtype = 'b' THEN 'i' ELSE t.typtype END,"                                     \
    " format_type(p.oid, p.mod), t.typnotnull, t.typdefaultbin IS NOT NULL,"                                           \
    " t.typtype = 'd' AND EXISTS (SELECT FROM pg_constraint WHERE contypid = t.oid AND contype = 'c')"                 \
    " FROM part p JOIN pg_type t ON t.oid = p.oid ORDER BY p.rank"

#define LABELS_SQL "SELECT enumtypid, enumlabel FROM pg_enum ORDER BY enumtypid, enumsortorder"

/* The column that holds the locale has had three names. */
#define COLLATIONS_SQL                                                                                                 \
    "SELECT oid, collname, CASE WHEN NOT collisdeterministic THEN (to_jsonb(c) - 'collname')::text END"                \
    " FROM pg_collation c WHERE oid = ANY ('{%s}'::oid[]) OR NOT collisdeterministic"

/* A type with a modifier, as columns or other types use it. */
typedef struct {
    Oid oid;
    int modifier;
    char kind; /* pg_type.typtype; or a for an array, B for a built-in type, i for citext. */
    const char *name, *spelling;
    gboolean not_null, has_default, has_check;
    const SaType *type;
    guint flags;
} Use;

typedef struct {
    const char *name;
    Use *use;
} Part;

typedef struct {
    SaTable *table;
    SaColumn *column;
    Use *use;
    Oid collation;
} Expected;

typedef struct {
    const char *name;
    guint comparison;
} Collation;

struct PgTypes {
    SaCatalog *catalog;
    GArray *expected;
    GHashTable *uses;
    GHashTable *parts, *labels, *collations; /* By OID: lists of Part and of char, and a Collation. */
};

static guint
hash_use(gconstpointer use)
{
    return ((const Use *)use)->oid * 2654435761U + (guint)((const Use *)use)->modifier;
}

static gboolean
equal_uses(gconstpointer a, gconstpointer b)
{
    return ((const Use *)a)->oid == ((const Use *)b)->oid && ((const Use *)a)->modifier == ((const Use *)b)->modifier;
}

PgTypes *
pg_types_new(SaCatalog *catalog)
{
    PgTypes *types = g_new(PgTypes, 1);

    types->catalog = catalog;
    types->expected = g_array_new(FALSE, FALSE, sizeof(Expected));
    types->uses = g_hash_table_new_full(hash_use, equal_uses, g_free, NULL);
    types->parts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    types->labels = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    types->collations = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return types;
}

void
pg_types_free(PgTypes *types)
{
    g_array_unref(types->expected);
    g_hash_table_unref(types->uses);
    g_hash_table_unref(types->parts);
    g_hash_table_unref(types->labels);
    g_hash_table_unref(types->collations);
    g_free(types);
}

static Use *
find_use(PgTypes *types, Oid oid, int modifier)
{
    const Use wanted = { .oid = oid, .modifier = modifier };
    Use *use = g_hash_table_lookup(types->uses, &wanted);

    if (!use)
        g_hash_table_add(types->uses, use = g_memdup2(&wanted, sizeof(wanted)));
    return use;
}

void
pg_types_expect(PgTypes *types, SaTable *table, SaColumn *column, Oid type, int modifier, Oid collation)
{
    const Expected expected = { table, column, find_use(types, type, modifier), collation };

    g_array_append_val(types->expected, expected);
    if (collation && !g_hash_table_contains(types->collations, GUINT_TO_POINTER(collation)))
        g_hash_table_insert(types->collations, GUINT_TO_POINTER(collation), NULL);
}

static void
add_under(GHashTable *lists, Oid oid, gpointer item)
{
    GPtrArray *list = g_hash_table_lookup(lists, GUINT_TO_POINTER(oid));

    if (!list)
        g_hash_table_insert(lists, GUINT_TO_POINTER(oid), list = g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(list, item);
}

static void
on_type(const char *const *row, gpointer data)
{
    PgTypes *types = data;
    Use *use = find_use(types, pg_oid(row[2]), pg_int(row[3]));
    const Part part = { sa_catalog_text(types->catalog, row[1]), use };

    use->name = sa_catalog_text(types->catalog, row[4]);
    use->kind = *row[5];
    use->spelling = sa_catalog_text(types->catalog, row[6]);
    use->not_null = pg_true(row[7]);
    use->has_default = pg_true(row[8]);
    use->has_check = pg_true(row[9]);
    add_under(types->parts, pg_oid(row[0]), g_memdup2(&part, sizeof(part)));
}

static void
on_label(const char *const *row, gpointer data)
{
    add_under(((PgTypes *)data)->labels, pg_oid(row[0]), g_strdup(row[1]));
}

static gboolean
has_option(const char *locale, const char *pattern)
{
    return locale && g_regex_match_simple(pattern, locale, G_REGEX_CASELESS, 0);
}

static void
on_collation(const char *const *row, gpointer data)
{
    PgTypes *types = data;
    Collation collation = { g_str_equal(row[1], "default") ? NULL : sa_catalog_text(types->catalog, row[1]), 0 };

    if (has_option(row[2], "ks-level[12]|strength=(primary|secondary)") && !has_option(row[2], "-kc|caselevel=yes"))
        collation.comparison |= SA_COLUMN_IGNORES_CASE;
    if (has_option(row[2], "ks-level1|strength=primary"))
        collation.comparison |= SA_COLUMN_IGNORES_ACCENTS;
    g_hash_table_insert(types->collations, GUINT_TO_POINTER(pg_oid(row[0])), g_memdup2(&collation, sizeof(collation)));
}

guint
pg_types_comparison(const PgTypes *types, Oid oid)
{
    const Collation *collation = g_hash_table_lookup(types->collations, GUINT_TO_POINTER(oid));

    return collation ? collation->comparison : 0;
}

/* What a domain is over or an array is of; else NULL. */
static Use *
inner_use(PgTypes *types, const Use *use)
{
    const GPtrArray *parts = g_hash_table_lookup(types->parts, GUINT_TO_POINTER(use->oid));

    if (!parts || (use->kind != 'a' && use->kind != 'd'))
        return NULL;
    Use *first = ((const Part *)parts->pdata[0])->use;
    return use->kind == 'a' ? find_use(types, first->oid, use->modifier) : first;
}

/* A user's type without its schema, so that tenants' types are alike, but with its modifier. */
static char *
bare_spelling(const Use *use)
{
    const char *modifier = use->modifier >= 0 ? strrchr(use->spelling, '(') : NULL;

    return use->kind == 'B' ? g_strdup(use->spelling) : g_strconcat(use->name, modifier, NULL);
}

static const SaType *resolve(PgTypes *types, Use *use);

/* Two such types are the same only if they are built alike. */
static SaType *
unmodelled(PgTypes *types, const Use *use, const char *spelling)
{
    g_autoptr(GString) identity = g_string_new(spelling);

    SA_EACH(const Part, part, g_hash_table_lookup(types->parts, GUINT_TO_POINTER(use->oid)))
        g_string_append_printf(identity, " <%s %s>", part->name, resolve(types, part->use)->neutral);
    if (use->kind != 'B' && use->kind != 'b')
        g_string_append_printf(identity, " %c", use->kind);
    return sa_type_new_unknown(identity->str);
}

static const SaType *
resolve(PgTypes *types, Use *use)
{
    const SaDialect *dialect = sa_catalog_dialect(types->catalog);
    Use *inner = use->type ? NULL : inner_use(types, use);

    if (use->type)
        return use->type;
    if (inner) {
        const SaType *base = resolve(types, inner);
        SaType *copy = sa_type_new((base->element ? base->element : base)->traits, "%s", base->neutral);
        g_autofree char *native = g_strconcat(base->native, use->kind == 'a' ? "[]" : "", NULL);
        g_autofree char *alias = use->kind == 'd' ? g_strdup(use->name)
                                 : base->alias    ? g_strconcat(base->alias, "[]", NULL)
                                                  : NULL;

        use->flags = use->kind == 'a' ? 0
                                      : inner->flags | (use->not_null ? SA_COLUMN_NOT_NULL : 0) |
                                            (use->has_default ? SA_COLUMN_DEFAULT : 0);
        return use->type = sa_catalog_add_type(types->catalog, use->kind == 'a' ? sa_type_new_array(copy) : copy,
                                               native, alias);
    }
    g_autofree char *spelling = bare_spelling(use);
    SaType *type = use->kind == 'e'
                       ? sa_type_new_labels(0, SA_ENUM, g_hash_table_lookup(types->labels, GUINT_TO_POINTER(use->oid)))
                   : use->kind == 'B' || use->kind == 'i' ? sa_type_read(spelling, dialect)
                                                          : NULL;
    use->flags = use->kind == 'i' ? SA_COLUMN_IGNORES_CASE : 0;
    return use->type =
               sa_catalog_add_type(types->catalog, type ? type : unmodelled(types, use, spelling), spelling, NULL);
}

static void
complete_column(PgTypes *types, const Expected *expected)
{
    const Collation *collation = g_hash_table_lookup(types->collations, GUINT_TO_POINTER(expected->collation));
    SaColumn *column = expected->column;

    column->type = resolve(types, expected->use);
    column->flags |= expected->use->flags | (collation ? collation->comparison : 0);
    column->collation = collation ? collation->name : NULL;
    if (expected->table->flags & SA_TABLE_VIEW)
        return;
    for (const Use *use = expected->use; use; use = inner_use(types, use))
        if (use->has_check) {
            SaConstraint *check = sa_catalog_add_constraint(types->catalog, expected->table, SA_CHECK, use->name);

            check->flags = SA_CONSTRAINT_OF_DOMAIN;
            sa_catalog_add_part(types->catalog, check, column);
        }
}

/* format_type() sees the newest catalog, not the transaction's snapshot, and spells a dropped type as ???.
 * That matters only where bare_spelling() takes something from it. */
static gboolean
lost_its_spelling(const Use *use)
{
    if (use->kind != 'B' && use->modifier < 0)
        return FALSE;
    return g_str_has_prefix(use->spelling, "???");
}

static gboolean
read_uses(PgTypes *types, const PgLink *link, GError **error)
{
    g_autoptr(GString) oids = g_string_new(NULL);
    g_autoptr(GString) modifiers = g_string_new(NULL);
    gboolean has_enum = FALSE;
    GHashTableIter each;
    Use *use = NULL;

    for (g_hash_table_iter_init(&each, types->uses); g_hash_table_iter_next(&each, (gpointer *)&use, NULL);) {
        g_string_append_printf(modifiers, "%s%d", oids->len ? "," : "", use->modifier);
        g_string_append_printf(oids, "%s%u", oids->len ? "," : "", use->oid);
    }
    g_autofree char *sql = g_strdup_printf(TYPES_SQL, oids->str, modifiers->str);
    if (!pg_query(link, sql, on_type, types, error))
        return FALSE;
    for (g_hash_table_iter_init(&each, types->uses); g_hash_table_iter_next(&each, (gpointer *)&use, NULL);) {
        if (!use->name) /* One snapshot holds both the column and its type, unless the catalog is damaged. */
            return sa_fail(error, "pg_type lacks the type %u", use->oid);
        if (lost_its_spelling(use)) {
            g_set_error(error, SA_ERROR, SA_ERROR_TRANSIENT, "the type %s was dropped while the catalog was read",
                        use->name);
            return FALSE;
        }
        has_enum = has_enum || use->kind == 'e';
    }
    return !has_enum || pg_query(link, LABELS_SQL, on_label, types, error);
}

gboolean
pg_types_read(PgTypes *types, const PgLink *link, GError **error)
{
    g_autofree char *collations = pg_list_oids(types->collations);
    g_autofree char *sql = g_strdup_printf(COLLATIONS_SQL, collations);
    if (!read_uses(types, link, error) || !pg_query(link, sql, on_collation, types, error))
        return FALSE;
    for (guint i = 0; i < types->expected->len; i++)
        complete_column(types, &g_array_index(types->expected, Expected, i));
    return TRUE;
}
