#include "plan/plan.h"

#include "catalog/order.h"
#include "plan/edits.h"
#include "plan/fixes.h"
#include "plan/rounds.h"
#include "plan/steps.h"
#include "provider/script.h"
#include "types/fit.h"

enum {
    /* A new table takes four: its columns, then its keys and defaults, then what rests on those, and a last look. */
    MOST_ROUNDS = 16,
};

/* In an order in which each prepares for those after it. A rule that is not here is for a person to decide. */
static const struct {
    SaRuleId rule;
    SaFixFunc *fix;
} fixes[] = {
    { SA_RULE_TABLE_MISSING, sa_fix_table_missing },
    { SA_RULE_COLUMN_MISSING, sa_fix_column_missing },
    { SA_RULE_FOREIGN_KEY_ADDED, sa_fix_foreign_key_added },
    { SA_RULE_CHECK_ADDED, sa_fix_check_added },
    { SA_RULE_COLUMN_GENERATED, sa_fix_column_generated },
    { SA_RULE_KEY_ADDED, sa_fix_key_added },
    { SA_RULE_TYPE_MISMATCH, sa_fix_type },
    { SA_RULE_FOREIGN_KEY_TYPE, sa_fix_type },
    { SA_RULE_NULL_REJECTED, sa_fix_null_rejected },
    { SA_RULE_NULL_ALLOWED, sa_fix_null_allowed },
    { SA_RULE_COLUMN_EXTRA, sa_fix_column_extra },
    { SA_RULE_KEY_CASE, sa_fix_key_case },
    { SA_RULE_KEY_LOST, sa_fix_key_lost },
    { SA_RULE_INDEX_LOST, sa_fix_index_lost },
    { SA_RULE_ROW_TOO_LARGE, sa_fix_row_too_large },
    { SA_RULE_IDENTITY_ALWAYS, sa_fix_identity_always },
    { SA_RULE_DEFAULT_LOST, sa_fix_default },
    { SA_RULE_DEFAULT_DIFFERS, sa_fix_default },
    { SA_RULE_SEQUENCE_RANGE, sa_fix_sequence_range },
    { SA_RULE_SEQUENCE_BEHIND, sa_fix_sequence_behind },
    { SA_RULE_CHECK_LOST, sa_fix_check_lost },
    { SA_RULE_CHECK_UNKNOWN, sa_fix_check_unknown },
    { SA_RULE_FOREIGN_KEY_LOST, sa_fix_foreign_key_lost },
    { SA_RULE_FOREIGN_KEY_ACTION, sa_fix_foreign_key_action },
};

gboolean
sa_plan_has_fix(SaRuleId rule)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fixes); i++)
        if (fixes[i].rule == rule)
            return TRUE;
    return FALSE;
}

/* "type-mismatch shop.orders.total: ..." */
static const char *
describe(SaArena *arena, const SaFinding *finding)
{
    const char *rule = sa_rules[finding->rule].id;

    if (!finding->table)
        return sa_arena_printf(arena, "%s: %s", rule, finding->message);
    return sa_arena_printf(arena, "%s %s: %s", rule,
                           sa_path_text(arena, finding->schema, finding->table, finding->column), finding->message);
}

/* Sorts the findings that are not waived into lists by their rule, and pins the columns of those that are. */
static void
sort_findings(SaPlanner *planner, GPtrArray *by_rule[SA_N_RULES])
{
    SaAudit *audit = planner->audit;

    g_hash_table_remove_all(planner->pinned);
    SA_EACH(SaFinding, finding, audit->result->findings) {
        if (!finding->waiver)
            sa_list_add(audit->arena, &by_rule[finding->rule], finding);
        else if (finding->verdict && finding->rule != SA_RULE_TYPE_CAVEAT && sa_target_column(finding))
            g_hash_table_add(planner->pinned, sa_target_column(finding));
    }
}

/* Records in refusals, by finding, why each that stays could not be settled. FALSE if nothing was changed. */
static gboolean
settle_findings(SaPlanner *planner, GHashTable *refusals)
{
    const guint start = sa_plan_savepoint(planner);
    GPtrArray *by_rule[SA_N_RULES] = { NULL };

    sort_findings(planner, by_rule);
    g_hash_table_remove_all(refusals);
    for (gsize i = 0; i < G_N_ELEMENTS(fixes); i++)
        SA_EACH(SaFinding, finding, by_rule[fixes[i].rule]) {
            const guint savepoint = sa_plan_savepoint(planner);

            planner->reason = describe(planner->arena, finding);
            planner->refusal = NULL;
            if (fixes[i].fix(planner, finding))
                continue;
            sa_plan_roll_back(planner, savepoint);
            g_hash_table_insert(refusals, finding, (gpointer)planner->refusal);
        }
    return sa_plan_savepoint(planner) > start;
}

static SaPlanner
new_planner(SaArena *arena, const SaPlanRequest *request)
{
    SaPlanner planner = {
        .request = request,
        .arena = arena,
        .target = request->target,
        .ddl = sa_catalog_ddl(request->target),
        .edits = sa_arena_list(arena),
        .originals = sa_arena_map(arena, NULL, NULL),
        .made = sa_arena_map(arena, NULL, NULL),
        .dropped = sa_arena_map(arena, NULL, NULL),
        .modelled_on = sa_arena_map(arena, NULL, NULL),
        .given_up = sa_arena_map(arena, NULL, NULL),
        .links = sa_arena_map(arena, NULL, NULL),
        .pinned = sa_arena_map(arena, NULL, NULL),
    };

    SA_EACH(SaTable, table, planner.target->tables)
        SA_EACH(const SaConstraint, key, table->constraints)
            if (key->kind == SA_FOREIGN_KEY)
                sa_plan_link_columns(&planner, table, key);
    return planner;
}

/* Leaves the last audit in the planner. That one changed nothing, unless it has problems. */
static void
work_out(SaPlanner *planner, GHashTable *refusals)
{
    SaRounds *rounds = sa_rounds_new(planner->arena, planner->request);
    guint sorted_tables = planner->target->tables->len;
    gboolean has_tried_again = FALSE;

    if (planner->target->tables->len == 0 && planner->target->gaps->len == 0) {
        planner->audit = sa_rounds_begin(rounds);
        sa_plan_create_all_tables(planner);
    }
    for (guint round = 1;; round++) {
        if (planner->target->tables->len != sorted_tables)
            sa_catalog_sort(planner->target);
        sorted_tables = planner->target->tables->len;
        planner->audit = sa_rounds_begin(rounds);
        sa_rounds_judge(rounds, planner->edits->len == 0);
        if (planner->audit->result->problems->len > 0)
            return;
        if (round == MOST_ROUNDS) {
            g_hash_table_remove_all(refusals);
            return;
        }
        if (settle_findings(planner, refusals))
            continue;
        if (has_tried_again || g_hash_table_size(planner->given_up) == 0)
            return;
        /* A copy that did not work may do so now that its columns have their last types and collations. */
        g_hash_table_remove_all(planner->given_up);
        has_tried_again = TRUE;
    }
}

/* A view's column has the type of the table's column that it shows, and the catalog does not say which that is. */
static gboolean
may_follow_a_table(const SaPlanner *planner, const SaFinding *finding)
{
    const SaColumn *shown = sa_target_column(finding);

    if (finding->rule != SA_RULE_TYPE_MISMATCH || !(sa_target_table(finding)->flags & SA_TABLE_VIEW))
        return FALSE;
    SA_EACH(const SaEdit, edit, planner->edits) {
        if (edit->kind != SA_EDIT_CHANGE_COLUMN || !g_str_equal(edit->before->type->neutral, shown->type->neutral))
            continue;
        if (sa_fit_is_safe(finding->verdict->from, edit->column->type))
            return TRUE;
    }
    return FALSE;
}

/* No SQL settles a caveat, and it is no decision until a probe finds a row. */
static gboolean
needs_a_decision(const SaJob *job, const SaFinding *finding)
{
    if (finding->rule == SA_RULE_TYPE_CAVEAT && finding->rows_unfit <= 0)
        return FALSE;
    return finding->severity >= MIN(job->fail_on, SA_SEVERITY_WARNING);
}

static void
write_findings(SaPlanner *planner, SaScript *script, const char *heading, const GPtrArray *findings,
               GHashTable *refusals)
{
    if (findings->len == 0)
        return;
    sa_script_blank_line(script);
    sa_script_comment(script, "%s", heading);
    SA_EACH(const SaFinding, finding, findings) {
        const char *refusal = g_hash_table_lookup(refusals, finding);

        sa_script_comment(script, "%s", describe(planner->arena, finding));
        if (refusal)
            sa_script_comment(script, "    Not planned, because %s.", refusal);
    }
}

static SaStatus
write_script(SaPlanner *planner, GHashTable *refusals, SaScript *script)
{
    const SaPlanRequest *request = planner->request;
    const SaPlan plan = { .catalog = planner->target,
                          .omits_schema = planner->omits_schema,
                          .new_schemas = planner->new_schemas,
                          .steps = sa_plan_list_steps(planner) };
    g_autoptr(GPtrArray) decisions = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();

    SA_EACH(SaFinding, finding, planner->audit->result->findings) {
        if (finding->waiver)
            continue;
        if (may_follow_a_table(planner, finding)) {
            g_hash_table_insert(refusals, finding,
                                "the view should get the new type from its table; audit again to be sure");
            g_ptr_array_add(others, finding);
        } else {
            g_ptr_array_add(needs_a_decision(request->job, finding) ? decisions : others, finding);
        }
    }
    if (plan.steps->len == 0 && decisions->len == 0)
        return SA_PASS;
    sa_script_comment(script, "schemaudit %s: changes to a %s target, so that it can hold the rows of a %s source.",
                      SA_VERSION, planner->target->dialect.server, request->source->dialect.server);
    if (decisions->len > 0)
        sa_script_comment(script, "This leaves %s for a person to decide; see the end.",
                          sa_count_text(planner->arena, decisions->len, "finding"));
    if (plan.steps->len > 0)
        planner->ddl->write_plan(&plan, script);
    write_findings(planner, script, "To decide:", decisions, refusals);
    write_findings(planner, script, "To know:", others, refusals);
    return decisions->len > 0 ? SA_FAIL : SA_PASS;
}

SaStatus
sa_plan_write(const SaPlanRequest *request, GString *text, GPtrArray *problems)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    g_autoptr(GHashTable) refusals = g_hash_table_new(NULL, NULL);
    SaPlanner planner = new_planner(arena, request);
    SaScript script = { .text = text };

    work_out(&planner, refusals);
    SA_EACH(const char, problem, planner.audit->result->problems)
        g_ptr_array_add(problems, g_strdup(problem));
    if (problems->len > 0)
        return SA_INCOMPLETE;
    return write_script(&planner, refusals, &script);
}
