/* Finishing a catalog: the steps between a provider's last call and the catalog's first use. */
#include "catalog/catalog.h"

#include "catalog/order.h"
#include "catalog/sql.h"
#include "catalog/validate.h"

#include <string.h>

/* Any of these may be on a column that was not seen. */
static void
drop_all_but_columns(SaTable *table)
{
    g_ptr_array_set_size(table->constraints, 0);
    table->indexes = NULL;
    table->partitioning = NULL;
}

static void
number_types(const SaCatalog *catalog)
{
    for (guint i = 0; i < catalog->types->len; i++) {
        SaType *type = catalog->types->pdata[i];

        type->number = i + 1;
    }
}

static void
list_types_in_use(SaCatalog *catalog, const SaTable *table)
{
    SA_EACH(const SaColumn, column, table->columns) {
        SaType *type = (SaType *)column->type;

        if (type->number == 0) {
            g_ptr_array_add(catalog->types, type);
            type->number = catalog->types->len;
        }
    }
}

static void
hash_body(SaCatalog *catalog, SaObject *object)
{
    char sha256[SA_SHA256_TEXT];

    if (!object->body)
        return;
    g_autoptr(GBytes) body = g_bytes_new_static(object->body, strlen(object->body));
    sa_hash_bytes(body, sha256);
    object->body_sha256 = sa_catalog_text(catalog, sha256);
}

static gboolean
check_objects_differ(const GPtrArray *sorted, GError **error)
{
    for (guint i = 1; i < sorted->len; i++) {
        const SaObject *object = sorted->pdata[i];

        if (sa_object_compare(sorted->pdata[i - 1], object) == 0)
            return sa_fail(error, "it has the %s %s.%s twice, with the same table and signature",
                           sa_object_kind_names[object->kind], object->schema, object->name);
    }
    return TRUE;
}

gboolean
sa_catalog_finish(SaCatalog *catalog, GError **error)
{
    SA_EACH(SaTable, table, catalog->tables) {
        if (table->unreadable)
            drop_all_but_columns(table);
        sa_table_sort_columns(table);
    }
    if (!sa_catalog_validate(catalog, error))
        return FALSE;

    SA_EACH(SaTable, table, catalog->tables) {
        list_types_in_use(catalog, table);
        sa_table_read_sql(catalog, table);
        catalog->n_columns += table->columns->len;
    }
    SA_EACH(SaObject, object, catalog->objects)
        hash_body(catalog, object);
    sa_catalog_sort(catalog);
    number_types(catalog);
    return check_objects_differ(catalog->objects, error);
}
