/* One libFuzzer target for every parser. PARSER in the environment chooses: types, url, config, expression, flow,
 * snapshot, or the name of a contract file. */
#include "base/url.h"
#include "catalog/snapshot.h"
#include "config/config.h"
#include "contracts/read.h"
#include "flows/read.h"
#include "flows/terms.h"
#include "job/job.h"
#include "job/judge.h"
#include "report/report.h"
#include "types/type.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static SaSources sources;

/* Two spellings, a line each, which are read, judged and joined. */
static void
fuzz_types(SaArena *arena, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 2);
    const SaType *types[2] = { NULL };

    for (guint i = 0; i < g_strv_length(lines); i++) {
        const SaTypeName name = sa_type_name_split(arena, lines[i]);
        const SaDialect *dialect = name.engine ? sa_dialect_named(arena, sources.modules, name.engine, NULL) : NULL;

        types[i] = sa_arena_own(arena, sa_type_read(name.spelling, dialect), (GDestroyNotify)sa_type_free);
        g_autoptr(SaType) again = types[i] ? sa_type_read(types[i]->neutral, NULL) : NULL;
        g_assert_true(!types[i] || (again && g_str_equal(again->neutral, types[i]->neutral)));
    }
    if (types[0] && types[1]) {
        sa_lattice_judge(sa_lattice_new(arena, NULL), types[0], types[1]);
        sa_lattice_join(sa_lattice_new(arena, NULL), types[0], types[1]);
        sa_type_is_named(types[0], types[1]->native, TRUE, TRUE);
    }
}

static void
fuzz_url(SaArena *arena, const char *text)
{
    g_autoptr(GPtrArray) secrets = g_ptr_array_new_with_free_func(g_free);
    const SaSource source = { .url = text, sa_url_scheme(arena, text, NULL), .directory = "." };

    g_free(sa_url_redact(text));
    sa_url_server(arena, text);
    if (source.scheme && !g_regex_match_simple("defaults", text, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        sa_source_check_url(&sources, &source, secrets, NULL); /* It connects to nothing, and here reads no file. */
}

/* What is read is also judged, against the stored snapshot, and written. */
static void
fuzz_input(const char *name, GBytes *bytes, GError **error)
{
    static const char ini[] = "[source legacy]\nurl = snapshot:x\n[job j]\nsource = legacy\n";
    static SaConfig *config;
    static SaCatalog *catalog;

    g_autoptr(GBytes) ini_bytes = g_bytes_new_static(ini, strlen(ini));
    config = config ? config : sa_config_parse("jobs.ini", ini_bytes, SA_CONFIG_VERBATIM, NULL);
    catalog = catalog ? catalog : sa_modules_load_snapshot(sources.modules, "tests/data/format-1/legacy.json", NULL);
    g_autoptr(SaResult) result = sa_result_new(config->jobs->pdata[0]);
    g_autoptr(GString) text = g_string_new(NULL);
    SaInput input = { .name = name };
    if (g_str_equal(name, "flow"))
        sa_job_add_flow(config, result, name, bytes, error);
    else if (sa_contract_read(result->arena, &input, bytes, error))
        sa_job_add_contract(result, &input);
    sa_result_use_source(result, result->job->source)->catalog = catalog;
    sa_job_judge(result, NULL);
    sa_result_conclude(result);
    sa_report_json(result, &(SaOut){ .text = text });
    g_assert_nonnull(sa_json_read(result->arena, "", text->str, text->len, NULL, NULL));
    sa_report_summary(result, (SaStyle){ 0 }, &(SaOut){ .text = text });
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *parser = g_getenv("PARSER");
    g_autoptr(SaArena) arena = sa_arena_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *text = memcpy(g_malloc0(size + 1), data, size);
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, size);

    sources.modules = sources.modules ? sources.modules : sa_modules_new();
    if (g_str_equal(parser, "types"))
        fuzz_types(arena, text);
    else if (g_str_equal(parser, "url"))
        fuzz_url(arena, text);
    else if (g_str_equal(parser, "config")) /* An include would read this machine's files. */
        sa_arena_own(arena,
                     g_regex_match_simple("include", text, G_REGEX_CASELESS | G_REGEX_RAW, 0)
                         ? NULL
                         : sa_config_parse("jobs.ini", bytes, SA_CONFIG_WRITTEN, &error),
                     (GDestroyNotify)sa_config_free);
    else if (g_str_equal(parser, "expression"))
        sa_terms_read(arena, (SaPlace){ "f", 1 }, sa_arena_take(arena, g_utf8_make_valid(text, -1)), SA_TERMS_AGGREGATE,
                      sa_arena_list(arena), &error);
    else if (g_str_equal(parser, "snapshot"))
        sa_arena_own(arena, sa_snapshot_parse("s.json", bytes, &error), (GDestroyNotify)sa_catalog_unref);
    else
        fuzz_input(parser, bytes, &error);
    return 0;
}
