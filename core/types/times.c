/* Dates and timestamps; times of day, durations and intervals. */
#include "types/losses.h"

/* A value of the type that uses its finest unit. */
static const char *
finest_value(SaFit *fit, const SaType *type)
{
    if (type->base == SA_DATE)
        return "2024-02-29";
    switch (type->scale) {
    case SA_UNIT_YEAR:
        return "1 year";
    case SA_UNIT_MONTH:
        return "1 mon";
    case SA_UNIT_DAY:
        return "1 day";
    case SA_UNIT_HOUR:
        return "01:00:00";
    case SA_UNIT_MINUTE:
        return "00:01:00";
    default:
        break;
    }

    const char *day = type->base == SA_TIMESTAMP ? "2024-02-29 " : "";
    const char *point = type->scale > 0 ? "." : "";
    const char *zone = type->base == SA_TIME && type->zoned ? "+05:30" : "";
    return sa_arena_printf(fit->arena, "%s12:34:56%s%.*s%s", day, point, type->scale, "123456789", zone);
}

static void
fit_unit_and_zone(SaFit *fit, const SaType *from, const SaType *to)
{
    if (from->scale > to->scale && to->base != SA_DATE) {
        const SaCause cause = to->scale < 0 ? SA_CAUSE_PRECISION : SA_CAUSE_FRACTION;
        const SaLimit limit = { .kind = SA_LIMIT_SCALE, .number = to->scale };

        sa_fit_add_loss(fit, cause, limit, finest_value(fit, from));
    }
    /* The policy: the same digits mean another instant to a reader in another zone. */
    if (from->zoned != to->zoned) {
        const SaLimit limit = { .kind = SA_LIMIT_UNCOUNTED,
                                .text = "no query can tell which time zone a value was meant in" };

        sa_fit_add_loss(fit, SA_CAUSE_ZONE, limit, finest_value(fit, from));
    }
}

static void
add_range_loss(SaFit *fit, SaLimitKind kind, const char *bound, const char *witness)
{
    sa_fit_add_loss(fit, SA_CAUSE_RANGE, (SaLimit){ .kind = kind, .text = bound }, witness);
}

/* The target counts seconds from 1970 in 32 bits. */
static void
fit_in_unix_time(SaFit *fit, const SaType *from, const SaType *to)
{
    const char *midnight = from->base == SA_DATE ? "" : " 00:00:00";
    const char *last = to->last_year == 2038 ? "2038-01-19 03:14:07.999999" : "2106-02-07 06:28:15.999999";
    const gboolean has_any_year = from->last_year == 0;

    if (has_any_year)
        add_range_loss(fit, SA_LIMIT_MIN, "1970-01-01 00:00:01", sa_arena_printf(fit->arena, "1969-12-31%s", midnight));
    if (has_any_year || from->last_year > to->last_year)
        add_range_loss(fit, SA_LIMIT_MAX, last, sa_arena_printf(fit->arena, "%d-01-01%s", to->last_year + 2, midnight));
}

void
sa_fit_timestamps(SaFit *fit, const SaType *from, const SaType *to)
{
    if (to->last_year != 0)
        fit_in_unix_time(fit, from, to);
    fit_unit_and_zone(fit, from, to);
    if (from->base == SA_TIMESTAMP && to->base == SA_DATE)
        sa_fit_add_loss(fit, SA_CAUSE_TIME_OF_DAY, (SaLimit){ .kind = SA_LIMIT_MIDNIGHT }, finest_value(fit, from));
}

/* The target is a time of day or a duration. */
static void
add_clock_bounds(SaFit *fit, const SaType *to, const char *witness)
{
    const gboolean is_time_of_day = to->base == SA_TIME;

    add_range_loss(fit, SA_LIMIT_MAX, is_time_of_day ? "24:00:00" : "838:59:59", witness);
    add_range_loss(fit, SA_LIMIT_MIN, is_time_of_day ? "00:00:00" : "-838:59:59", witness);
}

void
sa_fit_times(SaFit *fit, const SaType *from, const SaType *to)
{
    if (from->base == SA_INTERVAL && to->base != SA_INTERVAL) {
        add_range_loss(fit, SA_LIMIT_CLOCK, NULL, "1 year");
        add_clock_bounds(fit, to, "1 year");
    } else if (from->base == SA_DURATION && to->base == SA_TIME) {
        add_clock_bounds(fit, to, "25:00:00");
    }
    fit_unit_and_zone(fit, from, to);
}
