/* Judging archived runs again, this release's and others'. */
#include "support/nights.h"
#include "support/support.h"

#define SOURCE "t (a int8, b int NOT NULL)"
#define TARGET "t (a int, b int)"
#define THIS_RELEASE "\"version\":\"" SA_VERSION "\"}"
#define OTHER_RELEASE "\"version\":\"0.1.5\"}"

static const struct Edit {
    const char *name;
    const char *old;
    const char *new;
    const char *if_this_release; /* What verify says; empty if all is well. */
    const char *if_other_release;
} edits[] = {
    { "no finding is listed", "\"findings\": [", "\"findings\": [], \"other\": [", "which the report lacks",
      "which the report lacks" },
    { "a finding is made up", "\"findings\": [", "\"findings\": [{\"id\":\"1\",\"rule\":\"r\",\"message\":\"m\"},",
      "it does not give the report's r finding 1", "it does not give the report's r finding 1" },
    { "another severity", "\"severity\":\"error\"", "\"severity\":\"notice\"", "another value for severity",
      "another value for severity" },
    { "another count", "\"rows_unfit\":null", "\"rows_unfit\":0", "another value for rows_unfit",
      "another value for rows_unfit" },
    { "a waiver is made up", "\"waiver\":null", "\"waiver\":{\"name\":\"w\"}", "another value for waiver",
      "another value for waiver" },
    { "another status", "\"status\": \"fail\"", "\"status\": \"pass\"", "it gives the status fail",
      "it gives the status fail" },
    { "other edges", "\"sha256\": \"", "\"sha256\": \"0", "its edges are not those", "its edges are not those" },
    { "another catalog", "\"catalog_sha256\": \"", "\"catalog_sha256\": \"0", "is not the one that the report names",
      "is not the one that the report names" },
    { "another wording of a side", "\"expected\":\"", "\"expected\":\"a ", "another value for expected", "" },
    { "another message", "\"message\":\"", "\"message\":\"So: ", "", "" },
};

static void
assert_replay(const char *folder, const char *start, const char *wanted)
{
    renew_sums(folder);
    const char *said = verify(folder, TRUE);
    if (*wanted == '\0') {
        assert_string_equal(said, "");
        return;
    }
    assert_has(said, text(start, folder));
    assert_has(said, wanted);
}

TEST(check_edit)
{
    const struct Edit *edit = *state;
    const char *folder = night(SOURCE, TARGET, "")->folder;

    edit_file(folder, SA_REPORT, edit->old, edit->new);
    assert_replay(folder, "damaged: %s: the replay differs: ", edit->if_this_release);
    edit_file(folder, SA_REPORT, THIS_RELEASE, OTHER_RELEASE);
    assert_replay(folder, "not checked: %s: the replay differs, perhaps since another release", edit->if_other_release);
}

TEST(another_lattice_version_is_replayed_but_never_damaged)
{
    const SaStoredReport *report = night(SOURCE, TARGET, "");

    edit_file(report->folder, SA_REPORT, text("\"version\": %d", (int)report->lattice_version), "\"version\": 99");
    assert_replay(report->folder, "", "");
    edit_file(report->folder, SA_REPORT, "\"severity\":\"error\"", "\"severity\":\"notice\"");
    assert_replay(report->folder, "not checked: %s: not replayed", "judged under lattice version 99");
}

TEST(a_newer_format_is_not_damage)
{
    const char *folder = night(SOURCE, TARGET, "")->folder;

    edit_file(folder, SA_REPORT, "\"format\": 1", "\"format\": 2");
    assert_replay(folder, "not checked: %s/report.json", "has a newer format");
}

/* The run's two findings, each with its line's end. */
static void
read_findings(const char *folder, const char **first, const char **second)
{
    const char *list = strstr(content_of(text("%s/" SA_REPORT, folder)), "\"findings\": [");
    g_auto(GStrv) lines = g_strsplit(list, "\n", 4);

    *first = text("%.*s", (int)strlen(lines[1]) - 1, lines[1]);
    *second = text("%s", lines[2]);
}

TEST(layout_and_order_change_nothing)
{
    put("c.csv", "table,column,type\nt,a,int8\n");
    const char *folder = night(SOURCE, TARGET, "expect = c.csv")->folder;
    const char *first = NULL;
    const char *second = NULL;

    read_findings(folder, &first, &second);
    edit_file(folder, SA_REPORT, text("%s,\n%s", first, second), text("%s,\n%s", second, first));
    sort_report(folder);
    assert_string_equal(verify("audit", TRUE), "");
}

TEST(a_finding_that_is_listed_twice_is_damage)
{
    const char *folder = night(SOURCE, TARGET, "")->folder;
    const char *first = NULL;
    const char *second = NULL;

    read_findings(folder, &first, &second);
    edit_file(folder, SA_REPORT, second, text("%s,%s", second, second));
    assert_replay(folder, "damaged: %s", "it does not give the report's null-allowed finding");
}

/* Files a run as another release would have that lacked the rule null-allowed. */
static const char *
file_without_a_rule(void)
{
    const char *folder = night(SOURCE, TARGET, "severity.null-allowed = off")->folder;

    edit_file(folder, SA_CONFIG, "null-allowed", "key-lost");
    edit_file(folder, SA_REPORT, THIS_RELEASE, OTHER_RELEASE);
    renew_sums(folder);
    return folder;
}

TEST(a_rule_that_the_release_lacked_is_not_replayed)
{
    const char *folder = file_without_a_rule();

    assert_string_equal(verify("audit", TRUE), "");
    edit_file(folder, SA_REPORT, OTHER_RELEASE, THIS_RELEASE);
    assert_replay(folder, "damaged: %s", "it gives the null-allowed finding");
}

TEST(nor_are_its_findings_new)
{
    file_without_a_rule();
    put_night_job("");
    assert_has(run_jobs(), "1 finding of the rule null-allowed may be old");
    assert_int_equal(latest_report(JOB_FOLDER)->counts.warnings, 1);
    assert_int_equal(latest_report(JOB_FOLDER)->counts.new_findings, 0);
}

TEST(unless_their_table_changed)
{
    file_without_a_rule();
    assert_int_equal(night(SOURCE, "t (a int8, b int)", "")->counts.new_findings, 1);
}

TEST(or_the_rule_was_only_off)
{
    edit_file(night(SOURCE, TARGET, "severity.null-allowed = off")->folder, SA_REPORT, THIS_RELEASE, OTHER_RELEASE);
    assert_int_equal(night(SOURCE, TARGET, "")->counts.new_findings, 1);
}

/* Files a run as another release would have whose rules took the NULLs of b for a finding of another id. */
static void
file_with_another_judgement(void)
{
    const char *folder = night(SOURCE, TARGET, "")->folder;
    const char *first = NULL;
    const char *second = NULL;

    read_findings(folder, &first, &second);
    edit_file(folder, SA_REPORT, second, text("{\"id\":\"0%s", strstr(second, "\"id\":\"") + strlen("\"id\":\"")));
    edit_file(folder, SA_REPORT, THIS_RELEASE, OTHER_RELEASE);
    renew_sums(folder);
}

TEST(what_a_changed_rule_adds_or_withdraws_is_no_news)
{
    file_with_another_judgement();
    assert_has(run_jobs(), "no longer raises 1 finding");
    assert_int_equal(latest_report(JOB_FOLDER)->counts.new_findings, 0);
    assert_int_equal(latest_report(JOB_FOLDER)->counts.resolved, 0);
}

TEST(unless_the_config_changed_too)
{
    file_with_another_judgement();
    const SaStoredReport *report = night(SOURCE, TARGET, "fail_on = error");
    assert_int_equal(report->counts.new_findings, 1);
    assert_int_equal(report->counts.resolved, 1);
}

TEST(the_first_release_s_archive_opens_and_the_next_night_is_quiet)
{
    ok("cp -a $REPOSITORY/tests/data/format-1/. . && chmod -R u+w .");
    assert_string_equal(verify("audit", TRUE), "");
    const char *last = latest_report("audit/shop")->run;
    edit_file(".", "jobs.ini", "expires = 2027-01-01", "expires = 2999-01-01");
    run_jobs();
    const SaStoredReport *report = latest_report("audit/shop");
    assert_string_equal(report->baseline, last);
    assert_int_equal(report->counts.waived, 1);
    assert_int_equal(report->counts.new_findings, 0);
    assert_int_equal(report->counts.resolved + report->counts.suppressed + report->counts.drift, 0);
    assert_string_equal(verify("audit", TRUE), "");
}

TEST(its_probes_and_waivers_by_id_replay)
{
    const char *archive = text("%s/tests/data/format-1-probed/audit", g_getenv("REPOSITORY"));

    assert_true(latest_report(text("%s/shop", archive))->counts.waived > 0);
    assert_string_equal(verify(archive, TRUE), "");
}

int
main(void)
{
    ADD_ROWS(edits, check_edit);
    ADD(another_lattice_version_is_replayed_but_never_damaged);
    ADD(a_newer_format_is_not_damage);
    ADD(layout_and_order_change_nothing);
    ADD(a_finding_that_is_listed_twice_is_damage);
    ADD(a_rule_that_the_release_lacked_is_not_replayed);
    ADD(nor_are_its_findings_new);
    ADD(unless_their_table_changed);
    ADD(or_the_rule_was_only_off);
    ADD(what_a_changed_rule_adds_or_withdraws_is_no_news);
    ADD(unless_the_config_changed_too);
    ADD(the_first_release_s_archive_opens_and_the_next_night_is_quiet);
    ADD(its_probes_and_waivers_by_id_replay);
    return run_added_tests();
}
