/* The neutral types that a JSON Schema allows. */
#include "contracts/json-schema.h"

#include "base/text.h"
#include "types/decimal.h"
#include "types/public.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The bits are in the order of type_names. */
enum {
    IS_STRING = 1 << 0,
    IS_INTEGER = 1 << 1,
    IS_NUMBER = 1 << 2,
    IS_BOOLEAN = 1 << 3,
    IS_OBJECT = 1 << 4,
    IS_ARRAY = 1 << 5,
    IS_ANY = (1 << 7) - 1,
};

/* What things count for, in the values of SA_EXPANSION_LIMIT. */
enum {
    VALUES_PER_CHOICE = 4,
    BYTES_PER_VALUE = 16,
};

typedef enum {
    UPPER_BOUND = -1,
    LOWER_BOUND = 1,
} Side;

static const char *const type_names[] = { "string", "integer", "number", "boolean", "object", "array", "null", NULL };

static const SaContractType string_formats[] = {
    { "date-time", "timestamptz(9)" },
    { "date", "date" },
    { "time", "time(9) | timetz(9)" },
    { "uuid", "uuid" },
    { "duration", "interval(9)" },
    { "base64", "binary" },
    { "byte", "binary" },
    { "binary", "binary" },
    { NULL, NULL },
};

/* What all the subschemas along one choice of anyOf branches demand. */
typedef struct {
    guint types;
    const char *format;
    const char *min;
    const char *max;
    gint64 max_length;
    const SaNode *labels;
    const SaNode *items;
} Choice;

static guint
types_of(const SaNode *type)
{
    const int position = sa_word_find(type_names, type->text);
    guint types = 0;

    if (position >= 0)
        types = 1U << position;
    SA_EACH_NODE(member, type)
        types |= types_of(member);
    if (types & IS_NUMBER)
        types |= IS_INTEGER;
    return types != 0 ? types : IS_ANY;
}

/* The stricter of a bound so far, which may be NULL, and a stated one. */
static const char *
tighten(SaArena *arena, const char *bound, const SaNode *stated, Side side, gboolean exclusive)
{
    const char *text = stated->text;

    if (stated->kind != SA_NODE_NUMBER || !sa_decimal_is_valid(text))
        return bound;
    if (exclusive)
        text = sa_arena_printf(arena, "%.21Lg", nextafterl(strtold(text, NULL), side * HUGE_VALL));
    if (!sa_decimal_is_valid(text))
        return bound;
    if (bound == NULL || sa_decimal_compare(text, bound) * side > 0)
        return text;
    return bound;
}

/* In draft 4, exclusiveMinimum is a boolean beside minimum. Since then, it is a bound of its own. */
static void
narrow(SaArena *arena, Choice *choice, const SaNode *schema)
{
    SA_EACH_NODE(keyword, schema) {
        const char *key = keyword->key;

        if (g_str_equal(key, "type"))
            choice->types &= types_of(keyword);
        else if (g_str_equal(key, "format") || g_str_equal(key, "contentEncoding"))
            choice->format = keyword->text;
        else if (g_str_equal(key, "maxLength") && sa_node_count(schema, key) >= 0)
            choice->max_length = MIN(choice->max_length, sa_node_count(schema, key));
        else if (g_str_equal(key, "minimum"))
            choice->min =
                tighten(arena, choice->min, keyword, LOWER_BOUND, sa_node_has(schema, "exclusiveMinimum", "true"));
        else if (g_str_equal(key, "exclusiveMinimum"))
            choice->min = tighten(arena, choice->min, keyword, LOWER_BOUND, TRUE);
        else if (g_str_equal(key, "maximum"))
            choice->max =
                tighten(arena, choice->max, keyword, UPPER_BOUND, sa_node_has(schema, "exclusiveMaximum", "true"));
        else if (g_str_equal(key, "exclusiveMaximum"))
            choice->max = tighten(arena, choice->max, keyword, UPPER_BOUND, TRUE);
        else if (g_str_equal(key, "enum"))
            choice->labels = keyword;
        else if (g_str_equal(key, "items"))
            choice->items = keyword;
    }
}

static GArray *
copy_choices(const GArray *choices)
{
    GArray *copy = g_array_sized_new(FALSE, FALSE, sizeof(Choice), choices->len);

    return g_array_append_vals(copy, choices->data, choices->len);
}

static void apply(SaJsonSchema *reader, const SaNode *schema, GArray *choices);

/* Each choice so far goes on through each of the branches. */
static void
apply_any(SaJsonSchema *reader, const GPtrArray *branches, GArray *choices)
{
    if (branches == NULL || branches->len == 0)
        return;

    g_autoptr(GArray) before = copy_choices(choices);
    g_array_set_size(choices, 0);
    SA_EACH(const SaNode, branch, branches) {
        if (!sa_json_schema_spend(reader, branch, before->len))
            return;

        g_autoptr(GArray) after = copy_choices(before);
        apply(reader, branch, after);
        g_array_append_vals(choices, after->data, after->len);
    }
}

static void
apply_any_in_list(SaJsonSchema *reader, const SaNode *list, GArray *choices)
{
    if (list == NULL)
        return;

    g_autoptr(GPtrArray) branches = g_ptr_array_new();
    SA_EACH_NODE(branch, list)
        g_ptr_array_add(branches, (gpointer)branch);
    apply_any(reader, branches, choices);
}

static void
apply(SaJsonSchema *reader, const SaNode *schema, GArray *choices)
{
    if (schema == NULL || schema->kind != SA_NODE_MAP)
        return;
    SA_EACH_NODE(keyword, schema) {
        const gsize cost = keyword == schema->first ? VALUES_PER_CHOICE : 1;

        if (!sa_json_schema_spend(reader, schema, cost * choices->len))
            return;
    }
    for (guint i = 0; i < choices->len; i++)
        narrow(reader->contract->scratch, &g_array_index(choices, Choice, i), schema);
    reader->depth++;
    apply(reader, sa_json_schema_follow(reader, schema), choices);
    SA_EACH_NODE(part, sa_node_get(schema, "allOf"))
        apply(reader, part, choices);
    apply_any_in_list(reader, sa_node_get(schema, "anyOf"), choices);
    apply_any_in_list(reader, sa_node_get(schema, "oneOf"), choices);
    reader->depth--;
}

static const char *
spell_string(const SaJsonSchema *reader, const Choice *choice)
{
    const char *formatted = sa_contract_find_type(string_formats, choice->format);

    if (choice->labels != NULL)
        return sa_contract_enum(reader->contract, choice->labels);
    if (formatted != NULL)
        return formatted;
    if (choice->max_length < SA_UNBOUNDED)
        return sa_arena_printf(reader->contract->scratch, "string(%d)", (int)choice->max_length);
    return "string";
}

static const char *
spell_number(const SaJsonSchema *reader, const Choice *choice)
{
    const char *name = choice->types & IS_NUMBER ? "number" : "whole";
    const char *min = choice->min != NULL ? choice->min : "";
    const char *max = choice->max != NULL ? choice->max : "";

    if (choice->min != NULL || choice->max != NULL)
        return sa_arena_printf(reader->contract->scratch, "%s(%s..%s)", name, min, max);
    if (g_strcmp0(choice->format, "int32") == 0 || g_strcmp0(choice->format, "int64") == 0)
        return choice->format;
    return name;
}

static const char *spell(SaJsonSchema *reader, const GPtrArray *all_of, const GPtrArray *any_of, gboolean in_array);

static const char *
spell_array(SaJsonSchema *reader, const Choice *choice, gboolean in_array)
{
    if (in_array || choice->items == NULL)
        return SA_ANY_ARRAY;

    g_autoptr(GPtrArray) items = g_ptr_array_new();
    g_ptr_array_add(items, (gpointer)choice->items);
    return sa_contract_array(reader->contract, spell(reader, items, NULL, TRUE));
}

static void
add_spelling(SaJsonSchema *reader, GPtrArray *spellings, const char *spelling)
{
    if (spelling == NULL)
        return;
    if (!sa_json_schema_spend(reader, reader->root, spellings->len + strlen(spelling) / BYTES_PER_VALUE))
        return;
    if (!g_ptr_array_find_with_equal_func(spellings, spelling, g_str_equal, NULL))
        g_ptr_array_add(spellings, (gpointer)spelling);
}

static void
add_spellings(SaJsonSchema *reader, GPtrArray *spellings, const Choice *choice, gboolean in_array)
{
    if (choice->types & IS_STRING)
        add_spelling(reader, spellings, spell_string(reader, choice));
    if (choice->types & IS_INTEGER)
        add_spelling(reader, spellings, spell_number(reader, choice));
    if (choice->types & IS_BOOLEAN)
        add_spelling(reader, spellings, "boolean");
    if (choice->types & IS_OBJECT)
        add_spelling(reader, spellings, "json");
    if (choice->types & IS_ARRAY)
        add_spelling(reader, spellings, spell_array(reader, choice, in_array));
}

static const char *
spell(SaJsonSchema *reader, const GPtrArray *all_of, const GPtrArray *any_of, gboolean in_array)
{
    const Choice anything = { .types = IS_ANY, .max_length = SA_UNBOUNDED };
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();

    g_array_append_val(choices, anything);
    SA_EACH(const SaNode, schema, all_of)
        apply(reader, schema, choices);
    apply_any(reader, any_of, choices);
    for (guint i = 0; i < choices->len && reader->error == NULL; i++) {
        Choice *choice = &g_array_index(choices, Choice, i);
        const SaNode *label = sa_node_first(choice->labels);

        /* An enum of strings needs no "type" beside it. */
        if (choice->types == IS_ANY && label != NULL && label->kind == SA_NODE_TEXT)
            choice->types = IS_STRING;
        if (choice->types == IS_ANY)
            return NULL;
        add_spellings(reader, spellings, choice, in_array);
    }
    if (spellings->len == 0)
        return NULL;
    return sa_list_join(reader->contract->scratch, spellings, SA_ALTERNATIVE);
}

const char *
sa_json_schema_type(SaJsonSchema *reader, const GPtrArray *all_of, const GPtrArray *any_of)
{
    return spell(reader, all_of, any_of, FALSE);
}
