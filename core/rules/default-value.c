#include "rules/default-value.h"

#include "base/names.h"
#include "base/text.h"
#include "base/tree.h"
#include "expr/node.h"
#include "expr/value.h"

#include <float.h>
#include <string.h>

static const SaExpr *
under_casts(const SaExpr *expr)
{
    while (expr->kind == SA_EXPR_CAST || expr->kind == SA_EXPR_COLLATE)
        expr = sa_expr_argument(expr, 0);
    return expr;
}

static gboolean
calls_one_of(const SaExpr *expr, const char *const *names)
{
    if (expr->kind != SA_EXPR_CALL)
        return FALSE;
    const char *dot = strrchr(expr->text, '.');

    return sa_word_find(names, dot ? dot + 1 : expr->text) >= 0;
}

static gboolean
is_string(const SaExpr *expr, const char *text)
{
    const SaExpr *literal = sa_literal_of(expr);

    return literal && literal->kind == SA_EXPR_STRING && g_ascii_strcasecmp(literal->text, text) == 0;
}

static gboolean is_new_uuid(const SaExpr *expr);

static gboolean
is_new_uuid_without_hyphens(const SaExpr *expr)
{
    if (!sa_expr_is(expr, SA_EXPR_CALL, "replace") || sa_expr_count_arguments(expr) != 3)
        return FALSE;
    if (!is_string(sa_expr_argument(expr, 1), "-") || !is_string(sa_expr_argument(expr, 2), ""))
        return FALSE;
    return is_new_uuid(sa_expr_argument(expr, 0));
}

static gboolean
is_new_uuid(const SaExpr *expr)
{
    static const char *const makers[] = {
        "uuid", "uuid_generate_v1", "uuid_generate_v1mc", "uuid_generate_v4", "uuidv4", "uuidv7", "uuid_v4", "uuid_v7",
        NULL
    };

    expr = under_casts(expr);
    if (sa_expr_is(expr, SA_EXPR_CALL, "unhex") && sa_expr_count_arguments(expr) == 1)
        return is_new_uuid_without_hyphens(sa_expr_argument(expr, 0));
    if (sa_expr_is(expr, SA_EXPR_CALL, "uuid_to_bin") && sa_expr_count_arguments(expr) > 0)
        return is_new_uuid(sa_expr_argument(expr, 0));
    return calls_one_of(expr, makers);
}

/* Which clock it reads, or NULL if none. The start of the statement and that of the transaction are one clock. */
static const char *
clock_of(const SaExpr *given)
{
    static const char *const local[] = { "current_timestamp",
                                         "localtimestamp",
                                         "clock_timestamp",
                                         "statement_timestamp",
                                         "transaction_timestamp",
                                         "sysdate",
                                         "current_time",
                                         "localtime",
                                         "curtime",
                                         NULL };
    static const char *const today[] = { "current_date", "curdate", NULL };
    static const char *const universal[] = { "utc_timestamp", "utc_time", NULL };
    const SaExpr *expr = under_casts(given);
    const guint count = sa_expr_count_arguments(expr);

    if (calls_one_of(expr, today) || (calls_one_of(expr, local) && sa_expr_is(given, SA_EXPR_CAST, "date")))
        return SA_CLOCK_TODAY;
    if (calls_one_of(expr, local) || is_string(expr, "now"))
        return SA_CLOCK_NOW;
    if (calls_one_of(expr, universal))
        return SA_CLOCK_UTC;
    if (sa_expr_is(expr, SA_EXPR_CALL, "unix_timestamp") &&
        (count == 0 || g_strcmp0(clock_of(sa_expr_argument(expr, 0)), SA_CLOCK_NOW) == 0))
        return SA_CLOCK_EPOCH;
    if (count != 2 || g_strcmp0(clock_of(sa_expr_argument(expr, 1)), SA_CLOCK_NOW) != 0)
        return NULL;
    if (sa_expr_is(expr, SA_EXPR_CALL, "timezone") && is_string(sa_expr_argument(expr, 0), "utc"))
        return SA_CLOCK_UTC;
    if (calls_one_of(expr, (const char *const[]){ "extract", "date_part", NULL }) &&
        is_string(sa_expr_argument(expr, 0), "epoch"))
        return SA_CLOCK_EPOCH;
    return NULL;
}

static int
compare_members(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(SaNode *const *)a)->key, (*(SaNode *const *)b)->key);
}

/* With no spacing, and its keys in order. */
static void
append_json(SaArena *arena, GString *text, const SaNode *node)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    mpq_srcptr number = node->kind == SA_NODE_NUMBER ? sa_number_read(arena, node->text) : NULL;

    g_string_append_printf(text, "%d<%s><", node->kind, node->key ? node->key : "");
    if (node->text)
        g_string_append(text, number ? sa_number_text(arena, number) : node->text);
    SA_EACH_NODE(child, node)
        g_ptr_array_add(children, (gpointer)child);
    g_ptr_array_sort(children, compare_members);
    SA_EACH(const SaNode, child, children)
        append_json(arena, text, child);
    g_string_append_c(text, '>');
}

static const char *
json_value(SaArena *arena, const char *document)
{
    const SaNode *root = sa_json_read(arena, "a default", document, strlen(document), NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    if (!root)
        return document;
    append_json(arena, text, root);
    return sa_arena_text(arena, text->str);
}

static const char *
without(SaArena *arena, const char *text, const char *characters)
{
    char *kept = sa_arena_text(arena, text);
    char *end = kept;

    for (const char *at = text; *at; at++)
        if (!strchr(characters, *at))
            *end++ = g_ascii_tolower(*at);
    *end = '\0';
    return kept;
}

/* The server rounds a default to the column's scale, and a float to its width. */
static const char *
number_value(SaArena *arena, mpq_srcptr number, const SaType *type)
{
    if (type->base == SA_FLOAT)
        return sa_arena_printf(arena, "%.*g", type->bits == 32 ? FLT_DIG : DBL_DIG, mpq_get_d(number));
    if (type->scale == SA_UNBOUNDED || sa_number_scale(number) <= MAX(type->scale, 0))
        return sa_number_text(arena, number);
    mpq_srcptr unit = sa_number_power_of_ten(arena, -type->scale);
    mpq_ptr units = sa_number_new(arena);
    mpq_ptr half = sa_number_new(arena);

    mpq_set_si(half, mpq_sgn(number), 2);
    mpq_div(units, number, unit);
    mpq_add(units, units, half);
    mpz_tdiv_q(mpq_numref(units), mpq_numref(units), mpq_denref(units));
    mpz_set_ui(mpq_denref(units), 1);
    mpq_mul(units, units, unit);
    return sa_number_text(arena, units);
}

static const char *
text_value(SaArena *arena, const char *text, const SaType *type)
{
    switch (type->base) {
    case SA_JSON:
        return json_value(arena, text);
    case SA_UUID:
        return without(arena, text, "-{}");
    case SA_BITS:
    case SA_BITFIELD:
        return text + strspn(text, "0");
    case SA_STRING:
        return sa_arena_take(arena, sa_text_fold(text, &(SaTextRules){ .ignores_padding = type->fixed }));
    default:
        return text;
    }
}

static const char *
literal_value(SaArena *arena, const SaExpr *literal, const SaType *type)
{
    const SaValue value = sa_value_read(arena, literal, sa_sort_of(type));

    if (value.number)
        return number_value(arena, value.number, type);
    if (value.state == SA_VALUE_PRESENT && value.extreme != SA_FINITE)
        return sa_value_literal(arena, &value, type);
    return text_value(arena, value.text ? value.text : literal->text, type);
}

/* json_object() is '{}', and json_array() is '[]'. */
static const SaExpr *
empty_document(SaArena *arena, const SaExpr *expr)
{
    if (expr->kind != SA_EXPR_CALL || sa_expr_count_arguments(expr) > 0)
        return NULL;
    if (g_str_has_prefix(expr->text, "json") && g_str_has_suffix(expr->text, "_object"))
        return sa_expr_new_leaf(arena, SA_EXPR_STRING, "{}");
    if (g_str_has_prefix(expr->text, "json") && g_str_has_suffix(expr->text, "_array"))
        return sa_expr_new_leaf(arena, SA_EXPR_STRING, "[]");
    return NULL;
}

/* ARRAY[1, 2] is '{1,2}'. NULL if it is no array, or has an item that would need quotes there. */
static const SaExpr *
array_as_text(SaArena *arena, const SaExpr *expr)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    if (expr->kind != SA_EXPR_ARRAY)
        return NULL;
    SA_EACH(const SaExpr, item, expr->arguments) {
        const SaExpr *literal = sa_literal_of(item);

        if (!literal || (literal->kind != SA_EXPR_NUMBER && literal->kind != SA_EXPR_STRING))
            return NULL;
        if (!*literal->text || strpbrk(literal->text, "{},\"\\ \t\r\n") ||
            g_ascii_strcasecmp(literal->text, "null") == 0)
            return NULL;
        g_ptr_array_add(items, (gpointer)literal->text);
    }
    return sa_expr_new_leaf(arena, SA_EXPR_STRING, sa_arena_printf(arena, "{%s}", sa_list_join(arena, items, ",")));
}

/* '$1,000.25'::money is 1000.25. An amount in another locale's spelling stays text. */
static const SaExpr *
amount_of_money(SaArena *arena, const SaExpr *expr)
{
    const SaExpr *literal = sa_literal_of(expr);

    if (!literal || !sa_expr_is(expr, SA_EXPR_CAST, "money") || literal->kind != SA_EXPR_STRING)
        return NULL;
    if (!g_regex_match_simple("^-?\\$[0-9,]+\\.[0-9]{2}$", literal->text, G_REGEX_RAW, 0))
        return NULL;
    return sa_expr_new_leaf(arena, SA_EXPR_NUMBER, without(arena, literal->text, "$,"));
}

const SaExpr *
sa_default_literal(SaArena *arena, const SaExpr *expr)
{
    const SaExpr *literal = amount_of_money(arena, expr);

    if (!literal)
        literal = sa_literal_of(expr);
    if (!literal)
        literal = empty_document(arena, expr);
    if (!literal)
        literal = array_as_text(arena, under_casts(expr));
    return literal;
}

SaDefault
sa_default_of(SaArena *arena, const SaExpr *expr, const SaType *type)
{
    const char *clock = sa_sort_of(type) == SA_SORT_TEXT && expr->kind == SA_EXPR_STRING ? NULL : clock_of(expr);
    const SaExpr *literal = sa_default_literal(arena, expr);

    if (clock && type->base == SA_DATE && g_str_equal(clock, SA_CLOCK_NOW))
        clock = SA_CLOCK_TODAY;
    if (clock)
        return (SaDefault){ SA_DEFAULT_CLOCK, clock };
    if (literal && literal->kind == SA_EXPR_NULL)
        return (SaDefault){ .kind = SA_DEFAULT_NULL };
    if (literal)
        return (SaDefault){ SA_DEFAULT_LITERAL, literal_value(arena, literal, type) };
    return (SaDefault){ .kind = is_new_uuid(expr) ? SA_DEFAULT_UUID : SA_DEFAULT_OTHER };
}
