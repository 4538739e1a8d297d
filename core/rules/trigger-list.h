/* A table's triggers, and what they may do to a row. */
#pragma once

#include "rules/audit.h"

/* Of SaObject: those that are enabled. NULL if it has none, or the catalog does not show them. */
const GPtrArray *sa_audit_triggers(const SaAudit *audit, SaSide side, const SaTable *table);
/* Whether an INSERT that leaves the column out is refused, unless a trigger sets it. */
gboolean sa_column_needs_a_value(const SaColumn *column);
/* Whether it runs before each row of the event, and nothing shows that it leaves the column alone. */
gboolean sa_trigger_may_set(const SaObject *trigger, SaTriggerFlag event, const SaColumn *column);

typedef enum {
    SA_NO_TRIGGER_SETS_IT,
    SA_A_TRIGGER_MAY_SET_IT, /* One runs, and the catalog does not show what it does. */
    SA_A_TRIGGER_NAMES_IT,
} SaTriggerEvidence;

SaTriggerEvidence sa_triggers_setting(const SaAudit *audit, SaSide side, const SaTable *table, SaTriggerFlag event,
                                      const SaColumn *column);
