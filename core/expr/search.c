#include "expr/search.h"

#include "base/names.h"
#include "expr/formula.h"

enum {
    /* Of terms evaluated, for a proof and again for a witness. Each takes well under a microsecond. */
    MOST_STEPS = 500000,
    STEPS_OF_A_WITNESS_TEST = 100,
    MOST_VARIABLES = 2000, /* The search recurses once for each. */
};

typedef enum {
    BROKEN, /* Some requirement cannot be met, whatever values the other variables take. */
    OPEN,
    MET,
} Progress;

SaSearch *
sa_search_new(SaArena *arena)
{
    SaSearch *search = sa_arena_make(arena, SaSearch, 1);

    search->arena = arena;
    search->variables = sa_arena_list(arena);
    search->stand_ins = sa_arena_map(arena, g_str_hash, g_str_equal);
    search->requirements =
        sa_arena_own(arena, g_array_new(FALSE, FALSE, sizeof(SaRequirement)), (GDestroyNotify)g_array_unref);
    search->zero = sa_value_of_count(arena, 0);
    search->one = sa_value_of_count(arena, 1);
    return search;
}

SaVariable *
sa_search_add_variable(SaSearch *search, const char *name, const SaType *type, const SaType *other_type,
                       gboolean nullable)
{
    SaVariable *variable = sa_variable_new(search, sa_sort_of(type));

    variable->name = name;
    variable->type = type;
    variable->other_type = other_type;
    variable->nullable = nullable;
    return variable;
}

void
sa_search_require(SaSearch *search, const SaExpr *condition, guint wanted, const char *engine, SaBind bind,
                  gpointer data)
{
    const SaRequirement requirement = { sa_formula_compile(search, condition, engine, bind, data), wanted };

    g_array_append_val(search->requirements, requirement);
}

void
sa_search_test_witnesses(SaSearch *search, gboolean (*accepts)(gpointer data), gpointer data)
{
    search->accepts_witness = accepts;
    search->witness_data = data;
}

mpq_srcptr
sa_variable_number(const SaVariable *variable)
{
    return variable->value ? variable->value->number : NULL;
}

static Progress
progress_of(SaSearch *search)
{
    Progress progress = MET;

    for (guint i = 0; i < search->requirements->len; i++) {
        const SaRequirement *requirement = &g_array_index(search->requirements, SaRequirement, i);
        const guint truth = sa_formula_truth(search, requirement->term);

        if (!(truth & requirement->wanted))
            return BROKEN;
        if (truth & ~requirement->wanted)
            progress = OPEN;
    }
    return progress;
}

/* Gives values to the variables from this one on. A proof gives up as soon as a row may exist, and a witness must be
 * sure. The values are left in place when it returns TRUE. */
static gboolean
find_row(SaSearch *search, const GPtrArray *variables, guint next)
{
    const Progress progress = progress_of(search);

    if (progress == MET && !search->is_proof && search->accepts_witness) {
        search->steps_left -= STEPS_OF_A_WITNESS_TEST;
        return search->accepts_witness(search->witness_data);
    }
    if (progress != OPEN)
        return progress == MET;
    if (next == variables->len)
        return search->is_proof;
    SaVariable *variable = variables->pdata[next];
    for (guint i = 0; i < variable->candidates->len && search->steps_left > 0; i++) {
        variable->value = &g_array_index(variable->candidates, SaValue, i);
        if (find_row(search, variables, next + 1))
            return TRUE;
    }
    variable->value = NULL;
    return FALSE;
}

static gboolean
run_pass(SaSearch *search, gboolean is_proof)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();

    /* Stand-ins go first: they have few values, and often settle a proof by themselves. */
    SA_EACH(SaVariable, variable, search->variables)
        if (!variable->name && is_proof)
            g_ptr_array_add(chosen, variable);
    SA_EACH(SaVariable, variable, search->variables) {
        variable->value = NULL;
        if (variable->name && (is_proof || !variable->is_computed))
            g_ptr_array_add(chosen, variable);
    }
    search->is_proof = is_proof;
    search->steps_left = MOST_STEPS;
    return find_row(search, chosen, 0);
}

gboolean
sa_search_is_impossible(SaSearch *search)
{
    if (search->variables->len > MOST_VARIABLES)
        return FALSE;
    SA_EACH(SaVariable, variable, search->variables) {
        variable->value = NULL;
        g_array_set_size(variable->candidates, 0);
        sa_variable_list_candidates(search, variable);
    }
    return !run_pass(search, TRUE) && search->steps_left > 0;
}

SaSearchOutcome
sa_search_run(SaSearch *search)
{
    if (search->variables->len > MOST_VARIABLES)
        return SA_ROW_UNDECIDED;
    if (sa_search_is_impossible(search))
        return SA_ROW_IMPOSSIBLE;
    return run_pass(search, FALSE) ? SA_ROW_FOUND : SA_ROW_UNDECIDED;
}

const char *
sa_search_witness(const SaSearch *search, SaArena *arena)
{
    g_autoptr(GString) witness = g_string_new(NULL);

    SA_EACH(const SaVariable, variable, search->variables) {
        if (!variable->name || !variable->value)
            continue;
        if (witness->len > 0)
            g_string_append(witness, ", ");
        g_string_append_printf(witness, "%s = %s", sa_path_text(search->arena, variable->name, NULL, NULL),
                               sa_value_literal(search->arena, variable->value, variable->type));
    }
    return sa_arena_text(arena, witness->str);
}

gboolean
sa_search_may_allow(SaSearch *search, SaVariable *variable, const SaValue *value)
{
    search->is_proof = TRUE;
    variable->value = value;
    const Progress progress = progress_of(search);
    variable->value = NULL;
    return progress != BROKEN;
}
