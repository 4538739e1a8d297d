#include "archive/listing.h"

#include "archive/runs.h"
#include "base/file.h"

enum {
    SECONDS_TO_SETTLE = 60,
};

static char *
read_link(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_read_link(path, NULL);
}

static gboolean
are_same_names(const GPtrArray *first, const GPtrArray *second)
{
    if (first->len != second->len)
        return FALSE;
    for (guint i = 0; i < first->len; i++)
        if (!g_str_equal(first->pdata[i], second->pdata[i]))
            return FALSE;
    return TRUE;
}

/* Neither listing a folder nor reading its links is one step, so they count only if the names are the same after. */
SaListing *
sa_listing_take(const char *folder, GError **error)
{
    const gint64 deadline = g_get_monotonic_time() + SECONDS_TO_SETTLE * G_TIME_SPAN_SECOND;

    while (g_get_monotonic_time() < deadline) {
        g_autoptr(SaListing) listing = g_new0(SaListing, 1);

        listing->names = sa_folder_list(folder, error);
        if (!listing->names)
            return NULL;
        /* In this order, since the first is renamed to the second. */
        listing->next_latest = read_link(folder, SA_NEXT_LATEST);
        listing->latest = read_link(folder, SA_LATEST);
        g_autoptr(GPtrArray) names_after = sa_folder_list(folder, error);
        if (!names_after)
            return NULL;
        if (are_same_names(listing->names, names_after))
            return g_steal_pointer(&listing);
    }
    sa_fail(error, "%s did not stop changing in %d s; try again", folder, SECONDS_TO_SETTLE);
    return NULL;
}

void
sa_listing_free(SaListing *listing)
{
    g_clear_pointer(&listing->names, g_ptr_array_unref);
    g_free(listing->latest);
    g_free(listing->next_latest);
    g_free(listing);
}
