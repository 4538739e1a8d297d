/* Geometries, by their shapes, coordinates and SRID. */
#include "types/geometry.h"

#include <string.h>

/* In an example, @ stands for the coordinates past X and Y, and # for the Z or M that announces them. */
static const struct {
    const char *name;
    const char *example;
} shapes[] = {
    { "point", "(1 1@)" },
    { "linestring", "(0 0@,1 1@)" },
    { "polygon", "((0 0@,1 0@,1 1@,0 0@))" },
    { "multipoint", "((1 1@))" },
    { "multilinestring", "((0 0@,1 1@))" },
    { "multipolygon", "(((0 0@,1 0@,1 1@,0 0@)))" },
    { "geometrycollection", "(POINT#(1 1@))" },
    { "circularstring", "(0 0@,1 1@,2 0@)" },
    { "compoundcurve", "((0 0@,1 1@))" },
    { "curvepolygon", "((0 0@,1 0@,1 1@,0 0@))" },
    { "multicurve", "((0 0@,1 1@))" },
    { "multisurface", "(((0 0@,1 0@,1 1@,0 0@)))" },
    { "polyhedralsurface", "(((0 0@,1 0@,1 1@,0 0@)))" },
    { "triangle", "((0 0@,1 0@,1 1@,0 0@))" },
    { "tin", "(((0 0@,1 0@,1 1@,0 0@)))" },
};

enum {
    ALL_SHAPES = (1 << G_N_ELEMENTS(shapes)) - 1,
    LINEAR_SHAPES = 0x7f,     /* From point to geometrycollection. */
    COLLECTION_SHAPES = 0x78, /* From multipoint to geometrycollection. */
};

static const struct {
    const char *name;
    guint shapes;
} groups[] = {
    { "geometry", ALL_SHAPES },
    { "linear", LINEAR_SHAPES },
    { "collection", COLLECTION_SHAPES },
};

/* In the order of the SaCoordinates bits. */
static const struct {
    const char *suffix;
    const char *marker;
    const char *example;
} coordinates[] = {
    { "", "", "" },
    { "z", " Z ", " 5" },
    { "m", " M ", " 5" },
    { "zm", " ZM ", " 5 6" },
};

const char *
sa_shape_name(guint number)
{
    return number < G_N_ELEMENTS(shapes) ? shapes[number].name : NULL;
}

const char *
sa_type_only_shape(const SaType *geometry)
{
    const int first = g_bit_nth_lsf(geometry->shapes, -1);

    if (geometry->shapes != 1U << first)
        return NULL;
    return shapes[first].name;
}

/* FALSE unless the text is the name, followed by nothing, z, m or zm. */
static gboolean
read_named_shapes(const char *text, const char *name, guint named_shapes, SaType *type)
{
    if (!g_str_has_prefix(text, name))
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(coordinates); i++) {
        if (g_str_equal(text + strlen(name), coordinates[i].suffix)) {
            type->shapes = named_shapes;
            type->coordinates = 1U << i;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean
read_shapes(const char *text, SaType *type)
{
    for (guint i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if (read_named_shapes(text, shapes[i].name, 1U << i, type))
            return TRUE;
    }
    for (guint i = 0; i < G_N_ELEMENTS(groups); i++) {
        if (read_named_shapes(text, groups[i].name, groups[i].shapes, type))
            return TRUE;
    }
    return FALSE;
}

gboolean
sa_geometry_read(const SaSpelling *spelling, SaType *type, GString *printed)
{
    gint64 srid = SA_ANY_SRID;

    type->shapes = ALL_SHAPES;
    type->coordinates = (1U << G_N_ELEMENTS(coordinates)) - 1;
    type->srid = SA_ANY_SRID;
    if (spelling->parameters->len == 0)
        return TRUE;

    const char *shape = g_ptr_array_index(spelling->parameters, 0);
    if (spelling->labelled || !read_shapes(shape, type))
        return FALSE;
    if (!sa_spelling_number(spelling, 1, 0, G_MAXINT32, &srid))
        return FALSE;
    type->srid = (int)srid;
    if (srid == SA_ANY_SRID)
        g_string_append_printf(printed, "(%s)", shape);
    else
        g_string_append_printf(printed, "(%s,%d)", shape, type->srid);
    return TRUE;
}

const char *
sa_geometry_example(SaArena *arena, guint some_shapes, guint some_coordinates, int srid)
{
    const int shape = g_bit_nth_lsf(some_shapes, -1);
    const int form = g_bit_nth_lsf(some_coordinates, -1);
    g_autofree char *name = g_ascii_strup(shapes[shape].name, -1);
    g_autoptr(GString) text = g_string_new(NULL);

    if (srid > 0)
        g_string_printf(text, "SRID=%d;", srid);
    g_string_append_printf(text, "%s#%s", name, shapes[shape].example);
    g_string_replace(text, "#", coordinates[form].marker, 0);
    g_string_replace(text, "@", coordinates[form].example, 0);
    return sa_arena_text(arena, text->str);
}
