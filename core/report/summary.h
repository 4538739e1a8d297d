/* The parts of the text summary. */
#pragma once

#include "base/text.h"
#include "report/report.h"

typedef struct {
    const SaResult *result;
    SaStyle style;
    SaOut *out;
    SaArena *arena;
    const char *schema; /* The one that goes without saying, or NULL. */
    gboolean is_cut;    /* Some finding is not shown. */
} SaSummary;

/* A word in the colour of a severity, if there is colour. */
void sa_summary_paint(const SaSummary *summary, SaSeverity severity, const char *word);
/* "orders.total", or NULL for a finding with no such object. */
const char *sa_summary_object(const SaSummary *summary, const SaFinding *finding);

/* Each lists findings (of SaFinding) in about so many lines, worst first. */
void sa_summary_groups(SaSummary *summary, const GPtrArray *findings, guint lines);
void sa_summary_tenants(SaSummary *summary, const GPtrArray *findings, guint lines);
