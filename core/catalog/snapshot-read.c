/* A snapshot is input like any other: nothing in it is trusted until it has been written again and its seal holds. */
#include "catalog/snapshot.h"

#include "base/file.h"
#include "base/names.h"
#include "catalog/origin.h"
#include "types/type.h"

#include <string.h>

#define SNAPSHOT_LIMIT ((gsize)2048 << 20)

typedef struct {
    SaCatalog *catalog;
    GPtrArray *types;
    gboolean has_head;
} Reader;

static guint
mask_of(const SaNode *list, const char *const *names)
{
    guint mask = 0;

    SA_EACH_NODE(item, list) {
        const int bit = sa_word_find(names, item->text);

        mask |= bit < 0 ? 0 : 1U << bit;
    }
    return mask;
}

static gboolean
read_head(Reader *reader, const SaNode *root, GError **error)
{
    SaCatalog *catalog = reader->catalog;
    const gint64 format = sa_node_count(root, "format");

    reader->has_head = TRUE;
    catalog->snapshot_format = (guint)format;
    if (format > SA_SNAPSHOT_FORMAT)
        return sa_fail(error,
                       "the snapshot has format %" G_GINT64_FORMAT
                       ", which is newer than this program's %d; upgrade schemaudit",
                       format, SA_SNAPSHOT_FORMAT);
    if (format != SA_SNAPSHOT_FORMAT || !sa_node_get(root, "column_types") || !sa_origin_read(root, catalog))
        return sa_fail(error, "this is not a snapshot, or it was edited");
    SA_EACH_NODE(schema, sa_node_get(root, "schemas"))
        if (schema->text)
            sa_catalog_add_schema(catalog, schema->text);
    SA_EACH_NODE(gap, sa_node_get(root, "gaps"))
        if (sa_node_text(gap, "reason"))
            sa_catalog_add_gap(catalog, sa_node_text(gap, "schema"), "%s", sa_node_text(gap, "reason"));
    SA_EACH_NODE(node, sa_node_get(root, "column_types")) {
        const char *native = sa_node_text(node, "native"), *neutral = sa_node_text(node, "neutral");
        SaType *type =
            native && neutral ? sa_type_new(mask_of(sa_node_get(node, "traits"), sa_trait_names), "%s", neutral) : NULL;

        if (!type)
            return sa_fail(error, "the snapshot was edited: the type on line %u cannot be read", node->line);
        g_ptr_array_add(reader->types,
                        (gpointer)sa_catalog_add_type(catalog, type, native, sa_node_text(node, "alias")));
    }
    return TRUE;
}

static void
read_constraint(SaCatalog *catalog, SaTable *table, const SaNode *node)
{
    const int kind = sa_word_find(sa_constraint_kind_names, sa_node_text(node, "kind"));
    SaConstraint *constraint = sa_catalog_add_constraint(catalog, table, (SaConstraintKind)MAX(kind, 0),
                                                         kind < 0 ? NULL : sa_node_text(node, "name"));

    constraint->flags = mask_of(sa_node_get(node, "flags"), sa_constraint_flag_names);
    constraint->expression = sa_catalog_text(catalog, sa_node_text(node, "expression"));
    constraint->predicate = sa_catalog_text(catalog, sa_node_text(node, "predicate"));
    constraint->parent_schema = sa_catalog_text(catalog, sa_node_text(node, "parent_schema"));
    constraint->parent_table = sa_catalog_text(catalog, sa_node_text(node, "parent_table"));
    SA_EACH_NODE(item, sa_node_get(node, "parts")) {
        const char *name = sa_node_text(item, "column");
        SaPart *part =
            sa_catalog_add_part(catalog, constraint, name ? sa_catalog_find_column(catalog, table, name) : NULL);

        part->references = sa_catalog_text(catalog, sa_node_text(item, "references"));
        part->prefix = (guint)CLAMP(sa_node_count(item, "prefix"), 0, G_MAXINT);
        part->comparison = mask_of(sa_node_get(item, "comparison"), sa_column_flag_names);
    }
}

static gboolean
read_table(const SaNode *root, const SaNode *node, gpointer data, GError **error)
{
    Reader *reader = data;
    SaCatalog *catalog = reader->catalog;

    if (!reader->has_head && !read_head(reader, root, error))
        return FALSE;
    if (!sa_node_text(node, "schema") || !sa_node_text(node, "name"))
        return sa_fail(error, "the snapshot was edited: a table has no name");
    SaTable *table = sa_catalog_add_table(catalog, sa_node_text(node, "schema"), sa_node_text(node, "name"),
                                          mask_of(sa_node_get(node, "flags"), sa_table_flag_names));
    table->unreadable = sa_catalog_text(catalog, sa_node_text(node, "unreadable"));
    SA_EACH_NODE(item, sa_node_get(node, "columns")) {
        const gint64 number = sa_node_count(item, "type");
        SaColumn *column =
            sa_catalog_add_column(catalog, table, sa_node_text(item, "name"),
                                  number >= 0 && number < reader->types->len ? reader->types->pdata[number] : NULL,
                                  mask_of(sa_node_get(item, "flags"), sa_column_flag_names));

        column->collation = sa_catalog_text(catalog, sa_node_text(item, "collation"));
    }
    SA_EACH_NODE(item, sa_node_get(node, "constraints"))
        read_constraint(catalog, table, item);
    return TRUE;
}

static gboolean
check_seal(SaCatalog *catalog, const SaNode *root, GError **error)
{
    g_autofree char *end = g_strconcat(SA_SEAL_START, sa_node_text(root, "sha256"), SA_SEAL_END, NULL);

    if (!sa_catalog_finish(catalog, error)) {
        g_prefix_error(error, "the snapshot was edited: ");
        return FALSE;
    }
    sa_snapshot_seal(catalog);
    gsize size = 0;
    const char *text = g_bytes_get_data(catalog->snapshot, &size);
    if (size < strlen(end) || strcmp(text + size - strlen(end), end) != 0 ||
        !sa_node_has(root, "catalog_sha256", catalog->sha256))
        return sa_fail(error, "the snapshot was edited: its content does not match its sha256");
    return TRUE;
}

SaCatalog *
sa_snapshot_parse(const char *name, GBytes *bytes, GError **error)
{
    g_autoptr(SaCatalog) catalog = sa_catalog_new();
    g_autoptr(SaArena) arena = sa_arena_new();
    Reader reader = { catalog, sa_arena_list(arena), FALSE };
    const SaJsonOptions plan = { .list_key = "tables", read_table, &reader };
    const SaNode *root =
        sa_json_read(arena, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &plan, error);

    if (!root)
        return NULL;
    if ((!reader.has_head && !read_head(&reader, root, error)) || !check_seal(catalog, root, error)) {
        sa_locate(error, (SaPlace){ name, 0 });
        return NULL;
    }
    return g_steal_pointer(&catalog);
}

SaCatalog *
sa_snapshot_load(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = sa_file_read(path, SNAPSHOT_LIMIT, error);

    return bytes ? sa_snapshot_parse(path, bytes, error) : NULL;
}
