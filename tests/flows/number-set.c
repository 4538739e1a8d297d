/* The sets that carry missing names from step to step. */
#include "flows/number-set.h"
#include "support/support.h"

enum {
    LIMIT = 300,
};

static const SaNumberSet *
add_multiples(const SaNumberSet *set, guint factor)
{
    for (guint number = 0; number < LIMIT; number += factor)
        set = sa_number_set_with(test_arena(), set, number);
    return set;
}

TEST(a_set_is_not_changed_by_those_made_from_it)
{
    const SaNumberSet *sevens = add_multiples(NULL, 7);
    const SaNumberSet *with_twos = add_multiples(sevens, 2);
    const SaNumberSet *all = sa_number_set_union(test_arena(), with_twos, add_multiples(NULL, 3));

    for (guint number = 0; number < LIMIT; number++) {
        assert_int_equal(sa_number_set_has(sevens, number), number % 7 == 0);
        assert_int_equal(sa_number_set_has(with_twos, number), number % 7 == 0 || number % 2 == 0);
        assert_int_equal(sa_number_set_has(all, number), number % 7 == 0 || number % 2 == 0 || number % 3 == 0);
    }
    assert_ptr_equal(sa_number_set_union(test_arena(), sevens, with_twos), with_twos);
}

int
main(void)
{
    ADD(a_set_is_not_changed_by_those_made_from_it);
    return run_added_tests();
}
