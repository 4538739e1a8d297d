#include "config/config-keys.h"

#include "base/file.h"
#include "base/text.h"
#include "base/url.h"
#include "config/values.h"
#include "types/verdict.h"

#include <string.h>

static gboolean
set_text(const SaSetting *setting, GError **error G_GNUC_UNUSED)
{
    *(const char **)setting->field = setting->value;
    return TRUE;
}

static gboolean
set_path(const SaSetting *setting, GError **error G_GNUC_UNUSED)
{
    *(const char **)setting->field = sa_arena_take(setting->arena, sa_path_from(setting->directory, setting->value));
    return TRUE;
}

static gboolean
set_duration(const SaSetting *setting, GError **error)
{
    return sa_value_duration(setting->value, g_str_equal(setting->key, "keep"), setting->field, error);
}

static gboolean
set_date(const SaSetting *setting, GError **error)
{
    return (*(const char **)setting->field = sa_value_date(setting->arena, setting->value, error)) != NULL;
}

static gboolean
set_url(const SaSetting *setting, GError **error)
{
    SaSource *source = setting->owner;

    source->url = setting->value;
    source->directory = setting->directory;
    return (source->scheme = sa_url_scheme(setting->arena, setting->value, error)) != NULL;
}

static gboolean
set_schemas(const SaSetting *setting, GError **error)
{
    GPtrArray *paths = sa_arena_list(setting->arena);

    if (!sa_path_read_list(setting->arena, setting->raw, paths, error))
        return FALSE;
    SA_EACH(const SaPath, path, paths)
        sa_list_add(setting->arena, setting->field, (gpointer)(path->length == 1 ? path->parts[0] : path->text));
    return TRUE;
}

/* The words alternate between false and true. */
static gboolean
set_switch(const SaSetting *setting, const char *const *words, GError **error)
{
    const int choice = sa_value_choice(setting->value, words, error);

    *(gboolean *)setting->field = choice % 2 == 1;
    return choice >= 0;
}

static gboolean
set_names(const SaSetting *setting, GError **error)
{
    return set_switch(setting, (const char *const[]){ "exact", "loose", NULL }, error);
}

static gboolean
set_probe(const SaSetting *setting, GError **error)
{
    return set_switch(setting, (const char *const[]){ "no", "yes", "false", "true", "off", "on", "0", "1", NULL },
                      error);
}

static gboolean
set_caveats(const SaSetting *setting, GError **error)
{
    const int choice = sa_value_choice(setting->value, (const char *const[]){ "report", "fail", NULL }, error);

    *(SaCaveatPolicy *)setting->field = choice == 0 ? SA_CAVEATS_REPORT : SA_CAVEATS_FAIL;
    return choice >= 0;
}

static gboolean
set_fail_on(const SaSetting *setting, GError **error)
{
    const int choice = sa_value_choice(setting->value, sa_severity_names + SA_SEVERITY_NOTICE, error);

    *(SaSeverity *)setting->field = (SaSeverity)(SA_SEVERITY_NOTICE + choice);
    return choice >= 0;
}

static int
find_rule(const char *name, GError **error)
{
    g_autofree char *id = g_strdelimit(g_strdup(name), "_", '-');
    const int rule = sa_rule_find(id);
    SaNearest search = { .name = name };

    for (int i = 0; i < SA_N_RULES && rule < 0; i++)
        sa_nearest_offer(&search, sa_rules[i].id);
    if (rule < 0)
        sa_fail_unknown(error, "rule", name, search.nearest);
    return rule;
}

static gboolean
set_severity(const SaSetting *setting, GError **error)
{
    const int rule = find_rule(strchr(setting->key, '.') + 1, error);
    const int choice = rule < 0
                           ? -1
                           : sa_value_choice(setting->value,
                                             (const char *const[]){ "off", "notice", "warning", "error", NULL }, error);

    if (choice >= 0)
        ((SaJob *)setting->owner)->severities[rule] = (SaSeverity)(SA_SEVERITY_OFF + choice);
    return choice >= 0;
}

static gboolean
set_map(const SaSetting *setting, GError **error)
{
    SaMap *map = sa_arena_make(setting->arena, SaMap, 1);
    const char *at = setting->value;

    if (!(map->from = sa_path_read(setting->arena, &at, "->", error)))
        return FALSE;
    if (!*at)
        return sa_fail(error, "write it as FROM -> TO");
    at += 2;
    if (!(map->to = sa_path_read(setting->arena, &at, "->", error)))
        return FALSE;
    if (*at || map->from->length != map->to->length)
        return sa_fail(error, "write one pair, with both sides as schema, schema.table or schema.table.column");
    for (guint part = 0; part < map->from->length; part++)
        if (map->from->wild[part] || (part && map->to->wild[part]))
            return sa_fail(error, "only the schema on the right may be a pattern");
    sa_list_add(setting->arena, setting->field, map);
    return TRUE;
}

static gboolean
set_paths(const SaSetting *setting, GError **error)
{
    GPtrArray **paths = setting->field;

    *paths = *paths ? *paths : sa_arena_list(setting->arena);
    return sa_path_read_list(setting->arena, setting->raw, *paths, error);
}

static gboolean
set_patterns(const SaSetting *setting, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    SaPatterns **patterns = setting->field;

    *patterns = *patterns ? *patterns : sa_patterns_new(setting->arena);
    if (!sa_path_read_list(setting->arena, setting->raw, paths, error))
        return FALSE;
    SA_EACH(SaPath, path, paths)
        sa_patterns_add(*patterns, path, path);
    return TRUE;
}

static gboolean
set_columns(const SaSetting *setting, GError **error)
{
    SaSetting paths = *setting;

    paths.field = &((SaEdge *)setting->owner)->column_paths;
    return set_patterns(setting, error) && set_paths(&paths, error);
}

static const SaPath *
read_table(SaArena *arena, const char *text, GError **error)
{
    const SaPath *table = sa_path_read(arena, &text, NULL, error);

    if (table && table->length > 2)
        sa_fail(error, "a table is table or schema.table");
    return table && table->length <= 2 ? table : NULL;
}

static gboolean
set_files(const SaSetting *setting, GError **error)
{
    SaFileKey *key = sa_arena_make(setting->arena, SaFileKey, 1);
    const char *arrow = g_str_equal(setting->key, "expect") ? strstr(setting->value, "->") : NULL;
    const char *pattern =
        arrow ? g_strchomp(sa_arena_text_len(setting->arena, setting->value, arrow - setting->value)) : setting->value;

    *key = (SaFileKey){ setting->place, sa_ini_unquote(setting->arena, pattern), setting->directory, NULL };
    sa_list_add(setting->arena, setting->field, key);
    return !arrow || (key->table = read_table(setting->arena, arrow + 2, error)) != NULL;
}

static gboolean
set_field_count(const SaSetting *setting, GError **error)
{
    SaFieldCount *count = sa_arena_make(setting->arena, SaFieldCount, 1);
    char *table = sa_arena_text(setting->arena, setting->raw), *number = table + strlen(table);
    guint64 value = 0;

    while (number > table && !g_ascii_isspace(number[-1]))
        number--;
    if (number == table || !g_ascii_string_to_unsigned(number, 10, 0, G_MAXINT, &value, NULL))
        return sa_fail(error, "write it as TABLE COUNT");
    *number = '\0';
    *count = (SaFieldCount){ setting->place, read_table(setting->arena, table, error), (guint)value, NULL };
    sa_list_add(setting->arena, setting->field, count);
    return count->table != NULL;
}

static gboolean
set_type(const SaSetting *setting, GError **error G_GNUC_UNUSED)
{
    *(SaTypeName *)setting->field = sa_type_name_split(setting->arena, setting->value);
    return TRUE;
}

static gboolean
set_allow(const SaSetting *setting, GError **error)
{
    return sa_value_mask(setting->value, sa_cause_names, setting->field, error);
}

static gboolean
set_only(const SaSetting *setting, GError **error)
{
    return sa_value_mask(setting->value, sa_only_names, setting->field, error);
}

static gboolean
set_findings(const SaSetting *setting, GError **error)
{
    g_auto(GStrv) ids = g_strsplit_set(setting->value, ", ", -1);

    for (char **id = ids; *id; id++) {
        if (!**id)
            continue;
        if (strlen(*id) != 16 || strspn(*id, "0123456789abcdefABCDEF") != 16)
            return sa_fail(error, "'%s' is not a finding's id of 16 hexadecimal digits", *id);
        sa_list_add(setting->arena, setting->field, sa_arena_take(setting->arena, g_ascii_strdown(*id, -1)));
    }
    return TRUE;
}

static gboolean
set_rule(const SaSetting *setting, GError **error)
{
    SaWaiver *waiver = setting->owner;
    const int rule = find_rule(setting->value, error);

    waiver->rule = (SaRuleId)MAX(rule, 0);
    return waiver->has_rule = rule >= 0;
}

/* The summary prints 2,000, so that is read too. 2.000 is not, as it may mean 2. */
static gboolean
set_rows(const SaSetting *setting, GError **error)
{
    g_autoptr(GString) digits = g_string_new(setting->value);

    if (g_ascii_strcasecmp(setting->value, "any") == 0) {
        *(gint64 *)setting->field = SA_ANY_ROWS;
        return TRUE;
    }
    if (g_regex_match_simple("^[1-9][0-9]{0,2}([, ][0-9]{3})+$", digits->str, 0, 0)) {
        g_string_replace(digits, ",", "", 0);
        g_string_replace(digits, " ", "", 0);
    }
    if (!g_ascii_string_to_signed(digits->str, 10, 0, G_MAXINT64, setting->field, NULL))
        return sa_fail(error, "'%s' is not a number of rows; write digits, as in 2000, or any", setting->value);
    return TRUE;
}

#define MAIN(name, set, member) SA_SECTION_MAIN, name, set, offsetof(SaConfig, member)
#define SOURCE(name, set, member) SA_SECTION_SOURCE, name, set, offsetof(SaSource, member)
#define JOB(name, set, member) SA_SECTION_JOB, name, set, offsetof(SaJob, member)
#define EDGE(name, set, member) SA_SECTION_COERCION, name, set, offsetof(SaEdge, member)
#define WAIVER(name, set, member) SA_SECTION_WAIVER, name, set, offsetof(SaWaiver, member)
#define ONCE FALSE, FALSE
#define REPEATS TRUE, FALSE
#define REQUIRED FALSE, TRUE

const SaKey sa_keys[] = {
    { MAIN("archive", set_path, archive), ONCE },
    { MAIN("include", NULL, arena), REPEATS },
    { MAIN("metrics", set_path, metrics), ONCE },
    { MAIN("signing_key", set_path, signing_key), ONCE },
    { MAIN("keep", set_duration, keep), ONCE },

    { SOURCE("url", set_url, url), REQUIRED },
    { SOURCE("password_file", set_path, password_file), ONCE },
    { SOURCE("timeout", set_duration, timeout), ONCE },
    { SOURCE("schemas", set_schemas, schemas), ONCE },

    { JOB("source", set_text, source_name), ONCE },
    { JOB("target", set_text, target_name), ONCE },
    { JOB("map", set_map, maps), REPEATS },
    { JOB("names", set_names, loose), ONCE },
    { JOB("exclude", set_patterns, excluded), REPEATS },
    { JOB("probe", set_probe, probe), ONCE },
    { JOB("probe_timeout", set_duration, probe_timeout), ONCE },
    { JOB("caveats", set_caveats, caveats), ONCE },
    { JOB("fail_on", set_fail_on, fail_on), ONCE },
    { JOB("severity.", set_severity, severities), ONCE },
    { JOB("expect", set_files, expects), REPEATS },
    { JOB("field_count", set_field_count, field_counts), REPEATS },
    { JOB("flow", set_files, flows), REPEATS },

    { EDGE("from", set_type, from), REQUIRED },
    { EDGE("to", set_type, to), REQUIRED },
    { EDGE("allow", set_allow, allow), REQUIRED },
    { EDGE("columns", set_columns, columns), ONCE },
    { EDGE("only", set_only, only), ONCE },
    { EDGE("reason", set_text, reason), REQUIRED },
    { EDGE("reviewed_by", set_text, reviewed_by), REQUIRED },

    { WAIVER("job", set_text, job), ONCE },
    { WAIVER("finding", set_findings, ids), ONCE },
    { WAIVER("rule", set_rule, rule), ONCE },
    { WAIVER("match", set_paths, matches), ONCE },
    { WAIVER("rows", set_rows, rows), ONCE },
    { WAIVER("reason", set_text, reason), REQUIRED },
    { WAIVER("owner", set_text, owner), REQUIRED },
    { WAIVER("expires", set_date, expires), REQUIRED },
    { .name = NULL },
};
