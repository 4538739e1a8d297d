/* Caveats: special values, such as zero dates, that a type which is otherwise safe would not take. */
#pragma once

#include "rules/audit.h"
#include "rules/waivers.h"

/* Whether a probe or a waiver could tell one column's caveat from another's. If not, no time is spent on that. */
gboolean sa_job_needs_column_caveats(const SaJob *job);
/* The column's entry under the caveat, which is added if it is new. The caller counts its use. */
SaCaveatColumn *sa_audit_list_caveat_column(SaAudit *audit, SaCaveat caveat, SaColumnOf at);
void sa_audit_list_caveats(SaAudit *audit, const SaVerdict *verdict, const SaFinding *draft, SaColumnOf at);
/* Once probes have answered: adds one warning for each caveat that is still open. */
void sa_conclude_caveats(SaResult *result, SaWaivers *waivers);
