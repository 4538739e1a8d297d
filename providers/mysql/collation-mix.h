/* Which mixes of collations the server settles, and which are an "Illegal mix of collations". */
#pragma once

#include <provider.h>

SaCollationMix my_mix_collations(const char *left, const char *right, SaTextUse use, const SaDialect *dialect);
