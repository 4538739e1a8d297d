/* Output of any size in little memory: text gathers in a buffer that is passed on whenever it is full. */
#pragma once

#include <glib.h>
#include <string.h>

#define SA_OUT_BUFFER_SIZE ((gsize)256 * 1024)

typedef struct {
    GString *text;
    void (*drain)(const char *data, gsize length, gpointer user_data); /* NULL keeps all of it in text. */
    gpointer user_data;
} SaOut;

/* Passes the text on, if enough has gathered or if all is set. */
static inline void
sa_out_flush(SaOut *out, gboolean all)
{
    if (!out->drain)
        return;
    if (all || out->text->len >= SA_OUT_BUFFER_SIZE) {
        out->drain(out->text->str, out->text->len, out->user_data);
        g_string_truncate(out->text, 0);
    }
}

/* Lengthens the text, and returns where the new bytes go. In line, as writers call it millions of times a second. */
static inline char *
sa_extend(GString *text, gsize length)
{
    const gsize start = text->len;

    if (start + length < text->allocated_len) {
        text->len += length;
        text->str[text->len] = '\0';
    } else {
        g_string_set_size(text, start + length);
    }
    return text->str + start;
}

static inline void
sa_put(GString *text, const char *data, gsize length)
{
    memcpy(sa_extend(text, length), data, length);
}

static inline void
sa_put_quoted(GString *text, const char *data, gsize length)
{
    char *place = sa_extend(text, length + 2);

    place[0] = '"';
    memcpy(place + 1, data, length);
    place[length + 1] = '"';
}
