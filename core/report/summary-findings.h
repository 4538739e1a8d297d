/* The part of the text summary that lists findings. */
#pragma once

#include "report/report.h"

/* Prints the groups of findings on about one screen, or all of them under style.all. Returns FALSE if it left any out.
 */
gboolean sa_summary_findings(const SaResult *result, SaStyle style, SaOut *out);
/* A word in the colour of a severity, if the style has colour. SA_SEVERITY_OFF is green. */
void sa_summary_paint(GString *text, SaStyle style, SaSeverity severity, const char *word);
