/* Reading, writing and finding names. */
#include "support/support.h"

#include "base/names.h"

typedef struct {
    const char *input;
    const char *expected;
} Case;

/* The last path of the list as it is written back, or the error. */
static const Case paths[] = {
    { " a . b c . d ", "a.\"b c\".d" },
    { "x, \"a.\"\"b\" .`c`", "\"a.\"\"b\".c" },
    { "été_$1,", "été_$1" },
    { "a..b", "a name is missing" },
    { "a,,b", "a name is missing" },
    { "\"a", "a quote is not closed" },
    { "\"a\"b", "text follows a closing quote" },
};

TEST(check_path)
{
    const Case *row = *state;
    g_autoptr(GError) error = NULL;
    GPtrArray *list = sa_arena_list(test_arena());

    if (!sa_path_read_list(test_arena(), row->input, list, &error)) {
        assert_string_equal(error->message, row->expected);
        return;
    }
    const SaPath *last = g_ptr_array_index(list, list->len - 1);
    assert_string_equal(sa_path_text(test_arena(), last->parts[0], last->parts[1], last->parts[2]), row->expected);
}

static const struct Lookup {
    const char *name;
    gboolean loose;
    const char *found;
} lookups[] = {
    { "Ab", FALSE, "Ab" },
    { "ab", FALSE, "Ab or AB" },
    { "E\xcc\x81TE\xcc\x81", FALSE, "été" },
    { "InvoiceLine", FALSE, "none" },
    { "Invoice-Line", TRUE, "invoice_line" },
};

TEST(check_lookup)
{
    static const char *const names[] = { "Ab", "AB", "été", "invoice_line" };
    const struct Lookup *row = *state;
    SaNameIndex *index = sa_name_index_new(test_arena(), row->loose);
    gpointer rival = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        sa_name_index_add(index, names[i], (gpointer)names[i]);

    const char *found = sa_name_index_find(index, row->name, &rival);
    if (rival)
        found = text("%s or %s", found, (const char *)rival);
    assert_string_equal(found ? found : "none", row->found);
}

TEST(a_name_added_after_a_search_is_found)
{
    SaNameIndex *index = sa_name_index_new(test_arena(), FALSE);
    gpointer rival = NULL;

    assert_null(sa_name_index_find(index, "A", &rival));
    sa_name_index_add(index, "a", index);
    assert_ptr_equal(sa_name_index_find(index, "A", &rival), index);
}

int
main(void)
{
    ADD_ROWS(paths, check_path);
    ADD_ROWS(lookups, check_lookup);
    ADD(a_name_added_after_a_search_is_found);
    return run_added_tests();
}
