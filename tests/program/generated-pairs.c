/* Audits of generated pairs of tables, held against what real servers do with rows.
 *
 * GENERATED_PAIRS says how many, and GENERATED_SEED gives the first pair's seed; the next pair has the next one. So
 * GENERATED_PAIRS=1 GENERATED_SEED=N repeats the pair that a failure names. */
#include "generator/ddl.h"
#include "generator/trial.h"
#include "support/plans.h"

#include <jansson.h>
#include <stdio.h>

enum {
    SAMPLE_OF_PAIRS = 250,
    PAIRS_AT_ONCE = 600,
    N_ENGINES = 2,
};

typedef struct {
    guint pairs, not_created, rows, differing, witnesses, respellings, counts, with_checks, unknown, faults;
    guint left_to_decide;
} Totals;

/* The pairs from one engine to another, as tables of two databases. */
typedef struct {
    Db *source, *target;
    GPtrArray *trials;
} Batch;

/* A finding about something else must not hide a miss. A type that changes a value can lead to any refusal. */
static const char *const explaining_rules[N_OUTCOMES] = {
    [REFUSED_VALUE] = "type-mismatch check-added check-unknown column-generated default-differs column-extra",
    [REFUSED_NULL] = "null-rejected column-extra",
    [REFUSED_BY_CHECK] = "type-mismatch check-added check-unknown partition-gap column-generated default-differs",
    [REFUSED_BY_KEY] = "type-mismatch key-added key-case column-generated default-differs",
    [REFUSED_BY_FOREIGN_KEY] = "type-mismatch foreign-key-added column-generated",
    [CHANGED] = "type-mismatch check-unknown column-generated default-differs",
    [OTHER_DEFAULT] = "type-mismatch default-lost default-differs column-generated",
    [OTHER_ACTION] = "foreign-key-action foreign-key-lost foreign-key-added",
};

static const char *const rules_with_rows_as_witnesses[] = { "check-added", "check-lost", "partition-gap", NULL };

static const char *
member(const json_t *finding, const char *name)
{
    return json_string_value(json_object_get(finding, name));
}

/* An object that has, for each table, the findings that fail the job. */
static json_t *
audit_batch(const Batch *batch, const char *lines)
{
    put_job(batch->source, batch->target, lines);
    ok("schemaudit run --format json >report.json || [ $? = 1 ] || { jq .problems report.json; false; }");
    json_t *by_table = json_loads(report("[.findings[] | select(.severity != \"notice\")] | group_by(.table)"
                                         " | map({key: .[0].table, value: .}) | from_entries"),
                                  0, NULL);

    assert_non_null(by_table);
    return by_table;
}

static gboolean
has_rule_among(const json_t *found, const char *rules)
{
    g_auto(GStrv) names = g_strsplit(rules, " ", -1);

    for (gsize i = 0; i < json_array_size(found); i++)
        if (g_strv_contains((const char *const *)names, member(json_array_get(found, i), "rule")))
            return TRUE;
    return FALSE;
}

static void
report_fault(Totals *totals, const Trial *trial, const json_t *found, const char *kind, const char *detail)
{
    totals->faults++;
    printf("%s: %s\n  %s\n", kind, trial_describe(trial), detail);
    for (gsize i = 0; i < json_array_size(found); i++)
        printf("  %s: %s\n", member(json_array_get(found, i), "rule"), member(json_array_get(found, i), "message"));
}

/* Keys that collide only by their trailing spaces are a caveat, which takes a probe to fail the job. */
static gboolean
collides_by_spaces(const Trial *trial)
{
    for (int i = 0; i < trial->pair.source.n_columns; i++) {
        const char *first = trial->colliding[0].values[i];
        const char *second = trial->colliding[1].values[i];

        if (first != second && (strstr(first, " '") || strstr(second, " '")))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_excused(const Trial *trial, Outcome outcome, const json_t *found)
{
    if (outcome == REFUSED_BY_KEY)
        return collides_by_spaces(trial);
    /* The child's new value may be what one side refuses. */
    return outcome == OTHER_ACTION && json_array_size(found) > 0;
}

static void
judge_differences(Totals *totals, const Trial *trial, const json_t *found)
{
    gboolean differs = FALSE;

    for (Outcome outcome = 0; outcome < N_OUTCOMES; outcome++) {
        if (!trial->differences[outcome])
            continue;
        differs = TRUE;
        if (trial->pair.is_respelling)
            report_fault(totals, trial, found, "NO RESPELLING", trial->differences[outcome]);
        else if (!is_excused(trial, outcome, found) && !has_rule_among(found, explaining_rules[outcome]))
            report_fault(totals, trial, found, "MISS", trial->differences[outcome]);
    }
    totals->differing += differs;
}

static void
judge_witnesses(Totals *totals, const Trial *trial, const json_t *found)
{
    for (gsize i = 0; i < json_array_size(found); i++) {
        const json_t *finding = json_array_get(found, i);
        const char *witness = member(finding, "witness");
        const char *fault = NULL;

        if (!witness || !g_strv_contains(rules_with_rows_as_witnesses, member(finding, "rule")))
            continue;
        totals->witnesses++;
        if (g_str_equal(member(finding, "rule"), "check-lost"))
            fault = trial_try_witness(trial, witness, trial->target, trial->source);
        else
            fault = trial_try_witness(trial, witness, trial->source, trial->target);
        if (fault)
            report_fault(totals, trial, found, "FALSE WITNESS", text("%s: %s", witness, fault));
    }
}

static void
judge_catalogs(Totals *totals, const Trial *trial, const json_t *found)
{
    totals->rows += trial->rows_tried;
    judge_differences(totals, trial, found);
    judge_witnesses(totals, trial, found);
    if (trial->pair.is_respelling) {
        totals->respellings++;
        if (json_array_size(found) > 0)
            report_fault(totals, trial, found, "FALSE ALARM", "The target is only respelt.");
    }
    if (trial->pair.source.n_checks + trial->pair.target.n_checks > 0) {
        totals->with_checks++;
        totals->unknown += has_rule_among(found, "check-unknown");
    }
}

/* A probe counts each decimal that a float does not hold exactly, though such as 0.1 are read back unchanged. */
static gboolean
turns_decimals_into_floats(const Pair *pair)
{
    for (int i = 0; i < pair->source.n_columns; i++) {
        const Type *target = pair->target.columns[i].type;

        if (pair->source.columns[i].type != target && g_str_equal(target->spelling[MY], "double"))
            return TRUE;
    }
    return FALSE;
}

static void
judge_probes(Totals *totals, const Trial *trial, const json_t *found, int unfit)
{
    const json_t *finding = json_array_get(found, 0);
    const json_t *count = json_object_get(finding, "rows_unfit");

    if (unfit > 0 && !finding) {
        const char *example = trial->differences[REFUSED_BY_KEY];

        report_fault(totals, trial, found, "MISS WITH PROBES", example ? example : "The target refused a loaded row.");
    }
    if (json_array_size(found) != 1 || !json_is_integer(count))
        return;
    if (strstr(member(finding, "message"), "More rows may not fit") || turns_decimals_into_floats(&trial->pair))
        return;
    totals->counts++;
    if (json_integer_value(count) != unfit)
        report_fault(totals, trial, found, "WRONG COUNT",
                     text("The target refused or changed %d rows, not %d.", unfit, (int)json_integer_value(count)));
}

static void
judge_batch(Totals *totals, const Batch *batch)
{
    g_autofree int *unfit = g_new(int, batch->trials->len);
    json_t *by_table = audit_batch(batch, "caveats = report");

    SA_EACH(Trial, trial, batch->trials) {
        trial_run(trial);
        judge_catalogs(totals, trial, json_object_get(by_table, trial->pair.source.name));
    }
    json_decref(by_table);

    for (guint i = 0; i < batch->trials->len; i++)
        unfit[i] = trial_load(batch->trials->pdata[i]);
    by_table = audit_batch(batch, "caveats = report\nprobe = yes");
    for (guint i = 0; i < batch->trials->len; i++) {
        const Trial *trial = batch->trials->pdata[i];

        judge_probes(totals, trial, json_object_get(by_table, trial->pair.source.name), unfit[i]);
    }
    json_decref(by_table);
}

/* A trial would give no value to such a column, though the plan has made it a plain one. */
static gboolean
only_target_computes(const Pair *pair)
{
    for (int i = 0; i < pair->source.n_columns; i++)
        if (pair->target.columns[i].generated && !pair->source.columns[i].generated)
            return TRUE;
    return FALSE;
}

static void
apply_plan(const Db *source, const Db *target)
{
    const char *client = text("mariadb --no-defaults -S $MYSQL_SOCKET -u root %s", target->name);

    if (target->engine == PG)
        client = text("psql -Xq -v ON_ERROR_STOP=1 -h $POSTGRES_SOCKET_DIR -U postgres -f - %s", target->name);
    assert_plan_works(text("'%s' '%s' --caveats report", source->url, target->url), client);
}

/* MariaDB creates a check that compares texts of two character sets, and may then refuse every ALTER of its table. */
static void
drop_unalterable_tables(const Batch *batch)
{
    for (guint i = batch->trials->len; i > 0; i--) {
        const Trial *trial = batch->trials->pdata[i - 1];
        const char *name = trial->pair.source.name;

        if (trial->pair.target.n_checks == 0 || try_sql(batch->target, text("ALTER TABLE %s COMMENT 'x'", name)))
            continue;
        printf("Left out, since the server refuses any ALTER: %s\n", name);
        sql(batch->source, "DROP TABLE %s", name);
        sql(batch->target, "DROP TABLE %s", name);
        g_ptr_array_remove_index(batch->trials, i - 1);
    }
}

/* Once the plan is applied, a target may treat a row otherwise only for a finding that the plan left. */
static void
judge_plan_of_batch(Totals *totals, const Batch *batch)
{
    if (batch->target->engine == MY)
        drop_unalterable_tables(batch);
    apply_plan(batch->source, database(batch->target->engine, ""));
    apply_plan(batch->source, batch->target);
    json_t *by_table = audit_batch(batch, "caveats = report");

    SA_EACH(Trial, trial, batch->trials) {
        const json_t *found = json_object_get(by_table, trial->pair.source.name);

        if (found)
            totals->left_to_decide++;
        if (only_target_computes(&trial->pair))
            continue;
        trial_run(trial);
        judge_differences(totals, trial, found);
    }
    json_decref(by_table);
}

static gboolean
add_to_batch(Batch *batch, const Pair *pair)
{
    if (!batch->trials) {
        batch->source = database(pair->source.engine, shared_ddl(pair->source.engine));
        batch->target = database(pair->target.engine, shared_ddl(pair->target.engine));
        batch->trials = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free);
    }
    Trial *trial = trial_new(pair, batch->source, batch->target);

    if (trial)
        g_ptr_array_add(batch->trials, trial);
    return trial != NULL;
}

static void
judge_pairs_up_to(Totals *totals, guint32 first_seed, guint wanted, void (*judge)(Totals *totals, const Batch *batch))
{
    Batch batches[N_ENGINES * N_ENGINES] = { { NULL } };

    while (totals->pairs < wanted) {
        const Pair pair = invent_pair(first_seed + totals->pairs + totals->not_created);

        if (add_to_batch(&batches[pair.source.engine * N_ENGINES + pair.target.engine], &pair))
            totals->pairs++;
        else
            totals->not_created++;
        assert_true(totals->not_created < 20 + totals->pairs / 4);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(batches); i++) {
        if (!batches[i].trials)
            continue;
        judge(totals, &batches[i]);
        g_ptr_array_unref(batches[i].trials);
        fflush(stdout);
    }
    drop_databases();
}

static guint32
number_setting(const char *name, guint32 otherwise)
{
    guint64 number = otherwise;

    if (g_getenv(name) && !g_ascii_string_to_unsigned(g_getenv(name), 10, 1, G_MAXINT32, &number, NULL))
        fail_msg("%s must be a positive number", name);
    return (guint32)number;
}

TEST(audits_agree_with_the_servers)
{
    const guint wanted = number_setting("GENERATED_PAIRS", SAMPLE_OF_PAIRS);
    const guint32 first_seed = number_setting("GENERATED_SEED", 1);
    Totals totals = { 0 };

    while (totals.pairs < wanted)
        judge_pairs_up_to(&totals, first_seed, MIN(wanted, totals.pairs + PAIRS_AT_ONCE), judge_batch);
    printf("%u pairs from seed %u (and %u that a server would not create); %u rows tried\n", totals.pairs, first_seed,
           totals.not_created, totals.rows);
    printf("%u pairs where the target refused or changed a row; %u witnesses tried; %u respellings; %u exact counts\n",
           totals.differing, totals.witnesses, totals.respellings, totals.counts);
    printf("%u of %u pairs with checks are check-unknown (%.1f%%)\n", totals.unknown, totals.with_checks,
           100.0 * totals.unknown / MAX(totals.with_checks, 1));
    assert_int_equal(totals.faults, 0);
}

TEST(plans_settle_what_they_do_not_list)
{
    const guint wanted = number_setting("GENERATED_PAIRS", SAMPLE_OF_PAIRS);
    const guint32 first_seed = number_setting("GENERATED_SEED", 1);
    Totals totals = { 0 };

    /* The test servers keep all tables in one file, where MySQL will not rebuild a partitioned one. */
    if (!is_mariadb())
        sql(database(MY, ""), "SET GLOBAL innodb_file_per_table = 1");
    while (totals.pairs < wanted)
        judge_pairs_up_to(&totals, first_seed, MIN(wanted, totals.pairs + PAIRS_AT_ONCE), judge_plan_of_batch);
    if (!is_mariadb())
        sql(database(MY, ""), "SET GLOBAL innodb_file_per_table = 0");
    printf("%u pairs planned from seed %u; %u have something left to decide\n", totals.pairs, first_seed,
           totals.left_to_decide);
    assert_int_equal(totals.faults, 0);
}

int
main(void)
{
    ADD(audits_agree_with_the_servers);
    ADD(plans_settle_what_they_do_not_list);
    return run_added_tests();
}
