/* The functions in the table of fit.c. Each turns one kind of difference into findings, or finds it harmless. */
#pragma once

#include "rules/audit.h"

typedef void SaRuleFunc(SaAudit *audit, const SaDifference *difference);

/* tables.c */
SaRuleFunc sa_rule_table_missing;
SaRuleFunc sa_rule_table_extra;
SaRuleFunc sa_rule_table_kind;

/* columns.c */
SaRuleFunc sa_rule_column_missing;
SaRuleFunc sa_rule_column_extra;
SaRuleFunc sa_rule_type;
SaRuleFunc sa_rule_nulls;

/* defaults.c */
SaRuleFunc sa_rule_default;
SaRuleFunc sa_rule_counter_step;

SaRuleFunc sa_rule_partitions; /* partitions.c */

/* objects.c */
SaRuleFunc sa_rule_index_lost;
SaRuleFunc sa_rule_object;

/* These take a constraint of either side, or one of each. */
SaRuleFunc sa_rule_key;         /* keys.c */
SaRuleFunc sa_rule_foreign_key; /* foreign-keys.c */
SaRuleFunc sa_rule_check;       /* checks.c */

/* These judge what a pair of tables may have in common, and so need no difference. */
typedef void SaPairRuleFunc(SaAudit *audit, const SaPair *pair);

SaPairRuleFunc sa_judge_external_nulls;       /* columns.c */
SaPairRuleFunc sa_judge_sequence_ranges;      /* sequences.c */
SaPairRuleFunc sa_judge_table_writes;         /* table-writes.c */
SaPairRuleFunc sa_judge_write_settings;       /* write-settings.c */
SaPairRuleFunc sa_judge_expression_errors;    /* expression-errors.c */
SaPairRuleFunc sa_judge_partition_collations; /* partitions.c */
SaPairRuleFunc sa_judge_row_sizes;            /* row-size.c */
SaPairRuleFunc sa_probe_sequences;            /* sequences.c */

/* checks.c: whether the check, whose SQL is known, may be false for a row of the source. */
gboolean sa_target_check_may_refuse(const SaAudit *audit, const SaPair *pair, const SaConstraint *check);
