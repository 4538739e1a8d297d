/* The SQL that makes a target fit its source; see schemaudit-plan(7).
 *
 * The target's catalog is changed in memory, finding by finding, and audited again, until nothing more can be done.
 * What was changed becomes the statements, and the findings that are left become the comments on what a person must
 * decide. */
#pragma once

#include "base/out.h"
#include "provider/sources.h"
#include "rules/result.h"

typedef struct {
    const SaJob *job; /* It has a source and a target. */
    const GPtrArray *edges;
    SaSources *sources; /* For the job's probes. */
    SaCatalog *source;
    SaCatalog *target;          /* It must have an SaDdl. It is changed, and of no use afterwards. */
    gboolean target_is_made_up; /* It stands for a server that does not exist yet. */
    const char *today;          /* In ISO 8601, for the waivers. */
} SaPlanRequest;

/* Writes the script, or nothing if there is nothing to change or to decide. Returns SA_FAIL if a person must decide
 * something. If it returns SA_INCOMPLETE, it wrote nothing, and added the reasons to problems (of char, owned). */
SaStatus sa_plan_write(const SaPlanRequest *request, GString *text, GPtrArray *problems);
/* Whether a plan can settle some findings of this rule. */
gboolean sa_plan_has_fix(SaRuleId rule);
