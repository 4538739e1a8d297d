#include "base/hash.h"

#include <nettle/base16.h>
#include <nettle/version.h>
#include <string.h>

void
sa_hash_start(SaHash *hash)
{
    sha256_init(hash);
}

void
sa_hash_add(SaHash *hash, gconstpointer data, gsize length)
{
    if (length)
        sha256_update(hash, length, data);
}

void
sa_hash_add_text(SaHash *hash, const char *text)
{
    if (text)
        sa_hash_add(hash, text, strlen(text) + 1);
    else
        sa_hash_add(hash, "\xff", 1); /* UTF-8 has no such byte. */
}

void
sa_hash_add_number(SaHash *hash, guint number)
{
    const guint32 bytes = GUINT32_TO_BE(number);

    sa_hash_add(hash, &bytes, sizeof(bytes));
}

void
sa_hash_finish(SaHash *hash, char *text, gsize size)
{
    guint8 digest[SHA256_DIGEST_SIZE];

#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(hash, digest);
#else
    sha256_digest(hash, sizeof(digest), digest);
#endif
    base16_encode_update(text, size / 2, digest);
    text[size - 1] = '\0';
}

void
sa_hash_bytes(GBytes *bytes, char text[SA_SHA256_TEXT])
{
    SaHash hash;

    sa_hash_start(&hash);
    sa_hash_add(&hash, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    sa_hash_finish(&hash, text, SA_SHA256_TEXT);
}
