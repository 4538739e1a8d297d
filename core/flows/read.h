/* Flow files; see schemaudit-flows(7). */
#pragma once

#include "config/config.h"
#include "flows/steps.h"

/* The flow lives in the arena. An error has its file and line. */
SaFlow *sa_flow_read(SaArena *arena, const SaConfig *config, const char *name, GBytes *bytes, GError **error);
