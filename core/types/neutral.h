/* Reading neutral spellings; see schemaudit-types(7). Both return NULL for what is not one. */
#pragma once

#include "types/spelling.h"

/* Any neutral spelling. */
SaType *sa_neutral_read(const char *text);
/* One that is no range or composite, already split. It changes the spelling. */
SaType *sa_neutral_read_simple(SaSpelling *spelling);
