/* Pairing schemas and tables: by map, by being the only one, or by name. */
#include "rules/pairing.h"

#define UNMAPPED "a map for it matches nothing"

typedef struct {
    const SaSchema *source, *target;
    gboolean is_tenant;
} SchemaPair;

typedef struct {
    SaPairing *pairing;
    SaAudit *audit;
    const SaDirectory *source, *target;
    gboolean one_catalog; /* Both sides are the same. */
    gboolean only_mapped; /* The other schemas are not meant. */
    GArray *schema_pairs;
    GHashTable *schemas_used, *targets_used; /* The schemas of each side that have a counterpart. */
    GHashTable *tables_used, *targets_taken; /* The same for tables. */
    GHashTable *table_maps;                  /* By source table: a list of SaMap. */
    GHashTable *map_targets;                 /* The tables that those name. */
    GHashTable *moved;                       /* Source tables that maps send out of their schema's counterparts. */
} Pairer;

static guint
hash_pair(gconstpointer data)
{
    const SaPair *pair = data;

    return g_direct_hash(pair->source) * 31 + (pair->is_tenant ? g_direct_hash(pair->target_schema) : 0);
}

static gboolean
equal_pairs(gconstpointer a, gconstpointer b)
{
    const SaPair *x = a, *y = b;

    return x->source == y->source && x->is_tenant == y->is_tenant &&
           (!x->is_tenant || x->target_schema == y->target_schema);
}

const SaPair *
sa_pair_beside(const SaPairing *pairing, const SaPair *pair, const SaTable *source)
{
    const SaPair *found = g_hash_table_lookup(
        pairing->by_source, &(SaPair){ source, .target_schema = pair->target_schema, pair->is_tenant });

    return found ? found : g_hash_table_lookup(pairing->by_source, &(SaPair){ .source = source });
}

static void
leave_out(const Pairer *pairer, const SaTable *table, const char *reason)
{
    if (table && !sa_audit_skips(pairer->audit, table))
        g_hash_table_insert(pairer->audit->left_out, (gpointer)table, (gpointer)reason);
}

static void
leave_out_ambiguous(Pairer *pairer, const SaSchema *schema)
{
    SA_EACH(const SaTable, table, schema->tables)
        leave_out(pairer, table, "its schema's name is ambiguous");
}

static void
add_pair(Pairer *pairer, SaPair like)
{
    SaPairing *pairing = pairer->pairing;

    if (like.source)
        g_hash_table_add(pairer->tables_used, (gpointer)like.source);
    if (like.target)
        g_hash_table_add(pairer->targets_taken, (gpointer)like.target);
    if (sa_audit_skips(pairer->audit, like.source) || sa_audit_skips(pairer->audit, like.target)) {
        leave_out(pairer, like.is_tenant ? NULL : like.source, NULL);
        leave_out(pairer, like.target, NULL);
        return;
    }
    SaPair *pair = sa_arena_make(pairer->audit->arena, SaPair, 1);
    *pair = like;
    g_ptr_array_add(pairing->pairs, pair);
    if (pair->source && pair->target) {
        sa_pair_columns(pairer->audit, pair);
        g_hash_table_add(pairing->by_source, pair);
        g_hash_table_insert(pairing->by_target, (gpointer)pair->target, pair);
    }
}

static void
add_lone(Pairer *pairer, SaPair like, gboolean may_be_hidden)
{
    if (may_be_hidden && !like.is_tenant)
        leave_out(pairer, like.source ? like.source : like.target, SA_HIDDEN);
    if (!may_be_hidden || !like.is_tenant)
        add_pair(pairer, like);
}

static void
add_schema_pair(Pairer *pairer, const SaSchema *source, const SaSchema *target, gboolean is_tenant)
{
    g_array_append_vals(pairer->schema_pairs, &(SchemaPair){ source, target, is_tenant }, 1);
    g_hash_table_add(pairer->schemas_used, (gpointer)source);
    g_hash_table_insert(pairer->targets_used, (gpointer)target, GINT_TO_POINTER(is_tenant));
    pairer->audit->result->tenants += is_tenant;
}

/* The schemas that one side of a map names. If there is none, that is a problem. */
static GPtrArray *
schemas_named(Pairer *pairer, const SaDirectory *directory, const SaPath *path, const SaSchema *but)
{
    GPtrArray *named = g_ptr_array_new();
    gpointer rival = NULL, one = path->wild[0] ? NULL : sa_index_find(directory->schema_index, path->parts[0], &rival);

    if (one && rival) {
        sa_audit_ambiguous(pairer->audit, path->parts[0], ((SaSchema *)one)->name, ((SaSchema *)rival)->name);
        leave_out_ambiguous(pairer, one);
        leave_out_ambiguous(pairer, rival);
    } else if (one)
        g_ptr_array_add(named, one);
    SA_EACH(SaSchema, schema, path->wild[0] ? directory->schemas : NULL)
        if (sa_path_part_matches(path, 0, schema->name) &&
            !(pairer->one_catalog && but && g_str_equal(schema->name, but->name)))
            g_ptr_array_add(named, schema);
    if (!named->len && !rival &&
        sa_audit_first_time(pairer->audit, g_strdup_printf("map %p %s", (void *)directory, path->parts[0])))
        sa_result_add_problem(pairer->audit->result,
                              "map: no schema that was read from the %s matches %s; a table is mapped as schema.table",
                              but ? "target" : "source", path->parts[0]);
    return named;
}

static void
apply_schema_map(Pairer *pairer, const SaMap *map)
{
    g_autoptr(GPtrArray) sources = schemas_named(pairer, pairer->source, map->from, NULL);
    const SaSchema *source = sources->len ? sources->pdata[0] : NULL;
    g_autoptr(GPtrArray) targets =
        schemas_named(pairer, pairer->target, map->to, source ? source : &(SaSchema){ .name = "" });

    pairer->only_mapped = pairer->only_mapped || map->to->wild[0] || pairer->one_catalog;
    SA_EACH(const SaSchema, target, targets) {
        if (source && sa_audit_first_time(pairer->audit, g_strdup_printf("pair %p %p", (void *)source, (void *)target)))
            add_schema_pair(pairer, source, target, map->to->wild[0]);
        SA_EACH(const SaTable, table, source ? NULL : target->tables)
            leave_out(pairer, table, UNMAPPED);
    }
    SA_EACH(const SaTable, table, source && !targets->len ? source->tables : NULL)
        leave_out(pairer, table, UNMAPPED);
}

static void
note_table_map(Pairer *pairer, const SaMap *map)
{
    const SaTable *table = NULL;
    const SaLookup found =
        sa_audit_find_table(pairer->audit, pairer->source->catalog, map->from->parts[0], map->from->parts[1], &table);
    GPtrArray *maps = g_hash_table_lookup(pairer->table_maps, table);

    if (found == SA_ABSENT)
        sa_result_add_problem(pairer->audit->result,
                              "map: the source has no table %s; write schema.table or schema.table.column",
                              sa_path_text(pairer->audit->arena, map->from->parts[0], map->from->parts[1], NULL));
    if (found != SA_FOUND)
        return;
    sa_list_add(pairer->audit->arena, &maps, (gpointer)map);
    g_hash_table_insert(pairer->table_maps, (gpointer)table, maps);
}

/* Those that hold a table to be judged, and that no map has paired. */
static GArray *
open_schemas(const Pairer *pairer, const SaDirectory *directory, GHashTable *used)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(SaName));

    SA_EACH(const SaSchema, schema, directory->schemas) {
        gboolean holds_tables = FALSE;

        SA_EACH(const SaTable, table, schema->tables)
            holds_tables = holds_tables || !sa_audit_skips(pairer->audit, table);
        if (holds_tables && !g_hash_table_contains(used, schema))
            g_array_append_vals(names, &(SaName){ schema->name, schema, NULL, FALSE }, 1);
    }
    return names;
}

static void
pair_other_schemas(Pairer *pairer)
{
    g_autoptr(GArray) ours = open_schemas(pairer, pairer->source, pairer->schemas_used);
    g_autoptr(GArray) theirs = open_schemas(pairer, pairer->target, pairer->targets_used);

    if (ours->len == 1 && theirs->len == 1 && !pairer->schema_pairs->len)
        g_array_index(ours, SaName, 0).match = g_array_index(theirs, SaName, 0).thing;
    else
        sa_match_names(pairer->audit, NULL, ours, theirs);
    for (guint i = 0; i < ours->len + theirs->len; i++) {
        const SaName *name =
            i < ours->len ? &g_array_index(ours, SaName, i) : &g_array_index(theirs, SaName, i - ours->len);

        g_assert(name->thing);
        if (name->match && i < ours->len)
            add_schema_pair(pairer, name->thing, name->match, FALSE);
        if (name->settled)
            leave_out_ambiguous(pairer, name->thing);
    }
    if (!pairer->schema_pairs->len && ours->len && theirs->len && !pairer->audit->job->maps)
        g_ptr_array_add(
            pairer->audit->result->notes,
            sa_arena_printf(
                pairer->audit->arena,
                "no schema of the source has a namesake in the target; pair them with a map, such as %s -> %s",
                g_array_index(ours, SaName, 0).name, g_array_index(theirs, SaName, 0).name));
}

/* Pairs a table as its maps for one schema of the target say. */
static void
follow_maps(Pairer *pairer, const SaTable *table, const SaSchema *schema, gboolean in_tenant)
{
    SaAudit *audit = pairer->audit;
    GPtrArray *pairs = NULL;

    SA_EACH(SaMap, map, g_hash_table_lookup(pairer->table_maps, table)) {
        SaPair like = { table, NULL, schema->name, in_tenant, NULL, NULL, NULL }, *pair = NULL;

        if (!sa_path_part_matches(map->to, 0, schema->name))
            continue;
        if (sa_audit_find_table(audit, pairer->target->catalog, schema->name, map->to->parts[1], &like.target) ==
            SA_UNSURE) {
            leave_out(pairer, table, SA_HIDDEN);
            like.target = NULL;
        }
        SA_EACH(SaPair, known, pairs)
            pair = known->target == like.target ? known : pair;
        if (!pair)
            sa_list_add(audit->arena, &pairs,
                        pair = sa_arena_own(audit->arena, g_memdup2(&like, sizeof(like)), g_free));
        if (map->from->length == 3)
            sa_list_add(audit->arena, (GPtrArray **)&pair->maps, map);
    }
    SA_EACH(const SaPair, pair, pairs)
        add_pair(pairer, *pair);
}

static gboolean
is_tenant(const Pairer *pairer, const SaSchema *schema)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(pairer->targets_used, schema));
}

static void
follow_moves(Pairer *pairer, const SaTable *table)
{
    const GPtrArray *maps = g_hash_table_lookup(pairer->table_maps, table);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

    SA_EACH(const SaMap, map, maps) {
        g_autoptr(GPtrArray) schemas =
            schemas_named(pairer, pairer->target, map->to, &(SaSchema){ .name = table->schema });

        SA_EACH(SaSchema, schema, schemas)
            if (g_hash_table_add(done, schema))
                follow_maps(pairer, table, schema, map->to->wild[0] || is_tenant(pairer, schema));
        if (!schemas->len)
            leave_out(pairer, table, UNMAPPED);
    }
    for (guint i = 0; i < pairer->schema_pairs->len; i++) {
        const SchemaPair *schemas = &g_array_index(pairer->schema_pairs, SchemaPair, i);

        if (schemas->source->name == table->schema && g_hash_table_contains(done, schemas->target))
            return;
    }
    g_hash_table_add(pairer->moved, (gpointer)table);
}

static gboolean
is_mapped_into(const Pairer *pairer, const SaTable *table, const SaSchema *schema)
{
    SA_EACH(const SaMap, map, g_hash_table_lookup(pairer->table_maps, table))
        if (sa_path_part_matches(map->to, 0, schema->name))
            return TRUE;
    return g_hash_table_contains(pairer->moved, table);
}

static void
pair_tables(Pairer *pairer, const SchemaPair *schemas)
{
    g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(SaName));
    g_autoptr(GArray) theirs = g_array_new(FALSE, FALSE, sizeof(SaName));
    const gboolean may_hide = sa_catalog_may_hide(pairer->target->catalog, schemas->target->name);

    SA_EACH(const SaTable, table, schemas->source->tables)
        g_array_append_vals(ours, &(SaName){ table->name, table, NULL, is_mapped_into(pairer, table, schemas->target) },
                            1);
    SA_EACH(const SaTable, table, schemas->target->tables)
        g_array_append_vals(
            theirs, &(SaName){ table->name, table, NULL, g_hash_table_contains(pairer->map_targets, table) }, 1);
    sa_match_names(pairer->audit, schemas->source->name, ours, theirs);
    for (guint i = 0; i < ours->len; i++) {
        const SaName *name = &g_array_index(ours, SaName, i);
        const SaPair like = { name->thing, name->match, schemas->target->name, .is_tenant = schemas->is_tenant };

        if (name->match)
            add_pair(pairer, like);
        else if (!name->settled)
            add_lone(pairer, like, may_hide);
    }
}

static void
add_lone_tables(Pairer *pairer)
{
    GHashTable *counterparts = sa_arena_map(pairer->audit->arena, NULL, NULL);

    for (guint i = 0; i < pairer->schema_pairs->len; i++) {
        SchemaPair *schemas = &g_array_index(pairer->schema_pairs, SchemaPair, i);

        g_hash_table_insert(counterparts, (gpointer)schemas->target, schemas);
    }
    SA_EACH(const SaSchema, schema, pairer->source->schemas)
        SA_EACH(const SaTable, table, g_hash_table_contains(pairer->schemas_used, schema) ? NULL : schema->tables) {
            if (g_hash_table_contains(pairer->tables_used, table) ||
                g_hash_table_contains(pairer->targets_taken, table))
                continue;
            if (!pairer->only_mapped)
                add_lone(pairer, (SaPair){ .source = table }, sa_catalog_may_hide(pairer->target->catalog, NULL));
            else if (!g_hash_table_contains(counterparts, schema))
                leave_out(pairer, table, NULL);
        }
    SA_EACH(const SaSchema, schema, pairer->target->schemas) {
        const SchemaPair *schemas = g_hash_table_lookup(counterparts, schema);
        const gboolean may_hide = sa_catalog_may_hide(pairer->source->catalog, schemas ? schemas->source->name : NULL);

        SA_EACH(const SaTable, table, schema->tables) {
            if (g_hash_table_contains(pairer->targets_taken, table) ||
                (!schemas && g_hash_table_contains(pairer->schemas_used, schema)))
                continue;
            if (schemas || !pairer->only_mapped)
                add_lone(pairer, (SaPair){ NULL, table, schema->name, .is_tenant = schemas && schemas->is_tenant },
                         may_hide);
            else
                leave_out(pairer, table, NULL);
        }
    }
}

SaPairing *
sa_pair_catalogs(SaAudit *audit, const SaCatalog *source, const SaCatalog *target)
{
    g_autoptr(SaArena) scratch = sa_arena_new();
    g_autoptr(GArray) schema_pairs = g_array_new(FALSE, FALSE, sizeof(SchemaPair));
    SaPairing *pairing = sa_arena_make(audit->arena, SaPairing, 1);
    Pairer pairer = { pairing,
                      audit,
                      sa_audit_directory(audit, source),
                      sa_audit_directory(audit, target),
                      g_str_equal(source->sha256, target->sha256),
                      .schema_pairs = schema_pairs };
    GHashTable **const sets[] = { &pairer.schemas_used,  &pairer.targets_used, &pairer.table_maps, &pairer.tables_used,
                                  &pairer.targets_taken, &pairer.moved,        &pairer.map_targets };

    for (gsize i = 0; i < G_N_ELEMENTS(sets); i++)
        *sets[i] = sa_arena_map(scratch, NULL, NULL);
    *pairing = (SaPairing){ audit,
                            source,
                            target,
                            sa_arena_list(audit->arena),
                            sa_arena_map(audit->arena, hash_pair, equal_pairs),
                            sa_arena_map(audit->arena, NULL, NULL) };
    SA_EACH(const SaMap, map, audit->job->maps)
        (map->from->length == 1 ? apply_schema_map : note_table_map)(&pairer, map);
    if (!pairer.only_mapped)
        pair_other_schemas(&pairer);
    SA_EACH(const SaTable, table, g_hash_table_size(pairer.table_maps) ? source->tables : NULL)
        if (g_hash_table_contains(pairer.table_maps, table))
            follow_moves(&pairer, table);
    SA_EACH(const SaPair, pair, pairing->pairs)
        g_hash_table_add(pairer.map_targets, (gpointer)pair->target);
    for (guint i = 0; i < schema_pairs->len; i++)
        pair_tables(&pairer, &g_array_index(schema_pairs, SchemaPair, i));
    add_lone_tables(&pairer);
    return pairing;
}
