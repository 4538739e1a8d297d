/* Replacing the Prometheus textfile, which all jobs share. */
#pragma once

#include "rules/result.h"

/* Brings the result's job up to date in the file. */
gboolean sa_metrics_publish(const char *path, const SaResult *result, GError **error);
