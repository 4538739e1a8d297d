/* dbt's properties files: models, seeds, snapshots and sources. */
#include "contracts/reader.h"

#include <string.h>

/* Jinja states nothing that can be judged. */
static const char *
plain_text(const SaNode *map, const char *key)
{
    const char *text = sa_node_text(map, key);

    return text && !strstr(text, "{{") && !strstr(text, "{%") ? text : NULL;
}

/* dbt_project.yml has the same keys, but for maps. */
static const SaNode *
list_at(const SaNode *map, const char *key)
{
    const SaNode *list = sa_node_get(map, key);

    return list && list->kind == SA_NODE_LIST ? list : NULL;
}

/* A setting stands under config, or in older files beside the name. */
static const SaNode *
holder_of(const SaNode *node, const char *key)
{
    const SaNode *config = sa_node_get(node, "config");

    return sa_node_get(config, key) ? config : sa_node_get(node, key) ? node : NULL;
}

static gboolean
is_set_to(const SaNode *node, const char *key, const char *value)
{
    const char *text = sa_node_text(holder_of(node, key), key);

    return text && g_ascii_strcasecmp(text, value) == 0;
}

static gboolean
has_table(const SaNode *node)
{
    return !is_set_to(node, "enabled", "false") && !is_set_to(node, "materialized", "ephemeral");
}

static gboolean
state_column(SaContractReader *reader, const SaNode *column, GError **error)
{
    const char *name = plain_text(column, "name");

    if (!sa_node_get(column, "name"))
        return sa_fail_at(error, sa_contract_place(reader, column->line), "a column has no name");
    sa_contract_state(reader, column->line, name ? sa_contract_column_name(reader, name) : NULL,
                      name ? plain_text(column, "data_type") : NULL, FALSE);
    return TRUE;
}

static gboolean
read_table(SaContractReader *reader, const SaNode *node, GError **error)
{
    if (!sa_node_get(node, "name"))
        return sa_fail_at(error, sa_contract_place(reader, node->line), "a model or table has no name");
    if (!sa_node_first(list_at(node, "columns")))
        sa_contract_state(reader, node->line, NULL, NULL, FALSE);
    SA_EACH_NODE(column, list_at(node, "columns"))
        if (!state_column(reader, column, error))
            return FALSE;
    return TRUE;
}

static void
add_names(GHashTable *names, const SaNode *list)
{
    SA_EACH_NODE(item, list)
        if (item->text)
            g_hash_table_add(names, (gpointer)item->text);
}

/* A version has the model's columns, less those that it excludes or states again, and then its own. */
static gboolean
read_version(SaContractReader *reader, const SaNode *model, const SaNode *version, GError **error)
{
    g_autoptr(GHashTable) included = NULL;
    g_autoptr(GHashTable) excluded = g_hash_table_new(g_str_hash, g_str_equal);
    const SaNode *aliased = holder_of(version, "alias");
    const char *name = plain_text(model, "name"), *number = plain_text(version, "v");

    reader->table = aliased          ? plain_text(aliased, "alias")
                    : name && number ? g_strdelimit(sa_arena_printf(reader->scratch, "%s_v%s", name, number), ".", '_')
                                     : NULL;
    SA_EACH_NODE(item, list_at(version, "columns")) {
        if (list_at(item, "include") && !included)
            included = g_hash_table_new(g_str_hash, g_str_equal);
        add_names(included, list_at(item, "include"));
        add_names(excluded, list_at(item, "exclude"));
        if (sa_node_text(item, "name"))
            g_hash_table_add(excluded, (gpointer)sa_node_text(item, "name"));
        if (!sa_node_get(item, "include") && !sa_node_get(item, "exclude") && !state_column(reader, item, error))
            return FALSE;
    }
    SA_EACH_NODE(column, list_at(model, "columns")) {
        const char *column_name = sa_node_text(column, "name");

        if (++reader->expansion > SA_EXPANSION_LIMIT)
            return sa_fail_at(error, sa_contract_place(reader, version->line),
                              "versions expand past the limit of %d columns", SA_EXPANSION_LIMIT);
        if (column_name && (g_hash_table_contains(excluded, column_name) ||
                            (included && !g_hash_table_contains(included, column_name))))
            continue;
        if (!state_column(reader, column, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
read_model(SaContractReader *reader, const SaNode *model, GError **error)
{
    const SaNode *aliased = holder_of(model, "alias");

    reader->schema = NULL;
    reader->table = aliased ? plain_text(aliased, "alias") : plain_text(model, "name");
    SA_EACH_NODE(version, list_at(model, "versions"))
        if (has_table(version) && !read_version(reader, model, version, error))
            return FALSE;
    return sa_node_first(list_at(model, "versions")) || read_table(reader, model, error);
}

gboolean
sa_read_dbt(SaContractReader *reader, const SaNode *root, GError **error)
{
    static const char *const kinds[] = { "models", "seeds", "snapshots" };

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        SA_EACH_NODE(model, list_at(root, kinds[i]))
            if (model->kind == SA_NODE_MAP && has_table(model) && !read_model(reader, model, error))
                return FALSE;
    SA_EACH_NODE(source, list_at(root, "sources")) {
        reader->soft_schema = !sa_node_get(source, "schema"); /* dbt then takes the source's name for it. */
        reader->schema = plain_text(source, reader->soft_schema ? "name" : "schema");
        SA_EACH_NODE(table, has_table(source) ? list_at(source, "tables") : NULL) {
            const char *name = plain_text(table, sa_node_get(table, "identifier") ? "identifier" : "name");

            reader->table = name ? sa_contract_column_name(reader, name) : NULL;
            if (has_table(table) && !read_table(reader, table, error))
                return FALSE;
        }
    }
    return TRUE;
}
