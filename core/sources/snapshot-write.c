/* Any change to these bytes is a new format: a snapshot is checked by writing it again. */
#include "sources/snapshot.h"

#include "base/hash.h"
#include "base/origin.h"
#include "model/result.h"
#include "model/type.h"

typedef struct {
    SaJson json;
    SaHash hash;         /* Of the schema alone: no server, and no name of a constraint, which servers make up. */
    GHashTable *numbers; /* By type: its place in the list, as text. */
} Writer;

static void
put_text(Writer *writer, const char *key, const char *text)
{
    sa_hash_add_text(&writer->hash, text);
    if (text)
        sa_json_text(&writer->json, key, text);
}

static void
put_flags(Writer *writer, const char *key, guint flags, const char *const *names)
{
    sa_hash_add_number(&writer->hash, flags);
    if (flags)
        sa_json_mask(&writer->json, key, flags, names);
}

static void
open_list(Writer *writer, const char *key, const GPtrArray *list)
{
    sa_hash_add_number(&writer->hash, list->len);
    sa_json_open(&writer->json, key, '[', FALSE);
}

static void
put_type(Writer *writer, const SaType *type)
{
    g_hash_table_insert(writer->numbers, (gpointer)type, g_strdup_printf("%u", g_hash_table_size(writer->numbers)));
    sa_json_open(&writer->json, NULL, '{', TRUE);
    put_text(writer, "native", type->native);
    put_text(writer, "neutral", type->neutral);
    put_text(writer, "alias", type->alias);
    put_flags(writer, "traits", sa_type_scalar(type)->traits, sa_trait_names);
    sa_json_close(&writer->json, '}');
}

static void
put_column(Writer *writer, const SaColumn *column)
{
    const char *number = g_hash_table_lookup(writer->numbers, column->type);

    sa_json_open(&writer->json, NULL, '{', TRUE);
    put_text(writer, "name", column->name);
    sa_hash_add_text(&writer->hash, number);
    sa_json_raw(&writer->json, "type", number);
    put_text(writer, "collation", column->collation);
    put_flags(writer, "flags", column->flags, sa_column_flag_names);
    sa_json_close(&writer->json, '}');
}

static void
put_constraint(Writer *writer, const SaConstraint *constraint)
{
    sa_json_open(&writer->json, NULL, '{', TRUE);
    put_text(writer, "kind", sa_constraint_kind_names[constraint->kind]);
    sa_json_text(&writer->json, "name", constraint->name);
    put_flags(writer, "flags", constraint->flags, sa_constraint_flag_names);
    put_text(writer, "expression", constraint->expression);
    put_text(writer, "predicate", constraint->predicate);
    put_text(writer, "parent_schema", constraint->parent_schema);
    put_text(writer, "parent_table", constraint->parent_table);
    open_list(writer, "parts", constraint->parts);
    SA_EACH(const SaPart, part, constraint->parts) {
        sa_json_open(&writer->json, NULL, '{', TRUE);
        put_text(writer, "column", part->column->name);
        put_text(writer, "references", part->references);
        put_flags(writer, "comparison", part->comparison, sa_column_flag_names);
        sa_hash_add_number(&writer->hash, part->prefix);
        if (part->prefix)
            sa_json_count(&writer->json, "prefix", part->prefix);
        sa_json_close(&writer->json, '}');
    }
    sa_json_close(&writer->json, ']');
    sa_json_close(&writer->json, '}');
}

static void
put_table(Writer *writer, const SaTable *table)
{
    sa_json_open(&writer->json, NULL, '{', TRUE);
    put_text(writer, "schema", table->schema);
    put_text(writer, "name", table->name);
    put_flags(writer, "flags", table->flags, sa_table_flag_names);
    put_text(writer, "unreadable", table->unreadable);
    open_list(writer, "columns", table->columns);
    SA_EACH(const SaColumn, column, table->columns)
        put_column(writer, column);
    sa_json_close(&writer->json, ']');
    open_list(writer, "constraints", table->constraints);
    SA_EACH(const SaConstraint, constraint, table->constraints)
        put_constraint(writer, constraint);
    sa_json_close(&writer->json, ']');
    sa_json_close(&writer->json, '}');
}

static void
put_scope(Writer *writer, const SaCatalog *catalog)
{
    open_list(writer, "schemas", catalog->schemas);
    SA_EACH(const char, schema, catalog->schemas)
        put_text(writer, NULL, schema);
    sa_json_close(&writer->json, ']');
    open_list(writer, "gaps", catalog->gaps);
    SA_EACH(const SaGap, gap, catalog->gaps) {
        sa_json_open(&writer->json, NULL, '{', TRUE);
        put_text(writer, "schema", gap->schema);
        put_text(writer, "reason", gap->reason);
        sa_json_close(&writer->json, '}');
    }
    sa_json_close(&writer->json, ']');
}

void
sa_snapshot_seal(SaCatalog *catalog)
{
    GString *text = g_string_sized_new((gsize)catalog->n_columns * 64);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Writer writer = { { .out = &(SaOut){ .text = text } }, .numbers = numbers };
    char seal[SA_SHA256_TEXT];

    sa_hash_start(&writer.hash);
    sa_json_open(&writer.json, NULL, '{', FALSE);
    sa_json_count(&writer.json, "format", SA_FORMAT);
    sa_json_origin(&writer.json, catalog);
    put_scope(&writer, catalog);
    open_list(&writer, "column_types", catalog->types); /* Named so that it precedes tables even if keys are sorted. */
    SA_EACH(const SaType, type, catalog->types)
        put_type(&writer, type);
    sa_json_close(&writer.json, ']');
    open_list(&writer, "tables", catalog->tables);
    SA_EACH(const SaTable, table, catalog->tables)
        put_table(&writer, table);
    sa_json_close(&writer.json, ']');
    sa_hash_finish(&writer.hash, catalog->sha256, sizeof(catalog->sha256));
    sa_json_text(&writer.json, "catalog_sha256", catalog->sha256);

    sa_hash_start(&writer.hash);
    sa_hash_add(&writer.hash, text->str, text->len);
    SaHash whole = writer.hash;
    const gsize sealed = text->len;
    sa_hash_finish(&writer.hash, seal, sizeof(seal));
    g_string_append_printf(text, SA_SEAL_START "%s" SA_SEAL_END, seal);
    sa_hash_add(&whole, text->str + sealed, text->len - sealed);
    sa_hash_finish(&whole, catalog->snapshot_sha256, sizeof(catalog->snapshot_sha256));
    catalog->snapshot = g_string_free_to_bytes(text);
}
