#include "rules/foreign-key-types.h"

#include "rules/accepted.h"
#include "rules/advice.h"
#include "rules/findings.h"
#include "rules/narrowing.h"

/* What the target merely takes over from the source, and each tenant from a template, is one cause. */
static gboolean
is_new_cause(SaAudit *audit, const SaTable *table, const SaColumn *column, const SaColumn *parent_column)
{
    const SaPair *pair = audit->pairing ? sa_pair_of_table(audit->pairing, NULL, SA_TARGET, table) : NULL;
    const SaColumn *in_source = pair ? sa_pair_counterpart(pair, SA_TARGET, column) : NULL;

    return sa_audit_first_time(audit,
                               g_strdup_printf("joins %p\n%s\n%s", (const void *)(in_source ? in_source : column),
                                               parent_column->type->neutral, column->type->neutral));
}

static void
judge_part(SaAudit *audit, const SaSourceUse *use, const SaTable *table, const SaTable *parent, const SaPart *part)
{
    const SaColumn *parent_column = sa_lookup_parent_column(audit->lookup, parent, part);
    const SaColumn *column = part->column;

    if (!parent_column || parent_column->type == column->type)
        return;
    if (sa_coverage_skips(audit->coverage, column) || g_hash_table_contains(audit->mistyped_columns, column))
        return;
    const SaType *keys = sa_narrowed_type(audit, parent, parent_column);
    const SaVerdict *verdict = sa_audit_judge_types(audit, keys, column->type, table, column);
    if (sa_verdict_is_safe(verdict) || !is_new_cause(audit, table, column, parent_column))
        return;
    SaFinding draft = {
        .rule = SA_RULE_FOREIGN_KEY_TYPE,
        .schema = table->schema,
        .table = table->name,
        .column = column->name,
        .expected = parent_column->type->native,
        .actual = column->type->native,
        .verdict = verdict,
        .cause = verdict->cause_text,
        .identity = use->source->section.name,
    };
    draft.message = verdict->advice;
    if (use->source == audit->job->target) {
        draft.difference.target = (SaObjectRef){ .table = table, .column = column };
        sa_advise_on_type(audit, &draft, table, column);
    }
    sa_finding_add(audit, &draft, "In %s it cannot refer to every row of %s: %s", use->source->section.name,
                   sa_path_text(audit->arena, parent->name, parent_column->name, NULL), draft.message);
}

static void
judge_table(SaAudit *audit, const SaSourceUse *use, const SaTable *table)
{
    SA_EACH(const SaConstraint, key, table->constraints) {
        if (key->kind != SA_FOREIGN_KEY)
            continue;
        const SaTable *parent = sa_lookup_parent(audit->lookup, use->catalog, key);

        if (!parent)
            continue;
        SA_EACH(const SaPart, part, key->parts)
            judge_part(audit, use, table, parent, part);
    }
}

void
sa_judge_foreign_key_types(SaAudit *audit, const SaSourceUse *use)
{
    SA_EACH(const SaTable, table, use->catalog->tables)
        if (!sa_coverage_skips(audit->coverage, table))
            judge_table(audit, use, table);
}
