/* Prometheus's text format. The label is audit_job, since Prometheus keeps job for itself. */
#include "report/report.h"

#include <string.h>

enum {
    STATUS,
    LAST_RUN,
    LAST_COMPLETE,
    DURATION,
    FINDINGS,
    WAIVED,
    COERCIONS,
    N_METRICS
};

static const char *const metrics[N_METRICS][3] = {
    { "schemaudit_status", "gauge", "1 for the status of the job's last run, and 0 for the others." },
    { "schemaudit_last_run_timestamp_seconds", "gauge", "When the job's last run ended." },
    { "schemaudit_last_complete_run_timestamp_seconds", "gauge",
      "When the job's last complete run ended; 0 if none has." },
    { "schemaudit_run_duration_seconds", "gauge", "How long the job's last run took." },
    { "schemaudit_findings", "gauge", "Findings of the last run that no waiver covers." },
    { "schemaudit_waived_findings", "gauge", "Findings of the last run that a waiver covers." },
    { "schemaudit_coercions_accepted_total", "untyped", "Columns whose widening the last run accepted." },
};

static void
append_label(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, "%s%s=\"", out->len ? "," : "", name);
    for (const char *c = value; *c; c++) {
        if (strchr("\\\"\n", *c))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c == '\n' ? 'n' : *c);
    }
    g_string_append_c(out, '"');
}

/* labels are names and values in turn, ending in NULL. */
static void
add_sample(GString *const *families, int metric, const char *job, const char *const *labels, double value)
{
    g_autoptr(GString) text = g_string_new(job);

    for (; labels && *labels; labels += 2)
        append_label(text, labels[0], labels[1]);
    g_string_append_printf(families[metric], "%s{%s} %.15g\n", metrics[metric][0], text->str, value);
}

static void
add_findings(GString *const *families, const SaResult *result, const char *job)
{
    guint counts[SA_N_RULES][SA_SEVERITY_NEVER] = { 0 };

    SA_EACH(const SaFinding, finding, result->findings)
        counts[finding->rule][finding->severity] += !finding->waiver;
    for (SaRuleId rule = 0; rule < SA_N_RULES; rule++)
        for (SaSeverity severity = SA_SEVERITY_ERROR; severity >= SA_SEVERITY_NOTICE; severity--) {
            const SaSeverity usual =
                result->job->severities[rule] ? result->job->severities[rule] : sa_rules[rule].severity;

            if (counts[rule][severity] || (severity == usual && sa_result_ran(result, rule)))
                add_sample(families, FINDINGS, job,
                           (const char *[]){ "rule", sa_rules[rule].id, "severity", sa_severity_names[severity], NULL },
                           counts[rule][severity]);
        }
    add_sample(families, WAIVED, job, NULL, sa_result_counts(result).waived);
}

static double
seconds_of(const char *time)
{
    g_autoptr(GDateTime) parsed = time ? g_date_time_new_from_iso8601(time, NULL) : NULL;

    return parsed ? (double)g_date_time_to_unix(parsed) : 0;
}

static void
add_result(GString *const *families, const SaResult *result, const char *job, gboolean keeps_last_complete)
{
    const SaStatus status = sa_result_status(result);

    for (SaStatus each = SA_PASS; each <= SA_INCOMPLETE; each++)
        add_sample(families, STATUS, job, (const char *[]){ "status", sa_status_names[each], NULL }, each == status);
    add_sample(families, LAST_RUN, job, NULL, seconds_of(result->finished));
    if (!keeps_last_complete)
        add_sample(families, LAST_COMPLETE, job, NULL,
                   seconds_of(status == SA_INCOMPLETE ? result->baseline : result->finished));
    add_sample(families, DURATION, job, NULL, (double)result->duration / G_USEC_PER_SEC);
    add_findings(families, result, job);
    SA_EACH(const SaCoercion, coercion, result->coercions)
        add_sample(families, COERCIONS, job,
                   (const char *[]){ "from", coercion->from, "to", coercion->to, coercion->edge ? "edge" : NULL,
                                     coercion->edge, NULL },
                   coercion->count);
}

char *
sa_report_merge_metrics(const SaResult *result, const char *earlier)
{
    g_autoptr(GString) job = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(earlier ? earlier : "", "\n", -1);
    GString *families[N_METRICS], *all = g_string_new(NULL);
    gboolean keeps_last_complete = FALSE;

    append_label(job, "audit_job", result->job->section.name);
    for (int metric = 0; metric < N_METRICS; metric++) {
        g_autofree char *start = g_strconcat(metrics[metric][0], "{", NULL);
        const gboolean outlives = metric == LAST_COMPLETE && sa_result_status(result) == SA_INCOMPLETE;

        families[metric] = g_string_new(NULL);
        for (char **line = lines; *line; line++) {
            if (!g_str_has_prefix(*line, start))
                continue;
            const gboolean is_ours = g_str_has_prefix(*line + strlen(start), job->str);
            if (!is_ours || outlives)
                g_string_append_c(g_string_append(families[metric], *line), '\n');
            keeps_last_complete = keeps_last_complete || (is_ours && outlives);
        }
    }
    add_result(families, result, job->str, keeps_last_complete);
    for (int metric = 0; metric < N_METRICS; metric++) {
        if (families[metric]->len)
            g_string_append_printf(all, "# HELP %s %s\n# TYPE %s %s\n%s", metrics[metric][0], metrics[metric][2],
                                   metrics[metric][0], metrics[metric][1], families[metric]->str);
        g_string_free(families[metric], TRUE);
    }
    return g_string_free(all, FALSE);
}
