/* What waivers and the answers of probes do to findings. */
#include "rules/audit.h"
#include "support/audits.h"
#include "support/support.h"

#define WAIVER(keys) "[waiver w]\nreason = r\nowner = o\n" keys
#define UNTIL_2030 "expires = 2030-01-01\n"
#define RANGE_EDGE "[coercion e]\nfrom = int64\nto = int32\nallow = range\nreason = r\nreviewed_by = x\n"

enum {
    UNCOUNTED = -1,
};

/* The source has t (a bigint), and the target t (a int). */
static const struct Case {
    const char *name;
    const char *lines;
    gint64 rows_unfit;
    gboolean is_lower_bound;
    const char *findings;
    SaStatus status;
} cases[] = {
    { "a waiver covers its last day", WAIVER(UNTIL_2030 "rule = type-mismatch"), 0, FALSE, "type-mismatch t.a",
      SA_PASS },
    { "and not the day after", WAIVER("expires = 2029-12-31\nrule = type-mismatch"), 0, FALSE,
      "type-mismatch t.a, waiver-expired", SA_FAIL },
    { "a waiver of another column", WAIVER(UNTIL_2030 "rule = type-mismatch\nmatch = t.b"), 0, FALSE,
      "type-mismatch t.a, waiver-unused", SA_FAIL },
    { "no row is covered by default", WAIVER(UNTIL_2030 "rule = type-mismatch"), 1, FALSE, "type-mismatch t.a",
      SA_FAIL },
    { "as many rows as it states", WAIVER(UNTIL_2030 "rule = type-mismatch\nrows = 5"), 5, FALSE, "type-mismatch t.a",
      SA_PASS },
    { "one row more", WAIVER(UNTIL_2030 "rule = type-mismatch\nrows = 5"), 6, FALSE, "type-mismatch t.a", SA_FAIL },
    { "any rows", WAIVER(UNTIL_2030 "rule = type-mismatch\nrows = any"), 99, FALSE, "type-mismatch t.a", SA_PASS },
    { "rows that were not counted", WAIVER(UNTIL_2030 "rule = type-mismatch"), UNCOUNTED, FALSE, "type-mismatch t.a",
      SA_PASS },
    { "an edge wins its bet", RANGE_EDGE, 0, FALSE, "", SA_PASS },
    { "an edge loses its bet", RANGE_EDGE, 1, FALSE, "type-mismatch t.a", SA_FAIL },
    { "an edge loses to a lower bound", RANGE_EDGE, 1, TRUE, "type-mismatch t.a", SA_FAIL },
};

static const SaResult *
answered(SaResult *result, gint64 rows_unfit, gboolean is_lower_bound)
{
    assert_int_equal(result->probed->len, 1);
    SaPlannedProbe *planned = ((SaFinding *)result->probed->pdata[0])->planned_probe;

    planned->rows = 100;
    planned->probe.unfit = rows_unfit;
    planned->probe.partial = is_lower_bound;
    sa_result_conclude(result);
    return result;
}

TEST(check_case)
{
    const struct Case *row = *state;
    SaResult *begun = audit_begun(catalog_of("postgres", "t (a bigint)"), catalog_of("postgres", "t (a int)"),
                                  text("probe = yes\n%s", row->lines));
    const SaResult *result = answered(begun, row->rows_unfit, row->is_lower_bound);

    assert_string_equal(findings_of(result), row->findings);
    assert_int_equal(sa_result_status(result), row->status);
}

static const struct Caveat {
    const char *name;
    gint64 rows_unfit;
    gboolean is_lower_bound;
    const char *findings;
} caveats[] = {
    { "no such value settles a caveat", 0, FALSE, "" },
    { "one such value is an error", 1, FALSE, "type-caveat! t.a" },
    { "a lower bound of 0 settles nothing", 0, TRUE, "type-caveat" },
    { "nor does no count", UNCOUNTED, FALSE, "type-caveat" },
};

TEST(check_caveat)
{
    const struct Caveat *row = *state;
    SaResult *begun =
        audit_begun(catalog_of("mysql", "t (a date)"), catalog_of("postgres", "t (a date)"), "probe = yes");

    assert_string_equal(findings_of(answered(begun, row->rows_unfit, row->is_lower_bound)), row->findings);
}

static const char *
first_id(const char *source, const char *target)
{
    const SaResult *result = audit_of(catalog_of("postgres", source), catalog_of("postgres", target), "");

    return ((const SaFinding *)result->findings->pdata[0])->id;
}

TEST(an_id_follows_the_difference_and_not_its_spelling)
{
    const char *id = first_id("t (a bigint)", "t (a int)");

    assert_string_equal(first_id("t (b text, a int8)", "t (a integer, b text)"), id);
    assert_string_not_equal(first_id("t (a bigint)", "t (a smallint)"), id);
}

int
main(void)
{
    ADD_ROWS(cases, check_case);
    ADD_ROWS(caveats, check_caveat);
    ADD(an_id_follows_the_difference_and_not_its_spelling);
    return run_added_tests();
}
