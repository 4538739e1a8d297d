/* IP and MAC addresses. */
#include "types/losses.h"

#include "types/lattice.h"

#include <string.h>

#define LONGEST_IPV6 "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff"
#define SOME_LONG_MAC "08:00:2b:01:02:03:04:05"

static const char *
address_of_form(guint forms)
{
    if (forms & SA_ADDRESS_IPV4)
        return "192.0.2.1";
    if (forms & SA_ADDRESS_IPV6)
        return "2001:db8::1";
    if (forms & SA_ADDRESS_NETWORK)
        return "192.0.2.0/24";
    return "192.0.2.1/24";
}

void
sa_fit_ip_addresses(SaFit *fit, const SaType *from, const SaType *to)
{
    const guint lost = from->address_forms & ~to->address_forms;
    const SaLimit limit = { .kind = SA_LIMIT_ADDRESS, .number = to->address_forms };

    if (lost != 0)
        sa_fit_add_loss(fit, SA_CAUSE_RANGE, limit, address_of_form(lost));
}

/* An address of six bytes has a standard form of eight, with ff:fe in the middle. */
void
sa_fit_mac_addresses(SaFit *fit, const SaType *from, const SaType *to)
{
    if (from->length > to->length)
        sa_fit_add_loss(fit, SA_CAUSE_RANGE, (SaLimit){ .kind = SA_LIMIT_SHORT_MAC }, SOME_LONG_MAC);
}

static const char *
longest_address(const SaType *type)
{
    if (type->base == SA_MAC_ADDRESS)
        return type->length == 6 ? "08:00:2b:01:02:03" : SOME_LONG_MAC;
    if (type->address_forms & SA_ADDRESS_HOST_IN_NETWORK)
        return LONGEST_IPV6 "/127";
    if (type->address_forms & SA_ADDRESS_NETWORK)
        return LONGEST_IPV6 "/128";
    if (type->address_forms & SA_ADDRESS_IPV6)
        return LONGEST_IPV6;
    return "255.255.255.255";
}

/* Every character set has the characters of an address. */
void
sa_fit_address_in_string(SaFit *fit, const SaType *from, const SaType *to)
{
    const SaLimit limit = { .kind = SA_LIMIT_LONGEST, .number = sa_string_characters(to) };
    const char *longest = longest_address(from);

    if ((gint64)strlen(longest) > limit.number)
        sa_fit_add_loss(fit, SA_CAUSE_LENGTH, limit, longest);
}
