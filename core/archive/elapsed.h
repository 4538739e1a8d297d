/* How much time has passed since each run, when the system's clock may have been wrong at any of them. No I/O. */
#pragma once

#include <glib.h>

/* What the clocks said when a run started. Times are in microseconds. */
typedef struct {
    gint64 wall;         /* Since 1970, by the clock that can be set. */
    const char *boot_id; /* Which boot of which machine; NULL if that is not known. */
    gint64 uptime;       /* Since that boot. Setting the clock does not change it. */
} SaClockReading;

/* Takes the readings of a job's runs in the order in which they ran, the present run last, and fills ages with the
 * time that can be trusted to have passed since each. Time in doubt is left out, so an age errs towards the young, and
 * no run gets a greater age than one before it. */
void sa_trusted_ages(const SaClockReading *readings, guint count, gint64 *ages);
