/* A socket in the test's folder that passes connections on to a real server, and mistreats them as it is told. */
#pragma once

#include "support/support.h"

typedef struct Relay {
    const char *url; /* The database's, through the relay. */
    /* Set these at any time, with g_atomic_int_set(). */
    int is_silent; /* It holds each new connection unanswered for as long as this is set. */
    int cuts;      /* So many more connections are cut once the server has sent them cut_at. */
    const char *cut_at;
    /* Set these before it is used. The first such text that the server sends on a connection is overwritten, and
     * keeps its length. */
    const char *replace, *replacement;
    /* What it saw. */
    int connections, saw_name;
} Relay;

/* It lasts until the test program ends. */
Relay *relay_to(const Db *db);
