/* Putting each step after its inputs. */
#pragma once

#include "flows/steps.h"

/* Adds the steps, which are by number, to ordered. It fails, with a file and line, if they form a cycle. */
gboolean sa_steps_order(const GPtrArray *steps, GPtrArray *ordered, GError **error);
