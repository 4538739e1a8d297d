#include "types/charset.h"

#include "types/public.h"

#include <string.h>

#define UNICODE(name, iconv, ...)                                                                                      \
    {                                                                                                                  \
        name, iconv, { __VA_ARGS__ }, { NULL }, TRUE, NULL, 0                                                          \
    }
#define SINGLE(name, iconv, low, bmp)                                                                                  \
    {                                                                                                                  \
        name, iconv, { 1, 1, (bmp) != NULL }, { NULL, low, bmp }, FALSE, NULL, 0                                       \
    }
#define EASTERN(name, iconv, narrowest, bmp, widest)                                                                   \
    {                                                                                                                  \
        name, iconv, { 1, widest, widest }, { NULL, "§", bmp }, FALSE, NULL, narrowest                                 \
    }

static const SaCharset charsets[] = {
    UNICODE("utf8", "UTF-8", 1, 2, 3, 4),
    UNICODE("bmp", "UTF-8", 1, 2, 3),
    UNICODE("ascii", "ASCII", 1),
    UNICODE("ucs2", "UCS-2BE", 2, 2, 2),
    UNICODE("utf16", "UTF-16BE", 2, 2, 2, 4),
    UNICODE("utf32", "UTF-32BE", 4, 4, 4, 4),
    { "gb18030", "GB18030", { 1, 4, 4, 4 }, { NULL, "ß" }, TRUE, NULL, 2 },
    UNICODE("raw", "UTF-8", 1, 2, 3, 4),  /* Bytes that nothing checks: all of UTF-8, and more. */
    SINGLE("latin1", "CP1252", "é", "€"), /* Code page 1252, with control characters in its five gaps. */
    { "cp1252", "CP1252", { 1, 1, 1 }, { NULL, "é", "€" }, FALSE, "latin1", 0 },
    SINGLE("iso8859_1", "ISO-8859-1", "é", NULL),
    SINGLE("latin2", "ISO-8859-2", "ř", NULL),
    SINGLE("latin5", "ISO-8859-9", "ğ", NULL),
    SINGLE("latin7", "ISO-8859-13", "ė", "„"),
    SINGLE("latin9", "ISO-8859-15", "é", "€"),
    SINGLE("greek", "ISO-8859-7", "λ", "―"),
    SINGLE("hebrew", "ISO-8859-8", "א", "‗"),
    SINGLE("cp850", "CP850", "é", "░"),
    SINGLE("cp852", "CP852", "ř", "░"),
    SINGLE("cp866", "CP866", "ж", "░"),
    SINGLE("cp1250", "CP1250", "ř", "€"),
    SINGLE("cp1251", "CP1251", "ж", "€"),
    SINGLE("cp1256", "CP1256", "ع", "€"),
    SINGLE("cp1257", "CP1257", "ė", "€"),
    SINGLE("koi8r", "KOI8-R", "ж", "░"),
    SINGLE("koi8u", "KOI8-U", "є", "░"),
    SINGLE("macroman", "MACINTOSH", "é", "†"),
    { "tis620", "TIS-620", { 1, 0, 1 }, { NULL, NULL, "ก" }, FALSE, NULL, 0 },
    EASTERN("big5", "BIG5", 2, "體", 2),
    EASTERN("gb2312", "GB2312", 2, "汉", 2),
    EASTERN("gbk", "GBK", 2, "汉", 2),
    EASTERN("euckr", "EUC-KR", 2, "한", 2),
    EASTERN("sjis", "SHIFT_JIS", 1, "ｱ", 2),
    EASTERN("cp932", "CP932", 1, "ｱ", 2),
    EASTERN("ujis", "EUC-JP", 2, "あ", 3),
    EASTERN("eucjpms", "EUC-JP-MS", 2, "あ", 3),
};

const SaCharset *
sa_charset_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(charsets); i++)
        if (g_str_equal(charsets[i].name, name))
            return &charsets[i];
    return NULL;
}

static gboolean
is_raw(const SaCharset *charset)
{
    return g_str_equal(charset->name, "raw");
}

gboolean
sa_charset_contains(const SaCharset *outer, const SaCharset *inner)
{
    if (outer == inner || g_strcmp0(inner->inside, outer->name) == 0)
        return TRUE;
    for (int class = SA_CHAR_LOW; class < SA_N_CHAR_CLASSES; class ++)
        if (inner->widths[class] && !(outer->whole && outer->widths[class]))
            return FALSE;
    return !is_raw(inner);
}

const char *
sa_charset_sample(const SaCharset *charset, SaCharClass class)
{
    static const char *const usual[] = { "a", "é", "中", "😀" };

    return charset->samples[class] ? charset->samples[class] : usual[class];
}

gssize
sa_charset_measure(const SaCharset *charset, const char *text)
{
    gsize bytes = 0;

    if (g_str_is_ascii(text))
        return (gssize)strlen(text) * charset->widths[SA_CHAR_ASCII];
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (!charset->widths[g_unichar_to_utf8(g_utf8_get_char(at), NULL) - 1])
            return -1;
    g_autofree char *converted = g_convert(text, -1, charset->iconv, "UTF-8", NULL, &bytes, NULL);
    return converted ? (gssize)bytes : -1;
}

const char *
sa_charset_unrepresentable_character(const SaCharset *charset, const SaCharset *other)
{
    static const char *const candidates[] = { "é", "中", "😀",  "€",  "ř",  "ж",  "λ", "ğ",       "ė",
                                              "א", "ع",  "є",  "ก",  "░",  "ð",  "¤", "†",       "═",
                                              "ß", "體", "汉", "한", "あ", "丂", "①", "\xc2\x80" };

    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (sa_charset_measure(charset, candidates[i]) >= 0 && sa_charset_measure(other, candidates[i]) < 0)
            return candidates[i];
    if (is_raw(charset))
        return "the byte 0xff";
    return g_str_equal(charset->name, "latin1") ? "\xc2\x81" : "a character that only the source's set has";
}

static gboolean
has_character(const SaCharset *charset, GIConv converter, gunichar c)
{
    char text[6], converted[8], *in = text, *out = converted;
    gsize length = (gsize)g_unichar_to_utf8(c, text), room = sizeof(converted);

    if (!charset->widths[length - 1] || charset->whole)
        return charset->widths[length - 1] != 0;
    if (g_str_equal(charset->name, "latin1") && c >= 0x80 && c < 0xa0)
        return strchr("\x81\x8d\x8f\x90\x9d", (int)c) != NULL;
    return g_iconv(converter, &in, &length, &out, &room) == 0;
}

char *
sa_charset_unrepresentable_pattern(const char *name, const char *before, const char *after)
{
    const SaCharset *charset = sa_charset_find(name);

    g_assert(charset); /* A type cannot be made with any other. */
    GIConv converter = g_iconv_open(charset->iconv, "UTF-8");
    GString *class = g_string_new("[^");
    gboolean inside = FALSE;

    for (gunichar c = 0; c <= 0x10000; c++)
        if (has_character(charset, converter, c) != inside) {
            g_string_append_printf(class, "%s%08X%s%s", before, inside ? c - 1 : c, after, inside ? "" : "-");
            inside = !inside;
        }
    if (inside)
        g_string_append_printf(class, "%s0010FFFF%s", before, after);
    g_iconv_close(converter);
    return g_string_free(g_string_append_c(class, ']'), FALSE);
}
