/* Values such as NaN and 0000-00-00, which only some engines hold. Losing one is a caveat. */
#include "types/losses.h"

enum {
    JSON_FORMS = SA_HOLDS_JSON_DUPLICATES | SA_HOLDS_JSON_LONG_NUMBERS | SA_HOLDS_JSON_DEPTH_32 |
                 SA_HOLDS_JSON_DEPTH_101 | SA_HOLDS_JSON_TYPED | SA_HOLDS_JSON_MALFORMED | SA_HOLDS_JSON_SURROGATE,
    GEOMETRY_FORMS = SA_HOLDS_EMPTY_SHAPE | SA_HOLDS_CURVE_INSIDE | SA_HOLDS_OFF_GLOBE,
};

static const struct {
    SaTrait trait;
    SaCaveat caveat;
    const char *value;
} specials[] = {
    { SA_HOLDS_NUL, SA_CAVEAT_NUL_CHARACTER, "U+0000" },
    { SA_HOLDS_ZERO_DATE, SA_CAVEAT_ZERO_DATE, "0000-00-00" },
    { SA_HOLDS_ZERO_IN_DATE, SA_CAVEAT_ZERO_DATE, "2024-00-15" },
    { SA_HOLDS_NAN, SA_CAVEAT_NOT_A_NUMBER, "NaN" },
    { SA_HOLDS_INFINITY, SA_CAVEAT_NOT_A_NUMBER, "Infinity" },
    { SA_HOLDS_FAR_DATE, SA_CAVEAT_DATE_RANGE, "infinity" },
    { SA_HOLDS_VAST_DATE, SA_CAVEAT_DATE_RANGE, "5874897-12-31" },
    { SA_HOLDS_HUGE, SA_CAVEAT_OBJECT_SIZE, "a value of 1 GiB" },
    { SA_MEANS_BOOLEAN, SA_CAVEAT_BOOLEAN_RANGE, "2" },
    { SA_HOLDS_JSON_DUPLICATES, SA_CAVEAT_JSON_FORM, "{\"a\": 1, \"a\": 2}" },
    { SA_HOLDS_JSON_LONG_NUMBERS, SA_CAVEAT_JSON_FORM, "0.12345678901234567890123" },
    { SA_HOLDS_JSON_DEPTH_32, SA_CAVEAT_JSON_FORM, "32 x '['32 x ']'" },
    { SA_HOLDS_JSON_DEPTH_101, SA_CAVEAT_JSON_FORM, "101 x '['101 x ']'" },
    { SA_HOLDS_JSON_MALFORMED, SA_CAVEAT_JSON_FORM, "[1.]" },
    { SA_HOLDS_JSON_TYPED, SA_CAVEAT_JSON_FORM, "an SQL date inside a document" },
    { SA_HOLDS_JSON_SURROGATE, SA_CAVEAT_JSON_FORM, "\"\\ud83d\"" },
    { SA_HOLDS_EMPTY_ENUM, SA_CAVEAT_EMPTY_ENUM, "" },
    { SA_HOLDS_ANY_UUID, SA_CAVEAT_UUID_FORM, "00000000-0000-8000-8000-000000000000" },
    { SA_HOLDS_EMPTY_SHAPE, SA_CAVEAT_GEOMETRY_FORM, "an empty shape, such as POINT EMPTY" },
    { SA_HOLDS_CURVE_INSIDE, SA_CAVEAT_GEOMETRY_FORM, "GEOMETRYCOLLECTION(CIRCULARSTRING(0 0,1 1,2 0))" },
    { SA_HOLDS_OFF_GLOBE, SA_CAVEAT_GEOMETRY_FORM, "a latitude of 100 degrees" },
};

static gboolean
holds_empty_label(const SaType *type)
{
    if (type->base == SA_SET)
        return TRUE;
    return type->labels != NULL && g_ptr_array_find_with_equal_func(type->labels, "", g_str_equal, NULL);
}

static guint
accepted_traits(const SaType *type)
{
    guint accepted = type->traits;

    /* A neutral type is no engine's, and lacks only what its kind has no room for. */
    if (type->dialect == NULL) {
        accepted |= SA_HOLDS_NUL | SA_HOLDS_HUGE | JSON_FORMS | GEOMETRY_FORMS | SA_HOLDS_ANY_UUID;
        if (type->base == SA_FLOAT)
            accepted |= SA_HOLDS_NAN | SA_HOLDS_INFINITY;
    }
    if (type->base != SA_BOOLEAN)
        accepted |= SA_MEANS_BOOLEAN;
    if (holds_empty_label(type))
        accepted |= SA_HOLDS_EMPTY_ENUM;
    return accepted;
}

void
sa_fit_special_values(SaFit *fit, guint traits, const SaType *to)
{
    const guint refused = traits & ~accepted_traits(to);

    for (gsize i = 0; i < G_N_ELEMENTS(specials); i++) {
        const SaTrait trait = specials[i].trait;
        const char *witness = specials[i].value;

        if (!(refused & trait))
            continue;
        if (trait == SA_HOLDS_NUL && to->base == SA_JSON)
            witness = "\"\\u0000\"";
        sa_fit_add_caveat(fit, specials[i].caveat, trait, witness);
    }
}
