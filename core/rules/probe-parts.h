/* How a probe should compare the source's values, to do as the target would. */
#pragma once

#include "rules/audit.h"

/* For a part of the target's key, or a column of its condition. The source's column is NULL if it has none. */
SaProbePart *sa_probe_part_new(SaAudit *audit, const SaColumn *source, const SaPart *target);
/* For a foreign key. The child and the parent are the source's. */
SaProbePart *sa_probe_part_of_reference(SaAudit *audit, const SaColumn *child, const SaColumn *parent,
                                        const SaColumn *target_parent);
/* Whether it ignores case though its collation does not, as citext does. */
gboolean sa_part_lowers_case(const SaAudit *audit, const SaPart *target);
