/* The keys, indexes, checks and foreign keys that the server would refuse to add or to drop. */
#include "ddl.h"

#include <string.h>

enum {
    MOST_INDEX_COLUMNS = 32,
    FIRST_MAJOR_WITH_NULLS_NOT_DISTINCT = 15,
};

gboolean
pg_has_btree(const SaType *type)
{
    static const char *const unordered[] = {
        "json",   "jsonpath", "xml", "point",   "line",      "lseg",        "box",           "path", "polygon",
        "circle", "xid",      "cid", "aclitem", "refcursor", "pg_snapshot", "txid_snapshot", NULL,
    };
    g_autofree char *name = g_strndup(type->native, strcspn(type->native, "["));

    return !g_strv_contains(unordered, name);
}

static const SaPart *
find_part(const SaConstraint *constraint, const char *column)
{
    SA_EACH(const SaPart, part, constraint->parts)
        if (g_str_equal(part->column->name, column))
            return part;
    return NULL;
}

gboolean
pg_indexes_column(const SaConstraint *index, const char *column)
{
    if (!index->terms)
        return find_part(index, column) != NULL;
    SA_EACH(const SaIndexTerm, term, index->terms)
        if (term->column && !term->is_included && g_str_equal(term->column->name, column))
            return TRUE;
    return FALSE;
}

static gboolean
has_expression(const SaConstraint *index)
{
    SA_EACH(const SaIndexTerm, term, index->terms)
        if (term->expression)
            return TRUE;
    return FALSE;
}

static gboolean
has_prefix(const SaConstraint *index)
{
    SA_EACH(const SaIndexTerm, term, index->terms)
        if (term->prefix > 0)
            return TRUE;
    if (index->terms)
        return FALSE;
    SA_EACH(const SaPart, part, index->parts)
        if (part->prefix > 0)
            return TRUE;
    return FALSE;
}

static char *
refuses_method(const SaConstraint *index)
{
    static const char *const methods[] = { "btree", "hash", "gin", "gist", "spgist", "brin", NULL };

    if (!index->method || g_str_equal(index->method, "btree"))
        return NULL;
    if (!g_strv_contains(methods, index->method))
        return g_strdup_printf("PostgreSQL has no built-in index method %s", index->method);
    if (index->kind == SA_KEY)
        return g_strdup_printf("a %s index cannot be unique", index->method);
    if (g_str_equal(index->method, "hash") && index->parts->len > 1)
        return g_strdup("a hash index cannot be on several columns");
    return NULL;
}

/* Operator classes other than these come with extensions, which the target may lack. */
static char *
refuses_options(const SaConstraint *index)
{
    static const char built_in[] = "^(COLLATE \"(C|POSIX|default)\" ?)?"
                                   "(((text|varchar|bpchar)_pattern|varchar|jsonb_path|inet)_ops ?)?"
                                   "(NULLS (FIRST|LAST))?$";

    SA_EACH(const SaIndexTerm, term, index->terms)
        if (term->options && !g_regex_match_simple(built_in, term->options, 0, 0))
            return g_strdup_printf("the target may lack what %s names", term->options);
    return NULL;
}

static char *
refuses_for_partitions(const SaPartitioning *partitioning, const SaConstraint *key)
{
    if (!partitioning)
        return NULL;
    SA_EACH(const SaExpr, item, partitioning->key->tree->arguments)
        if (item->kind != SA_EXPR_COLUMN || !pg_indexes_column(key, item->text))
            return g_strdup_printf("a key of a partitioned table must include its partition key (%s)",
                                   partitioning->key->text);
    SA_EACH(const SaPartition, partition, partitioning->partitions) {
        char *reason = refuses_for_partitions(partition->partitioning, key);

        if (reason)
            return reason;
    }
    return NULL;
}

static char *
refuses_primary_key(const SaTable *table, const SaConstraint *key)
{
    SA_EACH(const SaConstraint, other, table->constraints)
        if (other != key && other->flags & SA_CONSTRAINT_PRIMARY && !other->partition)
            return g_strdup("a table cannot have two primary keys");
    SA_EACH(const SaPart, part, key->parts)
        if (!(part->column->flags & SA_COLUMN_NOT_NULL))
            return g_strdup("a column of a primary key cannot allow NULL");
    return NULL;
}

static char *
refuses_key(const SaCatalog *catalog, const SaTable *table, const SaConstraint *key)
{
    const gboolean is_only_an_index = key->predicate || has_expression(key);

    if (key->flags & (SA_CONSTRAINT_EXCLUSION | SA_CONSTRAINT_OVERLAPS))
        return g_strdup("a key that forbids overlaps needs operator classes, such as those of btree_gist");
    if (key->flags & SA_CONSTRAINT_NULLS_EQUAL && pg_major_version(catalog) < FIRST_MAJOR_WITH_NULLS_NOT_DISTINCT)
        return g_strdup("NULLS NOT DISTINCT needs PostgreSQL 15");
    if (is_only_an_index && key->flags & (SA_CONSTRAINT_PRIMARY | SA_CONSTRAINT_DEFERRABLE))
        return g_strdup("a primary or deferrable key cannot be partial or on expressions");
    if (key->flags & SA_CONSTRAINT_PRIMARY) {
        char *reason = refuses_primary_key(table, key);

        if (reason)
            return reason;
    }
    return refuses_for_partitions(table->partitioning, key);
}

static char *
refuses_index_columns(const SaTable *table, const SaConstraint *index)
{
    const GPtrArray *items = index->terms ? index->terms : index->parts;

    if (has_prefix(index))
        return g_strdup("a key or index cannot be on a prefix of a column");
    if (items->len > MOST_INDEX_COLUMNS)
        return g_strdup_printf("an index cannot have more than %d columns", MOST_INDEX_COLUMNS);
    SA_EACH(const SaPart, part, index->parts) {
        const SaColumn *column = part->column;

        if (column->flags & SA_COLUMN_VIRTUAL)
            return g_strdup_printf("an index cannot be on the virtual column %s", column->name);
        if (!index->method && pg_indexes_column(index, column->name) && !pg_has_btree(column->type))
            return g_strdup_printf("a key or index cannot be on a %s column", column->type->native);
    }
    SA_EACH(const SaIndexTerm, term, index->terms)
        if (term->expression && !pg_is_immutable(table, term->expression->tree))
            return g_strdup("an index's expression must be immutable");
    if (index->predicate_sql && !pg_is_immutable(table, index->predicate_sql->tree))
        return g_strdup("an index's condition must be immutable");
    return NULL;
}

static char *
refuses_index(const SaCatalog *catalog, const SaTable *table, const SaConstraint *index)
{
    char *reason = NULL;

    if (index->kind == SA_KEY)
        reason = refuses_key(catalog, table, index);
    if (!reason)
        reason = refuses_method(index);
    if (!reason)
        reason = refuses_options(index);
    if (!reason)
        reason = refuses_index_columns(table, index);
    return reason;
}

/* Whether the key is on just the columns that a foreign key refers to, in any order, and holds for every row. */
static gboolean
key_serves(const SaConstraint *key, const SaConstraint *foreign_key)
{
    if (key->kind != SA_KEY || key->flags & (SA_CONSTRAINT_DEFERRABLE | SA_CONSTRAINT_EXCLUSION))
        return FALSE;
    if (key->predicate || key->partition || has_expression(key))
        return FALSE;
    if (key->parts->len != foreign_key->parts->len)
        return FALSE;
    SA_EACH(const SaPart, part, foreign_key->parts)
        if (!find_part(key, part->references))
            return FALSE;
    return TRUE;
}

static const SaConstraint *
find_referenced_key(const SaTable *parent, const SaConstraint *foreign_key)
{
    SA_EACH(const SaConstraint, key, parent->constraints)
        if (key_serves(key, foreign_key))
            return key;
    return NULL;
}

/* The key's operator class must compare the two types, or the child's must turn into the parent's implicitly. */
static gboolean
can_join(const SaType *child, const SaType *parent)
{
    if (parent->base == SA_INTEGER)
        return child->base == SA_INTEGER;
    if (parent->base == SA_DECIMAL)
        return child->base == SA_INTEGER || child->base == SA_DECIMAL;
    if (g_str_equal(parent->native, "citext"))
        return g_str_equal(child->native, "citext");
    if (parent->base == SA_ENUM || parent->base == SA_ARRAY)
        return g_str_equal(child->native, parent->native);
    if (parent->base == SA_TIME && child->zoned)
        return parent->zoned;
    return pg_is_same_family(child, parent);
}

static gboolean
writes_to_child(SaAction action)
{
    return action == SA_ACTION_SET_NULL || action == SA_ACTION_SET_DEFAULT;
}

static char *
refuses_reference(const SaConstraint *foreign_key, const SaColumn *child, const SaColumn *parent)
{
    if (!can_join(child->type, parent->type))
        return g_strdup_printf("a foreign key cannot join %s to %s", child->type->native, parent->type->native);
    if (child->flags & SA_COLUMN_VIRTUAL)
        return g_strdup_printf("a foreign key cannot be on the virtual column %s", child->name);
    if (!(child->flags & SA_COLUMN_GENERATED))
        return NULL;
    if (writes_to_child(foreign_key->on_delete) || writes_to_child(foreign_key->on_update) ||
        foreign_key->on_update == SA_ACTION_CASCADE)
        return g_strdup_printf("a foreign key's action cannot set the generated column %s", child->name);
    return NULL;
}

static char *
refuses_foreign_key(const SaConstraint *foreign_key, const SaTable *table, const SaTable *parent)
{
    const SaConstraint *key = find_referenced_key(parent, foreign_key);

    if (parent->flags & (SA_TABLE_VIEW | SA_TABLE_EXTERNAL))
        return pg_refuses_table(parent);
    if (parent->flags & SA_TABLE_VOLATILE && !(table->flags & SA_TABLE_VOLATILE))
        return g_strdup_printf("a foreign key cannot refer to the unlogged table %s", parent->name);
    if (!key)
        return g_strdup_printf("%s has no unique key on just the columns that it refers to", parent->name);
    SA_EACH(const SaPart, part, foreign_key->parts) {
        const SaPart *referenced = find_part(key, part->references);

        g_assert(referenced);
        char *reason = refuses_reference(foreign_key, part->column, referenced->column);
        if (reason)
            return reason;
    }
    return NULL;
}

static char *
refuses_place(const SaTable *table, const SaConstraint *constraint)
{
    if (constraint->partition)
        return g_strdup_printf("it belongs to the partition %s alone", constraint->partition);
    return pg_refuses_table(table);
}

char *
pg_refuses_constraint(const SaCatalog *catalog, const SaTable *table, const SaConstraint *constraint,
                      const SaTable *parent)
{
    char *reason = refuses_place(table, constraint);

    if (reason)
        return reason;
    switch (constraint->kind) {
    case SA_KEY:
    case SA_INDEX:
        return refuses_index(catalog, table, constraint);
    case SA_FOREIGN_KEY:
        return refuses_foreign_key(constraint, table, parent);
    default:
        return NULL;
    }
}

char *
pg_refuses_drop(const SaCatalog *catalog, const SaTable *table, const SaConstraint *constraint)
{
    GHashTable *fixed_constraints = pg_plan_facts(catalog)->fixed_constraints;
    char *reason = refuses_place(table, constraint);

    if (!reason)
        reason = g_strdup(pg_find_fact(fixed_constraints, table->schema, table->name, constraint->name));
    return reason;
}

char *
pg_refuses_table(const SaTable *table)
{
    if (table->flags & SA_TABLE_VIEW)
        return g_strdup_printf("%s is a view", table->name);
    if (table->flags & SA_TABLE_OF_EXTENSION)
        return g_strdup_printf("%s belongs to an extension", table->name);
    if (table->flags & SA_TABLE_EXTERNAL)
        return g_strdup_printf("%s keeps its rows on another server", table->name);
    return NULL;
}
