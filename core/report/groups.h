/* A result's findings, grouped for people to read. Nothing here prints. */
#pragma once

#include "rules/result.h"

/* Findings of one rule, severity and cause. */
typedef struct {
    const SaFinding *first;
    GPtrArray *findings; /* Of SaFinding, worst first. */
} SaGroup;

/* Tenants that differ from their template in the same way. */
typedef struct {
    GPtrArray *schemas;       /* Of char. */
    GPtrArray *findings;      /* Of SaFinding: the first tenant's, worst first. */
    const SaFinding *example; /* The one that fewest other tenants share, since that is what sets these apart. */
    gboolean has_new_finding;
} SaTenantGroup;

typedef struct {
    GPtrArray *new_findings, *continuing, *waived; /* Of SaGroup, worst first. */
    GPtrArray *tenant_groups;                      /* Of SaTenantGroup, those with something new first. */
    guint differing_tenants;
} SaGroups;

/* If by_tenant is set, the open findings of a fleet's tenants go into tenant_groups, and not into the others. */
SaGroups *sa_groups_new(SaArena *arena, const SaResult *result, gboolean by_tenant);
/* Splits a group into those (of SaGroup) that one line can stand for, and keeps the first so many. */
GPtrArray *sa_group_split_by_message(SaArena *arena, const SaGroup *group, guint most);
