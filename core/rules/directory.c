/* Finding a catalog's schemas, tables and columns by the names that people and other catalogs give them. */
#include "rules/audit.h"

#include <string.h>

SaDirectory *
sa_audit_directory(SaAudit *audit, const SaCatalog *catalog)
{
    SaDirectory *directory = g_hash_table_lookup(audit->directories, catalog);
    guint next = 0;

    if (directory)
        return directory;
    directory = sa_arena_make(audit->arena, SaDirectory, 1);
    *directory =
        (SaDirectory){ catalog, sa_arena_list(audit->arena), sa_index_new(audit->arena, audit->job->loose), NULL };
    SA_EACH(const char, name, catalog->schemas) { /* Tables are sorted by schema, so each schema's stand together. */
        SaSchema *schema = sa_arena_make(audit->arena, SaSchema, 1);

        *schema = (SaSchema){ name, sa_arena_list(audit->arena), sa_index_new(audit->arena, audit->job->loose) };
        for (; next < catalog->tables->len && ((SaTable *)catalog->tables->pdata[next])->schema == name; next++) {
            g_ptr_array_add(schema->tables, catalog->tables->pdata[next]);
            sa_index_add(schema->index, ((SaTable *)catalog->tables->pdata[next])->name, catalog->tables->pdata[next]);
        }
        g_ptr_array_add(directory->schemas, schema);
        sa_index_add(directory->schema_index, name, schema);
    }
    g_hash_table_insert(audit->directories, (gpointer)catalog, directory);
    return directory;
}

void
sa_audit_ambiguous(SaAudit *audit, const char *name, const char *one, const char *other)
{
    if (sa_audit_first_time(audit, g_strjoin("\n", "ambiguous", name, one, other, NULL)))
        sa_result_add_problem(audit->result,
                              "%s may mean %s or %s; spell it exactly and in full, map it, or exclude it", name, one,
                              other);
}

static SaIndex *
all_tables(SaAudit *audit, SaDirectory *directory)
{
    if (!directory->table_index) {
        directory->table_index = sa_index_new(audit->arena, audit->job->loose);
        SA_EACH(SaTable, table, directory->catalog->tables)
            if (!sa_audit_skips(audit, table))
                sa_index_add(directory->table_index, table->name, table);
    }
    return directory->table_index;
}

/* An excluded table is no rival to another of its name, but neither is it missing. */
static const SaTable *
find_excluded(SaAudit *audit, const SaDirectory *directory, const char *name)
{
    gpointer table = NULL, rival = NULL;

    SA_EACH(const SaSchema, schema, g_hash_table_size(audit->left_out) ? directory->schemas : NULL)
        table = table ? table : sa_index_find(schema->index, name, &rival);
    return table;
}

SaLookup
sa_audit_find_table(SaAudit *audit, const SaCatalog *catalog, const char *schema_name, const char *name,
                    const SaTable **table)
{
    SaDirectory *directory = sa_audit_directory(audit, catalog);
    gpointer rival = NULL;
    const SaSchema *schema = schema_name ? sa_index_find(directory->schema_index, schema_name, &rival) : NULL;

    *table = NULL;
    if (schema && rival) {
        sa_audit_ambiguous(audit, schema_name, schema->name, ((const SaSchema *)rival)->name);
        return SA_UNSURE;
    }
    g_autofree char *dotted = schema_name && !schema ? g_strjoin(".", schema_name, name, NULL) : NULL;
    *table = sa_index_find(schema ? schema->index : all_tables(audit, directory), dotted ? dotted : name, &rival);
    if (*table && rival) {
        sa_audit_ambiguous(
            audit, name, sa_path_text(audit->arena, (*table)->schema, (*table)->name, NULL),
            sa_path_text(audit->arena, ((const SaTable *)rival)->schema, ((const SaTable *)rival)->name, NULL));
        return SA_UNSURE;
    }
    *table = *table || schema_name ? *table : find_excluded(audit, directory, name);
    return *table ? SA_FOUND : sa_catalog_may_hide(catalog, schema_name) ? SA_UNSURE : SA_ABSENT;
}

static SaIndex *
columns_of(SaAudit *audit, const SaTable *table)
{
    SaIndex *index = g_hash_table_lookup(audit->indexes, table);

    if (!index) {
        g_hash_table_insert(audit->indexes, (gpointer)table, index = sa_index_new(audit->arena, audit->job->loose));
        SA_EACH(SaColumn, column, table->columns)
            sa_index_add(index, column->name, column);
    }
    return index;
}

/* In a narrow table, looking through the columns for the exact name is quicker than an index. */
static const SaColumn *
find_column(SaAudit *audit, const SaTable *table, const char *name, gpointer *rival)
{
    *rival = NULL;
    SA_EACH(const SaColumn, column, table->columns->len <= SA_COLUMNS_WORTH_A_MAP ? table->columns : NULL)
        if (strcmp(column->name, name) == 0)
            return column;
    return sa_index_find(columns_of(audit, table), name, rival);
}

SaLookup
sa_audit_find_column(SaAudit *audit, const SaTable *table, const char *name, const SaColumn **column)
{
    gpointer rival = NULL;

    *column = find_column(audit, table, name, &rival);
    if (*column && rival)
        sa_audit_ambiguous(audit, sa_path_text(audit->arena, table->name, name, NULL), (*column)->name,
                           ((const SaColumn *)rival)->name);
    return rival || (!*column && table->unreadable) ? SA_UNSURE : *column ? SA_FOUND : SA_ABSENT;
}

const SaTable *
sa_audit_parent(SaAudit *audit, const SaCatalog *catalog, const SaConstraint *key)
{
    const SaTable *parent = sa_catalog_find_table(catalog, key->parent_schema, key->parent_table);
    gpointer rival = NULL;
    /* A server that folds its table names may not fold those in its foreign keys. */
    const SaSchema *schema =
        parent ? NULL : sa_index_find(sa_audit_directory(audit, catalog)->schema_index, key->parent_schema, &rival);

    return schema && g_str_equal(schema->name, key->parent_schema)
               ? sa_index_find(schema->index, key->parent_table, &rival)
               : parent;
}

const SaColumn *
sa_audit_parent_column(SaAudit *audit, const SaTable *parent, const SaPart *part)
{
    gpointer rival = NULL;

    return parent ? find_column(audit, parent, part->references, &rival) : NULL;
}
