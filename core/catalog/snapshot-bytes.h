/* A snapshot's bytes: the checksum that ends them, and the layout that the checksum is of. */
#pragma once

#include "base/hash.h"
#include "base/tree.h"

/* Ends a snapshot with its last member, sha256, which is the hash of all the text before it.
 * Gives the hash of the whole. */
void sa_snapshot_append_checksum(GString *text, char whole_sha256[SA_SHA256_TEXT]);
/* Whether the bytes end so. If they do, gives the hash of the whole. */
gboolean sa_snapshot_checksum_matches(GBytes *bytes, char whole_sha256[SA_SHA256_TEXT]);
/* The bytes that a snapshot of any format was written as, whatever has since changed its spaces or its keys' order. */
GBytes *sa_snapshot_restore_layout(const SaNode *root);
