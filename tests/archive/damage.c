/* Each kind of damage that verify names, in an archive of three runs. */
#include "archive/durable.h"
#include "support/nights.h"
#include "support/support.h"

#include <glib/gstdio.h>
#include <unistd.h>

typedef enum {
    APPEND,
    APPEND_AND_RENEW_SUMS,
    CREATE,
    REMOVE,
    REMOVE_AND_RUN_AGAIN,
    REPLACE_BY_LINK,
    POINT_SUMS_OUTSIDE,
    SWAP_WITH_NEXT,
    MOVE_TO_THE_PAST,
    MAKE_LATEST,
    RENAME_JOB,
} Action;

static const struct Damage {
    const char *name;
    Action action;
    guint run;
    const char *file;    /* From the run's folder, with a slash in front; or empty for the folder. */
    const char *message; /* $PATH stands for the file's. */
} damages[] = {
    { "a changed report", APPEND, 2, "/report.json", "$PATH: the file was changed" },
    { "a catalog that was changed through another run", APPEND, 3, "/catalogs/a.json", "$PATH: the file was changed" },
    { "a removed file", REMOVE, 2, "/findings.csv", "$PATH: the file is missing" },
    { "a file replaced by a link", REPLACE_BY_LINK, 2, "/catalogs/a.json", "$PATH" },
    { "an added file", CREATE, 3, "/catalogs/.x", "$PATH: it was added" },
    { "a file beside the runs", CREATE, 1, "/../x", JOB_FOLDER "/x: it was added" },
    { "removed sums", REMOVE, 3, "/SHA256SUMS", "$PATH" },
    { "sums that name another folder", POINT_SUMS_OUTSIDE, 3, "/SHA256SUMS", "$PATH:3: this is not a hash" },
    { "a run made again", APPEND_AND_RENEW_SUMS, 2, "/findings.csv", "it is not the run that" },
    { "a missing first run", REMOVE, 1, "", "$PATH: the run is missing, and was not pruned" },
    { "a missing middle run", REMOVE, 2, "", "$PATH: the run is missing, and was not pruned" },
    { "a missing last run", REMOVE, 3, "", "$PATH: the run is missing, though latest names it" },
    { "even after the next night", REMOVE_AND_RUN_AGAIN, 3, "", "$PATH: the run is missing" },
    { "swapped runs", SWAP_WITH_NEXT, 1, "", "$PATH: it holds the run" },
    { "a run out of order", MOVE_TO_THE_PAST, 3, "", "20200101T000000.000000Z: it is out of order, or was added" },
    { "an older latest", MAKE_LATEST, 1, "", "latest: it is missing, or is not a link to the newest run" },
    { "a renamed job", RENAME_JOB, 1, "", "of job j, so runs were renamed" },
};

/* In place, so that every run that shares the file is changed. */
static void
append_to(const char *path)
{
    FILE *file = fopen(path, "a");

    assert_non_null(file);
    assert_int_equal(fputc('\n', file), '\n');
    assert_int_equal(fclose(file), 0);
}

static void
move(const char *from, const char *to)
{
    assert_int_equal(g_rename(from, to), 0);
}

static void
link_instead(const char *path, const char *target)
{
    assert_int_equal(g_unlink(path), 0);
    assert_int_equal(symlink(target, path), 0);
}

static void
swap(const char *first, const char *second)
{
    move(first, "aside");
    move(second, first);
    move("aside", second);
}

static void
do_damage(const struct Damage *damage, const char *folder, const char *path)
{
    switch (damage->action) {
    case APPEND:
        append_to(text("%s%s", run_folder(2), damage->file));
        break;
    case APPEND_AND_RENEW_SUMS:
        append_to(path);
        renew_sums(folder);
        break;
    case CREATE:
        put(path, "");
        break;
    case REMOVE:
        assert_true(sa_remove(path, NULL));
        break;
    case REMOVE_AND_RUN_AGAIN:
        assert_true(sa_remove(path, NULL));
        run_jobs();
        break;
    case REPLACE_BY_LINK:
        link_instead(path, "../../../../a.json");
        break;
    case POINT_SUMS_OUTSIDE:
        edit_file(folder, SA_SUMS, "jobs.ini", "../x");
        break;
    case SWAP_WITH_NEXT:
        swap(folder, run_folder(damage->run + 1));
        break;
    case MOVE_TO_THE_PAST:
        move(folder, JOB_FOLDER "/20200101T000000.000000Z");
        break;
    case MAKE_LATEST:
        link_instead(JOB_FOLDER "/" SA_LATEST, run_name(damage->run));
        break;
    case RENAME_JOB:
        move(JOB_FOLDER, "audit/k");
        break;
    }
}

TEST(check_damage)
{
    const struct Damage *damage = *state;
    g_autoptr(GString) message = g_string_new(damage->message);

    night("t (a int8)", "t (a int)", "");
    run_jobs();
    run_jobs();
    assert_string_equal(verify("audit", FALSE), "");
    const char *folder = run_folder(damage->run);
    const char *path = text("%s%s", folder, damage->file);
    do_damage(damage, folder, path);
    g_string_replace(message, "$PATH", path, 0);
    assert_has(verify("audit", FALSE), message->str);
    assert_lacks(verify("audit", FALSE), "not checked");
}

TEST(a_folder_without_runs_is_not_called_sound)
{
    assert_string_equal(verify(".", FALSE), "not checked: . holds no run\n");
}

int
main(void)
{
    ADD_ROWS(damages, check_damage);
    ADD(a_folder_without_runs_is_not_called_sound);
    return run_added_tests();
}
