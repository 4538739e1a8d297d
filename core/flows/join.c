#include "flows/join.h"

#include "types/type.h"

typedef struct {
    SaStage *stage;
    SaFormat *left;
    SaFormat *right;
    GHashTable *new_types; /* From a key's field to its type in the output, which may be NULL. */
    GHashTable *merged;    /* The right input's keys that the left one puts out under the same name. */
} Join;

static const char *
cast_text(SaArena *arena, const SaField *field, const SaType *type)
{
    static const struct {
        const char *base;
        const char *function;
    } casts[] = {
        { "string", "TO_STRING" },
        { "int32", "TO_INTEGER" },
        { "int64", "TO_LONG" },
        { "float64", "TO_DOUBLE" },
    };
    g_autofree char *base = sa_type_base_name(type);
    const char *name = sa_path_text(arena, field->name, NULL, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(casts); i++)
        if (g_str_equal(casts[i].base, base))
            return sa_arena_printf(arena, "%s(%s)", casts[i].function, name);
    return sa_arena_printf(arena, "CAST(%s AS %s)", name, type->neutral);
}

/* The casts that bring both keys to a type that holds them: the smallest one, or else text. */
static const char *
suggest_casts(SaAudit *audit, const SaField *left, const SaField *right)
{
    SaArena *arena = audit->arena;
    const SaType *common = sa_lattice_join(audit->lattice, left->type, right->type);

    if (!common)
        common = sa_lattice_keep(audit->lattice, sa_type_new(0, "string"));
    if (sa_same_data_type(left->type, common))
        return cast_text(arena, right, common);
    if (sa_same_data_type(right->type, common))
        return cast_text(arena, left, common);
    return sa_arena_printf(arena, "%s and %s", cast_text(arena, left, common), cast_text(arena, right, common));
}

/* Returns the type that the keys have in common, or NULL. */
static const SaType *
judge_key_types(const Join *join, SaPlace place, const SaField *left, const SaField *right)
{
    SaAudit *audit = join->stage->audit;

    if (!left->type || !right->type)
        return NULL;
    if (sa_same_data_type(left->type, right->type))
        return sa_lattice_join(audit->lattice, left->type, right->type);
    const SaFinding finding = {
        .rule = SA_RULE_JOIN_KEY_TYPE,
        .column = left->name,
        .expected = left->type->neutral,
        .actual = right->type->neutral,
        .suggestion = suggest_casts(audit, left, right),
        .identity = sa_arena_printf(audit->arena, "%s\n%s\n%s", right->name, left->type->neutral, right->type->neutral),
        .place = place,
    };
    sa_stage_report(join->stage, finding, "%s of %s is %s, but %s of %s is %s. Cast first, with %s.", left->name,
                    join->left->name, sa_shorten(audit->arena, finding.expected), right->name, join->right->name,
                    sa_shorten(audit->arena, finding.actual), finding.suggestion);
    return NULL;
}

static gboolean
has_fields(const Join *join, const char *left_name, const char *right_name)
{
    SaAudit *audit = join->stage->audit;

    return sa_format_find(audit, join->left, left_name) && sa_format_find(audit, join->right, right_name);
}

static void
judge_key(const Join *join, const SaJoinKey *key)
{
    const char *left_name = key->left;
    const char *right_name = key->right;

    /* People write a pair in either order. */
    if (!has_fields(join, key->left, key->right) && has_fields(join, key->right, key->left)) {
        left_name = key->right;
        right_name = key->left;
    }
    SaField *left = sa_stage_need_field(join->stage, join->left, key->place, left_name);
    SaField *right = sa_stage_need_field(join->stage, join->right, key->place, right_name);
    if (!left || !right)
        return;
    const SaType *common = judge_key_types(join, key->place, left, right);
    if (sa_name_equal(left->name, right->name)) {
        g_hash_table_add(join->merged, right);
        g_hash_table_insert(join->new_types, left, (gpointer)common);
    }
    if (!common) {
        g_hash_table_insert(join->new_types, left, NULL);
        g_hash_table_insert(join->new_types, right, NULL);
    }
}

static void
add_output(const Join *join, const SaField *field)
{
    const SaType *type = field->type;

    if (g_hash_table_contains(join->new_types, field))
        type = g_hash_table_lookup(join->new_types, field);
    sa_stage_add_output(join->stage, join->stage->step->place, field->name, type);
}

void
sa_judge_join(SaStage *stage, SaFormat *left, SaFormat *right)
{
    g_autoptr(GHashTable) new_types = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) merged = g_hash_table_new(NULL, NULL);
    const Join join = { .stage = stage, .left = left, .right = right, .new_types = new_types, .merged = merged };

    SA_EACH(const SaJoinKey, key, stage->step->keys)
        judge_key(&join, key);
    stage->output->open = left->open || right->open;
    SA_EACH(const SaField, field, left->fields)
        add_output(&join, field);
    SA_EACH(const SaField, field, right->fields)
        if (!g_hash_table_contains(merged, field))
            add_output(&join, field);
}
