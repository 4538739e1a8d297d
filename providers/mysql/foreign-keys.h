#pragma once

#include <provider.h>

/* The action whose words, such as SET NULL, start a text. */
SaAction my_read_action(const char *text);
