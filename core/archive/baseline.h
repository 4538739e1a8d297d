/* Comparing a run's findings with those of the last complete run. */
#pragma once

#include "rules/result.h"

/* Marks the findings that the earlier report has too, and lists those that are gone. path is for messages. */
gboolean sa_baseline_compare(SaResult *result, const char *path, GBytes *report, GError **error);
