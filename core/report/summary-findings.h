/* The part of the text summary that lists findings. */
#pragma once

#include "report/printer.h"

/* Every finding, under a heading for its kind. */
void sa_summary_all_findings(const SaPrinter *printer);
/* The open findings as decisions, in so many lines between two blank ones. */
void sa_summary_decisions(SaPrinter *printer, guint most_lines);
guint sa_summary_count_lines(const GString *text);
