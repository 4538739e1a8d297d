#include "collation-mix.h"

/* The default collation yields to any other. Two others conflict even if they behave alike, as C and POSIX do. */
SaCollationMix
pg_mix_collations(const char *left, const char *right, SaTextUse use, const SaDialect *dialect G_GNUC_UNUSED)
{
    if (!right)
        return SA_MIX_TAKES_LEFT;
    if (!left)
        return SA_MIX_TAKES_RIGHT;
    return use == SA_TEXTS_COMPARED ? SA_MIX_REFUSED : SA_MIX_TAKES_NEITHER;
}

/* The C library maps one character at a time. */
gboolean
pg_case_changes_length(const SaCollation *collation)
{
    if (!collation->identity)
        return FALSE;
    if (g_str_has_prefix(collation->identity, "icu "))
        return TRUE;
    return g_str_has_prefix(collation->identity, "builtin pg-unicode-fast");
}
