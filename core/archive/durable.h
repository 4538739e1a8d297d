/* Writing files and folders that outlast a crash. Others may read none of them. */
#pragma once

#include "base/hash.h"
#include "base/out.h"

#define SA_FILE_MODE 0640
#define SA_FOLDER_MODE 0750

/* Makes a folder and those above it, if need be. */
gboolean sa_folder_make(const char *path, GError **error);
/* Of a file or a folder. */
gboolean sa_sync(const char *path, GError **error);
gboolean sa_rename(const char *from, const char *to, GError **error);
/* Removes a file, or a folder and all in it, following no link. */
gboolean sa_remove(const char *path, GError **error);

/* Puts a file's text into out. */
typedef void (*SaWriteFunc)(gconstpointer data, SaOut *out);

/* Creates a file, and starts it on its way to the disk; sa_sync() waits for that. sha256 may be NULL. */
gboolean sa_file_create(const char *path, SaWriteFunc write_to, gconstpointer data, char sha256[SA_SHA256_TEXT],
                        GError **error);
/* An SaWriteFunc for a GBytes. */
void sa_write_bytes(gconstpointer bytes, SaOut *out);
