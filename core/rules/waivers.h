/* Waivers: known findings that are accepted for a time. */
#pragma once

#include "rules/result.h"

typedef struct SaWaivers SaWaivers;

SaWaivers *sa_waivers_new(SaArena *arena, SaResult *result);
/* Gives the finding the first waiver that covers it, if any does. */
void sa_waivers_apply(SaWaivers *waivers, SaFinding *finding);
/* The same, but only with waivers that name its id or its object. Returns whether one covers it. */
gboolean sa_waivers_single_out(SaWaivers *waivers, SaFinding *finding);
/* Adds findings for the waivers that have expired, or that matched nothing. */
void sa_waivers_report(const SaWaivers *waivers);
