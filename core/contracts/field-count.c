/* The JSON payload of a fieldCount rule. */
#include "contracts/formats.h"

#include "base/json-write.h"

#include <string.h>

/* filter and coverage select rows, so they cannot change a count of fields. They are only recorded. */
static const char *
details_of(const SaContractReader *reader, const SaNode *payload)
{
    static const char *const keys[] = { "description", "tags", "additional_metadata", "filter", "coverage" };
    g_autoptr(GString) text = g_string_new(NULL);
    SaJson json = { .out = &(SaOut){ .text = text } };

    sa_json_open(&json, NULL, '{', TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        sa_json_node(&json, keys[i], sa_node_get(payload, keys[i]));
    sa_json_close(&json, '}');
    return sa_arena_text(reader->arena, g_strchomp(text->str));
}

gboolean
sa_read_field_count(SaContractReader *reader, const SaNode *payload, GError **error)
{
    const SaPlace place = sa_contract_place(reader, payload->line);
    const SaNode *container = sa_node_get(payload, "container_id");
    const gint64 value = sa_node_count(sa_node_get(payload, "properties"), "value");
    const SaPath *table = reader->input->table;

    if (!sa_node_has(payload, "rule", "fieldCount"))
        return sa_fail_at(error, place, "the only rule that a payload may have is fieldCount");
    if (value < 0 || value > G_MAXINT)
        return sa_fail_at(error, place, "properties.value must be a whole number of fields");
    if (container != NULL && container->kind == SA_NODE_TEXT) {
        const char *name = container->text;

        table = sa_path_read(reader->arena, &name, NULL, error);
        if (table == NULL)
            return sa_locate(error, place);
    }
    if (table == NULL)
        return sa_fail_at(error, place, "container_id is not a table's name; name the table with FILE -> TABLE");

    SaFieldCount *count = sa_arena_make(reader->arena, SaFieldCount, 1);
    count->place = place;
    count->table = table;
    count->count = (guint)value;
    count->details = details_of(reader, payload);
    g_ptr_array_add(reader->input->field_counts, count);
    return TRUE;
}
