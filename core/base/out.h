/* Output of any size in little memory: text gathers in a buffer that is passed on whenever it is full. */
#pragma once

#include <glib.h>

typedef struct {
    GString *text;
    void (*drain)(const char *data, gsize length, gpointer user_data); /* NULL keeps all of it in text. */
    gpointer user_data;
} SaOut;

/* Passes the text on, if enough has gathered or if all is set. */
static inline void
sa_out_flush(SaOut *out, gboolean all)
{
    if (out->drain && (all || out->text->len >= (gsize)1 << 18)) {
        out->drain(out->text->str, out->text->len, out->user_data);
        g_string_truncate(out->text, 0);
    }
}

/* g_string_append_len(), with the usual case in line: writers call it several million times a second. */
static inline void
sa_put(GString *text, const char *data, gsize length)
{
    if (text->len + length >= text->allocated_len) {
        g_string_append_len(text, data, (gssize)length);
        return;
    }
    __builtin_memcpy(text->str + text->len, data, length);
    text->str[text->len += length] = '\0';
}
