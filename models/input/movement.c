#include "models/input/movement.h"

#include "models/geometry/geo.h"
#include "models/input/gdal/features.h"

static struct ho_mover *mover_called(struct ho_movement_log *log, int sort, const char *name)
{
    struct ho_scope *scope = &log->sim->scope;
    int index = ho_name_table_enrol(scope, &log->names, (struct ho_tagged_name){ name, sort });

    if (index == log->movers.count)
        HO_PUSH(scope, log->movers, (struct ho_mover){ .name = log->names.labels.at[index].name });
    return &log->movers.at[index];
}

static const char *project(struct ho_movement_log *log, struct ho_vector *at)
{
    if (log->coordinates != HO_DEGREES && !log->system)
        log->system = ho_crs_open(log->sim, log->path, log->crs);

    const char *fault = log->system ? ho_crs_to_degrees(log->system, at) : NULL;

    return fault || (log->coordinates != HO_DEGREES && !log->system)
               ? fault
               : ho_geo_project(log->sim, at->y, at->x, at);
}

static const char *add(struct ho_movement_log *log, struct ho_mover *mover, double t_s,
                       struct ho_vector at, double speed_mps)
{
    struct ho_scope *scope = &log->sim->scope;
    const struct ho_fix *last =
        mover->fixes.count ? &mover->fixes.at[mover->fixes.count - 1] : NULL;
    const char *fault = project(log, &at);

    if (fault)
        return fault;
    if (log->movers.count > HO_MAX_UES)
        return ho_format(scope, "more than the limit of %d UEs", HO_MAX_UES);
    if (fabs(at.x) > HO_MAX_M || fabs(at.y) > HO_MAX_M || fabs(at.z) > HO_MAX_M)
        return ho_format(scope, "\"%s\" is past the limit of %g m", mover->name, HO_MAX_M);
    if (at.z < 0 && !log->z_is_ground)
        return ho_format(scope, "\"%s\" is %g m below the ground", mover->name, -at.z);
    if (!isnan(speed_mps))
        t_s = last ? last->t_s + hypot(hypot(at.x - last->at_m.x, at.y - last->at_m.y),
                                       isnan(at.z - last->at_m.z) ? 0 : at.z - last->at_m.z) /
                                     speed_mps
                   : 0;
    if (isnan(t_s))
        return "the point has no time; give placement.file a speed_mps, which replaces all times";
    if (log->dated && last && t_s < last->t_s)
        return ho_format(scope, "\"%s\" goes back in time by %g s", mover->name, last->t_s - t_s);
    if (!log->dated && t_s < (last ? last->t_s : 0))
        return ho_format(scope, "\"%s\" is at %g s, which is before %g s", mover->name, t_s,
                         last ? last->t_s : 0);
    if (!log->dated && t_s > HO_MAX_S)
        return ho_format(scope, "%g s is past the limit of %g s", t_s, HO_MAX_S);
    HO_PUSH(scope, mover->fixes, (struct ho_fix){ t_s, at });
    if (log->has_home)
        HO_PUSH(scope, mover->from_home, log->z_from_home && at.z != 0);
    return NULL;
}

const char *ho_movement_add(struct ho_movement_log *log, int sort, const char *name, double t_s,
                            struct ho_vector at)
{
    return add(log, mover_called(log, sort, name), t_s, at, log->speed_mps);
}

void ho_movement_drop_repeated_times(struct ho_movement_log *log)
{
    HO_EACH (mover, log->movers) {
        struct ho_fix *kept = mover->fixes.at;

        HO_EACH (fix, mover->fixes) {
            kept += fix->t_s > kept->t_s;
            if (kept > mover->fixes.at)
                *kept = *fix;
        }
        mover->fixes.count = (int)(kept - mover->fixes.at) + 1;
    }
}

const char *ho_movement_travel(struct ho_movement_log *log, const char *name, struct ho_vector at,
                               double speed_mps)
{
    return add(log, mover_called(log, 0, name), NAN, at,
               isnan(log->speed_mps) ? speed_mps : log->speed_mps);
}
