#include "flows/number-set.h"

/* A binary trie. A number other than 0 is kept, halved, in the set for its last bit. */
struct SaNumberSet {
    gboolean has_zero;
    const SaNumberSet *halves[2];
};

gboolean
sa_number_set_has(const SaNumberSet *set, guint number)
{
    if (!set)
        return FALSE;
    if (number == 0)
        return set->has_zero;
    return sa_number_set_has(set->halves[number % 2], number / 2);
}

const SaNumberSet *
sa_number_set_with(SaArena *arena, const SaNumberSet *set, guint number)
{
    if (sa_number_set_has(set, number))
        return set;
    SaNumberSet *larger = sa_arena_make(arena, SaNumberSet, 1);
    if (set)
        *larger = *set;
    if (number == 0)
        larger->has_zero = TRUE;
    else
        larger->halves[number % 2] = sa_number_set_with(arena, larger->halves[number % 2], number / 2);
    return larger;
}

static gboolean
has_same_parts(const SaNumberSet *a, const SaNumberSet *b)
{
    return a->has_zero == b->has_zero && a->halves[0] == b->halves[0] && a->halves[1] == b->halves[1];
}

const SaNumberSet *
sa_number_set_union(SaArena *arena, const SaNumberSet *a, const SaNumberSet *b)
{
    if (!a || a == b)
        return b;
    if (!b)
        return a;
    SaNumberSet both = { .has_zero = a->has_zero || b->has_zero };
    for (int bit = 0; bit < 2; bit++)
        both.halves[bit] = sa_number_set_union(arena, a->halves[bit], b->halves[bit]);
    if (has_same_parts(&both, a))
        return a;
    if (has_same_parts(&both, b))
        return b;
    SaNumberSet *kept = sa_arena_make(arena, SaNumberSet, 1);
    *kept = both;
    return kept;
}
