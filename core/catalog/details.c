/* Adding to a catalog what it holds besides tables, columns and constraints. */
#include "catalog/catalog.h"

#include "base/text.h"
#include "expr/expr.h"

const char *const sa_detail_names[] = {
    "default",   "check",   "index",   "foreign-key-action", "partition", "sequence", "table-kind",
    "collation", "trigger", "routine", "definition",         "privilege", "comment",  NULL,
};
const char *const sa_object_kind_names[] = {
    "trigger", "routine", "view", "policy", "privilege", "extension", "type", "table-options", NULL,
};
const char *const sa_action_names[] = {
    "unknown", "no action", "restrict", "cascade", "set null", "set default", NULL
};

void
sa_catalog_set_syntax(SaCatalog *catalog, const SaSyntax *syntax)
{
    catalog->syntax = *syntax;
    catalog->syntax.synonyms =
        sa_arena_own(catalog->arena, g_strdupv((char **)syntax->synonyms), (GDestroyNotify)g_strfreev);
}

void
sa_catalog_add_details(SaCatalog *catalog, guint details)
{
    catalog->details |= details;
    SA_EACH(const SaHiddenDetail, hidden, catalog->hidden_details)
        catalog->details &= ~hidden->detail;
}

void
sa_catalog_add_hidden_detail(SaCatalog *catalog, SaDetail detail, gint64 count, const char *format, ...)
{
    SaHiddenDetail *hidden = sa_arena_make(catalog->arena, SaHiddenDetail, 1);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    *hidden = (SaHiddenDetail){ detail, count, sa_catalog_text(catalog, reason) };
    g_ptr_array_add(catalog->hidden_details, hidden);
    catalog->details &= ~detail;
}

static const SaSql *
keep_sql(SaCatalog *catalog, GHashTable *by_text, const char *text,
         const SaExpr *(*read)(SaArena *arena, const char *text, const SaSyntax *syntax))
{
    if (!text)
        return NULL;
    SaSql *sql = g_hash_table_lookup(by_text, text);

    if (!sql) {
        sql = sa_arena_make(catalog->arena, SaSql, 1);
        sql->text = sa_catalog_text(catalog, text);
        sql->tree = read(catalog->arena, text, &catalog->syntax);
        sql->normal = sa_expr_normalize(catalog->arena, sql->tree);
        sql->normal_text = sa_expr_print(catalog->arena, sql->normal);
        g_hash_table_insert(by_text, (gpointer)sql->text, sql);
    }
    return sql;
}

const SaSql *
sa_catalog_sql(SaCatalog *catalog, const char *text)
{
    return keep_sql(catalog, catalog->sql_by_text, text, sa_expr_read);
}

const SaSql *
sa_catalog_sql_list(SaCatalog *catalog, const char *text)
{
    return keep_sql(catalog, catalog->sql_list_by_text, text, sa_expr_read_list);
}

SaColumnExtras *
sa_catalog_column_extras(SaCatalog *catalog, SaColumn *column)
{
    if (!column->extras)
        column->extras = sa_arena_make(catalog->arena, SaColumnExtras, 1);
    return column->extras;
}

SaConstraint *
sa_catalog_add_domain_check(SaCatalog *catalog, SaTable *table, const SaColumn *column, const char *domain,
                            const char *sql)
{
    SaConstraint *check = sa_catalog_add_constraint(catalog, table, SA_CHECK, domain);

    check->flags = SA_CONSTRAINT_OF_DOMAIN;
    check->expression = sa_catalog_text(catalog, sql);
    sa_catalog_add_part(catalog, check, column);
    return check;
}

SaIndexTerm *
sa_catalog_add_index_term(SaCatalog *catalog, SaConstraint *index)
{
    SaIndexTerm *term = sa_arena_make(catalog->arena, SaIndexTerm, 1);

    sa_list_add(catalog->arena, &index->terms, term);
    return term;
}

SaPartitioning *
sa_catalog_new_partitioning(SaCatalog *catalog, SaPartitionMethod method, const char *key)
{
    SaPartitioning *partitioning = sa_arena_make(catalog->arena, SaPartitioning, 1);

    *partitioning = (SaPartitioning){ method, sa_catalog_sql_list(catalog, key), sa_arena_list(catalog->arena) };
    return partitioning;
}

SaPartition *
sa_catalog_add_partition(SaCatalog *catalog, SaPartitioning *partitioning, const char *name)
{
    SaPartition *partition = sa_arena_make(catalog->arena, SaPartition, 1);

    partition->name = sa_catalog_text(catalog, name);
    g_ptr_array_add(partitioning->partitions, partition);
    return partition;
}

const SaCollation *
sa_catalog_find_collation(const SaCatalog *catalog, const char *name)
{
    return g_hash_table_lookup(catalog->collation_by_name, name ? name : "");
}

SaCollation *
sa_catalog_add_collation(SaCatalog *catalog, const char *name)
{
    SaCollation *collation = (SaCollation *)sa_catalog_find_collation(catalog, name);

    if (collation)
        return collation;
    collation = sa_arena_make(catalog->arena, SaCollation, 1);
    collation->name = sa_catalog_text(catalog, name);
    g_hash_table_insert(catalog->collation_by_name, (gpointer)(name ? collation->name : ""), collation);
    g_ptr_array_add(catalog->collations, collation);
    return collation;
}

SaSequence *
sa_catalog_add_sequence(SaCatalog *catalog, const char *schema, const char *name)
{
    SaSequence *sequence = sa_arena_make(catalog->arena, SaSequence, 1);

    sequence->schema = sa_catalog_text(catalog, schema);
    sequence->name = sa_catalog_text(catalog, name);
    g_ptr_array_add(catalog->sequences, sequence);
    return sequence;
}

SaObject *
sa_catalog_add_object(SaCatalog *catalog, SaObjectKind kind, const char *schema, const char *table, const char *name)
{
    SaObject *object = sa_arena_make(catalog->arena, SaObject, 1);

    object->kind = kind;
    object->schema = sa_catalog_text(catalog, schema);
    object->table = sa_catalog_text(catalog, table);
    object->name = sa_catalog_text(catalog, name);
    g_ptr_array_add(catalog->objects, object);
    return object;
}

GPtrArray *
sa_catalog_list(SaCatalog *catalog)
{
    return sa_arena_list(catalog->arena);
}
