/* What contracts expect of a catalog: tables, columns, types and field counts. */
#pragma once

#include "rules/audit.h"

void sa_judge_contracts(SaAudit *audit, const SaCatalog *catalog);
