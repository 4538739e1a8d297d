/* The spelling of geometries. */
#pragma once

#include "types/public.h"

/* Reads the parameters of geometry(pointz,4326) into the type, and prints them. FALSE if they are not valid. */
gboolean sa_geometry_read(const SaSpelling *spelling, SaType *type, GString *printed);
