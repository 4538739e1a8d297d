/* Dates and timestamps; times of day, durations and intervals. */
#include "types/inquiry.h"

/* A value of the type that uses its finest unit. */
static const char *
finest_value(SaInquiry *inquiry, const SaType *type)
{
    static const char *const units[] = { "1 year", "1 mon", "1 day", "01:00:00", "00:01:00" };

    if (type->base == SA_DATE)
        return "2024-02-29";
    if (type->scale < 0)
        return units[type->scale - SA_UNIT_YEAR];
    return sa_arena_printf(inquiry->arena, "%s12:34:56%.*s%s", type->base == SA_TIMESTAMP ? "2024-02-29 " : "",
                           type->scale ? type->scale + 1 : 0, ".123456789",
                           type->base == SA_TIME && type->zoned ? "+05:30" : "");
}

static void
inquire_unit_and_zone(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    if (from->scale > to->scale && to->base != SA_DATE)
        sa_inquiry_add(inquiry, to->scale < 0 ? SA_CAUSE_PRECISION : SA_CAUSE_FRACTION,
                       (SaLimit){ SA_LIMIT_SCALE, .number = to->scale }, finest_value(inquiry, from));
    /* The policy: the same digits mean another instant to a reader in another zone. */
    if (from->zoned != to->zoned)
        sa_inquiry_add(inquiry, SA_CAUSE_ZONE, (SaLimit){ .kind = SA_LIMIT_UNCOUNTED }, finest_value(inquiry, from));
}

void
sa_inquire_timestamps(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    const char *midnight = from->base == SA_DATE ? "" : " 00:00:00";

    if (to->last_year && !from->last_year)
        sa_inquiry_add(inquiry, SA_CAUSE_RANGE, (SaLimit){ SA_LIMIT_MIN, .text = "1970-01-01 00:00:01" },
                       sa_arena_printf(inquiry->arena, "1969-12-31%s", midnight));
    if (to->last_year && (!from->last_year || from->last_year > to->last_year))
        sa_inquiry_add(inquiry, SA_CAUSE_RANGE,
                       (SaLimit){ SA_LIMIT_MAX, .text = to->last_year == 2038 ? "2038-01-19 03:14:07.999999"
                                                                              : "2106-02-07 06:28:15.999999" },
                       sa_arena_printf(inquiry->arena, "%d-01-01%s", to->last_year + 2, midnight));
    inquire_unit_and_zone(inquiry, from, to);
    if (from->base == SA_TIMESTAMP && to->base == SA_DATE)
        sa_inquiry_add(inquiry, SA_CAUSE_TIME_OF_DAY, (SaLimit){ .kind = SA_LIMIT_MIDNIGHT },
                       finest_value(inquiry, from));
}

void
sa_inquire_times(SaInquiry *inquiry, const SaType *from, const SaType *to)
{
    if (from->base > to->base) {
        const char *witness = from->base == SA_INTERVAL ? "1 year" : "25:00:00";
        const gboolean is_day = to->base == SA_TIME;

        if (from->base == SA_INTERVAL)
            sa_inquiry_add(inquiry, SA_CAUSE_RANGE, (SaLimit){ .kind = SA_LIMIT_CLOCK }, witness);
        sa_inquiry_add(inquiry, SA_CAUSE_RANGE, (SaLimit){ SA_LIMIT_MAX, .text = is_day ? "24:00:00" : "838:59:59" },
                       witness);
        sa_inquiry_add(inquiry, SA_CAUSE_RANGE, (SaLimit){ SA_LIMIT_MIN, .text = is_day ? "00:00:00" : "-838:59:59" },
                       witness);
    }
    inquire_unit_and_zone(inquiry, from, to);
}
