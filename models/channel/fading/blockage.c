/* A two-state Markov process is a state that is drawn afresh at Poisson times. Each slot of time
 * has its own stream of those, so the state at any instant is found without any history. */
#include "models/channel/fading/fading.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, blocked_ms, 500, 0.1, HO_MAX_DELAY_MS, "Mean length of a blockage") \
    X(NUMBER, clear_ms, 5000, 0.1, HO_MAX_DELAY_MS, "Mean time from the end of one to the next") \
    X(NUMBER, depth_db, 25, 0, 300, "Loss while blocked") \
    X(NUMBER, ramp_ms, 50, 0, HO_MAX_DELAY_MS, "Time that the loss takes to come, and to go")
/* clang-format on */
HO_PARAMS(PARAMS);

/* A slot has room for a redraw in each lane. One in a million would have had more. */
enum { REDRAWS_PER_SLOT = 4 };

struct redraws {
    _Alignas(64) ho_lanes gap; /* back from the one after it, or the slot's end; in slots */
    ho_lanes blocked;
};

HO_INLINE float uniform(uint32_t draw)
{
    return ((float)(int32_t)(ho_scramble(draw) >> 8) + 0.5F) * 0x1p-24F;
}

HO_INLINE void draw_slot(uint64_t draw, float blocked_share, struct redraws *restrict redraws)
{
    HO_EACH_LANE (i) {
        redraws->gap[i] = ho_log10f(uniform((uint32_t)draw + i)) * (-2.3025851F / REDRAWS_PER_SLOT);
        redraws->blocked[i] = uniform((uint32_t)(draw >> 32) + i) < blocked_share ? 1 : 0;
    }
}

/* The loss follows the share of the last `ramp_ms` that was blocked. Going back through the
 * redraws, each takes the part of that time which lies after it and is not taken yet. */
HO_VECTOR static void fade(const void *self, struct ho_path *path)
{
    const params *p = self;
    const struct ho_track *track = path->track;
    struct ho_rng rng = ho_rng(track->sampling->seed, "blockage", track->ue, path->mast->site);
    double blocked_share = p->blocked_ms / (p->blocked_ms + p->clear_ms);
    double per_ms = 1 / (REDRAWS_PER_SLOT * blocked_share * p->clear_ms);
    double first = ho_to_ms(ho_lane_time(track, 0)) * per_ms;
    double step = ho_to_ms(track->stride * track->sampling->interval) * per_ms;
    float per_ramp = 1 / ho_maxf((float)(p->ramp_ms * per_ms), 1e-9F),
          depth_db = (float)p->depth_db;
    _Alignas(64) ho_lanes taken = { 0 }, blocked = { 0 }, since_end, unfinished;
    struct redraws redraws;
    double end = INFINITY; /* of the slot */

    for (int open = HO_LANES; open;) {
        double latest = ceil(first + (open - 1) * step);

        end = latest < end ? latest : end - 1;
        rng.index = ((uint64_t)p->object.id << 48) + (uint64_t)(int64_t)end;
        draw_slot(ho_random_bits(&rng), (float)blocked_share, &redraws);
        HO_EACH_LANE (i)
            since_end[i] = (float)(first + i * step - end);

        float back = 0;

        for (int r = 0; r < HO_LANES && (back += redraws.gap[r]) < 1; r++) {
            HO_EACH_LANE (i) {
                float after = ho_minf(ho_maxf((since_end[i] + back) * per_ramp, 0), 1);

                blocked[i] += redraws.blocked[r] * (after - taken[i]);
                taken[i] = after;
            }
        }
        HO_EACH_LANE (i)
            unfinished[i] = taken[i] < 1 ? 1 : 0;
        open = (int)ho_lanes_fold(unfinished, ho_addf);
    }
    HO_EACH_LANE (i)
        path->loss_db[i] += depth_db * blocked[i];
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->ramp_ms > fmin(p->blocked_ms, p->clear_ms))
        ho_refuse(sim, p, "fading.blockage.ramp_ms (%g) must be at most blocked_ms and clear_ms",
                  p->ramp_ms);
}

HO_MODULE(ho_fading_model, fading_blockage) = {
    { HO_NAMED("fading", "blockage"),
      .doc = "People and vehicles that cut a mmWave link. Each link is blocked and clear by turns, "
             "for exponential times.",
      .make = make },
    .fade = fade,
};
