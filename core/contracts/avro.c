/* Avro records, and the envelopes that Debezium puts them in. */
#include "contracts/formats.h"

#include "contracts/avro-types.h"

#include <string.h>

static gboolean
is_named_type(const SaNode *node)
{
    static const char *const kinds[] = { "record", "enum", "fixed", "error", NULL };
    const char *kind = sa_node_text(node, "type");

    return kind != NULL && g_strv_contains(kinds, kind) && sa_node_text(node, "name") != NULL;
}

/* Returns the type's namespace, which the types inside it inherit. */
static const char *
add_named_type(const SaAvro *reader, const SaNode *type, const char *namespace)
{
    SaArena *scratch = reader->contract->scratch;
    const char *name = sa_node_text(type, "name");
    const char *dot = strrchr(name, '.');

    if (dot != NULL) {
        namespace = sa_arena_text_len(scratch, name, (gsize)(dot - name));
        name = dot + 1;
    } else if (sa_node_text(type, "namespace") != NULL) {
        namespace = sa_node_text(type, "namespace");
    }
    g_hash_table_insert(reader->named, sa_arena_printf(scratch, "%s.%s", namespace, name), (gpointer)type);
    if (!g_hash_table_contains(reader->named, name))
        g_hash_table_insert(reader->named, (gpointer)name, (gpointer)type);
    return namespace;
}

static void
collect_named_types(const SaAvro *reader, const SaNode *node, const char *namespace)
{
    if (is_named_type(node))
    namespace = add_named_type(reader, node, namespace);
    SA_EACH_NODE(child, node) {
        if (child->first != NULL)
            collect_named_types(reader, child, namespace);
    }
}

/* The record that a type is or names. Of a union's, it is the last, which may use those before it. */
static const SaNode *
record_in(const SaAvro *reader, const SaNode *type)
{
    if (type == NULL)
        return NULL;
    if (type->kind == SA_NODE_LIST) {
        const SaNode *last = NULL;

        SA_EACH_NODE(branch, type) {
            const SaNode *record = record_in(reader, branch);

            if (record != NULL)
                last = record;
        }
        return last;
    }
    if (type->text != NULL)
        type = g_hash_table_lookup(reader->named, type->text);
    return sa_node_get(type, "fields") != NULL ? type : NULL;
}

/* The row that a change event carries, or else the record itself. */
static const SaNode *
row_of(const SaAvro *reader, const SaNode *record)
{
    gboolean is_change_event = sa_node_has(record, "name", "Envelope");
    const SaNode *row = NULL;

    SA_EACH_NODE(field, sa_node_get(record, "fields")) {
        if (sa_node_has(field, "name", "op"))
            is_change_event = TRUE;
        if (row == NULL && (sa_node_has(field, "name", "before") || sa_node_has(field, "name", "after")))
            row = record_in(reader, sa_node_get(field, "type"));
    }
    if (is_change_event && row != NULL)
        return row;
    return record;
}

/* Debezium calls every record Envelope, Value or Key, and ends the namespace with the table. */
static const char *
table_of(const SaAvro *reader, const SaNode *record)
{
    static const char *const generic_names[] = { "Envelope", "Value", "Key", NULL };
    const char *namespace = sa_node_text(record, "namespace");
    g_autofree char *full_name =
        g_strconcat(namespace != NULL ? namespace : "", ".", sa_node_text(record, "name"), NULL);
    g_auto(GStrv) parts = g_strsplit(full_name, ".", -1);
    const guint n_parts = g_strv_length(parts);
    const char *name = parts[n_parts - 1];
    const char *end_of_namespace = parts[n_parts - 2];

    if (g_strv_contains(generic_names, name) && *end_of_namespace != '\0')
        name = end_of_namespace;
    return sa_arena_text(reader->contract->scratch, name);
}

static gboolean
read_field(const SaAvro *reader, const SaNode *field, GError **error)
{
    const SaPlace place = sa_contract_place(reader->contract, field->line);
    const SaNode *name = sa_node_get(field, "name");
    const SaNode *type = sa_node_get(field, "type");

    if (name == NULL || name->text == NULL || type == NULL)
        return sa_fail_at(error, place, "a field needs a name and a type");

    const char *spelling = sa_avro_type(reader, type);
    const gsize length = spelling != NULL ? strlen(spelling) : 0;
    if (!sa_contract_expand(reader->contract, length / SA_AVRO_BYTES_PER_VALUE))
        return sa_fail_at(error, place, "named types expand past the limit of %d values", SA_EXPANSION_LIMIT);
    sa_contract_state(reader->contract, name->line, name->text, spelling, TRUE);
    return TRUE;
}

gboolean
sa_read_avro(SaContractReader *contract, const SaNode *root, GError **error)
{
    const SaAvro reader = {
        .contract = contract,
        .named = sa_arena_map(contract->scratch, g_str_hash, g_str_equal),
        .spellings = sa_arena_map(contract->scratch, NULL, NULL),
    };

    collect_named_types(&reader, root, "");

    const SaNode *record = record_in(&reader, root);
    if (record == NULL && g_hash_table_size(reader.named) > 0) /* A file of shared enums describes no table. */
        return TRUE;
    if (record == NULL)
        return sa_fail_at(error, sa_contract_place(contract, root->line), "this is not an Avro record");
    if (sa_node_text(record, "name") == NULL)
        return sa_fail_at(error, sa_contract_place(contract, record->line), "the record has no name");
    if (!sa_contract_use_given_table(contract))
        contract->table = table_of(&reader, record);
    SA_EACH_NODE(field, sa_node_get(row_of(&reader, record), "fields")) {
        if (!read_field(&reader, field, error))
            return FALSE;
    }
    return TRUE;
}
