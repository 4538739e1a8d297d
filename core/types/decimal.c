#include "types/decimal.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct {
    int sign;          /* 0 for zero. */
    int magnitude;     /* The value is 0.digits times ten to this power. */
    const char *first; /* The first digit that is not zero. A point may follow it. */
} Decimal;

gboolean
sa_decimal_is_valid(const char *text)
{
    const char *at = text + (*text == '-');
    gsize digits = strspn(at, DIGITS);

    at += digits;
    if (digits && *at == '.') {
        digits = strspn(at + 1, DIGITS);
        at += 1 + digits;
    }
    if (digits && (*at == 'e' || *at == 'E')) {
        at += 1 + (at[1] == '-' || at[1] == '+');
        digits = strspn(at, DIGITS);
        at += digits <= 6 ? digits : 0;
    }
    return digits && !*at;
}

static Decimal
split(const char *text)
{
    const char *digits = text + (*text == '-');
    const char *point = digits + strspn(digits, DIGITS);
    const char *first = digits + strspn(digits, "0.");
    const char *exponent = strpbrk(digits, "eE");

    if (!g_ascii_isdigit(*first))
        return (Decimal){ 0, 0, first };
    int magnitude = (int)(point - first) + (first > point) + (exponent ? (int)strtol(exponent + 1, NULL, 10) : 0);
    return (Decimal){ *text == '-' ? -1 : 1, magnitude, first };
}

static int
next_digit(const char **at)
{
    *at += **at == '.';
    return g_ascii_isdigit(**at) ? *(*at)++ : '0';
}

int
sa_decimal_compare(const char *a, const char *b)
{
    Decimal x = split(a), y = split(b);

    if (x.sign != y.sign)
        return x.sign - y.sign;
    int order = x.magnitude - y.magnitude;
    while (!order && (strspn(x.first, DIGITS ".") || strspn(y.first, DIGITS ".")))
        order = next_digit(&x.first) - next_digit(&y.first);
    return x.sign * order;
}

int
sa_decimal_magnitude(const char *text)
{
    return split(text).magnitude;
}

char *
sa_decimal_largest(int precision, int scale)
{
    GString *text = g_string_new(NULL);

    for (int place = MAX(precision - scale, 1) - 1; place >= MIN(-scale, 0); place--) {
        if (place == -1)
            g_string_append_c(text, '.');
        g_string_append_c(text, place < precision - scale && place >= -scale ? '9' : '0');
    }
    return g_string_free(text, FALSE);
}
