/* Verdicts: made once for each pair of types, with a suggestion and advice where they are not safe. */
#include "types/lattice-private.h"

#include "base/hash.h"
#include "base/text.h"
#include "types/type.h"

static guint
hash_pair(gconstpointer data)
{
    const SaVerdict *verdict = data;

    return g_direct_hash(verdict->from) * 2654435761U + g_direct_hash(verdict->to);
}

static gboolean
equal_pairs(gconstpointer a, gconstpointer b)
{
    const SaVerdict *x = a, *y = b;

    return x->from == y->from && x->to == y->to;
}

static int
compare_edges(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(SaEdge *const *)a)->section.name, (*(SaEdge *const *)b)->section.name);
}

static void
hash_edge(SaHash *hash, const SaEdge *edge)
{
    const char *const texts[] = { edge->section.name, edge->from.text, edge->to.text, edge->reason, edge->reviewed_by };

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        sa_hash_add_text(hash, texts[i]);
    sa_hash_add_number(hash, edge->allow);
    sa_hash_add_number(hash, edge->only);
    SA_EACH(const SaPath, path, edge->column_paths)
        sa_hash_add_text(hash, path->text);
    sa_hash_add_text(hash, NULL);
}

SaLattice *
sa_lattice_new(SaArena *arena, const GPtrArray *edges)
{
    SaLattice *lattice = sa_arena_make(arena, SaLattice, 1);
    GPtrArray *sorted = sa_arena_list(arena);
    SaHash hash;

    SA_EACH(SaEdge, edge, edges)
        g_ptr_array_add(sorted, edge);
    g_ptr_array_sort(sorted, compare_edges);
    lattice->arena = arena;
    lattice->edges = sorted;
    lattice->verdicts = sa_arena_map(arena, hash_pair, equal_pairs);
    lattice->reviews = sa_arena_map(arena, NULL, NULL);
    lattice->used = sa_arena_map(arena, NULL, NULL);
    lattice->types = sa_arena_map(arena, g_str_hash, g_str_equal);
    sa_hash_start(&hash);
    sa_hash_add_text(&hash, "schemaudit lattice");
    sa_hash_add_number(&hash, SA_LATTICE_VERSION);
    SA_EACH(const SaEdge, edge, sorted)
        hash_edge(&hash, edge);
    sa_hash_finish(&hash, lattice->fingerprint, sizeof(lattice->fingerprint));
    return lattice;
}

const char *
sa_lattice_fingerprint(const SaLattice *lattice)
{
    return lattice->fingerprint;
}

static gboolean
fits(const SaType *from, const SaType *to)
{
    g_autoptr(SaArena) arena = sa_arena_new();
    SaInquiry inquiry = { arena, sa_arena_list(arena) };

    return sa_inquire(&inquiry, from, to) == SA_WIDENING &&
           !(inquiry.losses->len && ((const SaLoss *)inquiry.losses->pdata[0])->cause);
}

/* The provider's first proposal that is safe; among those, one of the kind that the target has now. */
static const char *
suggest(SaLattice *lattice, const SaType *from, const SaType *to)
{
    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(g_free);
    const char *best = NULL;

    if (!to->dialect)
        return from->neutral;
    if (to->dialect->propose_types)
        to->dialect->propose_types(from, to->dialect, proposals);
    SA_EACH(const char, spelling, proposals) {
        g_autoptr(SaType) type = sa_type_read(spelling, to->dialect);

        if (!type || !fits(from, type))
            continue;
        if (sa_lattice_same_kind(type, to))
            return sa_arena_text(lattice->arena, spelling);
        best = best ? best : spelling;
    }
    return sa_arena_text(lattice->arena, best);
}

static const char *
advise(SaLattice *lattice, const SaVerdict *verdict)
{
    const char *from = sa_shorten(lattice->arena, verdict->from->native);
    const char *to = sa_shorten(lattice->arena, verdict->to->native);
    const SaDialect *dialect = verdict->to->dialect;
    g_autoptr(GString) text = g_string_new(NULL);

    if (verdict->outcome == SA_UNDECIDED) {
        gboolean modelled = sa_type_scalar(verdict->from)->base && sa_type_scalar(verdict->to)->base;

        return sa_arena_printf(lattice->arena, "%s -> %s cannot be judged: %s. Check it by hand, then waive it.", from,
                               to,
                               modelled ? "a ? in a label may stand for another character" : "a type is not modelled");
    }
    g_autofree char *effects = sa_mask_text(verdict->causes, sa_cause_effects, " and ");
    g_string_printf(text, "%s -> %s %s", from, to, effects);
    if (verdict->witness)
        g_string_append_printf(
            text, " (e.g. %s)",
            sa_witness_text(lattice->arena, verdict->from, sa_shorten(lattice->arena, verdict->witness)));
    if (verdict->suggestion)
        g_string_append_printf(text, ". Use %s.", sa_shorten(lattice->arena, verdict->suggestion));
    else if (dialect->propose_types)
        g_string_append_printf(text, ". No %s type holds every value: convert or limit the data.", dialect->engine);
    else
        g_string_append(text, ". Use a type that holds every value.");
    return sa_arena_text(lattice->arena, text->str);
}

void
sa_verdict_conclude(SaLattice *lattice, SaVerdict *verdict)
{
    SaHash hash;

    sa_hash_start(&hash);
    sa_hash_add_text(&hash, verdict->from->neutral);
    sa_hash_add_text(&hash, verdict->to->neutral);
    sa_hash_finish(&hash, verdict->digest, sizeof(verdict->digest));
    verdict->causes = verdict->outcome == SA_INCOMPATIBLE ? 1U << SA_CAUSE_KIND : 0;
    SA_EACH(const SaLoss, loss, verdict->losses) {
        if (loss->cause && !verdict->causes) {
            verdict->outcome = SA_LOSSY;
            verdict->witness = loss->witness;
        }
        verdict->causes |= loss->cause;
        verdict->caveats |= verdict->causes ? 0 : loss->caveat;
    }
    if (verdict->causes) {
        verdict->cause_text = sa_arena_take(lattice->arena, sa_mask_text(verdict->causes, sa_cause_names, ", "));
        verdict->suggestion = suggest(lattice, verdict->from, verdict->to);
    }
    if (!sa_verdict_is_safe(verdict))
        verdict->advice = advise(lattice, verdict);
}

const SaVerdict *
sa_lattice_judge(SaLattice *lattice, const SaType *from, const SaType *to)
{
    SaVerdict pair;

    pair.from = from;
    pair.to = to;
    SaVerdict *verdict = g_hash_table_lookup(lattice->verdicts, &pair);
    if (verdict)
        return verdict;
    SaInquiry inquiry = { lattice->arena, sa_arena_list(lattice->arena) };
    verdict = sa_arena_make(lattice->arena, SaVerdict, 1);
    *verdict = (SaVerdict){ from, to, sa_inquire(&inquiry, from, to), .losses = inquiry.losses };
    sa_verdict_conclude(lattice, verdict);
    if (verdict->outcome == SA_WIDENING && fits(to, from))
        verdict->outcome = SA_EQUAL;
    g_hash_table_add(lattice->verdicts, verdict);
    return verdict;
}
