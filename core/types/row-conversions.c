/* Conversions that only rows can settle, such as text to a uuid. The types are incompatible, but a probe can count the
 * values that would not convert, or would read back as other text. */
#include "types/losses.h"

/* The patterns keep to what the regular expressions of every engine share. */
#define HEX "[0-9a-f]"
#define UUID_TEXT HEX "{8}-" HEX "{4}-" HEX "{4}-" HEX "{4}-" HEX "{12}"
#define UUID_BYTES HEX "{32}"
/* Rules out the special value SA_HOLDS_ANY_UUID, whose two bytes are so many characters in. */
#define ORDINARY_UUID(before, between) "(?!.{" before "}[89a-f].{" between "}(?:0[1-9a-f]|[1-7].|80))"

#define OCTET "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
#define IPV4 OCTET "(?:[.]" OCTET "){3}"
#define IPV4_PREFIX "(?:/(?:3[0-2]|[12]?[0-9]))?"

#define GROUP "(?:0|[1-9a-f]" HEX "{0,3})"
#define GROUPS "(?:" GROUP "(?::" GROUP "){0,6})?"
/* Eight groups with no zeros to leave out, or at most seven around a :: that has no zero beside it. */
#define IPV6_WHOLE "(?!(?:.*:)?0:0(?::|/|$))" GROUP "(?::" GROUP "){7}"
#define IPV6_SHORT "(?!(?::*" HEX "+(?=:|/|$)){8})(?!(?:.*:)?0::|.*::0)" GROUPS "::" GROUPS
#define IPV6 "(?:" IPV6_WHOLE "|" IPV6_SHORT "|::(?:ffff:)?" IPV4 ")"
#define IPV6_PREFIX "(?:/(?:12[0-8]|1[01][0-9]|[1-9]?[0-9]))?"

enum {
    /* What text can have that is JSON by RFC 8259. */
    JSON_TEXT_TRAITS = SA_HOLDS_NUL | SA_HOLDS_JSON_DUPLICATES | SA_HOLDS_JSON_LONG_NUMBERS | SA_HOLDS_JSON_DEPTH_32 |
                       SA_HOLDS_JSON_DEPTH_101 | SA_HOLDS_JSON_SURROGATE,
};

static void
require(SaFit *fit, SaLimitKind kind, const char *text)
{
    sa_fit_add_loss(fit, SA_CAUSE_KIND, (SaLimit){ .kind = kind, .text = text }, NULL);
}

static void
parse_uuid(SaFit *fit, const SaType *from, const SaType *to)
{
    const gboolean takes_any = (to->traits & SA_HOLDS_ANY_UUID) != 0;

    if (from->base == SA_STRING)
        require(fit, SA_LIMIT_PATTERN, takes_any ? UUID_TEXT : ORDINARY_UUID("14", "4") UUID_TEXT);
    else
        require(fit, SA_LIMIT_PATTERN, takes_any ? UUID_BYTES : ORDINARY_UUID("12", "3") UUID_BYTES);
}

static void
parse_ip_address(SaFit *fit, const SaType *to)
{
    if (to->address_forms == SA_ADDRESS_IPV4) {
        require(fit, SA_LIMIT_PATTERN, IPV4);
    } else if (to->address_forms == SA_ADDRESS_IPV6) {
        require(fit, SA_LIMIT_PATTERN, IPV6);
    } else {
        require(fit, SA_LIMIT_PATTERN, IPV4 IPV4_PREFIX "|" IPV6 IPV6_PREFIX);
        if (!(to->address_forms & SA_ADDRESS_HOST_IN_NETWORK))
            require(fit, SA_LIMIT_UNCOUNTED, "no query looks for a network's bits that are set past its prefix");
    }
}

static void
parse_mac_address(SaFit *fit, const SaType *to)
{
    require(fit, SA_LIMIT_PATTERN, sa_arena_printf(fit->arena, HEX "{2}(?::" HEX "{2}){%d}", to->length - 1));
}

static void
parse_json(SaFit *fit, const SaType *to)
{
    require(fit, SA_LIMIT_JSON, NULL);

    const guint first = fit->losses->len;
    sa_fit_special_values(fit, JSON_TEXT_TRAITS, to);
    sa_fit_wrap_limits(fit, first, (SaLimit){ .kind = SA_LIMIT_AS_JSON });
}

/* Each byte may be a character. */
static void
decode_bytes(SaFit *fit, const SaType *from, const SaType *to)
{
    SaType text = *sa_fit_neutral_type(fit, "string");

    require(fit, SA_LIMIT_UTF8, NULL);
    text.length = from->length;
    text.in_bytes = from->length != SA_UNBOUNDED;

    const guint first = fit->losses->len;
    sa_fit_strings(fit, &text, to);
    sa_fit_special_values(fit, SA_HOLDS_NUL | from->traits, to);
    sa_fit_wrap_limits(fit, first, (SaLimit){ .kind = SA_LIMIT_AS_TEXT });
}

static void
parse_text(SaFit *fit, const SaType *from, const SaType *to)
{
    if (to->base == SA_UUID)
        parse_uuid(fit, from, to);
    else if (to->base == SA_JSON)
        parse_json(fit, to);
    else if (to->base == SA_IP_ADDRESS)
        parse_ip_address(fit, to);
    else if (to->base == SA_MAC_ADDRESS)
        parse_mac_address(fit, to);
}

void
sa_fit_row_conversion(SaFit *fit, const SaType *from, const SaType *to)
{
    if (from->base == SA_ARRAY && to->base == SA_ARRAY)
        sa_fit_row_conversion(fit, from->element, to->element);
    else if (from->base == SA_STRING)
        parse_text(fit, from, to);
    else if (from->base == SA_BINARY && to->base == SA_UUID)
        parse_uuid(fit, from, to);
    else if (from->base == SA_BINARY && to->base == SA_STRING)
        decode_bytes(fit, from, to);
}
