/* What is lost between two geometries. */
#include "types/geometry.h"
#include "types/losses.h"

enum {
    WEB_MERCATOR_SRID = 3857,
};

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

    if (!(common_shapes & SA_GEOMETRYCOLLECTION))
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

        sa_fit_add_loss(fit, SA_CAUSE_SHAPE, limit,
                        sa_geometry_example(fit->arena, lost_shapes, from->coordinates, from->srid));
    }
    if (lost_coordinates != 0) {
        const SaLimit limit = { .kind = SA_LIMIT_COORDINATES, .number = to->coordinates };

        sa_fit_add_loss(fit, SA_CAUSE_SHAPE, limit,
                        sa_geometry_example(fit->arena, from->shapes, lost_coordinates, from->srid));
    }
    if (srid != SA_ANY_SRID && srid != from->srid) {
        const SaLimit limit = { .kind = SA_LIMIT_SRID, .number = srid };
        const char *witness = sa_geometry_example(fit->arena, from->shapes, from->coordinates, other_srid(from, srid));

        sa_fit_add_loss(fit, SA_CAUSE_SRID, limit, witness);
    }
    sa_fit_special_values(fit, possible_traits(from, to), to);
}
