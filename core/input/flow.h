/* Flow files; see schemaudit-flows(7). */
#pragma once

#include "model/flow.h"

/* The flow lives in the arena. An error has its file and line. */
SaFlow *sa_flow_read(SaArena *arena, const SaConfig *config, const char *name, GBytes *bytes, GError **error);
