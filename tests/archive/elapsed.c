/* The ages that pruning goes by, against simulated jobs whose real times are known. */
#include "archive/elapsed.h"
#include "support/support.h"

#define HOUR G_TIME_SPAN_HOUR
#define DAY G_TIME_SPAN_DAY
#define YEAR (365 * DAY)

enum {
    RUNS = 120,
    LAST_WRONG_RUN = 60,
    SEEDS = 60,
};

typedef enum {
    WRONG_ONCE,
    WRONG_FOR_A_WHILE,
    WRONG_FROM_THE_START,
    WRONG_FOR_GOOD,
    RANDOM_EACH_TIME,
    FURTHER_EACH_TIME,
} Fault;

typedef enum {
    ONE_BOOT,
    SOME_REBOOTS,
    NO_UPTIME, /* Or a new machine for each run. */
} Machine;

typedef struct {
    const char *name;
    Fault fault;
    Machine machine;
} Case;

static const Case cases[] = {
    { "wrong once, in one boot", WRONG_ONCE, ONE_BOOT },
    { "wrong once, with reboots", WRONG_ONCE, SOME_REBOOTS },
    { "wrong once, with no uptime", WRONG_ONCE, NO_UPTIME },
    { "wrong for a while, in one boot", WRONG_FOR_A_WHILE, ONE_BOOT },
    { "wrong for a while, with reboots", WRONG_FOR_A_WHILE, SOME_REBOOTS },
    { "wrong for a while, with no uptime", WRONG_FOR_A_WHILE, NO_UPTIME },
    { "wrong from the start, in one boot", WRONG_FROM_THE_START, ONE_BOOT },
    { "wrong from the start, with reboots", WRONG_FROM_THE_START, SOME_REBOOTS },
    { "wrong from the start, with no uptime", WRONG_FROM_THE_START, NO_UPTIME },
    { "wrong for good, in one boot", WRONG_FOR_GOOD, ONE_BOOT },
    { "wrong for good, with reboots", WRONG_FOR_GOOD, SOME_REBOOTS },
    { "wrong for good, with no uptime", WRONG_FOR_GOOD, NO_UPTIME },
    { "random each time, in one boot", RANDOM_EACH_TIME, ONE_BOOT },
    { "random each time, with reboots", RANDOM_EACH_TIME, SOME_REBOOTS },
    { "random each time, with no uptime", RANDOM_EACH_TIME, NO_UPTIME },
    /* With no uptime, this clock gives the very readings of a job that runs less often. */
    { "further each time, in one boot", FURTHER_EACH_TIME, ONE_BOOT },
};

typedef struct {
    gint64 real[RUNS];
    SaClockReading readings[RUNS];
} History;

static gint64
random_time(GRand *random, gint64 longest)
{
    return (gint64)(g_rand_double(random) * (double)longest);
}

static gint64
random_error(GRand *random)
{
    static const gint64 scales[] = { HOUR, DAY, 10 * DAY, 100 * DAY, YEAR, 20 * YEAR };
    const gint64 scale = scales[g_rand_int_range(random, 0, G_N_ELEMENTS(scales))];

    return random_time(random, 2 * scale) - scale;
}

/* A timer with some delay, and now and then a run by hand soon after it. */
static void
schedule_runs(GRand *random, Machine machine, History *history)
{
    static const gint64 periods[] = { HOUR, DAY, DAY, 7 * DAY };
    const gint64 period = periods[g_rand_int_range(random, 0, G_N_ELEMENTS(periods))];
    gint64 due = 50 * YEAR;
    gint64 booted = due - DAY;

    for (guint i = 0; i < RUNS; i++) {
        if (i > 0 && g_rand_int_range(random, 0, 20) == 0) {
            history->real[i] = history->real[i - 1] + random_time(random, period / 24);
        } else {
            due += period;
            history->real[i] = due + random_time(random, period / 24);
        }
        if (i > 0 && machine == SOME_REBOOTS && g_rand_int_range(random, 0, 5) == 0)
            booted = history->real[i - 1];
        history->readings[i] = (SaClockReading){ .wall = history->real[i] };
        if (machine != NO_UPTIME) {
            history->readings[i].boot_id = text("%" G_GINT64_FORMAT, booted);
            history->readings[i].uptime = history->real[i] - booted;
        }
    }
}

static void
spoil_clock(GRand *random, Fault fault, History *history)
{
    gint64 error = random_error(random);
    int first = g_rand_int_range(random, 0, LAST_WRONG_RUN);
    int last = g_rand_int_range(random, first, LAST_WRONG_RUN + 1);

    if (fault == WRONG_ONCE)
        last = first;
    if (fault == WRONG_FROM_THE_START)
        first = 0;
    if (fault == WRONG_FOR_GOOD)
        last = RUNS - 1;
    for (int i = first; i <= last; i++) {
        history->readings[i].wall += error;
        if (fault == RANDOM_EACH_TIME)
            error = random_error(random);
        if (fault == FURTHER_EACH_TIME)
            error += ABS(random_error(random)) / 10;
    }
}

TEST(check_clock_history)
{
    const Case *row = *state;

    for (guint seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        History history;
        gint64 ages[RUNS];

        schedule_runs(random, row->machine, &history);
        spoil_clock(random, row->fault, &history);
        for (guint now = 0; now < RUNS; now++) {
            sa_trusted_ages(history.readings, now + 1, ages);
            for (guint run = 0; run <= now; run++) {
                if (ages[run] > history.real[now] - history.real[run])
                    fail_msg("seed %u: at run %u, run %u is taken for older than it is", seed, now, run);
                if (run > 0 && ages[run] > ages[run - 1])
                    fail_msg("seed %u: at run %u, run %u is taken for older than the one before", seed, now, run);
            }
        }
        /* Even the first run grows old again, by most of the time since the clock settled. */
        if (ages[0] < (history.real[RUNS - 1] - history.real[LAST_WRONG_RUN]) * 3 / 4)
            fail_msg("seed %u: pruning does not resume", seed);
    }
}

typedef struct {
    const char *name;
    int gaps[5];            /* In days, by the clock. */
    gboolean uptime_agrees; /* Else it is not known. */
    int age;                /* Of the first run. */
} Example;

static const Example examples[] = {
    { "measured nights count in full", { 1, 1, 1, 1, 1 }, TRUE, 5 },
    { "a measured weekend counts", { 1, 1, 3, 1, 1 }, TRUE, 7 },
    { "a leap of both clocks does not", { 1, 1, 1, 1, 30 }, TRUE, 4 },
    { "one of the nights that were not measured is left out", { 1, 1, 1, 1, 1 }, FALSE, 4 },
    { "a weekend that was not measured may be a jump", { 1, 1, 3, 1, 1 }, FALSE, 3 },
    { "a monthly job ages", { 31, 28, 31, 30, 31 }, TRUE, 151 },
    { "a leap at every run is no schedule", { 365, 365, 365, 365, 365 }, TRUE, 0 },
};

TEST(check_example)
{
    const Example *row = *state;
    SaClockReading readings[G_N_ELEMENTS(row->gaps) + 1];
    gint64 ages[G_N_ELEMENTS(readings)];
    gint64 time = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(readings); i++) {
        if (i > 0)
            time += row->gaps[i - 1] * DAY;
        readings[i] = (SaClockReading){ time, row->uptime_agrees ? "boot" : NULL, time };
    }
    sa_trusted_ages(readings, G_N_ELEMENTS(readings), ages);
    assert_int_equal(ages[0], row->age * DAY);
}

int
main(void)
{
    ADD_ROWS(cases, check_clock_history);
    ADD_ROWS(examples, check_example);
    return run_added_tests();
}
