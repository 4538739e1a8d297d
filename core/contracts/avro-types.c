#include "contracts/avro-types.h"

#include "base/quoting.h"
#include "base/text.h"

#include <string.h>

enum {
    MOST_DIGITS = 1000, /* Of a neutral decimal. */
};

static const struct {
    const char *name;
    const char *annotates; /* The Avro type that it is valid on; NULL for any. */
    const char *neutral;
} annotations[] = {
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
    { "io.debezium.data.geometry.Geometry", NULL, "geometry" },
    { "io.debezium.data.geometry.Geography", NULL, "geography" },
    { "io.debezium.data.FloatVector", NULL, "vector" },
    { "io.debezium.data.DoubleVector", NULL, "vector" },
    { "io.debezium.data.Bits", NULL, "varbits" },
    { "io.debezium.data.VariableScaleDecimal", NULL, "decimal" },
    { "org.apache.kafka.connect.data.Date", NULL, "date" },
    { "org.apache.kafka.connect.data.Time", NULL, "time(3)" },
    { "org.apache.kafka.connect.data.Timestamp", NULL, "timestamp(3) | timestamptz(3)" },
    { "int8", "int", "int8" }, /* From connect.type. */
    { "int16", "int", "int16" },
};

static const SaContractType primitives[] = {
    { "boolean", "boolean" }, { "int", "int32" },    { "long", "int64" },    { "float", "float32" },
    { "double", "float64" },  { "bytes", "binary" }, { "string", "string" }, { "record", "json" },
    { "error", "json" },      { "map", "json" },     { NULL, NULL },
};

/* What the annotation under a key, such as logicalType, means. NULL if it means nothing here. */
static const char *
spell_annotation(const SaNode *type, const char *key)
{
    const char *name = sa_node_text(type, key);

    if (name == NULL)
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(annotations); i++) {
        if (!g_str_equal(annotations[i].name, name))
            continue;
        if (annotations[i].annotates == NULL || sa_node_has(type, "type", annotations[i].annotates))
            return annotations[i].neutral;
    }
    return NULL;
}

/* The larger of a count in the type itself and one in Kafka Connect's parameters; -1 if neither is there. */
static gint64
stated_count(const SaNode *type, const char *key, const char *connect_key)
{
    const gint64 in_type = sa_node_count(type, key);
    const gint64 in_parameters = sa_node_count(sa_node_get(type, "connect.parameters"), connect_key);

    return MAX(in_type, in_parameters);
}

/* Avro reads an invalid logical type as the type that it annotates. */
static gboolean
is_valid_decimal(const SaNode *type, gint64 precision, gint64 scale)
{
    if (sa_node_has(type, "connect.name", "org.apache.kafka.connect.data.Decimal"))
        return TRUE;
    if (!sa_node_has(type, "logicalType", "decimal"))
        return FALSE;
    if (precision < 1 || scale > precision)
        return FALSE;
    return sa_node_has(type, "type", "bytes") || sa_node_has(type, "type", "fixed");
}

static const char *
spell_decimal(const SaAvro *reader, const SaNode *type)
{
    gint64 precision = stated_count(type, "precision", "connect.decimal.precision");
    const gint64 scale = stated_count(type, "scale", "scale");

    if (!is_valid_decimal(type, precision, scale))
        return NULL;
    if (precision < 1 || precision > MOST_DIGITS)
        precision = MOST_DIGITS;
    return sa_arena_printf(reader->contract->scratch, "decimal(%d,%d)", (int)precision,
                           (int)CLAMP(scale, 0, MOST_DIGITS));
}

static const char *
spell_debezium_labels(const SaAvro *reader, const SaNode *type)
{
    const char *allowed = sa_node_text(sa_node_get(type, "connect.parameters"), "allowed");

    if (allowed == NULL || *allowed == '\0')
        return NULL;
    if (strchr(allowed, '\\') != NULL) /* It escapes a comma within a label, and then only the string is certain. */
        return NULL;

    const gboolean is_set = sa_node_has(type, "connect.name", "io.debezium.data.EnumSet");
    if (!is_set && !sa_node_has(type, "connect.name", "io.debezium.data.Enum"))
        return NULL;

    g_autoptr(GString) list = g_string_new(NULL);
    g_auto(GStrv) labels = g_strsplit(allowed, ",", -1);
    for (char **label = labels; *label != NULL; label++) {
        if (list->len > 0)
            g_string_append_c(list, ',');
        sa_append_quoted(list, *label, '\'');
    }
    return sa_arena_printf(reader->contract->scratch, "%s(%s)", is_set ? "set" : "enum", list->str);
}

static const char *
spell_annotated(const SaAvro *reader, const SaNode *type)
{
    const char *spelling = spell_decimal(reader, type);

    if (spelling == NULL)
        spelling = spell_debezium_labels(reader, type);
    if (spelling == NULL)
        spelling = spell_annotation(type, "connect.name");
    if (spelling == NULL)
        spelling = spell_annotation(type, "logicalType");
    if (spelling == NULL)
        spelling = spell_annotation(type, "connect.type");
    return spelling;
}

static const char *
spell_object(const SaAvro *reader, const SaNode *type)
{
    const char *annotated = spell_annotated(reader, type);

    if (annotated != NULL)
        return annotated;
    if (sa_node_has(type, "type", "enum"))
        return sa_contract_enum(reader->contract, sa_node_get(type, "symbols"));
    if (sa_node_has(type, "type", "fixed"))
        return sa_arena_printf(reader->contract->scratch, "binary(%" G_GINT64_FORMAT ")", sa_node_count(type, "size"));
    if (sa_node_has(type, "type", "array"))
        return sa_contract_array(reader->contract, sa_avro_type(reader, sa_node_get(type, "items")));
    return sa_avro_type(reader, sa_node_get(type, "type"));
}

static const char *
spell_name(const SaAvro *reader, const SaNode *name)
{
    const char *primitive = sa_contract_find_type(primitives, name->text);

    if (primitive != NULL && g_ascii_islower(*name->text)) /* A user's type may be called Long or Error. */
        return primitive;

    gpointer definition = g_hash_table_lookup(reader->named, name->text);
    if (definition == NULL) {
        if (!g_str_equal(name->text, "null"))
            sa_contract_unresolved(reader->contract, name->line, name->text);
        return NULL;
    }
    if (!g_hash_table_contains(reader->spellings, definition))
        g_hash_table_insert(reader->spellings, definition, (gpointer)spell_object(reader, definition));
    return g_hash_table_lookup(reader->spellings, definition);
}

/* A union with a branch that leads nowhere states nothing, since that branch might read any column. */
static const char *
spell_union(const SaAvro *reader, const SaNode *branches)
{
    const GPtrArray *unresolved = reader->contract->input->unresolved;
    const guint unresolved_before = unresolved->len;
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();

    SA_EACH_NODE(branch, branches) {
        const char *spelling = sa_avro_type(reader, branch);

        if (spelling == NULL)
            continue;
        if (sa_contract_expand(reader->contract, strlen(spelling) / SA_AVRO_BYTES_PER_VALUE))
            g_ptr_array_add(spellings, (gpointer)spelling);
    }
    if (spellings->len == 0 || unresolved->len > unresolved_before)
        return NULL;
    return sa_list_join(reader->contract->scratch, spellings, SA_ALTERNATIVE);
}

const char *
sa_avro_type(const SaAvro *reader, const SaNode *type)
{
    if (type == NULL)
        return NULL;
    if (type->kind == SA_NODE_LIST)
        return spell_union(reader, type);
    if (type->kind == SA_NODE_MAP)
        return spell_object(reader, type);
    if (type->text == NULL)
        return NULL;
    return spell_name(reader, type);
}
