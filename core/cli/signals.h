/* Ending the program on a signal, once its queries are cancelled. */
#pragma once

#include "base/stop.h"

/* Call it before any other thread starts, so that all of them leave the signals to the one that it starts.
 * If it succeeds, that thread uses the stop until the program ends. */
gboolean sa_signals_watch(SaStop *stop, GError **error);
