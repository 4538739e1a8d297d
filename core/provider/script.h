/* The text of a plan, beyond what providers see of it. */
#pragma once

#include "provider/ddl.h"

struct SaScript {
    GString *text;
};
