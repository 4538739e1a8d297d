#include "types/charset.h"

#include "types/public.h"

#include <string.h>

static const SaCharset charsets[] = {
    { .name = "utf8", .iconv = "UTF-8", .widths = { 1, 2, 3, 4 }, .whole = TRUE },
    { .name = "bmp", .iconv = "UTF-8", .widths = { 1, 2, 3 }, .whole = TRUE },
    { .name = "ascii", .iconv = "ASCII", .widths = { 1 }, .whole = TRUE },
    { .name = "ucs2", .iconv = "UCS-2BE", .widths = { 2, 2, 2 }, .whole = TRUE },
    { .name = "utf16", .iconv = "UTF-16BE", .widths = { 2, 2, 2, 4 }, .whole = TRUE },
    { .name = "utf32", .iconv = "UTF-32BE", .widths = { 4, 4, 4, 4 }, .whole = TRUE },
    { .name = "gb18030",
      .iconv = "GB18030",
      .widths = { 1, 4, 4, 4 },
      .samples = { NULL, "ß" },
      .whole = TRUE,
      .narrowest = 2 },
    /* Bytes that nothing checks: all of UTF-8, and more. */
    { .name = "raw", .iconv = "UTF-8", .widths = { 1, 2, 3, 4 }, .whole = TRUE },
    /* Code page 1252, with control characters in its five gaps. */
    { .name = "latin1", .iconv = "CP1252", .widths = { 1, 1, 1 }, .samples = { NULL, "é", "€" } },
    { .name = "cp1252", .iconv = "CP1252", .widths = { 1, 1, 1 }, .samples = { NULL, "é", "€" }, .inside = "latin1" },
    { .name = "iso8859_1", .iconv = "ISO-8859-1", .widths = { 1, 1 }, .samples = { NULL, "é" } },
    { .name = "latin2", .iconv = "ISO-8859-2", .widths = { 1, 1 }, .samples = { NULL, "ř" } },
    { .name = "latin5", .iconv = "ISO-8859-9", .widths = { 1, 1 }, .samples = { NULL, "ğ" } },
    { .name = "latin7", .iconv = "ISO-8859-13", .widths = { 1, 1, 1 }, .samples = { NULL, "ė", "„" } },
    { .name = "latin9", .iconv = "ISO-8859-15", .widths = { 1, 1, 1 }, .samples = { NULL, "é", "€" } },
    { .name = "greek", .iconv = "ISO-8859-7", .widths = { 1, 1, 1 }, .samples = { NULL, "λ", "―" } },
    { .name = "hebrew", .iconv = "ISO-8859-8", .widths = { 1, 1, 1 }, .samples = { NULL, "א", "‗" } },
    { .name = "cp850", .iconv = "CP850", .widths = { 1, 1, 1 }, .samples = { NULL, "é", "░" } },
    { .name = "cp852", .iconv = "CP852", .widths = { 1, 1, 1 }, .samples = { NULL, "ř", "░" } },
    { .name = "cp866", .iconv = "CP866", .widths = { 1, 1, 1 }, .samples = { NULL, "ж", "░" } },
    { .name = "cp1250", .iconv = "CP1250", .widths = { 1, 1, 1 }, .samples = { NULL, "ř", "€" } },
    { .name = "cp1251", .iconv = "CP1251", .widths = { 1, 1, 1 }, .samples = { NULL, "ж", "€" } },
    { .name = "cp1256", .iconv = "CP1256", .widths = { 1, 1, 1 }, .samples = { NULL, "ع", "€" } },
    { .name = "cp1257", .iconv = "CP1257", .widths = { 1, 1, 1 }, .samples = { NULL, "ė", "€" } },
    { .name = "koi8r", .iconv = "KOI8-R", .widths = { 1, 1, 1 }, .samples = { NULL, "ж", "░" } },
    { .name = "koi8u", .iconv = "KOI8-U", .widths = { 1, 1, 1 }, .samples = { NULL, "є", "░" } },
    { .name = "macroman", .iconv = "MACINTOSH", .widths = { 1, 1, 1 }, .samples = { NULL, "é", "†" } },
    { .name = "tis620", .iconv = "TIS-620", .widths = { 1, 0, 1 }, .samples = { NULL, NULL, "ก" } },
    { .name = "big5", .iconv = "BIG5", .widths = { 1, 2, 2 }, .samples = { NULL, "§", "體" }, .narrowest = 2 },
    { .name = "gb2312", .iconv = "GB2312", .widths = { 1, 2, 2 }, .samples = { NULL, "§", "汉" }, .narrowest = 2 },
    { .name = "gbk", .iconv = "GBK", .widths = { 1, 2, 2 }, .samples = { NULL, "§", "汉" }, .narrowest = 2 },
    { .name = "euckr", .iconv = "EUC-KR", .widths = { 1, 2, 2 }, .samples = { NULL, "§", "한" }, .narrowest = 2 },
    { .name = "sjis", .iconv = "SHIFT_JIS", .widths = { 1, 2, 2 }, .samples = { NULL, "§", "ｱ" }, .narrowest = 1 },
    { .name = "cp932", .iconv = "CP932", .widths = { 1, 2, 2 }, .samples = { NULL, "§", "ｱ" }, .narrowest = 1 },
    { .name = "ujis", .iconv = "EUC-JP", .widths = { 1, 3, 3 }, .samples = { NULL, "§", "あ" }, .narrowest = 2 },
    { .name = "eucjpms", .iconv = "EUC-JP-MS", .widths = { 1, 3, 3 }, .samples = { NULL, "§", "あ" }, .narrowest = 2 },
};

const SaCharset *
sa_charset_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(charsets); i++) {
        if (g_str_equal(charsets[i].name, name))
            return &charsets[i];
    }
    return NULL;
}

static gboolean
is_named(const SaCharset *charset, const char *name)
{
    return g_str_equal(charset->name, name);
}

static gboolean
has_any_of(const SaCharset *charset, SaCharClass char_class)
{
    return charset->widths[char_class] != 0;
}

static SaCharClass
class_of(gunichar character)
{
    return (SaCharClass)(g_unichar_to_utf8(character, NULL) - 1);
}

gboolean
sa_charset_contains(const SaCharset *outer, const SaCharset *inner)
{
    if (outer == inner || g_strcmp0(inner->inside, outer->name) == 0)
        return TRUE;
    if (is_named(inner, "raw"))
        return FALSE;
    for (SaCharClass char_class = SA_CHAR_LOW; char_class < SA_N_CHAR_CLASSES; char_class++) {
        const gboolean outer_has_all = outer->whole && has_any_of(outer, char_class);

        if (has_any_of(inner, char_class) && !outer_has_all)
            return FALSE;
    }
    return TRUE;
}

const char *
sa_charset_sample(const SaCharset *charset, SaCharClass char_class)
{
    static const char *const usual[SA_N_CHAR_CLASSES] = { "a", "é", "中", "😀" };

    if (charset->samples[char_class] != NULL)
        return charset->samples[char_class];
    return usual[char_class];
}

gssize
sa_charset_measure(const SaCharset *charset, const char *text)
{
    if (g_str_is_ascii(text))
        return (gssize)strlen(text) * charset->widths[SA_CHAR_ASCII];
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        if (!has_any_of(charset, class_of(g_utf8_get_char(at))))
            return -1;
    }

    gsize bytes = 0;
    g_autofree char *converted = g_convert(text, -1, charset->iconv, "UTF-8", NULL, &bytes, NULL);
    return converted != NULL ? (gssize)bytes : -1;
}

const char *
sa_charset_unrepresentable_character(const SaCharset *charset, const SaCharset *other)
{
    static const char *const candidates[] = { "é", "中", "😀",  "€",  "ř",  "ж",  "λ", "ğ",       "ė",
                                              "א", "ع",  "є",  "ก",  "░",  "ð",  "¤", "†",       "═",
                                              "ß", "體", "汉", "한", "あ", "丂", "①", "\xc2\x80" };

    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
        if (sa_charset_measure(charset, candidates[i]) >= 0 && sa_charset_measure(other, candidates[i]) < 0)
            return candidates[i];
    }
    if (is_named(charset, "raw"))
        return "the byte 0xff";
    if (is_named(charset, "latin1"))
        return "\xc2\x81";
    return "a character that only the source's set has";
}

static gboolean
has_character(const SaCharset *charset, GIConv converter, gunichar character)
{
    if (!has_any_of(charset, class_of(character)))
        return FALSE;
    if (charset->whole)
        return TRUE;
    if (is_named(charset, "latin1") && character >= 0x80 && character < 0xa0)
        return strchr("\x81\x8d\x8f\x90\x9d", (int)character) != NULL;

    char utf8[6];
    char converted[8];
    char *in = utf8;
    char *out = converted;
    gsize length = (gsize)g_unichar_to_utf8(character, utf8);
    gsize room = sizeof(converted);
    return g_iconv(converter, &in, &length, &out, &room) == 0;
}

char *
sa_charset_unrepresentable_pattern(const char *name, const char *before, const char *after)
{
    const SaCharset *charset = sa_charset_find(name);

    g_assert(charset != NULL); /* A type cannot be made with any other. */
    GIConv converter = g_iconv_open(charset->iconv, "UTF-8");
    GString *pattern = g_string_new("[^");
    gboolean in_run = FALSE;

    /* A set has all of the characters from U+10000 on, or none, so the first of them decides. */
    for (gunichar character = 0; character <= 0x10000; character++) {
        const gboolean present = has_character(charset, converter, character);

        if (present && !in_run)
            g_string_append_printf(pattern, "%s%08X%s-", before, character, after);
        else if (!present && in_run)
            g_string_append_printf(pattern, "%s%08X%s", before, character - 1, after);
        in_run = present;
    }
    if (in_run)
        g_string_append_printf(pattern, "%s0010FFFF%s", before, after);
    g_string_append_c(pattern, ']');
    g_iconv_close(converter);
    return g_string_free(pattern, FALSE);
}
