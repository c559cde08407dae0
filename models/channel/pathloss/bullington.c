#include "models/channel/pathloss/bullington.h"

/* An edge that is nearer than this to the receiver counts as this far away. */
#define NEAREST_M 0.5F

struct ho_knife_edge ho_knife_edge_of(struct ho_profile_point point, struct ho_profile_point ground)
{
    return (struct ho_knife_edge){
        point.height_m * ground.distance_m / point.distance_m - ground.height_m,
        point.distance_m / ho_maxf(ground.distance_m - point.distance_m, NEAREST_M)
    };
}

/* An edge above the ray ranks by its angle from the receiver, and one below by its v. */
static float rank(struct ho_knife_edge edge, float height_m)
{
    float above_m = edge.grazing_m - height_m;

    return above_m * edge.ratio * (above_m > 0 ? 1 : -above_m);
}

void ho_dominant_edges(const struct ho_profile_point *points, int count,
                       struct ho_profile_point ground, float height_m,
                       struct ho_knife_edge edges[2])
{
    edges[0] = edges[1] = HO_NO_KNIFE_EDGE;
    for (int i = 0; i < count; i++) {
        struct ho_knife_edge edge = ho_knife_edge_of(points[i], ground);

        if (edge.grazing_m > edges[0].grazing_m)
            edges[0] = edge;
        if (rank(edge, height_m) > rank(edges[1], height_m))
            edges[1] = edge;
    }
}
