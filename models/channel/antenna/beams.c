#include "models/channel/antenna/antenna.h"
#include "models/config/measurement.h"

/* clang-format off */
#define PARAMS(X) \
    HO_LOBE_PARAMS(X, 23, 15, 30) \
    X(INTEGER, sectors, 1, 1, 36, "Sectors, evenly spaced from the cell's azimuth") \
    X(INTEGER, beams, 8, 1, 1024, "Beams in each sector") \
    X(NUMBER, span_deg, 105, 0, 360, "From the axis of a sector's first beam to that of its last")
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->beams > 1 && p->span_deg * p->sectors > 360)
        ho_refuse(sim, p, "antenna.beams: %d sectors with a span_deg of %g overlap", p->sectors,
                  p->span_deg);
}

struct fan {
    float sectors, sector_deg, last, step_deg;
};

HO_INLINE struct fan fan_of(const params *p)
{
    float sectors = (float)p->sectors, last = (float)p->beams - 1;

    return (struct fan){ sectors, 360 / sectors, last,
                         last > 0 ? ho_maxf((float)p->span_deg / last, 1e-6F) : 1 };
}

/* The lobes are alike, so the best is the nearest, and cost does not grow with their number. */
HO_VECTOR static void radiate(const struct ho_emitter *emitter, const struct ho_path *path,
                              ho_lanes dbm, ho_lanes beam)
{
    const struct fan fan = fan_of(emitter->antenna);

    HO_EACH_LANE (i) {
        float angle_deg = ho_fold_deg(path->bearing_deg[i] - emitter->azimuth_deg);
        float sector = rintf(angle_deg / fan.sector_deg);
        float from_first_deg = angle_deg - sector * fan.sector_deg + fan.step_deg * fan.last / 2;
        float nearest = ho_minf(ho_maxf(rintf(from_first_deg / fan.step_deg), 0), fan.last);

        dbm[i] = emitter->peak_dbm - path->loss_db[i] -
                 ho_lobe_loss_db(emitter, from_first_deg - nearest * fan.step_deg,
                                 path->elevation_deg[i]);
        beam[i] =
            (sector - fan.sectors * floorf(sector / fan.sectors)) * (fan.last + 1) + nearest + 1;
    }
}

/* From the cell's azimuth. Beams count from 0, and go on round the circle in both directions. */
HO_INLINE float axis_deg(const struct fan *fan, float beam)
{
    float sector = floorf(beam / (fan->last + 1));

    return sector * fan->sector_deg +
           (beam - sector * (fan->last + 1) - fan->last / 2) * fan->step_deg;
}

static int count_beams(const void *self)
{
    const params *p = self;

    return p->sectors * p->beams;
}

HO_VECTOR static void beam_gain(const struct ho_emitter *emitter, const ho_lanes bearing_deg,
                                const ho_lanes elevation_deg, const ho_lanes beam, ho_lanes gain)
{
    const struct fan fan = fan_of(emitter->antenna);

    HO_EACH_LANE (i) {
        float off_deg = bearing_deg[i] - emitter->azimuth_deg - axis_deg(&fan, beam[i] - 1);

        gain[i] = ho_from_db(-ho_lobe_loss_db(emitter, ho_fold_deg(off_deg), elevation_deg[i]));
    }
}

/* TS 38.331, 5.5.3.3. The strongest beams are a run around the best, which grows at whichever end
 * is nearer to the UE. */
HO_VECTOR static void consolidate(const struct ho_emitter *emitter, const struct ho_path *path,
                                  const ho_lanes dbm, const ho_lanes beam, ho_lanes blend_db)
{
    const params *p = emitter->antenna;
    const struct ho_sampling *sampling = path->track->sampling;
    const struct fan fan = fan_of(p);
    float threshold_dbm = (float)sampling->beam_threshold_dbm;
    _Alignas(64) ho_lanes angle_deg, best_loss_db, left, right, sum, count;

    HO_EACH_LANE (i) {
        float best_deg = axis_deg(&fan, beam[i] - 1);
        float off_deg = ho_fold_deg(path->bearing_deg[i] - emitter->azimuth_deg - best_deg);

        angle_deg[i] = best_deg + off_deg;
        best_loss_db[i] = ho_lobe_loss_db(emitter, off_deg, path->elevation_deg[i]);
        left[i] = right[i] = beam[i] - 1;
        sum[i] = count[i] = 1;
    }
    for (int n = 1; n < sampling->beams_to_average && n < p->sectors * p->beams; n++) {
        HO_EACH_LANE (i) {
            float left_deg = fabsf(angle_deg[i] - axis_deg(&fan, left[i] - 1));
            float right_deg = fabsf(angle_deg[i] - axis_deg(&fan, right[i] + 1));
            float leftwards = left_deg < right_deg ? 1 : 0;
            float gain_db = best_loss_db[i] - ho_lobe_loss_db(emitter, ho_minf(left_deg, right_deg),
                                                              path->elevation_deg[i]);
            float counts = dbm[i] + gain_db > threshold_dbm ? 1 : 0;

            left[i] -= leftwards;
            right[i] += 1 - leftwards;
            sum[i] += counts * ho_from_db(gain_db);
            count[i] += counts;
        }
    }
    HO_EACH_LANE (i)
        blend_db[i] = ho_to_db(sum[i] / count[i]);
}

HO_MODULE(ho_antenna_model, antenna_beams) = {
    { HO_NAMED("antenna", "beams"),
      .doc =
          "Fans of equal beams in one cell, numbered clockwise. A change of beam is no handover.",
      .make = make },
    .mount = ho_lobe_mount,
    .radiate = radiate,
    .has_beams = true,
    .consolidate = consolidate,
    .count_beams = count_beams,
    .beam_gain = beam_gain,
};
