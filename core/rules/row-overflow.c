#include "rules/row-overflow.h"

#include "rules/expression-ranges.h"

typedef struct {
    SaRangeWalk ranges;
    SaNumberInRow number_in_row;
    gpointer row;
    gboolean overflows;
} RowWalk;

static SaRange
range_in_row(SaRangeWalk *ranges, const SaColumn *column)
{
    const RowWalk *walk = (RowWalk *)ranges;
    SaRange range = sa_range_of_type(ranges, column->type);

    if (range.min) {
        range.min = walk->number_in_row(column, walk->row);
        range.max = range.min;
    }
    return range;
}

static SaRange
note_overflow(SaRangeWalk *ranges, const SaExpr *term G_GNUC_UNUSED, SaRange range, SaRange limit)
{
    RowWalk *walk = (RowWalk *)ranges;

    /* Under a guard, or from a COALESCE, the row may not have the value that overflows. */
    if (!ranges->guards && mpq_equal(range.min, range.max) && sa_range_exceeds(range, limit))
        walk->overflows = TRUE;
    return range;
}

gboolean
sa_row_overflows(const SaAudit *audit, const SaPair *pair, SaSide side, SaNumberInRow number_in_row, gpointer data)
{
    g_autoptr(SaArena) scratch = sa_arena_new();
    RowWalk walk = {
        .ranges = { .audit = audit,
                    .arena = scratch,
                    .pair = pair,
                    .side = side,
                    .range_of_column = range_in_row,
                    .apply_limit = note_overflow },
        .number_in_row = number_in_row,
        .row = data,
    };

    SA_EACH(const SaColumn, column, sa_pair_table(pair, side)->columns)
        if (sa_column_is_computed(column))
            sa_range_walk_generated(&walk.ranges, column);
    return walk.overflows;
}
