/* What a row or an index entry is made of, and how large it can become. */
#pragma once

#include "rules/audit.h"

typedef struct {
    const SaColumn *column;
    const SaColumn *source; /* The source's column that fills it, or NULL. */
    gboolean can_overflow;  /* A long value can leave the row. */
    gint64 longest;         /* The most bytes in a value; may be SA_UNBOUNDED. */
} SaLayoutField;

typedef struct {
    const SaSizeLimit *limit;
    const SaConstraint *index; /* NULL for a row. */
    GPtrArray *fields;         /* Of SaLayoutField. */
    gint64 overhead;           /* Headers, the bitmap of NULLs, and padding. */
    gboolean is_exact;         /* Else the overhead is an upper bound. */
} SaLayout;

/* The layouts of one side's table, as lists of SaLayout that live in the arena. They have none for what has no limit,
 * or cannot reach it with the values of the pair's source. */
GPtrArray *sa_layouts_over_limit(SaArena *arena, SaAudit *audit, const SaPair *pair, SaSide side);

/* The most bytes that a field takes, with its length. */
gint64 sa_layout_field_bytes(const SaLayout *layout, const SaLayoutField *field);
/* The most bytes in all; SA_UNBOUNDED or more if there is no bound. */
gint64 sa_layout_bytes(const SaLayout *layout);
/* Whether the source's values decide how much the field takes. */
gboolean sa_layout_field_varies(const SaLayoutField *field);

enum {
    SA_LONGEST_SHORT_VALUE = 127, /* As SaSizeLimit.long_length_bytes says. */
};
