/* What must happen before an interrupted program may end. */
#pragma once

#include "base/error.h"

SaStop *sa_stop_new(void);
void sa_stop_free(SaStop *stop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaStop, sa_stop_free)

/* Between these, an interruption waits. */
void sa_stop_hold(SaStop *stop);
void sa_stop_release(SaStop *stop);

/* Cancels all that is watched, and waits for each hold to end. From then on, any other call on it blocks for ever. */
void sa_stop_all(SaStop *stop);
