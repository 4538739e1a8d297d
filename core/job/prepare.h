/* All that a job reads besides its catalogs. */
#pragma once

#include "config/config.h"
#include "contracts/statements.h"
#include "provider/sources.h"
#include "rules/result.h"

/* Checks what only a provider can, its URLs and its types, and gives edges their providers' own names.
 * Adds the files that hold secrets to secret_files (of char, owned), unless that is NULL. */
gboolean sa_config_resolve(SaConfig *config, SaSources *sources, GPtrArray *secret_files, GError **error);
/* The dialect of an ENGINE:spelling, in the arena. */
const SaDialect *sa_dialect_named(SaArena *arena, SaModules *modules, const char *engine, GError **error);
/* A result with the job's flows read, and so with all its sources known. What cannot be read is a problem. */
SaResult *sa_job_prepare(const SaConfig *config, const SaJob *job);
void sa_job_load_contracts(const SaConfig *config, SaResult *result);
/* Adds an input from bytes that sa_file_read() gave. */
gboolean sa_job_add_flow(const SaConfig *config, SaResult *result, const char *name, GBytes *bytes, GError **error);
void sa_job_add_contract(SaResult *result, SaInput *input);
