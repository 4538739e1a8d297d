/* Loading modules of other releases, and choosing schemas for them. */
#include "support/support.h"

#include "provider/modules.h"

/* Its C source, and why it is refused. */
static const char *const refusals[][3] = {
    { "ABI 1, of which nothing else is read", "const unsigned sa_provider[64] = { 1, [1 ... 63] = 0xdeadbeef };",
      "it has ABI version 1, and this program has 2; build it again against this release's provider.h" },
    { "ABI 1, which calls a function that is gone",
      "void sa_gone(void); void call(void) { sa_gone(); } const unsigned sa_provider = 1;",
      "as it calls sa_gone(), which this program lacks; build it again against this release's provider.h" },
    { "a newer ABI", "const unsigned sa_provider = 3;",
      "it has ABI version 3, and this program has 2; upgrade schemaudit" },
    { "no members", "const unsigned sa_provider[256] = { 2 };", "lacks a member that it needs: name" },
};

TEST(check_refusal)
{
    const char *const *row = *state;
    g_autoptr(GError) error = NULL;

    put("old.c", row[1]);
    ok("umask 022; cc -shared -fPIC -o old.so old.c");
    g_setenv("SCHEMAUDIT_PROVIDER_PATH", ".", TRUE);
    g_autoptr(SaModules) modules = sa_modules_new();
    assert_null(sa_modules_load(modules, "old", &error));
    assert_has(error->message, row[2]);
}

/* The patterns, the schemas that they choose of shop, Stock, stock and store, and the gap that is left. */
static const char *const choices[][3] = {
    { "shop", "shop", "" },
    { "SHOP", "shop", "" },
    { "stock", "stock", "" },
    { "store,sh*", "shop,store", "" },
    { "sto??", "Stock,stock,store", "" },
    { "shop,none*", "shop", "no schema matches none*" },
};

TEST(check_choice)
{
    const char *const *row = *state;
    g_auto(GStrv) patterns = g_strsplit(row[0], ",", -1);
    const SaRequest request = { .schemas = (const char *const *)patterns };
    g_autoptr(SaCatalog) catalog = sa_catalog_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GPtrArray *reasons = sa_arena_list(test_arena());

    g_ptr_array_add(names, "shop");
    g_ptr_array_add(names, "Stock");
    g_ptr_array_add(names, "stock");
    g_ptr_array_add(names, "store");
    g_autoptr(GPtrArray) chosen = sa_request_choose_schemas(&request, catalog, names);
    SA_EACH(const SaGap, gap, catalog->gaps)
        g_ptr_array_add(reasons, (gpointer)gap->reason);
    assert_string_equal(sa_list_join(test_arena(), chosen, ","), row[1]);
    assert_string_equal(sa_list_join(test_arena(), catalog->schemas, ","), row[1]);
    assert_string_equal(sa_list_join(test_arena(), reasons, ","), row[2]);
}

int
main(void)
{
    ADD_ROWS(refusals, check_refusal);
    ADD_ROWS(choices, check_choice);
    return run_added_tests();
}
