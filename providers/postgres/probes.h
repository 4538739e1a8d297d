/* The provider's functions for probes; see SaProvider. */
#pragma once

#include <provider.h>

gpointer pg_open_session(const SaRequest *request, GError **error);
gboolean pg_scan(gpointer data, SaScan *scan, GError **error);
void pg_close_session(gpointer data);
