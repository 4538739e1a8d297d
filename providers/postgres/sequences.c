/* Sequences: those in scope, and any other that numbers a column in scope. */
#include "reader.h"

static const char sequences_sql[] =
    "SELECT c.oid, nspname, relname, seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle,"
    " (c.tableoid, c.oid) IN ${extension_members}, owner.deptype, owner.refobjid, owner.refobjsubid"
    " FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid JOIN pg_namespace n ON n.oid = relnamespace"
    " LEFT JOIN LATERAL (SELECT * FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid"
    "  AND refclassid = c.tableoid AND deptype IN ('a', 'i') LIMIT 1) owner ON true"
    " WHERE relnamespace IN ${schemas} OR c.oid IN (SELECT refobjid FROM pg_depend JOIN pg_attrdef d"
    "  ON classid = 'pg_attrdef'::regclass AND objid = d.oid WHERE deptype = 'n' AND adrelid IN ${tables})";

enum {
    SEQUENCE_OID,
    SEQUENCE_SCHEMA,
    SEQUENCE_NAME,
    SEQUENCE_START,
    SEQUENCE_INCREMENT,
    SEQUENCE_MIN,
    SEQUENCE_MAX,
    SEQUENCE_CACHE,
    SEQUENCE_CYCLES,
    SEQUENCE_IS_OF_EXTENSION,
    SEQUENCE_OWNERSHIP, /* a for OWNED BY, i for an identity, or NULL. */
    SEQUENCE_OWNER_TABLE,
    SEQUENCE_OWNER_COLUMN,
};

static gint64
read_int64(const char *text)
{
    return g_ascii_strtoll(text, NULL, 10);
}

static void
on_sequence(const char *const *row, gpointer data)
{
    PgReader *reader = data;
    SaSequence *sequence = sa_catalog_add_sequence(reader->catalog, row[SEQUENCE_SCHEMA], row[SEQUENCE_NAME]);

    sequence->start = read_int64(row[SEQUENCE_START]);
    sequence->increment = read_int64(row[SEQUENCE_INCREMENT]);
    sequence->min = read_int64(row[SEQUENCE_MIN]);
    sequence->max = read_int64(row[SEQUENCE_MAX]);
    sequence->cache = read_int64(row[SEQUENCE_CACHE]);
    sequence->cycles = pg_true(row[SEQUENCE_CYCLES]);
    sequence->of_extension = pg_true(row[SEQUENCE_IS_OF_EXTENSION]);
    sequence->is_owned = row[SEQUENCE_OWNERSHIP] != NULL;
    pg_insert(reader->sequences, row[SEQUENCE_OID], sequence);

    /* Any other column finds its sequence through its default. */
    if (g_strcmp0(row[SEQUENCE_OWNERSHIP], "i") != 0)
        return;
    const PgRelation *owner = pg_lookup(reader->relations, row[SEQUENCE_OWNER_TABLE]);
    if (!owner || owner->partition)
        return;
    SaColumn *column = pg_find_column(owner, pg_oid(row[SEQUENCE_OWNER_COLUMN]));
    sa_catalog_column_extras(reader->catalog, column)->sequence = sequence;
}

gboolean
pg_read_sequences(PgReader *reader, GError **error)
{
    return pg_read(reader, sequences_sql, on_sequence, reader, error);
}
