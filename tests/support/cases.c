#include "support/support.h"

#include <glib/gstdio.h>
#include <unistd.h>

static GArray *tests;

SaArena *
test_arena(void)
{
    static SaArena *arena;

    return arena = arena ? arena : sa_arena_new();
}

const char *
repeat(const char *piece, guint count)
{
    char *all = sa_arena_alloc(test_arena(), strlen(piece) * count + 1);

    for (char *end = all; count; count--)
        end = g_stpcpy(end, piece);
    return all;
}

static int
enter_folder(void **state G_GNUC_UNUSED)
{
    static int count;
    const char *name = text("%d", ++count);

    return g_mkdir(name, 0711) || chdir(name);
}

static int
leave_folder(void **state G_GNUC_UNUSED)
{
    finish_all();
    drop_databases();
    return chdir("..");
}

void
add_test(const char *name, CMUnitTestFunction function, const void *state)
{
    const struct CMUnitTest test = { name, function, enter_folder, leave_folder, (void *)state };

    tests = tests ? tests : g_array_new(FALSE, FALSE, sizeof(test));
    if (!g_getenv("ONLY") || strstr(name, g_getenv("ONLY")))
        g_array_append_val(tests, test);
}

void
add_row(CMUnitTestFunction function, gconstpointer row)
{
    add_test(*(const char *const *)row, function, row);
}

int
run_added_tests(void)
{
    return _cmocka_run_group_tests("tests", (const struct CMUnitTest *)tests->data, tests->len, NULL, NULL) != 0;
}

void
check_has(const char *whole, const char *part, gboolean wanted, const char *file, int line)
{
    if (whole && wanted == (strstr(whole, part) != NULL))
        return;
    print_error("%s '%s' in:\n%.900s\n", wanted ? "Wanted" : "Did not want", part, whole ? whole : "(null)");
    _fail(file, line);
}
