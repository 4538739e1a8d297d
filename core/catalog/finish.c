/* Checking what a provider built, and putting it in an order that depends on the schema alone. */
#include "base/names.h"
#include "catalog/catalog.h"
#include "types/type.h"

#include <string.h>

static int
compare_tables(gconstpointer a, gconstpointer b)
{
    const SaTable *x = *(SaTable *const *)a, *y = *(SaTable *const *)b;

    return x->schema == y->schema ? strcmp(x->name, y->name) : strcmp(x->schema, y->schema);
}

static int
compare_positions(gconstpointer a, gconstpointer b)
{
    return (int)(*(SaColumn *const *)a)->position - (int)(*(SaColumn *const *)b)->position;
}

static int
compare_types(gconstpointer a, gconstpointer b)
{
    return sa_type_compare(*(SaType *const *)a, *(SaType *const *)b);
}

static int
compare_gaps(gconstpointer a, gconstpointer b)
{
    return strcmp((*(SaGap *const *)a)->reason, (*(SaGap *const *)b)->reason);
}

static int
compare_parts(gconstpointer a, gconstpointer b)
{
    const SaPart *x = *(SaPart *const *)a, *y = *(SaPart *const *)b;
    int order = strcmp(x->column->name, y->column->name);

    order = order ? order : (int)x->prefix - (int)y->prefix;
    order = order ? order : (int)x->comparison - (int)y->comparison;
    return order ? order : g_strcmp0(x->references, y->references);
}

int
sa_constraint_compare(const SaConstraint *a, const SaConstraint *b)
{
    int order = (int)a->kind - (int)b->kind;

    order = order ? order : (int)b->flags - (int)a->flags;
    order = order ? order : (int)a->parts->len - (int)b->parts->len;
    for (guint i = 0; !order && i < a->parts->len; i++)
        order = compare_parts(&a->parts->pdata[i], &b->parts->pdata[i]);
    order = order ? order : g_strcmp0(a->expression, b->expression);
    order = order ? order : g_strcmp0(a->predicate, b->predicate);
    order = order ? order : g_strcmp0(a->parent_schema, b->parent_schema);
    return order ? order : g_strcmp0(a->parent_table, b->parent_table);
}

static int
compare_constraints(gconstpointer a, gconstpointer b)
{
    const SaConstraint *x = *(SaConstraint *const *)a, *y = *(SaConstraint *const *)b;
    int order = sa_constraint_compare(x, y);

    return order ? order : strcmp(x->name, y->name);
}

static gboolean
is_sound(const SaTable *table, const SaConstraint *constraint)
{
    gboolean foreign = constraint->kind == SA_FOREIGN_KEY;

    SA_EACH(const SaPart, part, constraint->parts)
        if (!part->column || part->column->position >= table->columns->len ||
            table->columns->pdata[part->column->position] != part->column || foreign != (part->references != NULL))
            return FALSE;
    return constraint->name && constraint->kind <= SA_CHECK &&
           (constraint->parts->len || constraint->kind == SA_CHECK || constraint->expression) &&
           (!foreign || (constraint->parent_schema && constraint->parent_table));
}

/* A catalog holds each text once, so equal names have one address. */
static const char *
repeated_name(const GPtrArray *columns)
{
    g_autoptr(GHashTable) names = columns->len > SA_COLUMNS_WORTH_A_MAP ? g_hash_table_new(NULL, NULL) : NULL;

    for (guint i = 0; i < columns->len; i++) {
        const char *name = ((const SaColumn *)columns->pdata[i])->name;

        if (names && !g_hash_table_add(names, (gpointer)name))
            return name;
        for (guint j = 0; !names && j < i; j++)
            if (((const SaColumn *)columns->pdata[j])->name == name)
                return name;
    }
    return NULL;
}

static gboolean
finish_table(SaCatalog *catalog, SaTable *table, GError **error)
{
    if (!*table->schema)
        return sa_fail(error, "its schema has no name");
    if (table->unreadable)
        g_ptr_array_set_size(table->constraints, 0);
    for (guint i = 1; i < table->columns->len; i++)
        if (compare_positions(&table->columns->pdata[i - 1], &table->columns->pdata[i]) > 0)
            g_ptr_array_sort(table->columns, compare_positions);
    for (guint i = 0; i < table->columns->len; i++) {
        SaColumn *column = table->columns->pdata[i];

        if (!column->name || !column->type || column->type->dialect != &catalog->dialect)
            return sa_fail(error, "a column lacks its name or its type");
        if (!column->type->number) {
            g_ptr_array_add(catalog->types, (gpointer)column->type);
            ((SaType *)column->type)->number = catalog->types->len;
        }
        column->position = i;
    }
    if (repeated_name(table->columns))
        return sa_fail(error, "it has two columns named %s", repeated_name(table->columns));
    SA_EACH(SaConstraint, constraint, table->constraints) {
        if (!is_sound(table, constraint))
            return sa_fail(error, "a constraint lacks its name, its columns or its parent");
        if (constraint->kind == SA_CHECK) {
            g_ptr_array_sort(constraint->parts, compare_parts);
            constraint->expression_sql = sa_catalog_sql(catalog, constraint->expression);
        } else {
            constraint->expression_sql = sa_catalog_sql_list(catalog, constraint->expression);
        }
        constraint->predicate_sql = sa_catalog_sql(catalog, constraint->predicate);
    }
    g_ptr_array_sort(table->constraints, compare_constraints);
    catalog->n_columns += table->columns->len;
    return TRUE;
}

gboolean
sa_catalog_finish(SaCatalog *catalog, GError **error)
{
    GHashTableIter texts;
    gpointer text = NULL;

    if (!catalog->dialect.server || !catalog->server_version)
        return sa_fail(error, "it does not describe its server");
    for (g_hash_table_iter_init(&texts, catalog->texts); g_hash_table_iter_next(&texts, &text, NULL);)
        if (!g_utf8_validate(text, -1, NULL))
            return sa_fail(error, "a name is not UTF-8");
    if (g_hash_table_size(catalog->table_set) != catalog->tables->len)
        return sa_fail(error, "it has two tables of one name");
    SA_EACH(SaTable, table, catalog->tables)
        if (!finish_table(catalog, table, error)) {
            g_prefix_error(error, "table %s.%s: ", table->schema, table->name);
            return FALSE;
        }
    g_ptr_array_sort(catalog->schemas, sa_compare_texts);
    g_ptr_array_sort(catalog->tables, compare_tables);
    g_ptr_array_sort(catalog->types, compare_types);
    for (guint i = 0; i < catalog->types->len; i++)
        ((SaType *)catalog->types->pdata[i])->number = i + 1;
    g_ptr_array_sort(catalog->gaps, compare_gaps);
    return TRUE;
}
