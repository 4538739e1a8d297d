/* Comparing a run's findings with those of the last complete run. */
#pragma once

#include "archive/stored-report.h"

/* A run with so many findings also stores their ids alone, which spares the next run a long report. */
#define SA_FINDINGS_WORTH_AN_ID_LIST 1000

/* The text of that list. */
GBytes *sa_finding_id_list(const SaResult *result);
/* Marks the findings that the baseline has too, and lists those that are gone. If it fails, it changes nothing. */
gboolean sa_baseline_compare(SaResult *result, const SaStoredReport *baseline, GError **error);
