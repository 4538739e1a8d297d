/* The spelling of geometries. */
#pragma once

#include "base/arena.h"
#include "types/public.h"

#define SA_GEOMETRYCOLLECTION 0x40 /* Its bit among a type's shapes. */

/* Reads the parameters of geometry(pointz,4326) into the type, and prints them. FALSE if they are not valid. */
gboolean sa_geometry_read(const SaSpelling *spelling, SaType *type, GString *printed);
/* A value as extended well-known text, of the first shape and the first coordinates among those given. */
const char *sa_geometry_example(SaArena *arena, guint some_shapes, guint some_coordinates, int srid);
