/* The functions in the table of plan.c. */
#pragma once

#include "plan/planner.h"

/* tables.c */
SaFixFunc sa_fix_table_missing;
SaFixFunc sa_fix_column_missing;
/* For a target with no tables, which an audit would not judge: creates one for each of the source's. */
void sa_plan_create_all_tables(SaPlanner *planner);

/* columns.c */
SaFixFunc sa_fix_type;
SaFixFunc sa_fix_null_rejected;
SaFixFunc sa_fix_null_allowed;
SaFixFunc sa_fix_column_extra;
SaFixFunc sa_fix_default;
SaFixFunc sa_fix_column_generated;
SaFixFunc sa_fix_identity_always;
SaFixFunc sa_fix_sequence_range;
SaFixFunc sa_fix_sequence_behind;

/* checks.c */
SaFixFunc sa_fix_check_added;
SaFixFunc sa_fix_check_lost;
SaFixFunc sa_fix_check_unknown;

/* keys.c */
SaFixFunc sa_fix_key_added;
SaFixFunc sa_fix_key_lost;
SaFixFunc sa_fix_key_case;
SaFixFunc sa_fix_index_lost;
SaFixFunc sa_fix_row_too_large;

/* foreign-keys.c */
SaFixFunc sa_fix_foreign_key_added;
SaFixFunc sa_fix_foreign_key_lost;
SaFixFunc sa_fix_foreign_key_action;
