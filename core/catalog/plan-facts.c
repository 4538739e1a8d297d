/* What a provider reads for itself, to write a plan with. The core only keeps it. */
#include "catalog/catalog.h"

void
sa_catalog_set_plan_facts(SaCatalog *catalog, gpointer facts, GDestroyNotify destroy)
{
    catalog->plan_facts = sa_arena_own(catalog->arena, facts, destroy);
}

gconstpointer
sa_catalog_plan_facts(const SaCatalog *catalog)
{
    return catalog->plan_facts;
}
