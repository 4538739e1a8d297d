/* Joins: paired keys have the same data type, whatever their names. */
#include "flows/stage.h"

#include "types/type.h"

static const char *
cast_of(SaAudit *audit, const SaField *field, const SaType *type)
{
    static const char *const casts[][2] = {
        { "string", "TO_STRING" }, { "int32", "TO_INTEGER" }, { "int64", "TO_LONG" }, { "float64", "TO_DOUBLE" }
    };
    g_autofree char *base = sa_type_base_name(type);
    const char *name = sa_path_text(audit->arena, field->name, NULL, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(casts); i++)
        if (g_str_equal(casts[i][0], base))
            return sa_arena_printf(audit->arena, "%s(%s)", casts[i][1], name);
    return sa_arena_printf(audit->arena, "CAST(%s AS %s)", name, type->neutral);
}

/* The casts that bring both keys to a type that holds them: the smallest one, or else text. */
static const char *
mending_casts(SaAudit *audit, const SaField *left, const SaField *right)
{
    const SaType *common = sa_lattice_join(audit->lattice, left->type, right->type);

    common = common ? common : sa_lattice_keep(audit->lattice, sa_type_new(0, "string"));
    const char *first = sa_same_data_type(left->type, common) ? NULL : cast_of(audit, left, common);
    const char *second = sa_same_data_type(right->type, common) ? NULL : cast_of(audit, right, common);
    return first && second ? sa_arena_printf(audit->arena, "%s and %s", first, second) : first ? first : second;
}

/* The type that the keys have in common, or NULL. */
static const SaType *
judge_keys(SaStage *stage, SaPlace place, SaFormat *const *inputs, const SaField *left, const SaField *right)
{
    SaAudit *audit = stage->audit;

    if (!left || !right || !left->type || !right->type)
        return NULL;
    if (sa_same_data_type(left->type, right->type))
        return sa_lattice_join(audit->lattice, left->type, right->type);
    SaFinding like = { SA_RULE_JOIN_KEY_TYPE, .column = left->name, .expected = left->type->neutral,
                       right->type->neutral, .place = place };
    like.suggestion = mending_casts(audit, left, right);
    like.identity = sa_arena_printf(audit->arena, "%s\n%s\n%s", right->name, like.expected, like.actual);
    sa_stage_find(stage, like, "%s of %s is %s, but %s of %s is %s. Cast first, with %s.", left->name, inputs[0]->name,
                  sa_shorten(audit->arena, like.expected), right->name, inputs[1]->name,
                  sa_shorten(audit->arena, like.actual), like.suggestion);
    return NULL;
}

void
sa_judge_join(SaStage *stage, SaFormat *left, SaFormat *right)
{
    g_autoptr(GHashTable) retyped = g_hash_table_new(NULL, NULL); /* Keys, to the type that they go on with. */
    g_autoptr(GHashTable) merged = g_hash_table_new(NULL, NULL);
    SaFormat *const inputs[] = { left, right };

    SA_EACH(const SaJoinKey, key, stage->step->keys) {
        /* People write a pair in either order. */
        const gboolean swapped =
            (!sa_format_find(stage->audit, left, key->left) || !sa_format_find(stage->audit, right, key->right)) &&
            sa_format_find(stage->audit, left, key->right) && sa_format_find(stage->audit, right, key->left);
        SaField *ours = sa_stage_field(stage, left, key->place, swapped ? key->right : key->left);
        SaField *theirs = sa_stage_field(stage, right, key->place, swapped ? key->left : key->right);
        const SaType *common = judge_keys(stage, key->place, inputs, ours, theirs);

        if (!ours || !theirs)
            continue;
        if (sa_name_equal(ours->name, theirs->name))
            g_hash_table_add(merged, theirs);
        if (!common || sa_name_equal(ours->name, theirs->name))
            g_hash_table_insert(retyped, ours, (gpointer)common);
        if (!common)
            g_hash_table_insert(retyped, theirs, NULL);
    }
    stage->output->open = left->open || right->open;
    for (int side = 0; side < 2; side++)
        SA_EACH(const SaField, field, inputs[side]->fields) {
            const SaType *type =
                g_hash_table_contains(retyped, field) ? g_hash_table_lookup(retyped, field) : field->type;

            if (!side || !g_hash_table_contains(merged, field))
                sa_stage_put(stage, stage->step->place, field->name, type);
        }
}
