/* Filing and pruning runs. */
#include "archive/durable.h"
#include "archive/job-archive.h"
#include "archive/sums.h"
#include "support/nights.h"
#include "support/support.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define WIDE "t (a int8)"
#define NARROW "t (a int)"
#define KEEP_NOTHING "[schemaudit]\nkeep = 1ms"

static nlink_t
count_links(const char *folder, const char *name)
{
    GStatBuf status;

    assert_int_equal(g_stat(text("%s/%s", folder, name), &status), 0);
    return status.st_nlink;
}

TEST(a_run_holds_its_evidence_and_names_the_one_before)
{
    put("c.csv", "table,column,type\nt,a,int8\n");
    const SaStoredReport *first = night(WIDE, NARROW, "expect = c.csv");
    const SaStoredReport *second = night(WIDE, NARROW, "expect = c.csv");
    const SaSums *sums = sa_sums_read(test_arena(), first->folder, NULL);

    assert_string_equal(sa_list_join(test_arena(), sums->paths, " "),
                        "catalogs/a.json catalogs/b.json jobs.ini inputs/1-c.csv findings.csv report.json clock.json");
    assert_null(first->previous.run);
    assert_string_equal(second->previous.run, first->run);
    assert_string_equal(second->previous.sha256, sums->sha256);
    assert_has(content_of(text("%s/jobs.ini", first->folder)), "url = snapshot:catalogs/a.json\n");
}

TEST(runs_share_the_files_that_did_not_change)
{
    night(WIDE, NARROW, "");
    night(WIDE, NARROW, "");
    const SaStoredReport *last = night(WIDE, "t (a int2)", "");

    assert_int_equal(count_links(last->folder, "catalogs/a.json"), 3);
    assert_int_equal(count_links(last->folder, "catalogs/b.json"), 1);
}

TEST(damage_does_not_spread_to_the_next_run)
{
    edit_file(night(WIDE, NARROW, "")->folder, "catalogs/a.json", "\"t\"", "\"u\"");
    assert_string_equal(verify(night(WIDE, NARROW, "")->folder, TRUE), "");
}

TEST(a_run_stands_alone_under_any_name)
{
    night(WIDE, NARROW, "");
    assert_int_equal(g_rename(night(WIDE, NARROW, "")->folder, "copy"), 0);
    assert_true(sa_remove("audit", NULL));
    assert_string_equal(verify("copy", TRUE), "");
}

TEST(runs_sort_in_order_when_the_clock_goes_back)
{
    const char *future = "29991231T235959.999999Z";
    const SaStoredReport *first = night(WIDE, NARROW, "");

    edit_file(first->folder, SA_REPORT, first->run, future);
    renew_sums(first->folder);
    assert_int_equal(g_rename(first->folder, text(JOB_FOLDER "/%s", future)), 0);
    assert_string_equal(night(WIDE, NARROW, "")->run, "30000101T000000.000000Z");
    assert_string_equal(night(WIDE, NARROW, "")->run, "30000101T000000.000001Z");
    assert_string_equal(verify("audit", FALSE), "");
}

TEST(what_a_dead_run_left_is_cleared)
{
    night(WIDE, NARROW, "");
    put(JOB_FOLDER "/" SA_PARTIAL "x", "");
    assert_int_equal(symlink("nowhere", JOB_FOLDER "/" SA_NEXT_LATEST), 0);
    night(WIDE, NARROW, "");
    assert_int_equal(count_runs(), 2);
    assert_false(g_file_test(JOB_FOLDER "/" SA_PARTIAL "x", G_FILE_TEST_EXISTS));
}

TEST(nothing_is_filed_while_another_run_has_the_lock)
{
    night(WIDE, NARROW, "");
    g_autoptr(SaConfig) config = sa_config_load("jobs.ini", SA_CONFIG_WRITTEN, NULL);
    SaJobArchive *other = sa_job_archive_new(config, config->jobs->pdata[0]);
    gboolean busy = FALSE;

    assert_true(sa_job_archive_lock(other, &busy, NULL));
    run_jobs();
    assert_int_equal(count_runs(), 1);
    sa_job_archive_free(other);
    run_jobs();
    assert_int_equal(count_runs(), 2);
}

/* Each letter is a night: c is complete, i is incomplete, and f is complete and gets a file that no run wrote. */
static const struct Pruning {
    const char *name;
    const char *nights;
    const char *keep; /* On the last night. */
    const char *left; /* The numbers of the nights whose runs are left. */
} prunings[] = {
    { "young runs stay", "ccc", "400d", "123" },
    { "old runs go", "ccc", "1ms", "3" },
    { "the last complete run stays, and all after it", "ccii", "1ms", "234" },
    { "incomplete runs go once one is complete", "ciic", "1ms", "4" },
    { "a folder with another's file stays", "fcc", "1ms", "13" },
};

TEST(check_pruning)
{
    const struct Pruning *row = *state;
    GPtrArray *folders = sa_arena_list(test_arena());
    g_autoptr(GString) left = g_string_new(NULL);

    for (const char *kind = row->nights; *kind; kind++) {
        const char *lines = kind[1] ? "" : text("[schemaudit]\nkeep = %s", row->keep);
        const char *folder = night(WIDE, *kind == 'i' ? NULL : NARROW, lines)->folder;

        if (*kind == 'f')
            put(text("%s/notes.txt", folder), "");
        g_ptr_array_add(folders, (gpointer)folder);
        g_usleep(2000); /* So that it is older than 1ms. */
    }
    for (guint i = 0; i < folders->len; i++) {
        if (g_file_test(folders->pdata[i], G_FILE_TEST_EXISTS))
            g_string_append_printf(left, "%u", i + 1);
        g_unlink(text("%s/notes.txt", (const char *)folders->pdata[i]));
    }
    assert_string_equal(left->str, row->left);
    assert_string_equal(verify("audit", FALSE), "");
}

TEST(the_record_of_pruning_is_carried_on_and_excuses_no_later_run)
{
    const SaStoredReport *first = night(WIDE, NARROW, "");

    g_usleep(2000);
    put_night_job(KEEP_NOTHING);
    assert_has(run_jobs(), text("pruned 1 run older than keep: %s", first->run));
    assert_string_equal(night(WIDE, NARROW, "")->pruned.run, first->run);
    assert_true(sa_remove(run_folder(1), NULL));
    assert_has(verify("audit", FALSE), "the run is missing, and was not pruned");
}

int
main(void)
{
    ADD(a_run_holds_its_evidence_and_names_the_one_before);
    ADD(runs_share_the_files_that_did_not_change);
    ADD(damage_does_not_spread_to_the_next_run);
    ADD(a_run_stands_alone_under_any_name);
    ADD(runs_sort_in_order_when_the_clock_goes_back);
    ADD(what_a_dead_run_left_is_cleared);
    ADD(nothing_is_filed_while_another_run_has_the_lock);
    ADD_ROWS(prunings, check_pruning);
    ADD(the_record_of_pruning_is_carried_on_and_excuses_no_later_run);
    return run_added_tests();
}
