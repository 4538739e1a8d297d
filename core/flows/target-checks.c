#include "flows/target-checks.h"

#include "diff/describe.h"
#include "rules/narrowing.h"
#include "rules/row-search.h"

static gboolean
is_on_column_alone(const SaConstraint *check, const SaColumn *column)
{
    if (check->kind != SA_CHECK || !check->expression_sql || check->parts->len != 1)
        return FALSE;
    if (check->partition || check->flags & SA_CONSTRAINT_ON_ELEMENTS)
        return FALSE;
    return ((const SaPart *)check->parts->pdata[0])->column == column;
}

static SaBinding
bind_column(const char *name G_GNUC_UNUSED, gpointer binding)
{
    return *(const SaBinding *)binding;
}

/* One of the values that the check rejects, as "n = -1"; or NULL. */
static const char *
find_rejected_value(SaAudit *audit, const SaConstraint *check, const SaColumn *column, const SaType *values)
{
    g_autoptr(SaArena) scratch = sa_arena_new();
    SaSearch *search = sa_search_new(scratch);
    SaBinding binding = sa_binding_of(sa_catalog_holding(audit, column), column, column->type);

    binding.variable = sa_search_add_variable(search, column->name, values, column->type, FALSE);
    sa_search_require(search, check->expression_sql->normal, SA_FALSE, column->type->dialect->engine, bind_column,
                      &binding);
    if (sa_search_run(search) != SA_ROW_FOUND)
        return NULL;
    return sa_search_witness(search, audit->arena);
}

static gboolean
fits(SaAudit *audit, const SaField *field, const SaType *type)
{
    if (sa_verdict_is_safe(sa_lattice_judge(audit->lattice, field->values, type)))
        return TRUE;
    return field->values_in_bytes && sa_verdict_is_safe(sa_lattice_judge(audit->lattice, field->values_in_bytes, type));
}

static gboolean
exceeds_bounds(SaAudit *audit, SaColumnOf target, const SaField *field)
{
    const SaType *narrowed = sa_narrowed_type(audit, target.table, target.column);
    const SaType *in_bytes = sa_narrowed_type_in_bytes(audit, target.table, target.column);

    if (narrowed != target.column->type && !fits(audit, field, narrowed))
        return TRUE;
    return in_bytes && !fits(audit, field, in_bytes);
}

void
sa_judge_target_checks(SaStage *stage, SaFinding draft, SaColumnOf target, const SaField *field)
{
    SaAudit *audit = stage->audit;

    SA_EACH(const SaConstraint, check, target.table->constraints) {
        if (!is_on_column_alone(check, target.column))
            continue;
        /* Within its bounds, a field that is checked, filtered or computed may lack just the rejected values. */
        if (!field->is_exact && !exceeds_bounds(audit, target, field))
            return;
        draft.witness = find_rejected_value(audit, check, target.column, field->values);
        if (!draft.witness)
            continue;
        draft.cause = "check";
        draft.identity = check->expression_sql->normal_text;
        draft.expected = field->type->native;
        draft.actual = sa_describe_constraint(audit->arena, check, SA_DETAIL_CHECKS);
        sa_stage_report(stage, draft,
                        "the %s of %s rejects values that %s may have%s%s. Relax the check, or filter the rows first.",
                        sa_shorten(audit->arena, draft.actual), stage->step->table->text, field->name,
                        *draft.witness ? ", such as " : "", sa_shorten(audit->arena, draft.witness));
    }
}
