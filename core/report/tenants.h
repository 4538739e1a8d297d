/* Grouping a fleet's tenants by the way in which they differ from their template. */
#pragma once

#include "rules/result.h"

/* Tenants that differ from their template in the same way. */
typedef struct {
    GPtrArray *schemas;       /* Of char. */
    GPtrArray *findings;      /* Of SaFinding: the first tenant's, worst first. */
    const SaFinding *example; /* The one that fewest other tenants share, since that is what sets these apart. */
    gboolean has_new_finding;
} SaTenantGroup;

/* Of SaTenantGroup, from findings that each have a target_schema and a table. Sets how many tenants have any. */
GPtrArray *sa_group_tenants(SaArena *arena, const GPtrArray *findings, guint *differing_tenants);
