/* Types by their ENGINE:spelling or neutral spelling, through the built modules. */
#pragma once

#include "provider/modules.h"
#include "types/lattice.h"

SaModules *test_modules(void);
/* NULL if it cannot be read. */
const SaType *try_type(const char *name);
const SaType *type_named(const char *name);
/* One with no edges, which judge() uses. */
SaLattice *test_lattice(void);
const SaVerdict *judge(const SaType *from, const SaType *to);
/* "lossy range scale", "widening zero-date": the outcome, with its causes or its caveats. */
const char *verdict_text(const SaVerdict *verdict);

/* Native spellings of every family and around each boundary, ending in NULL. By Engine. */
extern const char *const *const type_grid[2];
extern const char *const engine_names[2];
