/* Grouping a fleet's tenants by the way in which they differ from their template. */
#pragma once

#include "report/groups.h"

/* Of SaTenantGroup, from findings that each have a target_schema and a table. Sets how many tenants have any. */
GPtrArray *sa_group_tenants(SaArena *arena, const GPtrArray *findings, guint *differing_tenants);
