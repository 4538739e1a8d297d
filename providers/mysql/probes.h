/* The provider's functions for probes; see SaProvider. */
#pragma once

#include <provider.h>

gpointer my_open_session(const SaRequest *request, GError **error);
gboolean my_scan(gpointer data, SaScan *scan, GError **error);
void my_close_session(gpointer data);
