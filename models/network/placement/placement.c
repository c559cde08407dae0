#include "models/network/placement/placement.h"

#include "models/channel/link_budget.h"
#include "models/channel/pathloss/penetration.h"

enum { FLOOR_M = 3, USUAL_MIN_FLOORS = 4, MOST_DRAWS = 10000 };

static int draw_between(struct ho_rng *rng, int least, int most)
{
    return least + (int)(ho_random_bits(rng) % (uint64_t)(most - least + 1));
}

struct ho_ue *ho_placement_next_ue(struct ho_sim *sim, const void *placement, struct ho_ue *pattern)
{
    const struct ho_placement *p = placement;

    /* In the pattern, which decides whether its other indoor parameters count. */
    if (!isnan(p->indoor_share) && pattern->indoor == HO_OUTDOORS)
        pattern->indoor = HO_ANY_BUILDING;

    struct ho_ue *ue = ho_object_copy(sim, pattern);

    if (p->min_floors > p->max_floors)
        ho_refuse(sim, p, "%s.min_floors (%d) is more than its max_floors (%d)",
                  ho_object_path(p).text, p->min_floors, p->max_floors);
    if (isnan(p->indoor_share))
        return ue;

    struct ho_rng rng = ho_run_rng(sim, "indoors", sim->scenario->ues.count + 1, 0);
    int least = p->min_floors > 0 ? p->min_floors : (int)fmin(USUAL_MIN_FLOORS, p->max_floors);

    if (ho_uniform(&rng) > p->indoor_share)
        ue->indoor = HO_OUTDOORS;
    if (ho_is_building(ue->indoor)) { /* TR 38.901, table 7.2-1 */
        int floors = draw_between(&rng, least, p->max_floors);

        ue->z_m += FLOOR_M * draw_between(&rng, 0, floors - 1);
    }
    return ue;
}

static bool is_near_a_cell(const struct ho_scenario *scenario, struct ho_vector at, double near_m)
{
    HO_EACH (each, scenario->cells) {
        const struct ho_cell *cell = *each;
        double east_m = at.x - cell->x_m, north_m = at.y - cell->y_m;

        if (cell->wrap) {
            _Alignas(64) ho_lanes dx = { (float)east_m }, dy = { (float)north_m };

            ho_wrap_around(cell->wrap, dx, dy);
            east_m = dx[0];
            north_m = dy[0];
        }
        if (!cell->levels.count && east_m * east_m + north_m * north_m < near_m * near_m)
            return true;
    }
    return false;
}

void ho_place_uniformly(struct ho_sim *sim, const void *placement, struct ho_ue *pattern,
                        struct ho_area *area, double min_distance_m, int count)
{
    const struct ho_area_model *model = ho_module_of(area);

    if (count > HO_MAX_UES - sim->scenario->ues.count)
        ho_refuse(sim, pattern, "more than the limit of %d UEs", HO_MAX_UES);
    for (int i = 0; i < count; i++) {
        int id = sim->scenario->ues.count + 1;
        struct ho_ue *ue = ho_placement_next_ue(sim, placement, pattern);
        struct ho_rng rng = ho_run_rng(sim, "placement", id, 0);
        struct ho_vector at = model->draw(area, &rng);
        double near_m =
            min_distance_m > 0 ? min_distance_m + ho_penetration_draw(sim, ue, id).depth_m : 0;

        for (int draws = 1; near_m > 0 && is_near_a_cell(sim->scenario, at, near_m); draws++) {
            if (draws == MOST_DRAWS)
                ho_refuse(sim, placement, "%s.min_distance_m (%g) leaves no room in its area",
                          ho_object_path(placement).text, min_distance_m);
            at = model->draw(area, &rng);
        }
        ue->x_m = at.x;
        ue->y_m = at.y;
        ue->area = area;
        ho_object_add(sim, ue);
    }
}
