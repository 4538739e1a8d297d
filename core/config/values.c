#include "config/values.h"

#include "base/text.h"
#include "config/ini.h"

#include <string.h>

#define MINUTE (60.0 * G_USEC_PER_SEC)
#define DAY (1440 * MINUTE)

static gboolean
is_at_password(const char *before, const char *after)
{
    return (g_regex_match_simple("^[^/]*://[^/:@]*:[^/@]*$", before, G_REGEX_RAW, 0) && strchr(after, '@')) ||
           g_regex_match_simple("[?&]password=[^&]*$", before, G_REGEX_RAW, 0);
}

static void
append_password(GString *url, const char *password)
{
    for (const char *c = password; *c; c++)
        if (g_ascii_isalnum(*c) || (*c == '%' && g_ascii_isxdigit(c[1]) && g_ascii_isxdigit(c[2])))
            g_string_append_c(url, *c);
        else
            g_string_append_printf(url, "%%%02X", (guchar)*c);
}

const char *
sa_value_expand(SaArena *arena, const char *value, gboolean is_url, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (const char *at = value; *at;) {
        if (!g_str_has_prefix(at, "${")) {
            at += g_str_has_prefix(at, "$${");
            g_string_append_c(text, *at++);
            continue;
        }
        const gsize length = strspn(at + 2, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        g_autofree char *name = g_strndup(at + 2, length);
        const char *found = g_getenv(name);
        if (!length || at[length + 2] != '}') {
            sa_fail(error, "${ must be followed by a name and }; write $${ for a plain one");
            return NULL;
        }
        if (!found || strpbrk(found, "\r\n") || !g_utf8_validate(found, -1, NULL)) {
            sa_fail(error, "the environment variable %s %s", name, found ? "is not one line of UTF-8" : "is not set");
            return NULL;
        }
        at += length + 3;
        if (is_url && is_at_password(text->str, at))
            append_password(text, found);
        else
            g_string_append(text, found);
    }
    return sa_arena_text(arena, text->str);
}

/* 1.000 and 1,000 are a thousand in some countries, and one in the others. */
static gboolean
may_group_thousands(const char *value)
{
    return g_regex_match_simple("^[1-9][0-9]{0,2}[.,][0-9]{3}(?![0-9])", value, G_REGEX_RAW, 0);
}

gboolean
sa_value_duration(const char *value, gboolean is_age, gint64 *duration, GError **error)
{
    static const struct {
        const char *names;
        double microseconds;
    } units[] = {
        { " ms ", 1000 },
        { "  s sec secs second seconds ", G_USEC_PER_SEC },
        { " m min mins minute minutes ", MINUTE },
        { " h hr hrs hour hours ", 60 * MINUTE },
        { " d day days ", DAY },
        { " w week weeks ", 7 * DAY },
        { " y year years ", 366 * DAY },
    };
    const gsize digits = strspn(value, G_CSET_DIGITS ".");
    g_autofree char *number = g_strndup(value, digits);
    g_autofree char *unit = g_strstrip(g_ascii_strdown(value + digits, -1));
    g_autofree char *word = g_strdup_printf(" %s ", unit);
    char *end = NULL;
    const double count = g_ascii_strtod(number, &end);

    if (may_group_thousands(value))
        return sa_fail(
            error,
            "'%s' is ambiguous, as the mark may separate thousands or decimals; write the number as in 1500 or 1.5",
            value);
    for (gsize i = 0; i < G_N_ELEMENTS(units) && !*end && !strchr(unit, ' '); i++) {
        const double total = count * units[i].microseconds;

        if (is_age && (!*unit || g_str_equal(unit, "m")))
            return sa_fail(error, "'%s' may mean several things; write it in days, as in 400d", value);
        if (strstr(units[i].names, word) && total >= 1000 && total <= 1000 * 366 * DAY) {
            *duration = (gint64)total;
            return TRUE;
        }
    }
    return sa_fail(error, "'%s' is not a length of time, such as 60s, 10min or 400d", value);
}

static guint
month_named(const char *word)
{
    static const char *const months[] = { "january", "february", "march",     "april",   "may",      "june",
                                          "july",    "august",   "september", "october", "november", "december" };

    for (guint i = 0; i < G_N_ELEMENTS(months); i++)
        if (strlen(word) >= 3 && g_ascii_strncasecmp(months[i], word, strlen(word)) == 0)
            return i + 1;
    return 0;
}

const char *
sa_value_date(SaArena *arena, const char *value, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(?|(\\d{4})(\\d\\d)(\\d\\d)|(\\d{1,4}|[a-z]+)(?:st|nd|rd|th)?[-/., "
                                               "]+(\\d\\d?|[a-z]+)(?:st|nd|rd|th)?[-/., ]+(\\d{1,4}))"
                                               "(?:[T ]00:00(?::00)?Z?)?$",
                                               value, G_REGEX_CASELESS, 0);
    guint numbers[3] = { 0 };

    for (guint i = 0; i < 3 && g_strv_length(parts) > 3; i++)
        numbers[i] = g_ascii_isdigit(*parts[i + 1]) ? (guint)g_ascii_strtoull(parts[i + 1], NULL, 10)
                                                    : month_named(parts[i + 1]);
    const gboolean year_first = numbers[0] > 999;
    const gboolean named = numbers[0] && (!g_ascii_isdigit(*parts[1]) || !g_ascii_isdigit(*parts[2]));
    const gboolean month_first = !year_first && numbers[0] && (!g_ascii_isdigit(*parts[1]) || numbers[1] > 12);
    const guint year = numbers[year_first ? 0 : 2], month = numbers[month_first ? 0 : 1];
    const guint day = numbers[year_first ? 2 : month_first ? 1 : 0];

    if (year < 1000 || month > 12 || day > 31 || !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        sa_fail(error, "'%s' is not a date; write it as YYYY-MM-DD", value);
    else if (!year_first && !named && day <= 12 && day != month && !strchr(value, '.'))
        sa_fail(error, "'%s' may be day/month or month/day; write it as YYYY-MM-DD", value);
    else
        return sa_arena_printf(arena, "%04u-%02u-%02u", year, month, day);
    return NULL;
}

int
sa_value_choice(const char *value, const char *const *words, GError **error)
{
    g_autofree char *loose = sa_name_loosen(value);

    for (int i = 0; words[i]; i++) {
        g_autofree char *word = sa_name_loosen(words[i]);

        if (*word && g_str_equal(word, loose))
            return i;
    }
    g_autofree char *all = g_strjoinv(", ", (char **)words);
    sa_fail(error, "unknown value '%s'; did you mean '%s'? The values are %s", value, sa_nearest_of(value, words), all);
    return -1;
}

gboolean
sa_value_mask(const char *value, const char *const *words, guint *mask, GError **error)
{
    g_auto(GStrv) items = g_strsplit_set(value, ",;", -1);

    for (char **item = items; *item; item++) {
        if (!*g_strstrip(*item) && *mask)
            continue;
        const int position = sa_value_choice(*item, words, error);
        if (position < 0)
            return FALSE;
        *mask |= 1U << position;
    }
    return TRUE;
}
