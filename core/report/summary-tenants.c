/* A fleet's findings: one line for all the tenants that differ in the same way. */
#include "report/summary.h"

enum {
    MOST_NAMED = 3,
};

typedef struct {
    const char *schema;
    GPtrArray *findings; /* Worst first. */
    GArray *differences; /* For each, a number that like findings in other tenants share. */
    GPtrArray *alike;    /* For the first of its way: the names of all that differ so. */
    gboolean has_news;
} Tenant;

static guint
hash_difference(gconstpointer data)
{
    const SaFinding *finding = data;

    return finding->rule + g_str_hash(finding->table) * 31 + (finding->column ? g_str_hash(finding->column) : 0);
}

static gboolean
differ_alike(gconstpointer a, gconstpointer b)
{
    const SaFinding *x = a, *y = b;

    return x->rule == y->rule && g_str_equal(x->table, y->table) && g_strcmp0(x->column, y->column) == 0 &&
           g_strcmp0(x->cause, y->cause) == 0 && g_strcmp0(x->expected, y->expected) == 0 &&
           g_strcmp0(x->actual, y->actual) == 0;
}

/* counts gets how many findings each number stands for. */
static GPtrArray *
gather_tenants(SaArena *arena, const GPtrArray *findings, GArray *counts)
{
    GHashTable *by_schema = sa_arena_map(arena, g_str_hash, g_str_equal);
    GHashTable *numbers = sa_arena_map(arena, hash_difference, differ_alike);
    GPtrArray *tenants = sa_arena_list(arena);

    SA_EACH(SaFinding, finding, findings) {
        Tenant *tenant = g_hash_table_lookup(by_schema, finding->target_schema);
        gpointer number = NULL;

        if (!tenant) {
            tenant = sa_arena_make(arena, Tenant, 1);
            *tenant = (Tenant){ finding->target_schema, sa_arena_list(arena),
                                .differences = sa_arena_own(arena, g_array_new(FALSE, FALSE, sizeof(guint)),
                                                            (GDestroyNotify)g_array_unref) };
            g_hash_table_insert(by_schema, (gpointer)tenant->schema, tenant);
            g_ptr_array_add(tenants, tenant);
        }
        if (!g_hash_table_lookup_extended(numbers, finding, NULL, &number)) {
            g_hash_table_insert(numbers, finding, number = GUINT_TO_POINTER(counts->len));
            g_array_set_size(counts, counts->len + 1);
        }
        g_array_index(counts, guint, GPOINTER_TO_UINT(number))++;
        g_array_append_vals(tenant->differences, &(guint){ GPOINTER_TO_UINT(number) }, 1);
        g_ptr_array_add(tenant->findings, finding);
        tenant->has_news = tenant->has_news || !finding->continuing;
    }
    return tenants;
}

static int
compare_news(gconstpointer a, gconstpointer b)
{
    return (*(Tenant *const *)b)->has_news - (*(Tenant *const *)a)->has_news;
}

static GPtrArray *
first_of_each_way(SaArena *arena, const GPtrArray *tenants)
{
    GHashTable *by_way = sa_arena_map(arena, g_bytes_hash, g_bytes_equal);
    GPtrArray *firsts = sa_arena_list(arena);

    SA_EACH(Tenant, tenant, tenants) {
        GBytes *way =
            sa_arena_own(arena, g_bytes_new_static(tenant->differences->data, tenant->differences->len * sizeof(guint)),
                         (GDestroyNotify)g_bytes_unref);
        Tenant *first = g_hash_table_lookup(by_way, way);

        if (!first) {
            g_hash_table_insert(by_way, way, first = tenant);
            g_ptr_array_add(firsts, first);
        }
        first->has_news = first->has_news || tenant->has_news;
        sa_list_add(arena, &first->alike, (gpointer)tenant->schema);
    }
    g_ptr_array_sort(firsts, compare_news);
    return firsts;
}

/* The example is the difference that fewest tenants share, since that is what sets these apart. */
static void
put_way(SaSummary *summary, const Tenant *tenant, const GArray *counts)
{
    SaArena *arena = summary->arena;
    const GPtrArray named = { tenant->alike->pdata, MIN(tenant->alike->len, MOST_NAMED) };
    const guint *differences = (const guint *)tenant->differences->data;
    guint rarest = 0;

    for (guint i = 1; i < tenant->differences->len; i++)
        rarest = g_array_index(counts, guint, differences[i]) < g_array_index(counts, guint, differences[rarest])
                     ? i
                     : rarest;
    const SaFinding *worst = tenant->findings->pdata[0], *example = tenant->findings->pdata[rarest];
    sa_summary_paint(summary, worst->severity, sa_severity_names[worst->severity]);
    sa_append_line(
        summary->out->text, " %s%s%s: %s %s: %s%s", sa_list_join(arena, &named, ", "),
        named.len < tenant->alike->len
            ? sa_arena_printf(arena, " and %s more", sa_count_text(arena, tenant->alike->len - named.len, ""))
            : "",
        tenant->has_news && summary->result->baseline ? " (new)" : "", sa_rules[example->rule].id,
        sa_summary_object(summary, example), example->message,
        tenant->findings->len > 1
            ? sa_arena_printf(arena, " (and %s)", sa_count_text(arena, tenant->findings->len - 1, "other finding"))
            : "");
    summary->is_cut = summary->is_cut || tenant->findings->len > 1 || named.len < tenant->alike->len;
}

void
sa_summary_tenants(SaSummary *summary, const GPtrArray *findings, guint lines)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, TRUE, sizeof(guint));
    const GPtrArray *tenants = gather_tenants(summary->arena, findings, counts);
    const GPtrArray *ways = first_of_each_way(summary->arena, tenants);

    if (tenants->len)
        sa_append_line(summary->out->text, "Tenants that differ: %s of %s, in %s.",
                       sa_count_text(summary->arena, tenants->len, ""),
                       sa_count_text(summary->arena, MAX(summary->result->tenants, tenants->len), ""),
                       sa_count_text(summary->arena, ways->len, "way"));
    for (guint i = 0; i < MIN(ways->len, lines); i++)
        put_way(summary, ways->pdata[i], counts);
    summary->is_cut = summary->is_cut || ways->len > lines;
}
