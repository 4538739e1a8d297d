/* What the core must know of a source's URL: its module, its server, and its secrets. Providers read the rest. */
#pragma once

#include "model/arena.h"
#include "model/provider.h"

/* The scheme in lower case. NULL if there is none that could name a module, or if a password may have spilled into
 * another part of the URL. The error quotes no part of it. */
const char *sa_url_scheme(SaArena *arena, const char *url, GError **error);
/* A text that is the same for URLs of one server. */
const char *sa_url_server(SaArena *arena, const char *url);
/* Any text, with all that could be the password of a URL replaced by ***. The caller frees it. */
char *sa_url_redact(const char *text);
