/* What the core must know of a source's URL: its module, its server, and its secrets. Providers read the rest. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The scheme in lower case. NULL if there is none that could name a module, or if a password may have spilled into
 * another part of the URL. The error quotes no part of it. */
const char *sa_url_scheme(SaArena *arena, const char *url, GError **error);
/* A text that is the same for URLs of one server. */
const char *sa_url_server(SaArena *arena, const char *url);
/* A URL that sa_url_scheme() accepts, with its secrets replaced by ***. The caller frees it. */
char *sa_url_for_archive(const char *url);
/* Whether text is a URL or a Go, JDBC, ODBC or libpq connection string that holds a password. */
gboolean sa_is_connection_string(const char *text);
/* A message, with all that could be the password of a connection string replaced by ***. The caller frees it. */
char *sa_url_redact(const char *message);
