/* Types from their spellings, neutral or native, and whether a spelling names a type. */
#include "types/type.h"

#include "types/neutral.h"
#include "types/parts.h"

SaType *
sa_type_new(guint traits, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return sa_type_with_traits(sa_neutral_read(text), traits);
}

SaType *
sa_type_new_labels(guint traits, SaBase base, const GPtrArray *labels)
{
    g_autoptr(SaSpelling) spelling = sa_spelling_split(base == SA_SET ? "set" : "enum", FALSE);

    spelling->labelled = TRUE;
    SA_EACH(const char, label, labels)
        g_ptr_array_add(spelling->parameters, g_strdup(label));
    return sa_type_with_traits(sa_neutral_read_simple(spelling), traits);
}

SaType *
sa_type_new_unknown(const char *identity)
{
    g_autoptr(SaSpelling) spelling = sa_spelling_split("unknown", FALSE);

    spelling->labelled = TRUE;
    g_ptr_array_add(spelling->parameters, g_strdup(identity));
    return sa_neutral_read_simple(spelling);
}

/* NULL if the text has no such shape, or the dialect's provider is not there to read it. */
static SaSpelling *
split_in(const char *text, const SaDialect *dialect)
{
    if (dialect == NULL)
        return sa_spelling_split(text, FALSE);
    if (dialect->read_type == NULL)
        return NULL;
    return sa_spelling_split(text, dialect->backslash_escapes);
}

static SaType *
read_split(SaSpelling *spelling, const SaDialect *dialect)
{
    if (dialect == NULL)
        return sa_neutral_read_simple(spelling);
    return dialect->read_type(spelling, dialect);
}

SaType *
sa_type_read(const char *text, const SaDialect *dialect)
{
    if (dialect == NULL)
        return sa_neutral_read(text);

    g_autoptr(SaSpelling) spelling = split_in(text, dialect);
    if (spelling == NULL)
        return NULL;

    SaType *type = read_split(spelling, dialect);
    if (type == NULL)
        return NULL;
    g_free(type->native);
    type->native = g_strstrip(g_strdup(text));
    sa_type_set_dialect(type, dialect);
    return type;
}

/* The type's dialect, with the type's character set as the default. */
static SaDialect
dialect_beside(const SaType *type)
{
    const char *charset = sa_type_scalar(type)->charset;
    SaDialect dialect = { 0 };

    if (type->dialect != NULL)
        dialect = *type->dialect;
    if (charset != NULL)
        dialect.charset = charset;
    return dialect;
}

SaType *
sa_type_read_beside(const char *spelling, const SaType *type)
{
    const SaDialect dialect = dialect_beside(type);
    SaType *read = sa_type_read(spelling, &dialect);

    sa_type_set_dialect(read, type->dialect);
    return read;
}

/* Gives a spelling the parameters of another, where it has none in their places. */
static void
fill_in_parameters(SaSpelling *spelling, const SaSpelling *other)
{
    if (spelling->parameters->len == 0)
        spelling->labelled = other->labelled;
    for (guint i = spelling->parameters->len; i < other->parameters->len; i++)
        g_ptr_array_add(spelling->parameters, g_strdup(g_ptr_array_index(other->parameters, i)));
}

/* Gives a bare neutral name the padding, character set and other words that follow the name in another spelling. */
static void
fill_in_words(SaSpelling *spelling, const SaSpelling *other)
{
    if (spelling->words->len != 1)
        return;
    for (guint i = 1; i < other->words->len; i++)
        g_ptr_array_add(spelling->words, g_strdup(g_ptr_array_index(other->words, i)));
}

static gboolean
is_same_but_for_traits(const SaType *a, const SaType *b)
{
    if (a->base != b->base)
        return FALSE;
    if (a->element != NULL)
        return is_same_but_for_traits(a->element, b->element);
    if (a->subtype != NULL)
        return is_same_but_for_traits(a->subtype, b->subtype);
    if (a->fields == NULL)
        return g_str_equal(a->neutral, b->neutral);
    if (!sa_type_same_field_names(a, b))
        return FALSE;
    for (guint i = 0; i < a->fields->len; i++) {
        if (!is_same_but_for_traits(sa_type_field(a, i)->type, sa_type_field(b, i)->type))
            return FALSE;
    }
    return TRUE;
}

/* Reads a spelling, taking what it leaves out from the type's own. */
static SaType *
read_filled_in(const char *text, const char *own_text, const SaDialect *dialect, gboolean partly)
{
    g_autoptr(SaSpelling) spelling = split_in(text, dialect);
    g_autoptr(SaSpelling) own = split_in(own_text, dialect);

    if (spelling == NULL)
        return NULL;
    if (own == NULL)
        return read_split(spelling, dialect);
    if (spelling->parameters->len == 0 || (partly && !own->labelled))
        fill_in_parameters(spelling, own);
    if (dialect == NULL)
        fill_in_words(spelling, own);
    return read_split(spelling, dialect);
}

static gboolean
has_native_name(const SaType *type, const char *text, gboolean partly)
{
    const SaDialect dialect = dialect_beside(type);
    g_autoptr(SaType) named = read_filled_in(text, type->native, &dialect, partly);

    if (named == NULL || !g_str_equal(named->neutral, type->neutral))
        return FALSE;
    return sa_type_scalar(named)->traits == sa_type_scalar(type)->traits;
}

static gboolean
has_neutral_name(const SaType *type, const char *text, gboolean partly)
{
    g_autoptr(SaType) named = NULL;

    if (sa_type_is_structured(type))
        named = sa_neutral_read(text);
    else
        named = read_filled_in(text, type->neutral, NULL, partly);
    return named != NULL && is_same_but_for_traits(named, type);
}

gboolean
sa_type_is_named(const SaType *type, const char *text, gboolean native, gboolean partly)
{
    if (native)
        return has_native_name(type, text, partly);
    return has_neutral_name(type, text, partly);
}

gboolean
sa_type_names_any(const char *text, const SaDialect *dialect)
{
    static const char *const examples[] = { "sized(1)", "labelled('a')" };
    g_autoptr(SaType) as_written = sa_type_read(text, dialect);

    if (as_written != NULL)
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(SaType) filled_in = read_filled_in(text, examples[i], dialect, TRUE);

        if (filled_in != NULL)
            return TRUE;
    }
    return FALSE;
}
