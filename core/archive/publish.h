/* Filing a run: it is written under a hidden name, synced, and then renamed into place. */
#pragma once

#include "archive/job-archive.h"

/* Files the result, whole or not at all, and then prunes. */
gboolean sa_job_archive_publish(SaJobArchive *archive, SaResult *result, GError **error);
