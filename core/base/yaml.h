/* YAML, read into the same tree as JSON. */
#pragma once

#include "base/tree.h"

/* A list of the text's documents, with aliases and merge keys followed. Only the keys listed may not repeat. */
const SaNode *sa_yaml_read(SaArena *arena, const char *name, const char *text, const char *const *single_keys,
                           GError **error);
