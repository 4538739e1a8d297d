#include "catalog/sql.h"

#include "expr/expr.h"

static const SaSql *
new_sql(SaCatalog *catalog, const char *text, const SaExpr *tree)
{
    SaSql *sql = sa_arena_make(catalog->arena, SaSql, 1);

    sql->text = sa_catalog_text(catalog, text);
    sql->tree = tree;
    sql->normal = sa_expr_normalize(catalog->arena, tree);
    sql->normal_text = sa_expr_print(catalog->arena, sql->normal);
    return sql;
}

static const SaSql *
read_once(SaCatalog *catalog, GHashTable *by_text, const char *text,
          const SaExpr *(*read)(SaArena *arena, const char *text, const SaSyntax *syntax))
{
    if (!text)
        return NULL;
    const SaSql *sql = g_hash_table_lookup(by_text, text);

    if (!sql) {
        sql = new_sql(catalog, text, read(catalog->arena, text, &catalog->syntax));
        g_hash_table_insert(by_text, (gpointer)sql->text, (gpointer)sql);
    }
    return sql;
}

const SaSql *
sa_catalog_sql(SaCatalog *catalog, const char *text)
{
    return read_once(catalog, catalog->sql_by_text, text, sa_expr_read);
}

const SaSql *
sa_catalog_sql_list(SaCatalog *catalog, const char *text)
{
    return read_once(catalog, catalog->sql_list_by_text, text, sa_expr_read_list);
}

static const char *
value_to_column(const char *name, gconstpointer data)
{
    const SaColumn *column = data;

    return g_ascii_strcasecmp(name, "value") == 0 ? column->name : name;
}

static const SaSql *
read_check(SaCatalog *catalog, const SaConstraint *check)
{
    const SaSql *sql = sa_catalog_sql(catalog, check->expression);

    if (!sql || !(check->flags & SA_CONSTRAINT_OF_DOMAIN) || check->parts->len != 1)
        return sql;
    const SaPart *part = check->parts->pdata[0];
    return new_sql(catalog, sql->text,
                   sa_expr_rename_columns(catalog->arena, sql->tree, value_to_column, part->column));
}

static void
read_constraint(SaCatalog *catalog, SaConstraint *constraint)
{
    if (constraint->kind == SA_CHECK)
        constraint->expression_sql = read_check(catalog, constraint);
    else
        constraint->expression_sql = sa_catalog_sql_list(catalog, constraint->expression);
    constraint->predicate_sql = sa_catalog_sql(catalog, constraint->predicate);
}

void
sa_table_read_sql(SaCatalog *catalog, SaTable *table)
{
    SA_EACH(SaConstraint, constraint, table->constraints)
        read_constraint(catalog, constraint);
    SA_EACH(SaConstraint, index, table->indexes)
        read_constraint(catalog, index);
}
