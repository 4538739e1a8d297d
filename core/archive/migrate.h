/* Reading runs that an earlier release filed, as that release meant them. Each report needs its SA_REPORT_SETUP. */
#pragma once

#include "archive/stored-report.h"
#include "config/config.h"

/* Spells out the defaults under which the report's archived config was judged, and turns off the rules that its
 * release did not have. */
void sa_migrate_config(SaConfig *config, const SaStoredReport *report);
/* Release 0.1.0 listed caveats apart from findings. Marks as continuing each warning of a caveat that the baseline
 * lists so, and does not count as gone the findings of single columns that such a warning now stands for. */
void sa_migrate_caveats(SaResult *result, const SaStoredReport *baseline);
