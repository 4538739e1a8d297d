/* SHA-256, from Nettle, which uses the processor's instructions for it and needs no start-up. */
#pragma once

#include <glib.h>
#include <nettle/sha2.h>

#define SA_SHA256_TEXT 65 /* 64 hexadecimal digits and a NUL. */

/* A copy carries on from the same point. */
typedef struct sha256_ctx SaHash;

void sa_hash_start(SaHash *hash);
void sa_hash_add(SaHash *hash, gconstpointer data, gsize length);
/* Adds a text so that no other list of texts, NULLs among them, gives the same bytes. */
void sa_hash_add_text(SaHash *hash, const char *text);
void sa_hash_add_number(SaHash *hash, guint number);
/* Writes size - 1 hexadecimal digits and a NUL. */
void sa_hash_finish(SaHash *hash, char *text, gsize size);
void sa_hash_bytes(GBytes *bytes, char text[SA_SHA256_TEXT]);
