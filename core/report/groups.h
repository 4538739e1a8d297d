/* A result's findings, grouped by kind, for a list of them all. Nothing here prints. */
#pragma once

#include "rules/result.h"

/* Findings of one rule, severity and cause. */
typedef struct {
    const SaFinding *first;
    GPtrArray *findings; /* Of SaFinding, worst first. */
} SaGroup;

typedef struct {
    GPtrArray *new_findings, *continuing, *waived; /* Of SaGroup, worst first. */
} SaGroups;

SaGroups *sa_groups_new(SaArena *arena, const SaResult *result);
