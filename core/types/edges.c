/* Reviewed edges: the [coercion] sections that forgive some causes of some verdicts. */
#include "types/lattice-private.h"

#include "types/type.h"

/* Under these causes a value is refused or cut, not rounded, so no edge can accept that for good. */
#define CAUSES_OF_BETS (1U << SA_CAUSE_RANGE | 1U << SA_CAUSE_LENGTH | 1U << SA_CAUSE_CHARSET | 1U << SA_CAUSE_LABELS)

typedef struct {
    GPtrArray *edges;     /* Those that match the types. */
    GHashTable *verdicts; /* By the names of those that applied. */
} Review;

static gboolean
names_type(const SaTypeName *name, const SaType *type)
{
    if (name->engine && (!type->dialect || !g_str_equal(name->engine, type->dialect->engine)))
        return FALSE;
    return sa_type_is_named(type, name->spelling, name->engine != NULL, TRUE);
}

static Review *
find_review(SaLattice *lattice, const SaVerdict *verdict)
{
    Review *review = g_hash_table_lookup(lattice->reviews, verdict);

    if (review)
        return review;
    review = sa_arena_make(lattice->arena, Review, 1);
    *review = (Review){ sa_arena_list(lattice->arena), sa_arena_map(lattice->arena, g_str_hash, g_str_equal) };
    SA_EACH(SaEdge, edge, lattice->edges)
        if (edge->allow & verdict->causes && names_type(&edge->from, verdict->from) &&
            names_type(&edge->to, verdict->to))
            g_ptr_array_add(review->edges, edge);
    g_hash_table_insert(lattice->reviews, (gpointer)verdict, review);
    return review;
}

const GPtrArray *
sa_lattice_edges_for(SaLattice *lattice, const SaVerdict *verdict)
{
    return find_review(lattice, verdict)->edges;
}

static gboolean
in_scope(const SaEdge *edge, const SaScope *scope)
{
    if (!scope)
        return !edge->only && !edge->columns;
    return (!edge->only || edge->only & scope->roles) &&
           (!edge->columns || sa_patterns_match(edge->columns, scope->schema, scope->table, scope->column, NULL));
}

static SaVerdict *
forgive(SaLattice *lattice, const SaVerdict *strict, guint forgiven, const char *names)
{
    SaVerdict *verdict = sa_arena_make(lattice->arena, SaVerdict, 1);

    *verdict = (SaVerdict){ strict->from, strict->to, SA_WIDENING, .losses = sa_arena_list(lattice->arena),
                            .edge = sa_arena_text(lattice->arena, names) };
    verdict->strict = strict;
    verdict->bets = sa_arena_list(lattice->arena);
    SA_EACH(SaLoss, loss, strict->losses) {
        if (!(loss->cause & forgiven))
            g_ptr_array_add(verdict->losses, loss);
        else if (loss->cause & CAUSES_OF_BETS)
            g_ptr_array_add(verdict->bets, loss);
    }
    sa_verdict_conclude(lattice, verdict);
    return verdict;
}

const SaVerdict *
sa_lattice_review(SaLattice *lattice, const SaVerdict *verdict, const SaScope *scope)
{
    if (!verdict->causes || !lattice->edges->len)
        return verdict;
    Review *review = find_review(lattice, verdict);
    g_autoptr(GString) names = NULL;
    guint forgiven = 0;

    SA_EACH(SaEdge, edge, review->edges)
        if (edge->allow & verdict->causes & ~forgiven && in_scope(edge, scope)) {
            forgiven |= edge->allow;
            names = g_string_append(names ? g_string_append(names, ", ") : g_string_new(NULL), edge->section.name);
            g_hash_table_add(lattice->used, edge);
        }
    if (!names)
        return verdict;
    SaVerdict *reviewed = g_hash_table_lookup(review->verdicts, names->str);
    if (!reviewed) {
        reviewed = forgive(lattice, verdict, forgiven, names->str);
        g_hash_table_insert(review->verdicts, (gpointer)reviewed->edge, reviewed);
    }
    return reviewed;
}

gboolean
sa_lattice_used(const SaLattice *lattice, const SaEdge *edge)
{
    return g_hash_table_contains(lattice->used, edge);
}
