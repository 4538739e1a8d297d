/* The Open Data Contract Standard, version 3. */
#include "contracts/formats.h"

#include "types/public.h"

#include <string.h>

static const SaContractType logical_types[] = {
    { "string", "string" },
    { "number", "number" },
    { "integer", "whole" },
    { "object", "json" },
    { "array", SA_ANY_ARRAY },
    { "boolean", "boolean" },
    { "timestamp", "timestamp(9) | timestamptz(9)" },
    { "time", "duration(9) | timetz(9)" },
    { "date", "date" },
    { NULL, NULL },
};

static const char *
physical_name(const SaNode *node)
{
    const char *name = sa_node_text(node, "physicalName");

    return name != NULL ? name : sa_node_text(node, "name");
}

/* The standard's own example writes a length as varchar[50]. */
static const char *
with_round_brackets(const SaContractReader *reader, const char *type)
{
    const char *opening = strchr(type, '[');

    if (opening == NULL || !g_ascii_isdigit(opening[1]))
        return type;
    if (!g_regex_match_simple("(char|varying|binary|numeric|decimal) *\\[", type, G_REGEX_CASELESS, 0))
        return type;

    char *copy = sa_arena_text(reader->scratch, type);
    char *closing = strchr(copy, ']');
    copy[opening - type] = '(';
    if (closing != NULL)
        *closing = ')';
    return copy;
}

static const char *
logical_type(const SaContractReader *reader, const SaNode *property, const char *version)
{
    const char *stated = sa_node_text(property, "logicalType");
    const char *neutral = sa_contract_find_type(logical_types, stated);
    const gint64 max_length = sa_node_count(sa_node_get(property, "logicalTypeOptions"), "maxLength");

    if (neutral == NULL)
        return stated;
    /* Version 3.0 has no timestamp or time, so its date stands for those too. */
    if (g_str_equal(neutral, "date") && g_str_has_prefix(version, "3.0"))
        return "timestamp(9) | timestamptz(9) | duration(9) | timetz(9)";
    if (g_str_equal(neutral, "string") && max_length >= 0 && max_length < SA_UNBOUNDED)
        return sa_arena_printf(reader->scratch, "string(%d)", (int)max_length);
    return neutral;
}

static gboolean
read_property(SaContractReader *reader, const SaNode *property, const char *version, GError **error)
{
    const char *name = physical_name(property);
    const char *physical_type = sa_node_text(property, "physicalType");

    if (name == NULL)
        return sa_fail_at(error, sa_contract_place(reader, property->line), "a property has no name");
    if (physical_type != NULL)
        sa_contract_state(reader, property->line, name, with_round_brackets(reader, physical_type), FALSE);
    else
        sa_contract_state(reader, property->line, name, logical_type(reader, property, version), TRUE);
    return TRUE;
}

static gboolean
read_object(SaContractReader *reader, const SaNode *object, const char *version, GError **error)
{
    const SaPlace place = sa_contract_place(reader, object->line);
    const SaNode *properties = sa_node_get(object, "properties");
    const char *name = physical_name(object);

    if (name == NULL)
        return sa_fail_at(error, place, "an object of the schema has no name");
    if (!sa_contract_use_table(reader, name, error))
        return sa_locate(error, place);
    if (sa_node_first(properties) == NULL)
        sa_contract_state(reader, object->line, NULL, NULL, FALSE);
    SA_EACH_NODE(property, properties) {
        if (!read_property(reader, property, version, error))
            return FALSE;
    }
    return TRUE;
}

/* Without its v. */
static const char *
version_of(const SaNode *root)
{
    const char *stated = sa_node_text(root, "apiVersion");

    if (stated == NULL)
        return "3.0";
    return *stated == 'v' ? stated + 1 : stated;
}

gboolean
sa_read_odcs(SaContractReader *reader, const SaNode *root, GError **error)
{
    const char *version = version_of(root);

    if (*version != '3' || sa_node_get(root, "dataset") != NULL)
        return sa_fail_at(error, sa_contract_place(reader, root->line),
                          "only version 3 of the Open Data Contract Standard is read");
    SA_EACH_NODE(object, sa_node_get(root, "schema")) {
        if (!read_object(reader, object, version, error))
            return FALSE;
    }
    return TRUE;
}
