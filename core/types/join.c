/* The smallest type that holds the values of two others. */
#include "types/lattice-private.h"

#include "types/charset.h"
#include "types/decimal.h"
#include "types/type.h"

const SaType *
sa_lattice_keep(SaLattice *lattice, SaType *type)
{
    g_autoptr(SaType) given = type;
    g_autofree char *key = type ? g_strdup_printf("%x %s", sa_type_scalar(type)->traits, type->neutral) : NULL;
    SaType *kept = key ? g_hash_table_lookup(lattice->types, key) : NULL;

    if (key && !kept) {
        kept = sa_arena_own(lattice->arena, g_steal_pointer(&given), (GDestroyNotify)sa_type_free);
        g_hash_table_insert(lattice->types, sa_arena_text(lattice->arena, key), kept);
    }
    return kept;
}

static SaType *
join_numbers(const SaType *a, const SaType *b, guint traits)
{
    if (a->base == SA_FLOAT || b->base == SA_FLOAT)
        return sa_type_new(traits, "%s",
                           a->base == b->base ? (MAX(a->bits, b->bits) == 32 ? "float32" : "float64") : "decimal");
    if (!a->max || !b->max)
        return sa_type_new(traits, "decimal");
    const int scale = MAX(a->scale, b->scale), widest = MAX(a->bits, b->bits);
    if (a->base == SA_INTEGER && b->base == SA_INTEGER && widest < 64) /* One is signed, or it would hold the other. */
        return sa_type_new(traits, "int%d", widest < 32 ? widest + 8 : 64);
    SaType *type = sa_type_new(traits, "decimal(%d,%d)",
                               MAX(sa_decimal_magnitude(a->max), sa_decimal_magnitude(b->max)) + scale, scale);
    return type ? type : sa_type_new(traits, "decimal");
}

static SaType *
join_strings(const SaType *a, const SaType *b, guint traits)
{
    const SaCharset *x = sa_charset_find(a->charset), *y = sa_charset_find(b->charset);
    const char *charset = sa_charset_contains(x, y) ? x->name : sa_charset_contains(y, x) ? y->name : "utf8";
    const char *padded = a->fixed && b->fixed ? "padded" : "";
    const int length = MAX(sa_string_characters(a), sa_string_characters(b));

    return length == SA_UNBOUNDED ? sa_type_new(traits, "string %s %s", padded, charset)
                                  : sa_type_new(traits, "string(%d) %s %s", length, padded, charset);
}

static SaType *
join_labels(const SaType *a, const SaType *b, guint traits)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();

    for (int side = 0; side < 2; side++)
        SA_EACH(char, label, side ? b->labels : a->labels)
            if (g_hash_table_add(seen, label))
                g_ptr_array_add(labels, label);
    return sa_type_new_labels(traits, MAX(a->base, b->base), labels);
}

/* Neither holds the other. */
static SaType *
join_apart(SaLattice *lattice, const SaType *a, const SaType *b, guint traits)
{
    g_assert(a && b);
    const int length = MAX(a->length, b->length), scale = MAX(a->scale, b->scale);

    if (!sa_lattice_same_kind(a, b) || a->zoned != b->zoned)
        return NULL;
    if (sa_type_is_number(a))
        return join_numbers(a, b, traits);
    switch (MAX(a->base, b->base)) {
    case SA_STRING:
        return join_strings(a, b, traits);
    case SA_BINARY:
    case SA_BITS:
        return sa_type_new(traits, "%s(%d)", a->base == SA_BITS ? "varbits" : "varbinary", length);
    case SA_TIMESTAMP:
        return sa_type_new(traits, "%s(%d)", a->zoned ? "timestamptz" : "timestamp", scale);
    case SA_DURATION:
    case SA_INTERVAL:
        return sa_type_new(traits, "%s(%d)", MAX(a->base, b->base) == SA_INTERVAL ? "interval" : "duration", scale);
    case SA_ENUM:
    case SA_SET:
        return join_labels(a, b, traits);
    case SA_ARRAY: {
        const SaType *element = sa_lattice_join(lattice, a->element, b->element);

        return element ? sa_type_new(traits, "%s[]", element->neutral) : NULL;
    }
    default:
        return NULL;
    }
}

const SaType *
sa_lattice_join(SaLattice *lattice, const SaType *a, const SaType *b)
{
    const guint traits = sa_type_scalar(a)->traits | sa_type_scalar(b)->traits;
    const SaType *wider = a == b || sa_verdict_is_safe(sa_lattice_judge(lattice, b, a)) ? a
                          : sa_verdict_is_safe(sa_lattice_judge(lattice, a, b))         ? b
                                                                                        : NULL;

    if (wider && (sa_type_scalar(wider)->traits == traits || !sa_lattice_same_kind(a, b)))
        return wider;
    return sa_lattice_keep(lattice,
                           wider ? sa_type_new(traits, "%s", wider->neutral) : join_apart(lattice, a, b, traits));
}
