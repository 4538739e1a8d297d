/* Reading sections into a config, and checking that they fit together. */
#include "config/config.h"

#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "base/url.h"
#include "config/config-keys.h"
#include "config/values.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NAME = 200,
    MOST_TYPOS = 3,
};

#define USUAL_PROBE_TIMEOUT ((gint64)600 * G_USEC_PER_SEC)

static const char *const section_names[] = { "schemaudit", "source", "job", "coercion", "waiver", NULL };

typedef struct {
    SaConfig *config;
    SaConfigMode mode;
    GHashTable *seen; /* Files, sections and keys that may come only once, to the SaPlace of the first. */
    guint depth;
} Loader;

static gboolean read_file(Loader *loader, const char *path, GBytes *bytes, GError **error);

/* Takes the identity. Returns where it came first, or NULL if it is new. */
static const SaPlace *
note_first(const Loader *loader, char *identity, const SaPlace *place)
{
    const SaPlace *first = g_hash_table_lookup(loader->seen, sa_arena_take(loader->config->arena, identity));

    if (!first)
        g_hash_table_insert(loader->seen, identity, (gpointer)place);
    return first;
}

static char *
file_identity(const char *path)
{
    g_autofree char *real = realpath(path, NULL);

    return g_strconcat("file ", real ? real : path, NULL);
}

/* Whichever way the key is spelt. */
static char *
key_identity(gconstpointer owner, const char *key)
{
    return g_strdelimit(g_strdup_printf("%p %s", owner, key), "- ", '_');
}

static gboolean
include(Loader *loader, const SaSetting *setting, GError **error)
{
    const gboolean is_pattern = sa_is_file_pattern(setting->value);
    const char *archive = loader->config->archive;
    g_autoptr(GPtrArray) matches =
        is_pattern ? sa_files_matching(setting->directory, setting->value, archive, error) : NULL;
    const GPtrArray named = { (gpointer *)&setting->value, 1 };

    if (is_pattern && !matches)
        return sa_locate(error, setting->place);
    if (loader->depth == SA_DEPTH_LIMIT)
        return sa_fail_at(error, setting->place, "includes nest deeper than the limit of %d", SA_DEPTH_LIMIT);
    SA_EACH(const char, name, is_pattern ? matches : &named) {
        const char *path = sa_arena_take(setting->arena, sa_path_from(setting->directory, name));

        if (note_first(loader, file_identity(path), &setting->place)) {
            if (is_pattern) /* As *.ini matches the file that says it. */
                continue;
            return sa_fail_at(error, setting->place, "%s is included twice, or includes itself", path);
        }
        g_autoptr(GBytes) bytes = sa_file_read(path, SA_INPUT_LIMIT, error);
        if (!bytes)
            return sa_locate(error, setting->place);
        if (!read_file(loader, path, bytes, error))
            return FALSE;
    }
    return TRUE;
}

static const SaKey *
find_key(SaSectionKind kind, const char *name, GError **error)
{
    g_autofree char *plain = g_strdelimit(g_strdup(name), "- ", '_');
    SaNearest search = { .name = name };
    const SaKey *elsewhere = NULL;

    for (const SaKey *key = sa_keys; key->name; key++) {
        const gboolean named =
            g_str_has_suffix(key->name, ".") ? g_str_has_prefix(plain, key->name) : g_str_equal(plain, key->name);

        if (named && key->section == kind)
            return key;
        elsewhere = named ? key : elsewhere;
    }
    for (const SaKey *key = sa_keys; key->name; key++)
        if (key->section == kind)
            sa_nearest_offer(&search, key->name);
    if (elsewhere)
        sa_fail(error, "unknown key '%s' in [%s]; it belongs in [%s]", name, section_names[kind],
                section_names[elsewhere->section]);
    else if (kind == SA_SECTION_JOB && strchr(name, '.'))
        sa_fail_unknown(error, "key", name, "severity.RULE");
    else if (search.distance <= MOST_TYPOS)
        sa_fail_unknown(error, "key", name, search.nearest);
    else /* It may be a password that ends in =, or the rest of one from the line above. */
        sa_fail(error, "unknown key in [%s]; schemaudit.ini(5) lists the keys", section_names[kind]);
    return NULL;
}

/* Whatever is not a url is shown in messages and archived as it is. An archive's own config is past helping. */
static gboolean
holds_password(const Loader *loader, const char *text)
{
    return loader->mode == SA_CONFIG_WRITTEN && sa_is_connection_string(text);
}

/* Without its secrets, and in the quotes that it had. */
static char *
url_as_typed(SaArena *arena, const char *value)
{
    const char *url = sa_ini_unquote(arena, value);
    g_autofree char *redacted = sa_url_for_archive(url);

    /* A variable may stand for the part that shows where the password is. */
    if (strstr(url, "${") && !strstr(url, "://")) {
        g_free(redacted);
        redacted = sa_url_redact(url);
    }
    if (url == value)
        return g_steal_pointer(&redacted);
    return g_strdup_printf("%c%s%c", *value, redacted, *value);
}

/* A URL is archived as it was typed, since a variable may hold its password; other values as they were used.
 * A source's keys become comments, since its archived catalog stands in for it. */
static void
record(const Loader *loader, const SaKey *key, const SaIniEntry *entry, const SaSetting *setting)
{
    g_autofree char *redacted = NULL;

    if (g_str_equal(key->name, "url"))
        redacted = url_as_typed(setting->arena, entry->value);
    if (redacted && strstr(redacted, "***") && !strstr(entry->value, "${") && entry->place.file)
        sa_list_add(setting->arena, &loader->config->secret_files, (gpointer)entry->place.file);
    if (key->section != SA_SECTION_MAIN)
        g_string_append_printf(((SaSection *)setting->owner)->text, "%s%s = %s\n",
                               key->section == SA_SECTION_SOURCE ? "; " : "", entry->key,
                               redacted ? redacted : setting->raw);
}

static gboolean
read_entry(Loader *loader, SaSectionKind kind, const SaIniEntry *entry, SaSetting setting, GError **error)
{
    const SaKey *key = find_key(kind, entry->key, error);

    if (!key)
        return sa_locate(error, entry->place);
    const SaPlace *first =
        key->repeats ? NULL : note_first(loader, key_identity(setting.owner, entry->key), &entry->place);
    if (first)
        return sa_fail_at(error, entry->place, "%s is repeated; it is also set at %s:%u", entry->key, first->file,
                          first->line);
    setting.place = entry->place;
    setting.key = entry->key;
    setting.field = (char *)setting.owner + key->offset;
    setting.raw = loader->mode == SA_CONFIG_VERBATIM
                      ? entry->value
                      : sa_value_expand(setting.arena, entry->value, g_str_equal(key->name, "url"), error);
    if (!setting.raw)
        return sa_locate(error, entry->place);
    setting.value = sa_ini_unquote(setting.arena, setting.raw);
    if (!setting.value[strspn(setting.value, " \t")])
        return sa_fail_at(error, entry->place, "%s has no value", entry->key);
    if (!g_str_equal(key->name, "url") && holds_password(loader, setting.value))
        return sa_fail_at(error, entry->place,
                          "%s seems to hold a connection string with a password, which belongs in a source's url",
                          key->name);
    record(loader, key, entry, &setting);
    if (!key->set)
        return include(loader, &setting, error);
    if (key->set(&setting, error))
        return TRUE;
    g_prefix_error(error, "%s: ", entry->key);
    return sa_locate(error, entry->place);
}

static void
free_text(gpointer text)
{
    g_string_free(text, TRUE);
}

/* A job's name is a folder's, and a source's a file's. */
static gboolean
check_name(SaSectionKind kind, const char *name, GError **error)
{
    g_autoptr(GString) printable = g_string_new(NULL);

    sa_append_printable(printable, name);
    if (kind == SA_SECTION_MAIN)
        return !*name || sa_fail(error, "[schemaudit] takes no name");
    if (!*name)
        return sa_fail(error, "the section needs a name: [%s NAME]", section_names[kind]);
    if (kind <= SA_SECTION_JOB &&
        (*name == '.' || strpbrk(name, "/\\:") || strlen(name) > LONGEST_NAME || !g_str_equal(printable->str, name)))
        return sa_fail(error, "a name has at most %d bytes, no / \\ : or control character, and no dot in front",
                       LONGEST_NAME);
    return TRUE;
}

static gpointer
add_section(const Loader *loader, SaSectionKind kind, const SaIniSection *written)
{
    static const gsize sizes[] = { 0, sizeof(SaSource), sizeof(SaJob), sizeof(SaEdge), sizeof(SaWaiver) };
    SaConfig *config = loader->config;
    GPtrArray *const lists[] = { NULL, config->sources, config->jobs, config->edges, config->waivers };

    if (kind == SA_SECTION_MAIN)
        return config;
    SaSection *section = sa_arena_alloc(config->arena, sizes[kind]);
    *section = (SaSection){ written->name, written->place, sa_arena_own(config->arena, g_string_new(NULL), free_text) };
    g_string_printf(section->text, "[%s %s]\n", section_names[kind], written->name);
    g_ptr_array_add(lists[kind], section);
    if (kind == SA_SECTION_SOURCE || kind == SA_SECTION_JOB)
        sa_name_index_add(kind == SA_SECTION_JOB ? config->job_index : config->source_index, section->name, section);
    return section;
}

static gboolean
read_section(Loader *loader, const SaIniSection *section, const char *directory, GError **error)
{
    const int kind = sa_word_find(section_names, section->kind);

    if (kind < 0)
        sa_fail_unknown(error, "section", section->kind, sa_nearest_of(section->kind, section_names));
    if (kind < 0 || !check_name((SaSectionKind)kind, section->name, error))
        return sa_locate(error, section->place);
    if (holds_password(loader, section->name))
        return sa_fail_at(error, section->place,
                          "the name seems to be a connection string with a password, which belongs in a source's url");
    g_autofree char *folded = sa_name_fold(section->name);
    const SaPlace *first =
        note_first(loader, g_strdup_printf("[%d %s", kind, kind == SA_SECTION_MAIN ? section->place.file : folded),
                   &section->place);
    if (first)
        return sa_fail_at(error, section->place, "[%s%s%s] is repeated; it is also at %s:%u", section->kind,
                          *folded ? " " : "", section->name, first->file, first->line);
    const SaSetting setting = { loader->config->arena, .directory = directory,
                                .owner = add_section(loader, (SaSectionKind)kind, section) };
    SA_EACH(const SaIniEntry, entry, section->entries)
        if (!read_entry(loader, (SaSectionKind)kind, entry, setting, error))
            return FALSE;
    for (const SaKey *key = sa_keys; key->name; key++) {
        g_autofree char *identity =
            key->required && (int)key->section == kind ? key_identity(setting.owner, key->name) : NULL;

        if (identity && !g_hash_table_contains(loader->seen, identity))
            return sa_fail_at(error, section->place, "[%s %s] needs %s", section->kind, section->name, key->name);
    }
    return TRUE;
}

static gboolean
read_sections(Loader *loader, const GPtrArray *sections, const char *directory, GError **error)
{
    loader->depth++;
    SA_EACH(const SaIniSection, section, sections)
        if (!read_section(loader, section, directory, error))
            return FALSE;
    loader->depth--;
    return sections != NULL;
}

static gboolean
read_file(Loader *loader, const char *path, GBytes *bytes, GError **error)
{
    SaArena *arena = loader->config->arena;
    const GPtrArray *sections =
        sa_ini_read(arena, sa_arena_text(arena, path), bytes, loader->mode == SA_CONFIG_VERBATIM, error);

    return read_sections(loader, sections, sa_arena_take(arena, g_path_get_dirname(path)), error);
}

static gconstpointer
find_named(SaNameIndex *index, const GPtrArray *sections, const char *what, const char *name, GError **error)
{
    gpointer rival = NULL, found = sa_name_index_find(index, name, &rival);
    SaNearest search = { .name = name };

    SA_EACH(const SaSection, section, found || !error ? NULL : sections)
        sa_nearest_offer(&search, section->name);
    if (!found)
        sa_fail_unknown(error, what, name, search.nearest);
    return found;
}

const SaJob *
sa_config_job(const SaConfig *config, const char *name, GError **error)
{
    return find_named(config->job_index, config->jobs, "job", name, error);
}

const SaSource *
sa_config_source(const SaConfig *config, const char *name, GError **error)
{
    return find_named(config->source_index, config->sources, "source", name, error);
}

/* Locates an error at a section's key. */
static gboolean
locate_key(const Loader *loader, gconstpointer owner, const char *key, GError **error)
{
    g_autofree char *identity = key_identity(owner, key);

    return sa_locate(error, *(const SaPlace *)g_hash_table_lookup(loader->seen, identity));
}

static gboolean
finish_job(const Loader *loader, SaJob *job, GError **error)
{
    if (job->source_name && !(job->source = sa_config_source(loader->config, job->source_name, error)))
        return locate_key(loader, job, "source", error);
    if (job->target_name && !(job->target = sa_config_source(loader->config, job->target_name, error)))
        return locate_key(loader, job, "target", error);
    if (!job->source && (!job->flows || job->target || job->expects || job->field_counts))
        return sa_fail_at(error, job->section.place, "[job %s] needs source", job->section.name);
    if (!job->target && (job->maps || job->probe))
        return sa_fail_at(error, job->section.place, "[job %s] has %s, which needs target", job->section.name,
                          job->maps ? "map" : "probe");
    job->fail_on = job->fail_on ? job->fail_on : SA_SEVERITY_WARNING;
    job->probe_timeout = job->probe_timeout ? job->probe_timeout : USUAL_PROBE_TIMEOUT;
    return TRUE;
}

static gboolean
finish_waiver(const Loader *loader, SaWaiver *waiver, GError **error)
{
    const SaConfig *config = loader->config;
    gpointer only = waiver->job ? (gpointer)sa_config_job(config, waiver->job, error) : NULL;

    if (waiver->job && !only)
        return locate_key(loader, waiver, "job", error);
    if (!waiver->ids == !waiver->has_rule || (waiver->ids && waiver->matches))
        return sa_fail_at(error, waiver->section.place, "[waiver %s] needs either finding, or rule with match",
                          waiver->section.name);
    if (!waiver->job && config->jobs->len == 1 && loader->mode == SA_CONFIG_WRITTEN) {
        waiver->job = ((const SaSection *)config->jobs->pdata[0])->name;
        g_string_append_printf(waiver->section.text, "job = %s\n", waiver->job);
    }
    const GPtrArray one = { &only, 1 };
    SA_EACH(SaJob, job, only ? &one : config->jobs)
        sa_list_add(config->arena, &job->waivers, waiver);
    return TRUE;
}

static Loader
start(SaConfigMode mode, const char *directory)
{
    SaConfig *config = g_new0(SaConfig, 1);
    SaArena *arena = config->arena = sa_arena_new();

    config->archive = sa_arena_take(arena, sa_path_from(directory, "audit"));
    config->sources = sa_arena_list(arena);
    config->jobs = sa_arena_list(arena);
    config->edges = sa_arena_list(arena);
    config->waivers = sa_arena_list(arena);
    config->source_index = sa_name_index_new(arena, FALSE);
    config->job_index = sa_name_index_new(arena, FALSE);
    return (Loader){ config, mode, sa_arena_map(arena, g_str_hash, g_str_equal), 0 };
}

static SaConfig *
finish(const Loader *loader, gboolean read, GError **error)
{
    g_autoptr(SaConfig) config = loader->config;

    SA_EACH(SaJob, job, config->jobs)
        read = read && finish_job(loader, job, error);
    SA_EACH(SaWaiver, waiver, config->waivers)
        read = read && finish_waiver(loader, waiver, error);
    return read ? g_steal_pointer(&config) : NULL;
}

SaConfig *
sa_config_parse(const char *path, GBytes *bytes, SaConfigMode mode, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    Loader loader = start(mode, directory);

    note_first(&loader, file_identity(path), &(SaPlace){ path, 0 });
    return finish(&loader, read_file(&loader, path, bytes, error), error);
}

SaConfig *
sa_config_load(const char *path, SaConfigMode mode, GError **error)
{
    g_autoptr(GBytes) bytes = sa_file_read(path, SA_INPUT_LIMIT, error);

    return bytes ? sa_config_parse(path, bytes, mode, error) : NULL;
}

SaConfig *
sa_config_build(const GPtrArray *sections, GError **error)
{
    Loader loader = start(SA_CONFIG_VERBATIM, ".");

    return finish(&loader, read_sections(&loader, sections, ".", error), error);
}

void
sa_config_free(SaConfig *config)
{
    sa_arena_free(config->arena);
    g_free(config);
}
