#include "support/audits.h"

#include "job/judge.h"
#include "support/support.h"

SaConfig *
config_of(gboolean has_target, const char *lines)
{
    const char *ini = text("[source a]\nurl = snapshot:a\n[source b]\nurl = snapshot:b\n[job j]\nsource = a\n%s%s\n",
                           has_target ? "target = b\n" : "", lines);
    g_autoptr(GBytes) bytes = g_bytes_new_static(ini, strlen(ini));
    g_autoptr(GError) error = NULL;
    SaConfig *config = sa_config_parse("jobs.ini", bytes, SA_CONFIG_WRITTEN, &error);

    if (!config)
        fail_msg("%s", error->message);
    return sa_arena_own(test_arena(), config, (GDestroyNotify)sa_config_free);
}

SaResult *
audit_begun(SaCatalog *source, SaCatalog *target, const char *lines)
{
    const SaConfig *config = config_of(target != NULL, lines);
    const SaJob *job = config->jobs->pdata[0];
    SaResult *result = sa_arena_own(test_arena(), sa_result_new(job), (GDestroyNotify)sa_result_free);

    result->run = "20300101T000000.000000Z";
    result->started = "2030-01-01T00:00:00Z";
    result->finished = "2030-01-01T00:00:01Z";
    sa_result_use_source(result, job->source)->catalog = source;
    if (target)
        sa_result_use_source(result, job->target)->catalog = target;
    sa_job_judge(result, config->edges);
    return result;
}

SaResult *
audit_of(SaCatalog *source, SaCatalog *target, const char *lines)
{
    SaResult *result = audit_begun(source, target, lines);

    sa_result_conclude(result);
    return result;
}

const char *
findings_of(const SaResult *result)
{
    GPtrArray *lines = sa_arena_list(test_arena());

    SA_EACH(const SaFinding, finding, result->findings) {
        const SaRule *rule = &sa_rules[finding->rule];
        const gboolean is_raised = finding->severity == SA_SEVERITY_ERROR && rule->severity != SA_SEVERITY_ERROR;

        g_ptr_array_add(
            lines, g_strchomp(text("%s%s %s%s%s", rule->id, is_raised ? "!" : "", finding->table ? finding->table : "",
                                   finding->column ? "." : "", finding->column ? finding->column : "")));
    }
    g_ptr_array_sort(lines, sa_compare_texts);
    return sa_list_join(test_arena(), lines, ", ");
}
