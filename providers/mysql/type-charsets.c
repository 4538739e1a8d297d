#include "type-charsets.h"

#include "mysql-provider.h"

#include <string.h>

/* Of several with one neutral name, the first is the one to write. */
static const MyTypeCharset charsets[] = {
    { "utf8mb4", "utf8", 4 },  { "utf8mb3", "bmp", 3 },     { "utf8", "bmp", 3 },      { "ascii", "ascii", 1 },
    { "latin1", "latin1", 1 }, { "latin2", "latin2", 1 },   { "latin5", "latin5", 1 }, { "latin7", "latin7", 1 },
    { "ucs2", "ucs2", 2 },     { "utf16", "utf16", 4 },     { "utf16le", "utf16", 4 }, { "utf32", "utf32", 4 },
    { "greek", "greek", 1 },   { "hebrew", "hebrew", 1 },   { "tis620", "tis620", 1 }, { "macroman", "macroman", 1 },
    { "cp850", "cp850", 1 },   { "cp852", "cp852", 1 },     { "cp866", "cp866", 1 },   { "cp1250", "cp1250", 1 },
    { "cp1251", "cp1251", 1 }, { "cp1256", "cp1256", 1 },   { "cp1257", "cp1257", 1 }, { "koi8r", "koi8r", 1 },
    { "koi8u", "koi8u", 1 },   { "big5", "big5", 2 },       { "gb2312", "gb2312", 2 }, { "gbk", "gbk", 2 },
    { "euckr", "euckr", 2 },   { "gb18030", "gb18030", 4 }, { "sjis", "sjis", 2 },     { "cp932", "cp932", 2 },
    { "ujis", "ujis", 3 },     { "eucjpms", "eucjpms", 3 }, { "binary", NULL, 1 },     { "armscii8", NULL, 1 },
    { "dec8", NULL, 1 },       { "geostd8", NULL, 1 },      { "hp8", NULL, 1 },        { "keybcs2", NULL, 1 },
    { "macce", NULL, 1 },      { "swe7", NULL, 1 },
};

const MyTypeCharset *
my_type_charset_named(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(charsets); i++) {
        if (g_str_equal(charsets[i].name, name))
            return &charsets[i];
    }
    return NULL;
}

static const MyTypeCharset *
find_by_neutral(const char *neutral)
{
    for (gsize i = 0; i < G_N_ELEMENTS(charsets); i++) {
        if (charsets[i].neutral != NULL && g_strcmp0(charsets[i].neutral, neutral) == 0)
            return &charsets[i];
    }
    return NULL;
}

const MyTypeCharset *
my_type_charset_or_utf8mb4(const char *neutral)
{
    const MyTypeCharset *charset = find_by_neutral(neutral);

    return charset != NULL ? charset : my_type_charset_named("utf8mb4");
}

const char *
my_charset(const char *neutral)
{
    const MyTypeCharset *charset = find_by_neutral(neutral);

    return charset != NULL ? charset->name : NULL;
}

/* Those that ignore case, and yet tell all or most accented letters from plain ones, though their names do not say so.
 */
static gboolean
keeps_accents(const char *collation)
{
    static const char *const prefixes[] = { "big5_",
                                            "cp850_",
                                            "cp866_",
                                            "cp932_",
                                            "cp1251_",
                                            "cp1256_",
                                            "cp1257_lithuanian_",
                                            "eucjpms_",
                                            "euckr_",
                                            "gb2312_",
                                            "gb18030_chinese_",
                                            "gbk_",
                                            "hp8_",
                                            "koi8r_",
                                            "koi8u_",
                                            "latin1_general_",
                                            "latin7_",
                                            "sjis_",
                                            "ujis_" };

    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(collation, prefixes[i]))
            return TRUE;
    return strstr(collation, "_as_") != NULL;
}

guint
my_comparison(const char *collation)
{
    const gboolean ignores_case = strstr(collation, "_ci") != NULL;
    const gboolean keeps_padding = strstr(collation, "nopad") != NULL || strstr(collation, "_0900_") != NULL;
    guint flags = 0;

    if (ignores_case)
        flags |= SA_COLUMN_IGNORES_CASE;
    /* Most names that say nothing of accents treat them as they do case. */
    if (strstr(collation, "_ai_") != NULL || (ignores_case && !keeps_accents(collation)))
        flags |= SA_COLUMN_IGNORES_ACCENTS;
    if (!keeps_padding)
        flags |= SA_COLUMN_IGNORES_PADDING;
    return flags;
}
