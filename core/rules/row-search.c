#include "rules/row-search.h"

#include "expr/expr.h"
#include "expr/node.h"
#include "expr/opaque.h"
#include "rules/partition-bounds.h"
#include "rules/row-overflow.h"
#include "rules/trigger-list.h"
#include "types/type.h"

typedef struct {
    SaRowSearch *search;
    SaSide side;
    gboolean is_in_domain;
} Binder;

struct SaRowSearch {
    SaArena *arena;
    const SaAudit *audit;
    const SaPair *pair;
    SaSide rows_of;
    gboolean on_elements;
    gboolean keeps_refused_nulls;
    SaSearch *search;
    GHashTable *variables; /* By the column of the rows' own table. */
    Binder binders[2], domain_binders[2];
};

gboolean
sa_constraint_is_guaranteed(const SaTable *table, const SaConstraint *constraint)
{
    return !(table->flags & SA_TABLE_EXTERNAL) && !(constraint->flags & SA_CONSTRAINT_NOT_VALID) &&
           !constraint->partition;
}

SaBinding
sa_binding_of(const SaCatalog *catalog, const SaColumn *column, const SaType *type)
{
    const SaCollation *collation = type->base == SA_STRING ? sa_catalog_find_collation(catalog, column->collation)
                                                           : sa_catalog_label_collation(catalog, column);
    const guint behaviour = catalog->syntax.behaviour;
    SaBinding binding = { .type = type };
    guint comparison = column->flags & SA_COLUMN_COMPARISON;

    if (type->labels && collation)
        comparison = collation->comparison;
    binding.rules.ignores_case = (comparison & SA_COLUMN_IGNORES_CASE) != 0;
    binding.rules.ignores_accents = (comparison & SA_COLUMN_IGNORES_ACCENTS) != 0;
    binding.rules.ignores_padding = (comparison & SA_COLUMN_IGNORES_PADDING) != 0;
    /* Elsewhere the collation decides, for char(n) too. */
    if (type->base == SA_STRING && type->fixed && behaviour & SA_FIXED_TEXT_IGNORES_PADDING)
        binding.rules.ignores_padding = TRUE;
    binding.rules.equals_by_code_point = !binding.rules.ignores_case && !binding.rules.ignores_accents;
    if (type->base == SA_ENUM && !(behaviour & SA_LABELS_HAVE_NO_COLLATION) && !collation)
        binding.rules.is_unknown = TRUE;
    if (collation) {
        binding.rules.collation = collation->identity;
        binding.rules.sharp_s = collation->sharp_s;
        binding.rules.sorts_by_code_point = collation->sorts_by_code_point && binding.rules.equals_by_code_point;
        binding.folds_case_by_type = binding.rules.ignores_case && !(collation->comparison & SA_COLUMN_IGNORES_CASE);
        if (!collation->equals_by_code_point)
            binding.rules.equals_by_code_point = FALSE;
    }
    return binding;
}

SaBinding
sa_binding_in_domain(const SaCatalog *catalog, const SaColumn *column, const SaType *type)
{
    const SaCollation *collation = sa_catalog_find_collation(catalog, column->collation);
    SaColumn of_base_type = *column;

    of_base_type.collation = NULL;
    if (collation)
        of_base_type.flags &= ~collation->comparison;
    return sa_binding_of(catalog, &of_base_type, type);
}

static const SaType *
type_of(const SaRowSearch *search, const SaColumn *column)
{
    return search->on_elements ? sa_type_scalar(column->type) : column->type;
}

static gboolean
may_be_null(const SaTable *table, const SaColumn *column)
{
    return !(column->flags & SA_COLUMN_NOT_NULL) || column->flags & SA_COLUMN_OLD_NULLS ||
           table->flags & SA_TABLE_EXTERNAL;
}

/* A NULL that the other side's NOT NULL refuses is another rule's finding, as is a value that its type refuses. */
static SaVariable *
variable_of(SaRowSearch *search, const SaColumn *own)
{
    SaVariable *variable = g_hash_table_lookup(search->variables, own);

    if (variable)
        return variable;
    const SaColumn *other = sa_pair_counterpart(search->pair, search->rows_of, own);
    const SaColumn *in_source = search->rows_of == SA_SOURCE || !other ? own : other;
    const SaColumn *beside = in_source == own ? other : own;
    gboolean nullable = may_be_null(sa_pair_table(search->pair, search->rows_of), own);

    if (other && other->flags & SA_COLUMN_NOT_NULL && !search->keeps_refused_nulls)
        nullable = FALSE;
    variable = sa_search_add_variable(search->search, in_source->name, type_of(search, in_source),
                                      beside ? type_of(search, beside) : NULL, nullable || search->on_elements);
    if (own->flags & SA_COLUMN_GENERATED || (other && other->flags & SA_COLUMN_GENERATED))
        sa_variable_set_computed(variable);
    g_hash_table_insert(search->variables, (gpointer)own, variable);
    return variable;
}

const SaExpr *
sa_value_of_extra_column(const SaAudit *audit, SaArena *arena, const SaPair *pair, const SaColumn *column)
{
    if (column->flags & (SA_COLUMN_GENERATED | SA_COLUMN_IDENTITY))
        return NULL;
    SA_EACH(const SaObject, trigger, sa_audit_triggers(audit, SA_TARGET, pair->target))
        if (sa_trigger_may_set(trigger, SA_TRIGGER_INSERT, column))
            return NULL;
    if (column->flags & SA_COLUMN_DEFAULT)
        return column->default_value ? column->default_value->normal : NULL;
    if (column->flags & SA_COLUMN_FIRST_LABEL && column->type->labels && column->type->labels->len > 0)
        return sa_expr_new_leaf(arena, SA_EXPR_STRING, column->type->labels->pdata[0]);
    return column->flags & SA_COLUMN_NOT_NULL ? NULL : sa_expr_new_leaf(arena, SA_EXPR_NULL, NULL);
}

static SaBinding
bind_column(const char *name, gpointer data)
{
    const Binder *binder = data;
    SaRowSearch *search = binder->search;
    const SaColumn *column = NULL;

    if (sa_lookup_column(search->audit->lookup, sa_pair_table(search->pair, binder->side), name, &column) != SA_FOUND)
        return (SaBinding){ .variable = NULL };
    const SaCatalog *catalog = sa_pairing_catalog(search->audit->pairing, binder->side);
    SaBinding binding = binder->is_in_domain ? sa_binding_in_domain(catalog, column, type_of(search, column))
                                             : sa_binding_of(catalog, column, type_of(search, column));
    const SaColumn *own =
        binder->side == search->rows_of ? column : sa_pair_counterpart(search->pair, binder->side, column);

    if (own)
        binding.variable = variable_of(search, own);
    else if (binder->side == SA_TARGET)
        binding.replacement = sa_value_of_extra_column(search->audit, search->arena, search->pair, column);
    return binding;
}

SaRowSearch *
sa_row_search_new(SaArena *arena, const SaAudit *audit, const SaPair *pair, SaSide rows_of, gboolean on_elements)
{
    SaRowSearch *search = sa_arena_make(arena, SaRowSearch, 1);

    *search =
        (SaRowSearch){ .arena = arena, .audit = audit, .pair = pair, .rows_of = rows_of, .on_elements = on_elements };
    search->search = sa_search_new(arena);
    search->variables = sa_arena_map(arena, NULL, NULL);
    for (SaSide side = SA_SOURCE; side <= SA_TARGET; side++) {
        search->binders[side] = (Binder){ search, side, FALSE };
        search->domain_binders[side] = (Binder){ search, side, TRUE };
    }
    return search;
}

void
sa_row_search_keep_refused_nulls(SaRowSearch *search)
{
    search->keeps_refused_nulls = TRUE;
}

static const char *
engine_of(const SaRowSearch *search, SaSide side)
{
    return sa_pairing_catalog(search->audit->pairing, side)->dialect.engine;
}

void
sa_row_search_require(SaRowSearch *search, SaSide side, const SaExpr *condition, guint wanted)
{
    sa_search_require(search->search, condition, wanted, engine_of(search, side), bind_column, &search->binders[side]);
}

void
sa_row_search_require_check(SaRowSearch *search, SaSide side, const SaConstraint *check, guint wanted)
{
    const SaExpr *condition = sa_check_condition(search->arena, sa_pair_table(search->pair, side), check);
    Binder *binders = check->flags & SA_CONSTRAINT_OF_DOMAIN ? search->domain_binders : search->binders;

    sa_search_require(search->search, condition, wanted, engine_of(search, side), bind_column, &binders[side]);
}

gboolean
sa_row_search_same_meaning(SaRowSearch *search, const SaExpr *source, const SaExpr *target)
{
    const SaExpr *const sides[] = { [SA_SOURCE] = source, [SA_TARGET] = target };
    const char *meanings[2];

    for (SaSide side = SA_SOURCE; side <= SA_TARGET; side++)
        meanings[side] =
            sa_opaque_meaning(search->arena, sides[side], engine_of(search, side), bind_column, &search->binders[side]);
    return g_str_equal(meanings[SA_SOURCE], meanings[SA_TARGET]);
}

static gboolean
names_a_variable(const SaRowSearch *search, const SaExpr *expr, gboolean follows_generated)
{
    const SaColumn *column = NULL;

    if (expr->kind == SA_EXPR_COLUMN) {
        sa_lookup_column(search->audit->lookup, sa_pair_table(search->pair, search->rows_of), expr->text, &column);
        if (g_hash_table_contains(search->variables, column))
            return TRUE;
        /* A condition on a generated column limits the columns that it is computed from. */
        if (follows_generated && column && column->flags & SA_COLUMN_GENERATED && column->default_value)
            return names_a_variable(search, column->default_value->normal, FALSE);
        return FALSE;
    }
    SA_EACH(const SaExpr, argument, expr->arguments)
        if (names_a_variable(search, argument, follows_generated))
            return TRUE;
    return FALSE;
}

/* Of SaConstraint: the checks that are not false in any of the table's rows. */
static GPtrArray *
list_guarantees(const SaRowSearch *search)
{
    const SaTable *table = sa_pair_table(search->pair, search->rows_of);
    GPtrArray *guarantees = g_ptr_array_new();

    SA_EACH(const SaConstraint, check, table->constraints) {
        if (check->kind != SA_CHECK || !check->expression_sql)
            continue;
        if (search->on_elements != ((check->flags & SA_CONSTRAINT_ON_ELEMENTS) != 0))
            continue;
        /* The target will have only new rows, which a check that is NOT VALID holds for too. */
        if (search->rows_of == SA_SOURCE && !sa_constraint_is_guaranteed(table, check))
            continue;
        g_ptr_array_add(guarantees, (gpointer)check);
    }
    return guarantees;
}

static mpq_srcptr
number_in_row(const SaColumn *column, gpointer data)
{
    const SaRowSearch *search = data;
    const SaVariable *variable = g_hash_table_lookup(search->variables, column);

    return variable ? sa_variable_number(variable) : NULL;
}

static gboolean
can_be_stored(gpointer data)
{
    const SaRowSearch *search = data;

    return !sa_row_overflows(search->audit, search->pair, search->rows_of, number_in_row, data);
}

SaSearchOutcome
sa_row_search_run(SaRowSearch *search, const char **witness)
{
    g_autoptr(GPtrArray) guarantees = list_guarantees(search);
    const SaTable *table = sa_pair_table(search->pair, search->rows_of);
    const SaExpr *has_partition =
        search->on_elements ? NULL : sa_partitioning_condition(search->arena, table->partitioning);
    guint variables_before = 0;

    /* Guarantees that the proof does not need could use up its time. */
    if (guarantees->len > 0 && sa_search_is_impossible(search->search))
        return SA_ROW_IMPOSSIBLE;
    /* A guarantee may bring in another column, and with that another guarantee. */
    while (variables_before < g_hash_table_size(search->variables)) {
        variables_before = g_hash_table_size(search->variables);
        for (guint i = 0; i < guarantees->len; i++) {
            const SaConstraint *check = guarantees->pdata[i];

            if (!check || !names_a_variable(search, sa_check_condition(search->arena, table, check), TRUE))
                continue;
            sa_row_search_require_check(search, search->rows_of, check, SA_NOT_FALSE);
            guarantees->pdata[i] = NULL;
        }
        if (has_partition && names_a_variable(search, has_partition, TRUE)) {
            sa_row_search_require(search, search->rows_of, has_partition, SA_NOT_FALSE);
            has_partition = NULL;
        }
    }
    sa_search_test_witnesses(search->search, can_be_stored, search);
    const SaSearchOutcome outcome = sa_search_run(search->search);
    if (outcome == SA_ROW_FOUND && witness)
        *witness = sa_search_witness(search->search, search->audit->arena);
    return outcome;
}

gboolean
sa_target_predicate_implies(const SaAudit *audit, const SaPair *pair, const SaSql *target, const SaSql *source)
{
    if (!target || !source)
        return FALSE;
    g_autoptr(SaArena) scratch = sa_arena_new();
    SaRowSearch *search = sa_row_search_new(scratch, audit, pair, SA_SOURCE, FALSE);

    sa_row_search_require(search, SA_TARGET, target->normal, SA_TRUE);
    sa_row_search_require(search, SA_SOURCE, source->normal, SA_NOT_TRUE);
    return sa_row_search_run(search, NULL) == SA_ROW_IMPOSSIBLE;
}
