/* One SQL condition for all the limits of a probe that its provider can count. */
#include "provider/provider.h"

static void
append_unfit_values(GString *remark, const SaLimit *limit)
{
    if (limit->kind == SA_LIMIT_CHARSET)
        g_string_append_printf(remark, "a character that %s lacks", limit->text);
    else if (limit->kind == SA_LIMIT_BYTES)
        g_string_append_printf(remark, "more than %" G_GINT64_FORMAT " bytes in %s", limit->number, limit->text);
    else if (limit->kind == SA_LIMIT_ORDINARY && limit->number == SA_HOLDS_JSON_LONG_NUMBERS)
        g_string_append(remark, "a JSON number with more digits than the target keeps");
    else if (limit->kind == SA_LIMIT_ORDINARY && limit->number == SA_HOLDS_JSON_DUPLICATES)
        g_string_append(remark, "a repeated JSON key");
    else
        g_string_append(remark, "a value that breaks another of the target's limits");
}

char *
sa_probe_condition(SaProbe *probe, SaBreach breach, gconstpointer data)
{
    g_autoptr(GString) any = g_string_new(NULL);
    g_autoptr(GString) left_out = g_string_new(NULL);

    for (guint i = 0; i < probe->limits->len; i++) {
        g_autofree char *condition = breach(probe->limits->pdata[i], data);

        if (condition)
            g_string_append_printf(any, "%s(%s)", any->len ? " OR " : "", condition);
        else
            append_unfit_values(g_string_append(left_out, left_out->len ? ", or " : ""), probe->limits->pdata[i]);
    }
    if (left_out->len) {
        probe->remark = g_strconcat("no query can decide on this server which rows have ", left_out->str, NULL);
        probe->partial = any->len > 0;
    }
    return any->len ? g_strdup(any->str) : NULL;
}
