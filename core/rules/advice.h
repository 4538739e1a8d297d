/* What to do about a column whose type loses values. */
#pragma once

#include "rules/audit.h"

/* Sets the suggestion and the message of a draft that has a verdict, for that column of the job's target. A suggestion
 * keeps the column's collation, and is one that the server would take with the column's keys and counter. */
void sa_advise_on_type(SaAudit *audit, SaFinding *draft, const SaTable *table, const SaColumn *column);
