/* Avro records, and the envelopes and names that Debezium writes. */
#include "contracts/reader.h"

#include "base/text.h"
#include "types/spelling.h"

#include <string.h>

typedef struct {
    SaContractReader *contract;
    GHashTable *named; /* By full name and by short name. */
    GHashTable *spelt; /* What each named type is, once that is worked out. */
} Reader;

/* name, the Avro type that it annotates (any, if NULL), and what it then holds. */
static const char *const meanings[][3] = {
    { "uuid", NULL, "uuid" },
    { "date", "int", "date" },
    { "time-millis", "int", "time(3)" },
    { "time-micros", "long", "time(6)" },
    { "timestamp-millis", "long", "timestamptz(3)" },
    { "timestamp-micros", "long", "timestamptz(6)" },
    { "timestamp-nanos", "long", "timestamptz(9)" },
    { "local-timestamp-millis", "long", "timestamp(3)" },
    { "local-timestamp-micros", "long", "timestamp(6)" },
    { "local-timestamp-nanos", "long", "timestamp(9)" },
    { "duration", "fixed", "interval(3)" },
    { "big-decimal", "bytes", "decimal" },
    { "io.debezium.time.Date", NULL, "date" },
    { "io.debezium.time.Timestamp", NULL, "timestamp(3)" },
    { "io.debezium.time.MicroTimestamp", NULL, "timestamp(6)" },
    { "io.debezium.time.NanoTimestamp", NULL, "timestamp(9)" },
    { "io.debezium.time.ZonedTimestamp", NULL, "timestamptz(9)" },
    { "io.debezium.time.Time", NULL, "time(3)" },
    { "io.debezium.time.MicroTime", NULL, "duration(6)" },
    { "io.debezium.time.NanoTime", NULL, "duration(9)" },
    { "io.debezium.time.ZonedTime", NULL, "timetz(9)" },
    { "io.debezium.time.MicroDuration", NULL, "duration(6)" },
    { "io.debezium.time.Interval", NULL, "interval(9)" },
    { "io.debezium.time.Year", NULL, "year" },
    { "io.debezium.data.Uuid", NULL, "uuid" },
    { "io.debezium.data.Json", NULL, "json" },
    { "io.debezium.data.Bits", NULL, "varbits" },
    { "io.debezium.data.VariableScaleDecimal", NULL, "decimal" },
    { "org.apache.kafka.connect.data.Date", NULL, "date" },
    { "org.apache.kafka.connect.data.Time", NULL, "time(3)" },
    { "org.apache.kafka.connect.data.Timestamp", NULL, "timestamp(3) | timestamptz(3)" },
    { "int8", "int", "int8" }, /* From connect.type. */
    { "int16", "int", "int16" },
};

static const char *const primitives[] = { "boolean", "int",    "long",  "float", "double", "bytes",
                                          "string",  "record", "error", "map",   NULL };
static const char *const primitive_types[] = { "boolean", "int32",  "int64", "float32", "float64",
                                               "binary",  "string", "json",  "json",    "json" };

static void
collect_names(const Reader *reader, const SaNode *node, const char *namespace)
{
    const char *name = sa_node_text(node, "name");

    if (name && (sa_node_has(node, "type", "record") || sa_node_has(node, "type", "enum") ||
                 sa_node_has(node, "type", "fixed") || sa_node_has(node, "type", "error"))) {
        const char *dot = strrchr(name, '.');

        namespace = dot                               ? sa_arena_text_len(reader->contract->scratch, name, dot - name)
                    : sa_node_text(node, "namespace") ? sa_node_text(node, "namespace")
                                                      : namespace;
        g_hash_table_insert(reader->named,
                            sa_arena_printf(reader->contract->scratch, "%s.%s", namespace, dot ? dot + 1 : name),
                            (gpointer)node);
        if (!g_hash_table_contains(reader->named, dot ? dot + 1 : name))
            g_hash_table_insert(reader->named, (gpointer)(dot ? dot + 1 : name), (gpointer)node);
    }
    SA_EACH_NODE(child, node)
        if (child->first)
            collect_names(reader, child, namespace);
}

static const char *
meaning_of(const char *name, const char *base)
{
    for (gsize i = 0; name && i < G_N_ELEMENTS(meanings); i++)
        if (g_str_equal(meanings[i][0], name) && (!meanings[i][1] || g_strcmp0(meanings[i][1], base) == 0))
            return meanings[i][2];
    return NULL;
}

static const char *
decimal_of(const Reader *reader, const SaNode *type)
{
    const SaNode *parameters = sa_node_get(type, "connect.parameters");
    const gint64 precision =
        MAX(sa_node_count(type, "precision"), sa_node_count(parameters, "connect.decimal.precision"));
    const gint64 scale = MAX(sa_node_count(type, "scale"), sa_node_count(parameters, "scale"));

    if (!sa_node_has(type, "connect.name", "org.apache.kafka.connect.data.Decimal") &&
        (!sa_node_has(type, "logicalType", "decimal") || precision < 1 || scale > precision ||
         !(sa_node_has(type, "type", "bytes") || sa_node_has(type, "type", "fixed"))))
        return NULL; /* Avro reads an invalid logical type as its base. */
    return sa_arena_printf(reader->contract->scratch, "decimal(%d,%d)",
                           (int)(precision < 1 ? 1000 : MIN(precision, 1000)), (int)CLAMP(scale, 0, 1000));
}

static const char *
debezium_labels(const Reader *reader, const SaNode *type)
{
    const char *allowed = sa_node_text(sa_node_get(type, "connect.parameters"), "allowed");
    const gboolean is_set = sa_node_has(type, "connect.name", "io.debezium.data.EnumSet");

    /* It escapes a comma within a label, and then only the string is certain. */
    if (!allowed || strchr(allowed, '\\') || (!is_set && !sa_node_has(type, "connect.name", "io.debezium.data.Enum")))
        return NULL;
    g_autoptr(GString) labels = g_string_new(is_set ? "set" : "enum");
    g_auto(GStrv) each = g_strsplit(allowed, ",", -1);
    for (char **label = each; *label; label++)
        sa_append_quoted(g_string_append_c(labels, label == each ? '(' : ','), *label, '\'');
    return *each ? sa_arena_text(reader->contract->scratch, g_string_append_c(labels, ')')->str) : NULL;
}

static const char *spell(const Reader *reader, const SaNode *type);

static const char *
spell_object(const Reader *reader, const SaNode *type)
{
    const char *base = sa_node_text(type, "type");
    const char *const annotated[] = {
        decimal_of(reader, type),
        debezium_labels(reader, type),
        meaning_of(sa_node_text(type, "connect.name"), base),
        meaning_of(sa_node_text(type, "logicalType"), base),
        meaning_of(sa_node_text(type, "connect.type"), base),
    };

    for (gsize i = 0; i < G_N_ELEMENTS(annotated); i++)
        if (annotated[i])
            return annotated[i];
    if (g_strcmp0(base, "enum") == 0)
        return sa_contract_enum(reader->contract, sa_node_get(type, "symbols"));
    if (g_strcmp0(base, "fixed") == 0)
        return sa_arena_printf(reader->contract->scratch, "binary(%" G_GINT64_FORMAT ")", sa_node_count(type, "size"));
    if (g_strcmp0(base, "array") == 0)
        return sa_contract_array(reader->contract, spell(reader, sa_node_get(type, "items")));
    return spell(reader, sa_node_get(type, "type"));
}

static const char *
spell_name(const Reader *reader, const SaNode *type)
{
    const int primitive = g_ascii_islower(*type->text) ? sa_word_find(primitives, type->text) : -1;
    gpointer named = g_hash_table_lookup(reader->named, type->text), spelt = NULL;

    if (primitive >= 0)
        return primitive_types[primitive];
    if (!named && !g_str_equal(type->text, "null"))
        sa_contract_unresolved(reader->contract, type->line, type->text);
    if (named && !g_hash_table_lookup_extended(reader->spelt, named, NULL, &spelt)) {
        spelt = (gpointer)spell_object(reader, named);
        g_hash_table_insert(reader->spelt, named, spelt);
    }
    return spelt;
}

/* NULL if it states nothing. */
static const char *
spell(const Reader *reader, const SaNode *type)
{
    const guint unresolved = reader->contract->input->unresolved->len;
    g_autoptr(GPtrArray) branches = NULL;

    if (!type || type->kind != SA_NODE_LIST)
        return !type                       ? NULL
               : type->kind == SA_NODE_MAP ? spell_object(reader, type)
               : type->text                ? spell_name(reader, type)
                                           : NULL;
    branches = g_ptr_array_new();
    SA_EACH_NODE(branch, type) {
        const char *spelt = spell(reader, branch);

        reader->contract->expansion += spelt ? strlen(spelt) / 64 : 0;
        if (spelt && reader->contract->expansion <= SA_EXPANSION_LIMIT)
            g_ptr_array_add(branches, (gpointer)spelt);
    }
    return branches->len && unresolved == reader->contract->input->unresolved->len
               ? sa_list_join(reader->contract->scratch, branches, SA_ALTERNATIVE)
               : NULL;
}

static const SaNode *
record_in(const Reader *reader, const SaNode *type)
{
    const SaNode *record = NULL;

    SA_EACH_NODE(branch, type && type->kind == SA_NODE_LIST ? type : NULL) {
        const SaNode *found = record_in(reader, branch);

        record = found ? found : record; /* The last may use those before it. */
    }
    if (type && type->text)
        type = g_hash_table_lookup(reader->named, type->text);
    return sa_node_get(type, "fields") ? type : record;
}

/* The row that a change event carries, or else the record itself. */
static const SaNode *
row_of(const Reader *reader, const SaNode *record)
{
    const SaNode *row = NULL;
    gboolean has_operation = FALSE;

    SA_EACH_NODE(field, sa_node_get(record, "fields")) {
        if (!row && (sa_node_has(field, "name", "before") || sa_node_has(field, "name", "after")))
            row = record_in(reader, sa_node_get(field, "type"));
        has_operation = has_operation || sa_node_has(field, "name", "op");
    }
    return row && (has_operation || sa_node_has(record, "name", "Envelope")) ? row : record;
}

/* Debezium calls every record Envelope, Value or Key, and ends the namespace with the table. */
static const char *
table_of(const Reader *reader, const SaNode *record)
{
    const char *name = sa_node_text(record, "name"), *namespace = sa_node_text(record, "namespace");
    g_autofree char *full = g_strconcat(namespace ? namespace : "", ".", name, NULL);
    g_auto(GStrv) parts = g_strsplit(full, ".", -1);
    const guint last = g_strv_length(parts) - 1;
    const gboolean is_generic =
        g_strv_contains((const char *const[]){ "Envelope", "Value", "Key", NULL }, parts[last]) && *parts[last - 1];

    return sa_arena_text(reader->contract->scratch, parts[last - is_generic]);
}

gboolean
sa_read_avro(SaContractReader *contract, const SaNode *root, GError **error)
{
    const Reader reader = { contract, sa_arena_map(contract->scratch, g_str_hash, g_str_equal),
                            sa_arena_map(contract->scratch, NULL, NULL) };

    const SaPlace start = sa_contract_place(contract, root->line);

    collect_names(&reader, root, "");
    const SaNode *record = record_in(&reader, root);
    if (!record) /* A file of shared enums describes no table. */
        return g_hash_table_size(reader.named) || sa_fail_at(error, start, "this is not an Avro record");
    if (!sa_node_text(record, "name"))
        return sa_fail_at(error, sa_contract_place(contract, record->line), "the record has no name");
    if (!sa_contract_use_given_table(contract))
        contract->table = table_of(&reader, record);
    SA_EACH_NODE(field, sa_node_get(row_of(&reader, record), "fields")) {
        const SaNode *name = sa_node_get(field, "name");

        if (!name || !name->text || !sa_node_get(field, "type"))
            return sa_fail_at(error, sa_contract_place(contract, field->line), "a field needs a name and a type");
        const char *type = spell(&reader, sa_node_get(field, "type"));
        if ((contract->expansion += type ? strlen(type) / 64 : 0) > SA_EXPANSION_LIMIT)
            return sa_fail_at(error, sa_contract_place(contract, field->line),
                              "named types expand past the limit of %d values", SA_EXPANSION_LIMIT);
        sa_contract_state(contract, name->line, name->text, type, TRUE);
    }
    return TRUE;
}
