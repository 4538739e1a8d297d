/* A query can succeed with a wrong answer, and say so only in a warning. */
#pragma once

#include "mysql-provider.h"

/* Fails if the last statement's warnings put its answer in doubt. Probes convert text to the target's character set
 * on purpose, so warnings that it lacks a character or is deprecated do not. But these can fill the server's list of
 * warnings, and *all_seen is then FALSE. */
gboolean my_check_probe_warnings(MYSQL *connection, gboolean *all_seen, GError **error);
