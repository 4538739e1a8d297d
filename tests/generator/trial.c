#include "generator/trial.h"

#include "generator/ddl.h"
#include "generator/values.h"

enum {
    MOST_FIRST_ROWS = 20,
    MOST_VALUES_OF_A_COLUMN = 24,
    MIXED_ROWS = 10,
    PAIRS_FOR_A_KEY = 12,
    MOST_ROWS_LOADED = 14,
    MOST_COMPLETIONS = 200,
};

/* What rows are drawn from. */
typedef struct {
    Dice dice;
    GPtrArray *values[MOST_COLUMNS];
} Pool;

static void
pool_init(Pool *pool, const Pair *pair)
{
    *pool = (Pool){ .dice.random = g_rand_new_with_seed(~pair->seed) };
    for (int i = 0; i < pair->target.n_columns; i++)
        pool->values[i] = boundary_values(pair, i);
}

static void
pool_clear(Pool *pool)
{
    g_rand_free(pool->dice.random);
    for (int i = 0; i < MOST_COLUMNS; i++)
        g_clear_pointer(&pool->values[i], g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pool, pool_clear)

static const char *
draw(const Pool *pool, const GPtrArray *values)
{
    g_assert(values);
    return values->pdata[roll(&pool->dice, (int)values->len)];
}

static Row
draw_row(const Pool *pool, const Table *table)
{
    Row row = { { NULL } };

    for (int i = 0; i < table->n_columns; i++)
        row.values[i] = draw(pool, pool->values[i]);
    return row;
}

static const Copy *
draw_taken(const Pool *pool, const Trial *trial)
{
    return &g_array_index(trial->taken, Copy, roll(&pool->dice, (int)trial->taken->len));
}

static gboolean
create(const Db *db, const Table *table)
{
    g_autofree char *statements = table_ddl(table);

    return try_sql(db, statements) != NULL;
}

Trial *
trial_new(const Pair *pair, const Db *source, const Db *target)
{
    if (!create(source, &pair->source))
        return NULL;
    if (!create(target, &pair->target)) {
        sql(source, "DROP TABLE %s", pair->source.name);
        return NULL;
    }
    Trial *trial = g_new0(Trial, 1);

    trial->pair = *pair;
    trial->source = (Side){ source, &trial->pair.source };
    trial->target = (Side){ target, &trial->pair.target };
    trial->taken = g_array_new(FALSE, FALSE, sizeof(Copy));
    return trial;
}

void
trial_free(Trial *trial)
{
    g_array_unref(trial->taken);
    g_free(trial);
}

/* The first of the source's columns in which they differ, or NO_COLUMN. */
static int
first_difference(const Trial *trial, const Row *in_source, const Row *in_target)
{
    for (int i = 0; i < trial->pair.source.n_columns; i++)
        if (in_source->values[i] != in_target->values[i])
            return i;
    return NO_COLUMN;
}

static const char *
answer_text(const Trial *trial, const Answer *answer)
{
    Table with_every_value = trial->pair.source;

    if (answer->outcome != TAKEN)
        return text("says \"%s\"", answer->error);
    if (!answer->stored.values[0])
        return "has no row";
    for (int i = 0; i < with_every_value.n_columns; i++)
        with_every_value.columns[i].generated = NULL;
    return text("has %s", row_text(&with_every_value, &answer->stored));
}

static void
note_difference(Trial *trial, Outcome outcome, const char *tried, const Answer *in_source, const Answer *in_target)
{
    if (!trial->differences[outcome])
        trial->differences[outcome] = text("After %s the source %s, and the target %s.", tried,
                                           answer_text(trial, in_source), answer_text(trial, in_target));
}

static const Copy *
find_taken(const Trial *trial, const Row *row)
{
    for (guint i = 0; i < trial->taken->len; i++)
        if (first_difference(trial, row, &g_array_index(trial->taken, Copy, i).row) == NO_COLUMN)
            return &g_array_index(trial->taken, Copy, i);
    return NULL;
}

/* The target gets what the source stored, as in a migration. NULL if the source refuses the row. The result lasts until
 * the next call. */
static const Copy *
copy_row(Trial *trial, const Row *row)
{
    const Copy *known = find_taken(trial, row);

    if (known)
        return known;
    const Answer in_source = try_rows(trial->source, row, 1, NULL);

    trial->rows_tried++;
    if (in_source.outcome != TAKEN)
        return NULL;
    const Answer in_target = try_rows(trial->target, &in_source.stored, 1, NULL);
    Copy copy = { in_source.stored, in_target.outcome };

    if (copy.in_target == TAKEN && first_difference(trial, &in_source.stored, &in_target.stored) != NO_COLUMN)
        copy.in_target = CHANGED;
    if (copy.in_target != TAKEN && !trial->differences[copy.in_target])
        note_difference(trial, copy.in_target, row_text(&trial->pair.source, &copy.row), &in_source, &in_target);
    g_array_append_val(trial->taken, copy);
    return &g_array_index(trial->taken, Copy, trial->taken->len - 1);
}

static void
try_values_of_column(Trial *trial, const Pool *pool, int column)
{
    const GPtrArray *values = pool->values[column];

    for (guint i = 0; i < MIN(values->len, MOST_VALUES_OF_A_COLUMN); i++) {
        Row row = draw_taken(pool, trial)->row;

        row.values[column] = values->len > MOST_VALUES_OF_A_COLUMN ? draw(pool, values) : values->pdata[i];
        copy_row(trial, &row);
    }
}

/* Two columns change at once, to the same value if they can be compared. */
static void
try_mixed_row(Trial *trial, const Pool *pool)
{
    const Table *source = &trial->pair.source;
    const int first = roll(&pool->dice, source->n_columns);
    const int second = roll(&pool->dice, source->n_columns);
    Row row = draw_taken(pool, trial)->row;

    row.values[first] = draw(pool, pool->values[first]);
    row.values[second] = draw(pool, pool->values[second]);
    if (kind_of_column(source, first) == kind_of_column(source, second) && one_in(&pool->dice, 2))
        row.values[second] = row.values[first];
    copy_row(trial, &row);
}

static void
try_default(Trial *trial, const Pool *pool, int column)
{
    Row row = draw_taken(pool, trial)->row;

    row.values[column] = NULL;
    const Answer in_source = try_rows(trial->source, &row, 1, NULL);

    trial->rows_tried++;
    if (in_source.outcome != TAKEN || copy_row(trial, &in_source.stored)->in_target != TAKEN)
        return;
    row = in_source.stored;
    row.values[column] = NULL;
    const Answer in_target = try_rows(trial->target, &row, 1, NULL);

    if (in_target.stored.values[column] != in_source.stored.values[column])
        note_difference(trial, OTHER_DEFAULT, row_text(&trial->pair.source, &row), &in_source, &in_target);
}

static void
make_alike(const Trial *trial, const Pool *pool, int column, const Row *model, Row *row)
{
    if (column >= trial->pair.source.n_columns)
        return;
    const char *value = model->values[column];

    if (kind_of_column(&trial->pair.source, column) == TEXTS && *value == '\'' && !one_in(&pool->dice, 4)) {
        g_autoptr(GPtrArray) lookalikes = g_ptr_array_new();

        add_lookalikes(lookalikes, value);
        value = draw(pool, lookalikes);
    }
    row->values[column] = value;
}

/* Two rows that the target takes one by one, and that are alike in one of its keys. */
static void
try_pair_of_rows(Trial *trial, const Pool *pool, const Key *key)
{
    const Copy first = *draw_taken(pool, trial);
    Row alike = draw_taken(pool, trial)->row;

    if (first.in_target != TAKEN)
        return;
    for (int i = 0; i < key->n_columns; i++)
        make_alike(trial, pool, key->columns[i], &first.row, &alike);
    if (trial->pair.target.partitioning.method != UNPARTITIONED)
        make_alike(trial, pool, trial->pair.target.partitioning.column, &first.row, &alike);
    const Copy *second = copy_row(trial, &alike);

    if (!second || second->in_target != TAKEN)
        return;
    const Row rows[] = { first.row, second->row };
    const Answer in_source = try_rows(trial->source, rows, 2, NULL);

    trial->rows_tried += 2;
    if (in_source.outcome != TAKEN)
        return;
    const Answer in_target = try_rows(trial->target, rows, 2, NULL);

    if (in_target.outcome == TAKEN || trial->differences[in_target.outcome])
        return;
    memcpy(trial->colliding, rows, sizeof(rows));
    trial->differences[in_target.outcome] =
        text("The source takes %s and %s, and the target says \"%s\".", row_text(&trial->pair.source, &rows[0]),
             row_text(&trial->pair.source, &rows[1]), in_target.error);
}

static void
try_change_of_parent(Trial *trial, const Row *row, const char *statement)
{
    const Answer in_source = try_rows(trial->source, row, 1, statement);
    const Answer in_target = try_rows(trial->target, row, 1, statement);
    const gboolean one_refuses = (in_source.outcome == TAKEN) != (in_target.outcome == TAKEN);

    trial->rows_tried++;
    if (one_refuses || first_difference(trial, &in_source.stored, &in_target.stored) != NO_COLUMN)
        note_difference(trial, OTHER_ACTION, text("%s and %s", row_text(&trial->pair.source, row), statement),
                        &in_source, &in_target);
}

static void
try_actions(Trial *trial, const ForeignKey *key)
{
    for (guint i = 0; i < trial->taken->len; i++) {
        const Copy *copy = &g_array_index(trial->taken, Copy, i);
        const char *id = copy->row.values[key->column];

        if (copy->in_target != TAKEN || g_str_equal(id, "NULL"))
            continue;
        try_change_of_parent(trial, &copy->row, text("DELETE FROM %s WHERE id = %s", key->parent, id));
        try_change_of_parent(trial, &copy->row, text("UPDATE %s SET id = '7' WHERE id = %s", key->parent, id));
        return;
    }
}

static void
try_rows_near_those_taken(Trial *trial, const Pool *pool)
{
    const Table *source = &trial->pair.source;
    const Table *target = &trial->pair.target;

    for (int column = 0; column < source->n_columns; column++)
        if (!source->columns[column].generated)
            try_values_of_column(trial, pool, column);
    for (int i = 0; source->n_columns > 1 && i < MIXED_ROWS; i++)
        try_mixed_row(trial, pool);
    for (int column = 0; column < source->n_columns; column++)
        if (source->columns[column].default_value || target->columns[column].default_value)
            try_default(trial, pool, column);
    for (int i = 0; i < target->n_keys * PAIRS_FOR_A_KEY; i++)
        try_pair_of_rows(trial, pool, &target->keys[i % target->n_keys]);
    if (source->foreign_key.parent)
        try_actions(trial, &source->foreign_key);
}

void
trial_run(Trial *trial)
{
    g_auto(Pool) pool;

    pool_init(&pool, &trial->pair);
    for (int i = 0; i < MOST_FIRST_ROWS && trial->taken->len == 0; i++) {
        const Row row = draw_row(&pool, &trial->pair.source);

        copy_row(trial, &row);
    }
    if (trial->taken->len > 0)
        try_rows_near_those_taken(trial, &pool);
    end_tries(trial->source.db);
    end_tries(trial->target.db);
}

/* Whether the source took it and the target did not. */
static gboolean
load_unfit(const Trial *trial, const Copy *copy)
{
    if (keep_row(trial->source, &copy->row) != TAKEN)
        return FALSE;
    if (copy->in_target != TAKEN)
        return TRUE;
    return trial->pair.target.n_keys > 0 && keep_row(trial->target, &copy->row) != TAKEN;
}

int
trial_load(const Trial *trial)
{
    const guint stride = trial->taken->len / MOST_ROWS_LOADED + 1;
    int unfit = 0;

    for (gsize i = 0; trial->differences[REFUSED_BY_KEY] && i < G_N_ELEMENTS(trial->colliding); i++)
        unfit += load_unfit(trial, &(Copy){ trial->colliding[i], TAKEN });
    for (guint i = 0; i < trial->taken->len; i += stride)
        unfit += load_unfit(trial, &g_array_index(trial->taken, Copy, i));
    return unfit;
}

/* 'ab' || 256 x 'a' as one literal. */
static const char *
read_value(const char *written, Kind kind)
{
    g_autoptr(GRegex) piece = g_regex_new("(?:(?<count>\\d+) x )?'(?<text>(?:[^']|'')*)'", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GString) value = g_string_new(NULL);

    if (g_str_equal(written, "any value"))
        return NULL;
    if (kind == BOOLEANS && (g_str_equal(written, "0") || g_str_equal(written, "1"))) /* MySQL's tinyint(1). */
        return g_intern_string(*written == '1' ? "true" : "false");
    if (!strchr(written, '\'') || g_str_has_prefix(written, "X'"))
        return g_intern_string(written);
    for (g_regex_match(piece, written, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *count = g_match_info_fetch_named(match, "count");
        g_autofree char *characters = g_match_info_fetch_named(match, "text");

        for (guint64 i = *count ? g_ascii_strtoull(count, NULL, 10) : 1; i > 0; i--)
            g_string_append(value, characters);
    }
    if (kind != BYTES)
        return intern_printf("'%s'", value->str);
    g_autoptr(GString) digits = g_string_new(NULL);

    for (gsize i = 0; i < value->len; i++)
        g_string_append_printf(digits, "%02x", (guchar)value->str[i]);
    return intern_printf("X'%s'", digits->str);
}

static Row
with_witness(const Trial *trial, Row row, const char *witness)
{
    g_auto(GStrv) assignments = g_regex_split_simple(", (?=c\\d = )", witness, 0, 0);

    for (char **assignment = assignments; *assignment; assignment++) {
        const int column = g_ascii_digit_value((*assignment)[1]);

        assert_in_range(column, 0, trial->pair.target.n_columns - 1);
        const char *value = read_value(*assignment + strlen("c0 = "), kind_of_column(&trial->pair.target, column));

        if (value)
            row.values[column] = value;
    }
    return row;
}

static const char *
fault_of_witness(const Trial *trial, const char *witness, Side takes, Side refuses)
{
    const Row given = with_witness(trial, (Row){ { NULL } }, witness);
    const char *fault = NULL;
    g_auto(Pool) pool;

    pool_init(&pool, &trial->pair);
    for (guint i = 0; i < MOST_COMPLETIONS; i++) {
        Row row = draw_row(&pool, takes.table);

        if (i < trial->taken->len)
            memcpy(row.values, g_array_index(trial->taken, Copy, i).row.values,
                   sizeof(row.values[0]) * trial->pair.source.n_columns);
        Row completed = row;

        for (int column = 0; column < MOST_COLUMNS; column++)
            if (given.values[column])
                completed.values[column] = given.values[column];
        const Answer answer = try_rows(takes, &completed, 1, NULL);

        if (answer.outcome == TAKEN) {
            if (try_rows(refuses, &answer.stored, 1, NULL).outcome != TAKEN)
                return NULL;
            return text("Both sides take %s.", row_text(takes.table, &completed));
        }
        /* A table that takes no row at all, for its other columns' sake, says nothing of the witness. */
        if (!fault && try_rows(takes, &row, 1, NULL).outcome == TAKEN)
            fault = text("The side that should take %s says \"%s\".", row_text(takes.table, &completed), answer.error);
    }
    return fault;
}

/* A witness says nothing of the rows in a parent. */
const char *
trial_try_witness(const Trial *trial, const char *witness, Side takes, Side refuses)
{
    enforce_foreign_keys(takes.db, FALSE);
    enforce_foreign_keys(refuses.db, FALSE);
    const char *fault = fault_of_witness(trial, witness, takes, refuses);

    end_tries(takes.db);
    end_tries(refuses.db);
    enforce_foreign_keys(takes.db, TRUE);
    enforce_foreign_keys(refuses.db, TRUE);
    return fault;
}

const char *
trial_describe(const Trial *trial)
{
    static const char *const engines[] = { [PG] = "postgres", [MY] = "mysql" };
    g_autofree char *source = table_ddl(&trial->pair.source);
    g_autofree char *target = table_ddl(&trial->pair.target);

    return text("seed %u\n  source, %s: %s\n  target, %s: %s", trial->pair.seed, engines[trial->pair.source.engine],
                source, engines[trial->pair.target.engine], target);
}
