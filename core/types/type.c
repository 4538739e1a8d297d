#include "types/type.h"

#include <string.h>

const char *const sa_trait_names[] = {
    "nul",
    "zero-date",
    "zero-in-date",
    "nan",
    "infinity",
    "far-date",
    "vast-date",
    "huge",
    "json-duplicates",
    "json-long-numbers",
    "json-depth-32",
    "json-depth-101",
    "json-typed",
    "json-malformed",
    "empty-enum",
    "any-uuid",
    "means-boolean",
    "unsure-labels",
    NULL,
};

static SaType *
with_traits(SaType *type, guint traits)
{
    if (type)
        (type->element ? type->element : type)->traits = traits;
    return type;
}

SaType *
sa_type_new(guint traits, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return with_traits(sa_type_read(text, NULL), traits);
}

static SaType *
new_labelled(const char *name, const GPtrArray *labels)
{
    g_autoptr(SaSpelling) spelling = sa_spelling_split(name, FALSE);

    SA_EACH(const char, label, labels)
        g_ptr_array_add(spelling->parameters, g_strdup(label));
    spelling->labelled = TRUE;
    return sa_type_from_neutral(spelling);
}

SaType *
sa_type_new_labels(guint traits, SaBase base, const GPtrArray *labels)
{
    return with_traits(new_labelled(base == SA_SET ? "set" : "enum", labels), traits);
}

SaType *
sa_type_new_unknown(const char *identity)
{
    const GPtrArray labels = { (gpointer *)&identity, 1 };

    return new_labelled("unknown", &labels);
}

SaType *
sa_type_new_array(SaType *element)
{
    if (!element || element->base == SA_ARRAY) /* No engine enforces the number of dimensions. */
        return element;
    SaType *type = g_new0(SaType, 1);

    type->base = SA_ARRAY;
    type->element = element;
    type->neutral = g_strconcat(element->neutral, "[]", NULL);
    type->native = g_strdup(type->neutral);
    return type;
}

void
sa_type_free(SaType *type)
{
    g_clear_pointer(&type->element, sa_type_free);
    g_clear_pointer(&type->labels, g_ptr_array_unref);
    g_free(type->neutral);
    g_free(type->native);
    g_free(type->alias);
    g_free(type->min);
    g_free(type->max);
    g_free(type);
}

static SaSpelling *
split_in(const char *text, const SaDialect *dialect)
{
    if (dialect && !dialect->read_type)
        return NULL;
    return sa_spelling_split(text, dialect && dialect->backslash_escapes);
}

static SaType *
read_split(SaSpelling *spelling, const SaDialect *dialect)
{
    return dialect ? dialect->read_type(spelling, dialect) : sa_type_from_neutral(spelling);
}

static void
set_dialect(SaType *type, const SaDialect *dialect)
{
    for (; type; type = type->element)
        type->dialect = dialect;
}

SaType *
sa_type_read(const char *text, const SaDialect *dialect)
{
    g_autoptr(SaSpelling) spelling = split_in(text, dialect);
    SaType *type = spelling ? read_split(spelling, dialect) : NULL;

    if (type && dialect) {
        g_free(type->native);
        type->native = g_strstrip(g_strdup(text));
        set_dialect(type, dialect);
    }
    return type;
}

static SaDialect
dialect_beside(const SaType *type)
{
    SaDialect dialect = type->dialect ? *type->dialect : (SaDialect){ NULL };

    if (sa_type_scalar(type)->charset)
        dialect.charset = sa_type_scalar(type)->charset;
    return dialect;
}

SaType *
sa_type_read_beside(const char *spelling, const SaType *type)
{
    const SaDialect dialect = dialect_beside(type);
    SaType *read = sa_type_read(spelling, &dialect);

    set_dialect(read, type->dialect);
    return read;
}

/* Gives the spelling the type's own parameters, where it has none in their places. */
static void
complete(SaSpelling *spelling, const SaSpelling *own)
{
    if (!spelling->parameters->len)
        spelling->labelled = own->labelled;
    for (guint i = spelling->parameters->len; i < own->parameters->len; i++)
        g_ptr_array_add(spelling->parameters, g_strdup(own->parameters->pdata[i]));
}

gboolean
sa_type_is_named(const SaType *type, const char *text, gboolean native, gboolean partly)
{
    const SaDialect beside = dialect_beside(type);
    const SaDialect *dialect = native ? &beside : NULL;
    g_autoptr(SaSpelling) spelling = split_in(text, dialect);
    g_autoptr(SaSpelling) own = split_in(native ? type->native : type->neutral, dialect);

    if (!spelling)
        return FALSE;
    if (own && (!spelling->parameters->len || (partly && !own->labelled)))
        complete(spelling, own);
    if (own && !native && spelling->words->len == 1) /* Padding, character set and range are parameters too. */
        for (guint i = 1; i < own->words->len; i++)
            g_ptr_array_add(spelling->words, g_strdup(own->words->pdata[i]));
    g_autoptr(SaType) named = read_split(spelling, dialect);
    return named && g_str_equal(named->neutral, type->neutral) &&
           (!native || sa_type_scalar(named)->traits == sa_type_scalar(type)->traits);
}

gboolean
sa_type_names_any(const char *text, const SaDialect *dialect)
{
    static const char *const examples[] = { "none", "sized(1)", "labelled('a')" };

    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(SaSpelling) spelling = split_in(text, dialect);
        g_autoptr(SaSpelling) example = sa_spelling_split(examples[i], FALSE);

        if (!spelling)
            return FALSE;
        complete(spelling, example);
        g_autoptr(SaType) type = read_split(spelling, dialect);
        if (type)
            return TRUE;
    }
    return FALSE;
}

char *
sa_type_base_name(const SaType *type)
{
    if (type->base == SA_UNKNOWN)
        return g_strdup(type->neutral);
    if (type->base == SA_BINARY || type->base == SA_BITS)
        return g_strdup(type->base == SA_BINARY ? "binary" : "bits");
    if (type->base != SA_ARRAY)
        return g_strndup(type->neutral, strcspn(type->neutral, "( "));
    g_autofree char *element = sa_type_base_name(type->element);
    return g_strconcat(element, "[]", NULL);
}

const SaType *
sa_type_scalar(const SaType *type)
{
    return type->element ? type->element : type;
}

gboolean
sa_type_is_number(const SaType *type)
{
    return type->base == SA_INTEGER || type->base == SA_DECIMAL || type->base == SA_FLOAT || type->base == SA_NUMBER;
}

int
sa_type_compare(const SaType *a, const SaType *b)
{
    int order = strcmp(a->native, b->native);

    order = order ? order : strcmp(a->neutral, b->neutral);
    order = order ? order : g_strcmp0(a->alias, b->alias);
    return order ? order : (int)sa_type_scalar(a)->traits - (int)sa_type_scalar(b)->traits;
}
