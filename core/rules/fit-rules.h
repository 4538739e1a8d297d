/* The functions in the table of fit.c. Each turns one kind of difference into findings, or finds it harmless. */
#pragma once

#include "rules/audit.h"

typedef void SaRuleFunc(SaAudit *audit, const SaDifference *difference);

/* tables.c */
SaRuleFunc sa_rule_table_missing;
SaRuleFunc sa_rule_table_extra;

/* columns.c */
SaRuleFunc sa_rule_column_missing;
SaRuleFunc sa_rule_column_extra;
SaRuleFunc sa_rule_type;
SaRuleFunc sa_rule_nulls;
SaRuleFunc sa_rule_default;

/* These take a constraint that only one side has, or that both have with other properties. */
SaRuleFunc sa_rule_key;         /* keys.c */
SaRuleFunc sa_rule_foreign_key; /* foreign-keys.c */
SaRuleFunc sa_rule_check;       /* checks.c */

/* sequences.c: this needs no difference, as only the rows can tell. */
void sa_probe_sequences(SaAudit *audit, const SaPair *pair);
