/* JSON Schema: the properties of the object at its root. */
#include "contracts/reader.h"

#include "base/text.h"
#include "types/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    IS_STRING = 1 << 0,
    IS_INTEGER = 1 << 1,
    IS_NUMBER = 1 << 2,
    IS_BOOLEAN = 1 << 3,
    IS_OBJECT = 1 << 4,
    IS_ARRAY = 1 << 5,
    IS_ANY = (1 << 7) - 1,
    WAY_COST = 4, /* Of SA_EXPANSION_LIMIT, since a Way is as large as several values. */
};

static const char *const type_names[] = { "string", "integer", "number", "boolean", "object", "array", "null", NULL };

/* One way to be valid: what all the subschemas along one choice of anyOf branches demand. */
typedef struct {
    guint types;
    const char *format, *min, *max;
    gint64 longest;
    const SaNode *labels, *items;
} Way;

typedef struct {
    const SaNode *first; /* For its name and line. */
    GPtrArray *all, *any;
} Property;

typedef struct {
    SaContractReader *contract;
    const SaNode *root;
    GHashTable *indexes;    /* By container: its children by key, since $defs may have thousands. */
    GHashTable *unresolved; /* The references that were reported. */
    gboolean in_doubt;      /* This property uses one of them. */
    GHashTable *by_name;
    GPtrArray *properties;
    guint depth;
    GError *error;
} Reader;

static gboolean
may_go_on(Reader *reader, const SaNode *node, gsize cost)
{
    if (!reader->error &&
        (reader->depth > SA_DEPTH_LIMIT || (reader->contract->expansion += cost) > SA_EXPANSION_LIMIT))
        sa_fail_at(&reader->error, sa_contract_place(reader->contract, node->line),
                   "$ref runs in a cycle, or expands past the limit of %d levels or %d values", SA_DEPTH_LIMIT,
                   SA_EXPANSION_LIMIT);
    return !reader->error;
}

static const SaNode *
child_at(const Reader *reader, const SaNode *node, const char *token)
{
    GHashTable *index = g_hash_table_lookup(reader->indexes, node);
    guint position = 0;

    if (!index) {
        g_hash_table_insert(reader->indexes, (gpointer)node,
                            index = sa_arena_map(reader->contract->scratch, g_str_hash, g_str_equal));
        SA_EACH_NODE(child, node)
            g_hash_table_insert(
                index, child->key ? (gpointer)child->key : sa_arena_printf(reader->contract->scratch, "%u", position++),
                (gpointer)child);
    }
    return g_hash_table_lookup(index, token);
}

static const SaNode *
follow_pointer(const Reader *reader, const char *reference)
{
    const char *id = sa_node_text(reader->root, "$id"), *hash = strchr(reference, '#');
    const gboolean is_local = hash && (hash == reference || (id && strncmp(id, reference, hash - reference) == 0 &&
                                                             strcspn(id, "#") == (gsize)(hash - reference)));
    g_autofree char *pointer = is_local && (!hash[1] || hash[1] == '/') ? g_uri_unescape_string(hash + 1, NULL) : NULL;
    const SaNode *node = pointer ? reader->root : NULL;

    for (const char *at = pointer; node && *at;) {
        const gsize length = strcspn(at + 1, "/");
        g_autoptr(GString) token = g_string_new_len(at + 1, (gssize)length);

        g_string_replace(token, "~1", "/", 0);
        g_string_replace(token, "~0", "~", 0);
        node = child_at(reader, node, token->str);
        at += length + 1;
    }
    return node;
}

/* What a schema's $ref names; NULL if it has none, or names nothing here. */
static const SaNode *
referred(Reader *reader, const SaNode *schema)
{
    const SaNode *reference = sa_node_get(schema, "$ref");
    const SaNode *node = reference && reference->text ? follow_pointer(reader, reference->text) : NULL;

    if (reference && reference->text && !node) {
        reader->in_doubt = TRUE;
        if (g_hash_table_add(reader->unresolved, (gpointer)reference->text))
            sa_contract_unresolved(reader->contract, reference->line, reference->text);
    }
    return node;
}

static guint
types_of(const SaNode *type)
{
    const int position = sa_word_find(type_names, type->text);
    guint types = position < 0 ? 0 : 1U << position;

    SA_EACH_NODE(each, type)
        types |= types_of(each);
    return types & IS_NUMBER ? types | IS_INTEGER : types ? types : IS_ANY;
}

/* sign is 1 for a lower bound, and -1 for an upper one. */
static const char *
tighten(const Reader *reader, const char *bound, const SaNode *stated, int sign, gboolean exclusive)
{
    if (stated->kind != SA_NODE_NUMBER || !sa_decimal_is_valid(stated->text))
        return bound;
    const char *text = exclusive ? sa_arena_printf(reader->contract->scratch, "%.21Lg",
                                                   nextafterl(strtold(stated->text, NULL), sign * HUGE_VALL))
                                 : stated->text;
    return sa_decimal_is_valid(text) && (!bound || sa_decimal_compare(text, bound) * sign > 0) ? text : bound;
}

static void
narrow(const Reader *reader, Way *way, const SaNode *schema)
{
    SA_EACH_NODE(keyword, schema) {
        const char *key = keyword->key;

        if (g_str_equal(key, "type"))
            way->types &= types_of(keyword);
        else if (g_str_equal(key, "format") || g_str_equal(key, "contentEncoding"))
            way->format = keyword->text;
        else if (g_str_equal(key, "maxLength") && sa_node_count(schema, key) >= 0)
            way->longest = MIN(way->longest, sa_node_count(schema, key));
        else if (g_str_equal(key, "minimum") || g_str_equal(key, "exclusiveMinimum"))
            way->min =
                tighten(reader, way->min, keyword, 1, *key == 'e' || sa_node_has(schema, "exclusiveMinimum", "true"));
        else if (g_str_equal(key, "maximum") || g_str_equal(key, "exclusiveMaximum"))
            way->max =
                tighten(reader, way->max, keyword, -1, *key == 'e' || sa_node_has(schema, "exclusiveMaximum", "true"));
        else if (g_str_equal(key, "enum"))
            way->labels = keyword;
        else if (g_str_equal(key, "items"))
            way->items = keyword;
    }
}

static GArray *
copy_ways(const GArray *ways)
{
    return g_array_append_vals(g_array_sized_new(FALSE, FALSE, sizeof(Way), ways->len), ways->data, ways->len);
}

static void apply(Reader *reader, const SaNode *schema, GArray *ways);

/* Each way goes on through each of the branches. */
static void
apply_any(Reader *reader, const GPtrArray *branches, GArray *ways)
{
    if (!branches->len)
        return;
    g_autoptr(GArray) before = copy_ways(ways);
    g_array_set_size(ways, 0);
    SA_EACH(const SaNode, branch, branches) {
        g_autoptr(GArray) through = may_go_on(reader, branch, before->len) ? copy_ways(before) : NULL;

        if (!through)
            return;
        apply(reader, branch, through);
        g_array_append_vals(ways, through->data, through->len);
    }
}

static void
apply(Reader *reader, const SaNode *schema, GArray *ways)
{
    if (!schema || schema->kind != SA_NODE_MAP)
        return;
    SA_EACH_NODE(keyword, schema)
        if (!may_go_on(reader, schema, (gsize)ways->len * (keyword == schema->first ? WAY_COST : 1)))
            return;
    for (guint i = 0; i < ways->len; i++)
        narrow(reader, &g_array_index(ways, Way, i), schema);
    reader->depth++;
    apply(reader, referred(reader, schema), ways);
    SA_EACH_NODE(part, sa_node_get(schema, "allOf"))
        apply(reader, part, ways);
    for (int one = 0; one < 2; one++) {
        g_autoptr(GPtrArray) branches = g_ptr_array_new();

        SA_EACH_NODE(branch, sa_node_get(schema, one ? "oneOf" : "anyOf"))
            g_ptr_array_add(branches, (gpointer)branch);
        apply_any(reader, branches, ways);
    }
    reader->depth--;
}

static const char *
spell_string(const Reader *reader, const Way *way)
{
    static const char *const formats[] = { "date-time", "date", "time",   "uuid", "duration",
                                           "base64",    "byte", "binary", NULL };
    static const char *const types[] = { "timestamptz(9)", "date",        "time(9) | timetz(9)",
                                         "uuid",           "interval(9)", "binary",
                                         "binary",         "binary" };
    const int format = sa_word_find(formats, way->format);

    if (way->labels)
        return sa_contract_enum(reader->contract, way->labels);
    if (format >= 0)
        return types[format];
    return way->longest < SA_UNBOUNDED ? sa_arena_printf(reader->contract->scratch, "string(%d)", (int)way->longest)
                                       : "string";
}

static const char *
spell_number(const Reader *reader, const Way *way)
{
    const char *name = way->types & IS_NUMBER ? "number" : "whole";

    if (way->min || way->max)
        return sa_arena_printf(reader->contract->scratch, "%s(%s..%s)", name, way->min ? way->min : "",
                               way->max ? way->max : "");
    return g_strcmp0(way->format, "int32") == 0 || g_strcmp0(way->format, "int64") == 0 ? way->format : name;
}

static const char *spell(Reader *reader, const GPtrArray *all, const GPtrArray *any, gboolean is_element);

static void
add_spellings(Reader *reader, const Way *way, GPtrArray *spellings, gboolean is_element)
{
    const GPtrArray items = { (gpointer *)&way->items, way->items != NULL }, none = { NULL, 0 };
    const char *const each[] = {
        way->types & IS_STRING ? spell_string(reader, way) : NULL,
        way->types & IS_INTEGER ? spell_number(reader, way) : NULL,
        way->types & IS_BOOLEAN ? "boolean" : NULL,
        way->types & IS_OBJECT ? "json" : NULL,
        way->types & IS_ARRAY
            ? sa_contract_array(reader->contract, is_element ? NULL : spell(reader, &items, &none, TRUE))
            : NULL,
    };

    for (gsize i = 0; i < G_N_ELEMENTS(each); i++)
        if (each[i] && may_go_on(reader, reader->root, spellings->len + strlen(each[i]) / 16) &&
            !g_ptr_array_find_with_equal_func(spellings, each[i], g_str_equal, NULL))
            g_ptr_array_add(spellings, (gpointer)each[i]);
}

/* The types that all of some schemas and any of some others allow; NULL if that is every type. */
static const char *
spell(Reader *reader, const GPtrArray *all, const GPtrArray *any, gboolean is_element)
{
    g_autoptr(GArray) ways = g_array_new(FALSE, FALSE, sizeof(Way));
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();

    g_array_append_vals(ways, &(Way){ IS_ANY, .longest = SA_UNBOUNDED }, 1);
    SA_EACH(const SaNode, schema, all)
        apply(reader, schema, ways);
    apply_any(reader, any, ways);
    for (guint i = 0; i < ways->len && !reader->error; i++) {
        Way *way = &g_array_index(ways, Way, i);
        const SaNode *label = sa_node_first(way->labels);

        if (way->types == IS_ANY && label && label->kind == SA_NODE_TEXT)
            way->types = IS_STRING;
        if (way->types == IS_ANY)
            return NULL;
        add_spellings(reader, way, spellings, is_element);
    }
    return spellings->len ? sa_list_join(reader->contract->scratch, spellings, SA_ALTERNATIVE) : NULL;
}

static void
add_property(Reader *reader, const SaNode *schema, gboolean optional)
{
    Property *property = g_hash_table_lookup(reader->by_name, schema->key);

    if (!property) {
        property = sa_arena_make(reader->contract->scratch, Property, 1);
        *property =
            (Property){ schema, sa_arena_list(reader->contract->scratch), sa_arena_list(reader->contract->scratch) };
        g_hash_table_insert(reader->by_name, (gpointer)schema->key, property);
        g_ptr_array_add(reader->properties, property);
    }
    g_ptr_array_add(optional ? property->any : property->all, (gpointer)schema);
}

static void
collect(Reader *reader, const SaNode *schema, gboolean optional)
{
    static const char *const combiners[] = { "allOf", "anyOf", "oneOf" };

    SA_EACH_NODE(keyword, schema)
        if (!may_go_on(reader, keyword, 1))
            return;
    if (!sa_node_first(schema))
        return;
    SA_EACH_NODE(property, sa_node_get(schema, "properties"))
        if (property->key && property->kind != SA_NODE_TEXT && g_strcmp0(property->text, "false") != 0 &&
            may_go_on(reader, property, 1))
            add_property(reader, property, optional);
    reader->depth++;
    collect(reader, referred(reader, schema), optional);
    collect(reader, sa_node_has(schema, "type", "array") ? sa_node_get(schema, "items") : NULL, optional);
    for (gsize i = 0; i < G_N_ELEMENTS(combiners); i++)
        SA_EACH_NODE(part, sa_node_get(schema, combiners[i]))
            collect(reader, part, optional || i > 0);
    reader->depth--;
}

gboolean
sa_read_json_schema(SaContractReader *contract, const SaNode *root, GError **error)
{
    SaArena *scratch = contract->scratch;
    Reader reader = { contract,
                      root,
                      sa_arena_map(scratch, NULL, NULL),
                      sa_arena_map(scratch, g_str_hash, g_str_equal),
                      .by_name = sa_arena_map(scratch, g_str_hash, g_str_equal),
                      sa_arena_list(scratch) };
    char *stem = sa_arena_take(scratch, g_path_get_basename(contract->input->name));

    stem[strcspn(stem, ".")] = '\0';
    if (!sa_contract_use_given_table(contract))
        contract->table =
            sa_node_text(root, "title") && *sa_node_text(root, "title") ? sa_node_text(root, "title") : stem;
    collect(&reader, root, FALSE);
    SA_EACH(const Property, property, reader.properties) {
        reader.in_doubt = FALSE;
        const char *type = reader.error ? NULL : spell(&reader, property->all, property->any, FALSE);
        sa_contract_state(contract, property->first->line, property->first->key, reader.in_doubt ? NULL : type, TRUE);
    }
    if (reader.error)
        g_propagate_error(error, reader.error);
    return !reader.error;
}
