/* dbt's properties files: models, seeds, snapshots and sources. */
#include "contracts/formats.h"

#include <string.h>

/* Jinja states nothing that can be judged. */
static const char *
plain_text(const SaNode *map, const char *key)
{
    const char *text = sa_node_text(map, key);

    if (text == NULL || strstr(text, "{{") != NULL || strstr(text, "{%") != NULL)
        return NULL;
    return text;
}

/* dbt_project.yml has the same keys, but for maps. */
static const SaNode *
list_at(const SaNode *map, const char *key)
{
    const SaNode *list = sa_node_get(map, key);

    if (list == NULL || list->kind != SA_NODE_LIST)
        return NULL;
    return list;
}

/* A setting stands under config, or in older files beside the name. */
static const SaNode *
holder_of(const SaNode *node, const char *key)
{
    const SaNode *config = sa_node_get(node, "config");

    if (sa_node_get(config, key) != NULL)
        return config;
    if (sa_node_get(node, key) != NULL)
        return node;
    return NULL;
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
    if (name == NULL)
        sa_contract_state(reader, column->line, NULL, NULL, FALSE);
    else
        sa_contract_state(reader, column->line, sa_contract_column_name(reader, name), plain_text(column, "data_type"),
                          FALSE);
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

/* The alias, or else MODEL_vVERSION. NULL if that takes Jinja to know. */
static const char *
table_of_version(const SaContractReader *reader, const SaNode *model, const SaNode *version)
{
    const SaNode *aliased = holder_of(version, "alias");
    const char *name = plain_text(model, "name");
    const char *number = plain_text(version, "v");

    if (aliased != NULL)
        return plain_text(aliased, "alias");
    if (name == NULL || number == NULL)
        return NULL;
    return g_strdelimit(sa_arena_printf(reader->scratch, "%s_v%s", name, number), ".", '_');
}

/* Which of a model's columns a version inherits. */
typedef struct {
    gboolean only_included;
    GHashTable *included;
    GHashTable *excluded; /* Also those that the version states again. */
} Inheritance;

static gboolean
inherits(const Inheritance *inheritance, const SaNode *column)
{
    const char *name = sa_node_text(column, "name");

    if (name == NULL)
        return TRUE;
    if (g_hash_table_contains(inheritance->excluded, name))
        return FALSE;
    return !inheritance->only_included || g_hash_table_contains(inheritance->included, name);
}

static gboolean
read_own_columns(SaContractReader *reader, const SaNode *version, Inheritance *inheritance, GError **error)
{
    SA_EACH_NODE(item, list_at(version, "columns")) {
        const char *name = sa_node_text(item, "name");

        if (list_at(item, "include") != NULL)
            inheritance->only_included = TRUE;
        add_names(inheritance->included, list_at(item, "include"));
        add_names(inheritance->excluded, list_at(item, "exclude"));
        if (name != NULL)
            g_hash_table_add(inheritance->excluded, (gpointer)name);
        if (sa_node_get(item, "include") != NULL || sa_node_get(item, "exclude") != NULL)
            continue;
        if (!state_column(reader, item, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
read_version(SaContractReader *reader, const SaNode *model, const SaNode *version, GError **error)
{
    g_autoptr(GHashTable) included = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) excluded = g_hash_table_new(g_str_hash, g_str_equal);
    Inheritance inheritance = { .included = included, .excluded = excluded };

    reader->table = table_of_version(reader, model, version);
    if (!read_own_columns(reader, version, &inheritance, error))
        return FALSE;
    SA_EACH_NODE(column, list_at(model, "columns")) {
        if (!sa_contract_expand(reader, 1))
            return sa_fail_at(error, sa_contract_place(reader, version->line),
                              "versions expand past the limit of %d columns", SA_EXPANSION_LIMIT);
        if (!inherits(&inheritance, column))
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
    const SaNode *versions = list_at(model, "versions");

    reader->schema = NULL;
    if (sa_node_first(versions) == NULL) {
        reader->table = aliased != NULL ? plain_text(aliased, "alias") : plain_text(model, "name");
        return read_table(reader, model, error);
    }
    SA_EACH_NODE(version, versions) {
        if (!has_table(version))
            continue;
        if (!read_version(reader, model, version, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
read_source(SaContractReader *reader, const SaNode *source, GError **error)
{
    reader->soft_schema = sa_node_get(source, "schema") == NULL; /* dbt then takes the source's name for it. */
    reader->schema = plain_text(source, reader->soft_schema ? "name" : "schema");
    if (!has_table(source))
        return TRUE;
    SA_EACH_NODE(table, list_at(source, "tables")) {
        const char *name = plain_text(table, sa_node_get(table, "identifier") != NULL ? "identifier" : "name");

        if (!has_table(table))
            continue;
        reader->table = name != NULL ? sa_contract_column_name(reader, name) : NULL;
        if (!read_table(reader, table, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
sa_read_dbt(SaContractReader *reader, const SaNode *root, GError **error)
{
    static const char *const kinds[] = { "models", "seeds", "snapshots" };

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        SA_EACH_NODE(model, list_at(root, kinds[i])) {
            if (model->kind != SA_NODE_MAP || !has_table(model))
                continue;
            if (!read_model(reader, model, error))
                return FALSE;
        }
    }
    SA_EACH_NODE(source, list_at(root, "sources")) {
        if (!read_source(reader, source, error))
            return FALSE;
    }
    return TRUE;
}
