/* Choosing a contract's reader, and recording what it reads. */
#include "contracts/read.h"

#include "base/encoding.h"
#include "base/file.h"
#include "contracts/reader.h"
#include "types/spelling.h"

#include <string.h>

SaPlace
sa_contract_place(const SaContractReader *reader, guint line)
{
    return (SaPlace){ reader->input->name, line };
}

/* Neighbours mostly share their table, so they share the copy too. */
static const char *
keep(const SaContractReader *reader, const char *text, const char *earlier)
{
    return g_strcmp0(text, earlier) == 0 ? earlier : sa_arena_text(reader->arena, text);
}

SaExpectation *
sa_contract_state(SaContractReader *reader, guint line, const char *column, const char *type, gboolean neutral)
{
    GPtrArray *all = reader->input->expectations;
    SaExpectation *expectation = sa_arena_make(reader->arena, SaExpectation, 1);
    const SaExpectation *last = all->len ? all->pdata[all->len - 1] : expectation;

    *expectation = (SaExpectation){
        sa_contract_place(reader, line),
        keep(reader, reader->schema, last->schema),
        keep(reader, reader->table, last->table),
        sa_arena_text(reader->arena, column),
        type && type[strspn(type, " \t")] && reader->table ? sa_arena_text(reader->arena, type) : NULL,
        neutral,
        reader->soft_schema,
    };
    g_ptr_array_add(all, expectation);
    return expectation;
}

static void
use_path(SaContractReader *reader, const SaPath *path)
{
    reader->schema = path->length > 1 ? path->parts[path->length - 2] : NULL;
    reader->table = path->parts[path->length - 1];
    reader->soft_schema = FALSE;
}

gboolean
sa_contract_use_given_table(SaContractReader *reader)
{
    if (reader->input->table)
        use_path(reader, reader->input->table);
    return reader->input->table != NULL;
}

gboolean
sa_contract_use_table(SaContractReader *reader, const char *text, GError **error)
{
    const SaPath *path = sa_path_read(reader->scratch, &text, NULL, error);

    if (path)
        use_path(reader, path);
    return path != NULL;
}

const char *
sa_contract_column_name(const SaContractReader *reader, const char *text)
{
    const char *end = text;
    g_autofree char *inside = *text == '"' || *text == '`' ? sa_read_quoted(&end, FALSE) : NULL;

    return inside && !*end ? sa_arena_text(reader->scratch, inside) : text;
}

void
sa_contract_unresolved(SaContractReader *reader, guint line, const char *reference)
{
    g_ptr_array_add(
        reader->input->unresolved,
        sa_arena_printf(reader->arena,
                        "%s:%u: the reference %s is not defined in this file, so what uses it was not judged",
                        reader->input->name, line, reference));
}

const char *
sa_contract_enum(const SaContractReader *reader, const SaNode *labels)
{
    g_autoptr(GString) text = g_string_new(NULL);

    SA_EACH_NODE(label, labels)
        if (label->text)
            sa_append_quoted(g_string_append(text, text->len ? "," : "enum("), label->text, '\'');
    return text->len ? sa_arena_text(reader->scratch, g_string_append_c(text, ')')->str) : NULL;
}

const char *
sa_contract_array(const SaContractReader *reader, const char *element)
{
    if (!element || strstr(element, "[]") || strstr(element, SA_ANY_ARRAY) || strstr(element, "json"))
        return SA_ANY_ARRAY;
    g_auto(GStrv) alternatives = g_strsplit(element, SA_ALTERNATIVE, -1);
    g_autofree char *arrays = g_strjoinv("[]" SA_ALTERNATIVE, alternatives);
    return sa_arena_printf(reader->scratch, "%s[]" SA_ALTERNATIVE "json", arrays);
}

static gboolean
read_yaml(SaContractReader *reader, const char *text, GError **error)
{
    static const char *const single_keys[] = {
        "name",         "alias",       "identifier", "columns", "data_type",  "models",
        "sources",      "seeds",       "snapshots",  "tables",  "properties", "physicalName",
        "physicalType", "logicalType", "versions",   "schema",  NULL,
    };
    const SaNode *documents = sa_yaml_read(reader->scratch, reader->input->name, text, single_keys, error);

    SA_EACH_NODE(root, documents) {
        const gboolean is_odcs = sa_node_has(root, "kind", "DataContract");

        if (!(is_odcs ? sa_read_odcs : sa_read_dbt)(reader, root, error))
            return FALSE;
    }
    return documents != NULL;
}

static gboolean
read_json(SaContractReader *reader, const char *text, GError **error)
{
    const SaNode *root = sa_json_read(reader->scratch, reader->input->name, text, strlen(text), NULL, error);
    const SaNode *first = root && root->kind == SA_NODE_LIST ? root->first : root;

    if (!root)
        return FALSE;
    if (sa_node_text(first, "rule")) {
        for (const SaNode *payload = first; payload; payload = payload->next)
            if (!sa_read_field_count(reader, payload, error))
                return FALSE;
        return TRUE;
    }
    if (sa_node_has(root, "kind", "DataContract"))
        return sa_read_odcs(reader, root, error);
    if (sa_node_get(first, "fields") && sa_node_has(first, "type", "record"))
        return sa_read_avro(reader, root, error);
    return sa_read_json_schema(reader, root, error);
}

static gboolean
read_avsc(SaContractReader *reader, const char *text, GError **error)
{
    const SaNode *root = sa_json_read(reader->scratch, reader->input->name, text, strlen(text), NULL, error);

    return root && sa_read_avro(reader, root, error);
}

typedef gboolean (*Format)(SaContractReader *reader, const char *text, GError **error);

/* NULL for source code. */
static Format
format_of(const char *name)
{
    static const char *const endings[] = { ".csv", ".tsv", ".yml", ".yaml", ".avsc", ".json", NULL };
    static const Format formats[] = {
        sa_read_csv_contract, sa_read_csv_contract, read_yaml, read_yaml, read_avsc, read_json
    };
    const int position = sa_word_find(endings, strrchr(name, '.'));

    return position < 0 ? NULL : formats[position];
}

gboolean
sa_contract_read(SaArena *arena, SaInput *input, GBytes *bytes, GError **error)
{
    g_autoptr(SaArena) scratch = sa_arena_new();
    SaContractReader reader = { arena, scratch, .input = input };
    const Format format = format_of(input->name);
    const char *text = format ? sa_utf8_text(input->name, bytes, error) : NULL;

    input->expectations = sa_arena_list(arena);
    input->field_counts = sa_arena_list(arena);
    input->unresolved = sa_arena_list(arena);
    if (format && (!text || !format(&reader, text, error)))
        return FALSE;
    g_autoptr(GBytes) kept =
        format ? g_bytes_ref(bytes) : sa_read_comments(&reader, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    if (input->expectations->len || input->field_counts->len || input->unresolved->len)
        input->bytes = sa_arena_own(arena, g_steal_pointer(&kept), (GDestroyNotify)g_bytes_unref);
    return TRUE;
}

/* A tree of source code may hold a large binary file. */
static gboolean
is_large_binary(const char *path)
{
    g_autoptr(GBytes) bytes = format_of(path) ? NULL : sa_file_map(path, NULL);

    return bytes && g_bytes_get_size(bytes) > SA_INPUT_LIMIT && memchr(g_bytes_get_data(bytes, NULL), '\0', 8192);
}

gboolean
sa_contract_load(SaArena *arena, SaInput *input, GError **error)
{
    g_autoptr(GBytes) bytes = sa_file_read(input->name, SA_INPUT_LIMIT, error);

    if (!bytes && is_large_binary(input->name)) {
        g_clear_error(error);
        bytes = g_bytes_new_static("", 0);
    }
    return bytes && sa_contract_read(arena, input, bytes, error);
}
