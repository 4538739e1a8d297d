/* Fits decisions on so many lines, by folding the least important by kind. Nothing here prints. */
#pragma once

#include "report/decisions.h"

/* One decision, or several of one rule, cause and stake. */
typedef struct {
    GPtrArray *decisions; /* Of SaDecision. */
    gboolean is_the_rest; /* Others of its kind have lines before it. */
} SaScreenLine;

/* A list of SaScreenLine, in the decisions' order. A kind and a habit always keep a line, so it may have more than were
 * asked for. */
GPtrArray *sa_screen_fold(SaArena *arena, const GPtrArray *decisions, guint most_lines);
