/* A catalog as JSON; see schemaudit-reports(7). */
#pragma once

#include "catalog/catalog.h"

#define SA_SNAPSHOT_FORMAT 1

/* Gives a finished catalog its fingerprint and its snapshot. */
void sa_snapshot_seal(SaCatalog *catalog);
/* A sealed catalog. Refuses a snapshot that is cut short, edited or of a newer format. */
SaCatalog *sa_snapshot_parse(const char *name, GBytes *bytes, GError **error);
SaCatalog *sa_snapshot_load(const char *path, GError **error);

/* The last member of a snapshot: the hash of all the text before it. */
#define SA_SEAL_START ",\n  \"sha256\": \""
#define SA_SEAL_END "\"\n}\n"
