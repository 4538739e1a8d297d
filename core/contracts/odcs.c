/* The Open Data Contract Standard, version 3. */
#include "contracts/reader.h"

#include <string.h>

static const char *
physical_name(const SaNode *node)
{
    return sa_node_text(node, "physicalName") ? sa_node_text(node, "physicalName") : sa_node_text(node, "name");
}

/* The standard's own example writes a length as varchar[50]. */
static const char *
with_round_brackets(const SaContractReader *reader, const char *type)
{
    const char *open = strchr(type, '[');

    if (!open || !g_ascii_isdigit(open[1]) ||
        !g_regex_match_simple("(char|varying|binary|numeric|decimal) *\\[", type, G_REGEX_CASELESS, 0))
        return type;
    char *copy = sa_arena_text(reader->scratch, type), *close = strchr(copy, ']');
    copy[open - type] = '(';
    if (close)
        *close = ')';
    return copy;
}

static const char *
logical_type(const SaContractReader *reader, const SaNode *property, gboolean has_timestamp)
{
    static const char *const names[] = { "string",  "number",    "integer", "object", "array",
                                         "boolean", "timestamp", "time",    "date",   NULL };
    static const char *const types[] = { "string",
                                         "number",
                                         "whole",
                                         "json",
                                         SA_ANY_ARRAY,
                                         "boolean",
                                         "timestamp(9) | timestamptz(9)",
                                         "duration(9) | timetz(9)",
                                         "date" };
    const int position = sa_word_find(names, sa_node_text(property, "logicalType"));
    const gint64 longest = sa_node_count(sa_node_get(property, "logicalTypeOptions"), "maxLength");

    if (position < 0)
        return sa_node_text(property, "logicalType");
    if (g_str_equal(names[position], "date") && !has_timestamp)
        return "timestamp(9) | timestamptz(9) | duration(9) | timetz(9)";
    if (g_str_equal(names[position], "string") && longest >= 0 && longest < SA_UNBOUNDED)
        return sa_arena_printf(reader->scratch, "string(%d)", (int)longest);
    return types[position];
}

gboolean
sa_read_odcs(SaContractReader *reader, const SaNode *root, GError **error)
{
    const char *stated = sa_node_text(root, "apiVersion");
    const char *version = stated ? stated + (*stated == 'v') : "3.0";

    if (*version != '3' || sa_node_get(root, "dataset"))
        return sa_fail_at(error, sa_contract_place(reader, root->line),
                          "only version 3 of the Open Data Contract Standard is read");
    SA_EACH_NODE(object, sa_node_get(root, "schema")) {
        if (!physical_name(object))
            return sa_fail_at(error, sa_contract_place(reader, object->line), "an object of the schema has no name");
        if (!sa_contract_use_table(reader, physical_name(object), error))
            return sa_locate(error, sa_contract_place(reader, object->line));
        if (!sa_node_first(sa_node_get(object, "properties")))
            sa_contract_state(reader, object->line, NULL, NULL, FALSE);
        SA_EACH_NODE(property, sa_node_get(object, "properties")) {
            const char *physical = sa_node_text(property, "physicalType");

            if (!physical_name(property))
                return sa_fail_at(error, sa_contract_place(reader, property->line), "a property has no name");
            sa_contract_state(reader, property->line, physical_name(property),
                              physical ? with_round_brackets(reader, physical)
                                       : logical_type(reader, property, !g_str_has_prefix(version, "3.0")),
                              !physical);
        }
    }
    return TRUE;
}
