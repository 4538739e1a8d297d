/* Reading runs that an earlier release filed, as that release meant them. */
#pragma once

#include "archive/runs.h"

/* Spells out the defaults under which the report's archived config was judged. */
void sa_migrate_config(SaConfig *config, const SaNode *report);
/* Release 0.1.0 listed caveats apart from findings. Marks as continuing each warning of a caveat that the baseline
 * lists so, and does not count as gone the findings of single columns that such a warning now stands for. */
void sa_migrate_caveats(SaResult *result, const char *baseline_folder);
