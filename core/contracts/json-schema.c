/* JSON Schema: the properties of the object at its root. */
#include "contracts/json-schema.h"

#include "contracts/formats.h"

#include <string.h>

/* One name may have a schema in several places. */
typedef struct {
    const SaNode *first; /* For its name and line. */
    GPtrArray *all_of;   /* Of SaNode: those that always apply. */
    GPtrArray *any_of;   /* Those in a branch of anyOf or oneOf. */
} Property;

typedef struct {
    GPtrArray *in_order;
    GHashTable *by_name;
} Properties;

static void
add_property(SaArena *arena, Properties *properties, const SaNode *schema, gboolean in_branch)
{
    Property *property = g_hash_table_lookup(properties->by_name, schema->key);

    if (property == NULL) {
        property = sa_arena_make(arena, Property, 1);
        property->first = schema;
        property->all_of = sa_arena_list(arena);
        property->any_of = sa_arena_list(arena);
        g_hash_table_insert(properties->by_name, (gpointer)schema->key, property);
        g_ptr_array_add(properties->in_order, property);
    }
    g_ptr_array_add(in_branch ? property->any_of : property->all_of, (gpointer)schema);
}

/* A string is no schema, and the schema false forbids the property. */
static gboolean
is_property(const SaNode *node)
{
    return node->key != NULL && node->kind != SA_NODE_TEXT && g_strcmp0(node->text, "false") != 0;
}

static void
collect(SaJsonSchema *reader, Properties *properties, const SaNode *schema, gboolean in_branch)
{
    if (sa_node_first(schema) == NULL)
        return;
    SA_EACH_NODE(keyword, schema) {
        if (!sa_json_schema_spend(reader, keyword, 1))
            return;
    }
    SA_EACH_NODE(property, sa_node_get(schema, "properties")) {
        if (!is_property(property))
            continue;
        if (!sa_json_schema_spend(reader, property, 1))
            return;
        add_property(reader->contract->scratch, properties, property, in_branch);
    }
    reader->depth++;
    collect(reader, properties, sa_json_schema_follow(reader, schema), in_branch);
    if (sa_node_has(schema, "type", "array"))
        collect(reader, properties, sa_node_get(schema, "items"), in_branch);
    SA_EACH_NODE(part, sa_node_get(schema, "allOf"))
        collect(reader, properties, part, in_branch);
    SA_EACH_NODE(branch, sa_node_get(schema, "anyOf"))
        collect(reader, properties, branch, TRUE);
    SA_EACH_NODE(branch, sa_node_get(schema, "oneOf"))
        collect(reader, properties, branch, TRUE);
    reader->depth--;
}

/* The title, or else the file's name up to its first dot. */
static const char *
table_of(const SaContractReader *contract, const SaNode *root)
{
    const char *title = sa_node_text(root, "title");

    if (title != NULL && *title != '\0')
        return title;

    g_autofree char *file = g_path_get_basename(contract->input->name);
    return sa_arena_text_len(contract->scratch, file, strcspn(file, "."));
}

gboolean
sa_read_json_schema(SaContractReader *contract, const SaNode *root, GError **error)
{
    SaJsonSchema reader = {
        .contract = contract,
        .root = root,
        .indexes = sa_arena_map(contract->scratch, NULL, NULL),
        .unresolved = sa_arena_map(contract->scratch, g_str_hash, g_str_equal),
    };
    Properties properties = {
        .in_order = sa_arena_list(contract->scratch),
        .by_name = sa_arena_map(contract->scratch, g_str_hash, g_str_equal),
    };

    if (!sa_contract_use_given_table(contract))
        contract->table = table_of(contract, root);
    collect(&reader, &properties, root, FALSE);
    SA_EACH(const Property, property, properties.in_order) {
        if (reader.error != NULL)
            break;
        reader.used_unresolved = FALSE;

        const char *type = sa_json_schema_type(&reader, property->all_of, property->any_of);
        if (reader.used_unresolved)
            type = NULL;
        sa_contract_state(contract, property->first->line, property->first->key, type, TRUE);
    }
    if (reader.error != NULL) {
        g_propagate_error(error, reader.error);
        return FALSE;
    }
    return TRUE;
}
