/* Any change to these bytes is a new format: a snapshot is checked by writing it again. */
#include "catalog/snapshot.h"

#include "base/hash.h"
#include "catalog/origin.h"
#include "types/type.h"

typedef struct {
    SaJson json;
    SaHash hash;  /* Of the text that depends on the schema alone. */
    gsize hashed; /* How much of the text has been added to that, or passed over. */
} Writer;

/* Adds the text since the last call to the hash, or else passes over it. */
static void
catch_up(Writer *writer, gboolean counts)
{
    const GString *text = writer->json.out->text;

    sa_hash_add(&writer->hash, text->str + writer->hashed, counts ? text->len - writer->hashed : 0);
    writer->hashed = text->len;
}

static void
put_text(Writer *writer, const char *key, const char *text)
{
    if (text)
        sa_json_text(&writer->json, key, text);
}

static void
put_flags(Writer *writer, const char *key, guint flags, const char *const *names)
{
    if (flags)
        sa_json_mask(&writer->json, key, flags, names);
}

static void
put_type(Writer *writer, const SaType *type)
{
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
    sa_json_open(&writer->json, NULL, '{', TRUE);
    put_text(writer, "name", column->name);
    sa_json_count(&writer->json, "type", column->type->number - 1);
    put_text(writer, "collation", column->collation);
    put_flags(writer, "flags", column->flags, sa_column_flag_names);
    sa_json_close(&writer->json, '}');
}

static void
put_constraint(Writer *writer, const SaConstraint *constraint)
{
    sa_json_open(&writer->json, NULL, '{', TRUE);
    put_text(writer, "kind", sa_constraint_kind_names[constraint->kind]);
    catch_up(writer, TRUE);
    put_text(writer, "name", constraint->name);
    catch_up(writer, FALSE); /* Servers make up names, by the order of creation. */
    put_flags(writer, "flags", constraint->flags, sa_constraint_flag_names);
    put_text(writer, "expression", constraint->expression);
    put_text(writer, "predicate", constraint->predicate);
    put_text(writer, "parent_schema", constraint->parent_schema);
    put_text(writer, "parent_table", constraint->parent_table);
    sa_json_open(&writer->json, "parts", '[', FALSE);
    SA_EACH(const SaPart, part, constraint->parts) {
        sa_json_open(&writer->json, NULL, '{', TRUE);
        put_text(writer, "column", part->column->name);
        put_text(writer, "references", part->references);
        put_flags(writer, "comparison", part->comparison, sa_column_flag_names);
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
    sa_json_open(&writer->json, "columns", '[', FALSE);
    SA_EACH(const SaColumn, column, table->columns)
        put_column(writer, column);
    sa_json_close(&writer->json, ']');
    sa_json_open(&writer->json, "constraints", '[', FALSE);
    SA_EACH(const SaConstraint, constraint, table->constraints)
        put_constraint(writer, constraint);
    sa_json_close(&writer->json, ']');
    sa_json_close(&writer->json, '}');
}

static void
put_scope(Writer *writer, const SaCatalog *catalog)
{
    sa_json_open(&writer->json, "schemas", '[', FALSE);
    SA_EACH(const char, schema, catalog->schemas)
        put_text(writer, NULL, schema);
    sa_json_close(&writer->json, ']');
    sa_json_open(&writer->json, "gaps", '[', FALSE);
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
    Writer writer = { .json.out = &(SaOut){ .text = text } };
    char seal[SA_SHA256_TEXT];

    sa_hash_start(&writer.hash);
    sa_json_open(&writer.json, NULL, '{', FALSE);
    sa_json_count(&writer.json, "format", SA_SNAPSHOT_FORMAT);
    sa_json_origin(&writer.json, catalog);
    catch_up(&writer, FALSE);
    put_scope(&writer, catalog);
    sa_json_open(&writer.json, "column_types", '[',
                 FALSE); /* Named so that it precedes tables even if keys are sorted. */
    SA_EACH(const SaType, type, catalog->types)
        put_type(&writer, type);
    sa_json_close(&writer.json, ']');
    sa_json_open(&writer.json, "tables", '[', FALSE);
    SA_EACH(const SaTable, table, catalog->tables)
        put_table(&writer, table);
    sa_json_close(&writer.json, ']');
    catch_up(&writer, TRUE);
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
