#include "job/archived-config.h"

#include "archive/migrate.h"
#include "archive/runs.h"
#include "job/prepare.h"

static void
append_section(GString *text, const SaSection *section)
{
    g_string_append(text, section->text->str);
    g_string_append_c(text, '\n');
}

GBytes *
sa_archived_config_text(const SaConfig *config, const SaResult *result)
{
    GString *text = g_string_new(NULL);

    SA_EACH(const SaSourceUse, use, result->sources) {
        const SaSection *section = &use->source->section;

        g_string_append(text, section->text->str);
        g_string_append_printf(text, "url = snapshot:%s\n\n", sa_catalog_path(result->arena, section->name));
    }
    append_section(text, &result->job->section);
    SA_EACH(const SaEdge, edge, config->edges)
        append_section(text, &edge->section);
    SA_EACH(const SaWaiver, waiver, result->job->waivers)
        append_section(text, &waiver->section);
    return g_string_free_to_bytes(text);
}

SaConfig *
sa_archived_config_load(const SaStoredReport *report, SaSources *sources, GError **error)
{
    g_autofree char *path = g_build_filename(report->folder, SA_CONFIG, NULL);
    g_autoptr(SaConfig) config = sa_config_load(path, SA_CONFIG_VERBATIM, error);

    if (!config)
        return NULL;
    if (!sa_config_resolve(config, sources, NULL, error))
        return NULL;
    if (!sa_config_job(config, report->job, error))
        return NULL;
    sa_migrate_config(config, report);
    return g_steal_pointer(&config);
}
