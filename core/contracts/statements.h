/* What a contract file states, whatever its format. */
#pragma once

#include "rules/settings.h"

typedef struct {
    SaPlace place;
    const char *schema; /* Or NULL. */
    const char *table;
    const char *column;   /* NULL if only the table is expected. */
    const char *type;     /* NULL if none is stated. */
    gboolean neutral;     /* The type is neutral spellings, any of which may read the column, with " | " between. */
    gboolean soft_schema; /* The schema is only a hint: a catalog that lacks it may have the table elsewhere. */
} SaExpectation;

#define SA_ALTERNATIVE " | "
#define SA_ANY_ARRAY "array" /* The one alternative that is no neutral spelling. */

typedef struct {
    const char *name;    /* As findings show it. */
    const SaPath *table; /* From FILE -> TABLE, or NULL. */
    GBytes *bytes;       /* What the archive keeps of it. */
    const char *stored;  /* Its path in a run's folder. */
    gboolean is_flow;

    GPtrArray *expectations; /* Of SaExpectation. */
    GPtrArray *field_counts; /* Of SaFieldCount. */
    GPtrArray *unresolved;   /* Of char: a message for each reference that leads nowhere. */
} SaInput;

static inline guint
sa_input_statements(const SaInput *input)
{
    if (input->is_flow)
        return 0;
    return input->expectations->len + input->field_counts->len;
}

/* The statements that state no type, so that at most their names can be judged. */
static inline guint
sa_input_unjudged(const SaInput *input)
{
    guint count = 0;

    SA_EACH(const SaExpectation, expectation, input->expectations) {
        if (expectation->type == NULL)
            count++;
    }
    return count;
}
