/* Geometries, by their shapes, coordinates and SRID. */
#include "types/geometry.h"

#include "types/losses.h"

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
    GEOMETRYCOLLECTION = 0x40,
    WEB_MERCATOR_SRID = 3857,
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

/* As extended well-known text, of the first shape and the first coordinates among those given. */
static const char *
example_of(SaFit *fit, guint some_shapes, guint some_coordinates, int srid)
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
    return sa_arena_text(fit->arena, text->str);
}

/* A geography takes only SRIDs of longitude and latitude. Of those, a geometry is only known to have WGS 84. */
static int
required_srid(const SaType *from, const SaType *to)
{
    if (to->srid == SA_ANY_SRID && to->is_geography && !from->is_geography)
        return SA_WGS84_SRID;
    return to->srid;
}

/* One that the source holds, and that is not the required one. */
static int
other_srid(const SaType *from, int required)
{
    const int nad83_srid = 4269;

    if (from->srid != SA_ANY_SRID)
        return from->srid;
    if (required != SA_WGS84_SRID)
        return SA_WGS84_SRID;
    return from->is_geography ? nad83_srid : WEB_MERCATOR_SRID;
}

/* Those that a value could have which is of a shape and an SRID that both types hold. */
static guint
possible_traits(const SaType *from, const SaType *to)
{
    const guint common_shapes = from->shapes & to->shapes;
    guint traits = from->traits;

    if (!(common_shapes & GEOMETRYCOLLECTION))
        traits &= ~SA_HOLDS_CURVE_INSIDE;
    if (to->srid != SA_ANY_SRID && to->srid != SA_WGS84_SRID)
        traits &= ~SA_HOLDS_OFF_GLOBE;
    return traits;
}

void
sa_fit_geometries(SaFit *fit, const SaType *from, const SaType *to)
{
    const guint lost_shapes = from->shapes & ~to->shapes;
    const guint lost_coordinates = from->coordinates & ~to->coordinates;
    const int srid = required_srid(from, to);

    if (lost_shapes != 0) {
        const SaLimit limit = { .kind = SA_LIMIT_SHAPES, .number = to->shapes };

        sa_fit_add_loss(fit, SA_CAUSE_SHAPE, limit, example_of(fit, lost_shapes, from->coordinates, from->srid));
    }
    if (lost_coordinates != 0) {
        const SaLimit limit = { .kind = SA_LIMIT_COORDINATES, .number = to->coordinates };

        sa_fit_add_loss(fit, SA_CAUSE_SHAPE, limit, example_of(fit, from->shapes, lost_coordinates, from->srid));
    }
    if (srid != SA_ANY_SRID && srid != from->srid) {
        const SaLimit limit = { .kind = SA_LIMIT_SRID, .number = srid };
        const char *witness = example_of(fit, from->shapes, from->coordinates, other_srid(from, srid));

        sa_fit_add_loss(fit, SA_CAUSE_SRID, limit, witness);
    }
    sa_fit_special_values(fit, possible_traits(from, to), to);
}
