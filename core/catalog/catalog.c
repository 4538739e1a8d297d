/* Building a catalog. */
#include "catalog/catalog.h"

#include "base/names.h"
#include "base/text.h"
#include "types/type.h"

#include <string.h>

const char *const sa_column_flag_names[] = {
    "not_null",        "default",         "identity",  "sequence",        "generated", "on_update", "ignores_case",
    "ignores_accents", "ignores_padding", "old_nulls", "identity_always", "virtual",   "invisible", NULL,
};
const char *const sa_table_flag_names[] = { "view",      "update_trigger", "partitioned",   "materialized",
                                            "external",  "volatile",       "discards_rows", "versioned",
                                            "inherited", "of_extension",   "row_security",  NULL };
const char *const sa_constraint_flag_names[] = { "primary",    "not_valid",  "nulls_equal", "match_full", "of_domain",
                                                 "deferrable", "deferred",   "exclusion",   "overlaps",   "on_elements",
                                                 "invisible",  "index_only", NULL };
const char *const sa_constraint_kind_names[] = { "key", "foreign_key", "check", "index", NULL };

static guint
hash_type(gconstpointer type)
{
    return g_str_hash(((const SaType *)type)->native) ^ g_str_hash(((const SaType *)type)->neutral) * 31;
}

static gboolean
equal_types(gconstpointer a, gconstpointer b)
{
    return sa_type_compare(a, b) == 0;
}

static guint
hash_table(gconstpointer table)
{
    return g_str_hash(((const SaTable *)table)->schema) * 1000003 + g_str_hash(((const SaTable *)table)->name);
}

static gboolean
equal_tables(gconstpointer a, gconstpointer b)
{
    const SaTable *x = a, *y = b;

    return g_str_equal(x->name, y->name) && g_str_equal(x->schema, y->schema);
}

SaCatalog *
sa_catalog_new(void)
{
    SaCatalog *catalog = g_atomic_rc_box_new0(SaCatalog);
    SaArena *arena = catalog->arena = sa_arena_new();

    catalog->schemas = sa_arena_list(arena);
    catalog->types = sa_arena_list(arena);
    catalog->tables = sa_arena_list(arena);
    catalog->gaps = sa_arena_list(arena);
    catalog->collations = sa_arena_list(arena);
    catalog->sequences = sa_arena_list(arena);
    catalog->objects = sa_arena_list(arena);
    catalog->hidden_details = sa_arena_list(arena);
    catalog->sql_by_text = sa_arena_map(arena, g_str_hash, g_str_equal);
    catalog->sql_list_by_text = sa_arena_map(arena, g_str_hash, g_str_equal);
    catalog->collation_by_name = sa_arena_map(arena, g_str_hash, g_str_equal);
    catalog->texts = sa_arena_map(arena, g_str_hash, g_str_equal);
    catalog->type_set = sa_arena_map(arena, hash_type, equal_types);
    catalog->table_set = sa_arena_map(arena, hash_table, equal_tables);
    catalog->schema_set = sa_arena_map(arena, g_str_hash, g_str_equal);
    catalog->column_maps = sa_arena_map(arena, NULL, NULL);
    return catalog;
}

SaCatalog *
sa_catalog_ref(SaCatalog *catalog)
{
    return g_atomic_rc_box_acquire(catalog);
}

static void
clear_catalog(gpointer data)
{
    SaCatalog *catalog = data;

    g_clear_pointer(&catalog->snapshot, g_bytes_unref);
    sa_arena_free(catalog->arena);
}

void
sa_catalog_unref(SaCatalog *catalog)
{
    g_atomic_rc_box_release_full(catalog, clear_catalog);
}

static guint
number_version(const char *version)
{
    guint number = 0;
    char *at = (char *)version;

    for (int part = 0; part < 3; part++) {
        const guint64 value = g_ascii_isdigit(*at) ? g_ascii_strtoull(at, &at, 10) : 0;

        number = number * 100 + (guint)MIN(value, 99);
        at += *at == '.';
    }
    return number;
}

void
sa_catalog_set_server(SaCatalog *catalog, const char *server, const char *version, const char *identity,
                      const char *charset)
{
    catalog->dialect.server = sa_catalog_text(catalog, server);
    catalog->dialect.version = version ? number_version(version) : 0;
    catalog->dialect.charset = sa_catalog_text(catalog, charset);
    catalog->server_version = sa_catalog_text(catalog, version);
    catalog->identity = sa_catalog_text(catalog, identity);
}

const SaDialect *
sa_catalog_dialect(const SaCatalog *catalog)
{
    return &catalog->dialect;
}

const char *
sa_catalog_text(SaCatalog *catalog, const char *text)
{
    char *kept = text ? g_hash_table_lookup(catalog->texts, text) : NULL;

    if (text && !kept)
        g_hash_table_add(catalog->texts, kept = sa_arena_text(catalog->arena, text));
    return kept;
}

const SaType *
sa_catalog_add_type(SaCatalog *catalog, SaType *type, const char *native, const char *alias)
{
    g_autofree char *spelling = g_utf8_make_valid(native, -1);
    g_autoptr(SaType) added = type ? type : sa_type_new_unknown(spelling);

    g_free(added->native);
    added->native = g_steal_pointer(&spelling);
    added->alias = alias ? g_utf8_make_valid(alias, -1) : NULL;
    for (SaType *part = added; part; part = part->element)
        part->dialect = &catalog->dialect;
    const SaType *known = g_hash_table_lookup(catalog->type_set, added);
    if (known)
        return known;
    g_hash_table_add(catalog->type_set, added);
    return sa_arena_own(catalog->arena, g_steal_pointer(&added), (GDestroyNotify)sa_type_free);
}

void
sa_catalog_add_schema(SaCatalog *catalog, const char *schema)
{
    gpointer kept = (gpointer)sa_catalog_text(catalog, schema);

    if (g_hash_table_add(catalog->schema_set, kept))
        g_ptr_array_add(catalog->schemas, kept);
}

void
sa_catalog_add_gap(SaCatalog *catalog, const char *schema, const char *format, ...)
{
    SaGap *gap = sa_arena_make(catalog->arena, SaGap, 1);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    *gap = (SaGap){ sa_catalog_text(catalog, schema), sa_catalog_text(catalog, reason) };
    g_ptr_array_add(catalog->gaps, gap);
}

void
sa_catalog_request_retry(SaCatalog *catalog, guint milliseconds)
{
    catalog->pause = MAX(catalog->pause, MAX(milliseconds, 1));
}

SaTable *
sa_catalog_add_table(SaCatalog *catalog, const char *schema, const char *name, guint flags)
{
    SaTable *table = sa_arena_make(catalog->arena, SaTable, 1);

    schema = schema ? schema : ""; /* The check of the whole refuses these. */
    name = name ? name : "";
    sa_catalog_add_schema(catalog, schema);
    *table = (SaTable){ sa_catalog_text(catalog, schema), sa_catalog_text(catalog, name), flags,
                        sa_arena_list(catalog->arena), .constraints = sa_arena_list(catalog->arena) };
    g_ptr_array_add(catalog->tables, table);
    g_hash_table_add(catalog->table_set, table);
    return table;
}

SaTable *
sa_catalog_find_table(const SaCatalog *catalog, const char *schema, const char *name)
{
    return g_hash_table_lookup(catalog->table_set, &(SaTable){ .schema = schema, .name = name });
}

const GPtrArray *
sa_catalog_tables(const SaCatalog *catalog)
{
    return catalog->tables;
}

SaColumn *
sa_catalog_add_column(SaCatalog *catalog, SaTable *table, const char *name, const SaType *type, guint flags)
{
    SaColumn *column = sa_arena_make(catalog->arena, SaColumn, 1);

    *column = (SaColumn){ sa_catalog_text(catalog, name), type, .flags = flags, .position = table->columns->len };
    g_ptr_array_add(table->columns, column);
    return column;
}

SaColumn *
sa_catalog_find_column(SaCatalog *catalog, const SaTable *table, const char *name)
{
    const char *kept = g_hash_table_lookup(catalog->texts, name);

    if (table->columns->len <= SA_COLUMNS_WORTH_A_MAP) {
        SA_EACH(SaColumn, column, table->columns)
            if (column->name == kept)
                return column;
        return NULL;
    }
    GHashTable *map = g_hash_table_lookup(catalog->column_maps, table);
    if (!map)
        g_hash_table_insert(catalog->column_maps, (gpointer)table, map = sa_arena_map(catalog->arena, NULL, NULL));
    for (guint i = g_hash_table_size(map); i < table->columns->len; i++)
        g_hash_table_insert(map, (gpointer)((SaColumn *)table->columns->pdata[i])->name, table->columns->pdata[i]);
    return g_hash_table_lookup(map, kept);
}

SaConstraint *
sa_catalog_add_constraint(SaCatalog *catalog, SaTable *table, SaConstraintKind kind, const char *name)
{
    SaConstraint *constraint = sa_arena_make(catalog->arena, SaConstraint, 1);

    constraint->kind = kind;
    constraint->name = sa_catalog_text(catalog, name);
    constraint->parts = sa_arena_list(catalog->arena);
    if (kind == SA_INDEX)
        sa_list_add(catalog->arena, &table->indexes, constraint);
    else
        g_ptr_array_add(table->constraints, constraint);
    return constraint;
}

SaPart *
sa_catalog_add_part(SaCatalog *catalog, SaConstraint *constraint, const SaColumn *column)
{
    SaPart *part = sa_arena_make(catalog->arena, SaPart, 1);

    part->column = column;
    part->comparison = column ? column->flags & SA_COLUMN_COMPARISON : 0;
    part->collation = column ? column->collation : NULL;
    g_ptr_array_add(constraint->parts, part);
    return part;
}

gboolean
sa_catalog_may_hide(const SaCatalog *catalog, const char *schema)
{
    SA_EACH(const SaGap, gap, catalog->gaps)
        if (!schema ||
            (gap->schema ? sa_glob_matches(gap->schema, schema) : !g_hash_table_contains(catalog->schema_set, schema)))
            return TRUE;
    return FALSE;
}

char *
sa_constraint_describe(const SaConstraint *constraint)
{
    static const char *const kinds[] = { "unique", "foreign key", "check on", "index" };
    GString *text = g_string_new(constraint->flags & SA_CONSTRAINT_PRIMARY ? "primary key" : kinds[constraint->kind]);
    g_autoptr(GString) references = g_string_new(NULL);

    g_string_append(text, " (");
    SA_EACH(const SaPart, part, constraint->parts) {
        const char *comma = part == constraint->parts->pdata[0] ? "" : ", ";

        g_string_append_printf(
            text, part->comparison & ~part->column->flags & SA_COLUMN_IGNORES_CASE ? "%slower(%s)" : "%s%s", comma,
            part->column->name);
        if (part->prefix)
            g_string_append_printf(text, "(%u)", part->prefix);
        if (part->references)
            g_string_append_printf(references, "%s%s", comma, part->references);
    }
    g_string_append_c(text, ')');
    if (constraint->kind == SA_FOREIGN_KEY)
        g_string_append_printf(text, " references %s (%s)", constraint->parent_table, references->str);
    if (constraint->expression && constraint->kind != SA_CHECK)
        g_string_append_printf(text, " by %s", constraint->expression);
    if (constraint->predicate)
        g_string_append_printf(text, " where %s", constraint->predicate);
    if (constraint->flags & SA_CONSTRAINT_NULLS_EQUAL)
        g_string_append(text, " nulls not distinct");
    if (constraint->flags & SA_CONSTRAINT_MATCH_FULL)
        g_string_append(text, " match full");
    if (constraint->flags & SA_CONSTRAINT_NOT_VALID)
        g_string_append(text, " not valid");
    return g_string_free(text, FALSE);
}
