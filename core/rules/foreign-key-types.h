/* Within one catalog: whether each foreign key can hold every value of the key that it joins. */
#pragma once

#include "rules/audit.h"

void sa_judge_foreign_key_types(SaAudit *audit, const SaSourceUse *use);
