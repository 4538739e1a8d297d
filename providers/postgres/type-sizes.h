/* The largest parameters of PostgreSQL's types. */
#pragma once

enum {
    PG_LONGEST_VARCHAR = 10485760,
    PG_MOST_FRACTION_DIGITS = 6,
};
