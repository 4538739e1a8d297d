/* Contracts; see schemaudit-contracts(7). */
#pragma once

#include "contracts/statements.h"

/* Reads the bytes, which sa_file_read() gave, as the format that the input's name tells. Fills in the statements, and
 * the bytes to archive if there are any. An error has its file and line. */
gboolean sa_contract_read(SaArena *arena, SaInput *input, GBytes *bytes, GError **error);
/* The same, from the file of that name. */
gboolean sa_contract_load(SaArena *arena, SaInput *input, GError **error);
