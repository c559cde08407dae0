/* Each component of the signal is a sum of sinusoids in the distance travelled, whose angles of
 * arrival are spread evenly over a quadrant. Phases are fixed-point numbers that wrap once a turn,
 * so the end of a long run is as precise as its start. */
#include "models/channel/fading/multipath.h"

#define LIGHT_M_PER_US 299.792458

/* Steps, times a ray's phase per step, give 2^32 for a turn. */
enum { RAYS = HO_LANES, STEPS_PER_WAVELENGTH = 1 << 8, FULL_DOPPLER = 1 << 24 };
enum { QUARTER_TURN = 1 << 30 };

/* A Chebyshev fit, good to 10^-4. */
HO_INLINE float cosine(uint32_t phase)
{
    float x = (float)(int32_t)phase * 0x1p-31F, z = x * x;

    return 0.999959F + z * (-4.93273F + z * (4.04196F + z * (-1.28736F + z * 0.178223F)));
}

/* Adds a nearly Gaussian value of variance `power`. The draw's high half turns the fan of rays, and
 * its low half gives their first phases. */
HO_INLINE void add_scattered(uint64_t draw, const uint32_t steps[HO_LANES], float power,
                             float *restrict component)
{
    uint32_t spacing = QUARTER_TURN / RAYS, first_angle = (uint32_t)(draw >> 32) % spacing;
    uint32_t doppler[RAYS], phase[RAYS];
    float amplitude = sqrtf(2 * power / RAYS);

    HO_EACH_LANE (ray) {
        doppler[ray] = (uint32_t)(int32_t)(FULL_DOPPLER * cosine(first_angle + ray * spacing));
        phase[ray] = ho_scramble((uint32_t)draw + ray);
    }
    for (int ray = 0; ray < RAYS; ray++) {
        HO_EACH_LANE (i)
            component[i] += amplitude * cosine(doppler[ray] * steps[i] + phase[ray]);
    }
}

HO_INLINE void add_direct(uint64_t draw, const uint32_t steps[HO_LANES], float power,
                          float *restrict in_phase, float *restrict quadrature)
{
    uint32_t doppler = (uint32_t)(int32_t)(FULL_DOPPLER * cosine((uint32_t)(draw >> 32)));
    float amplitude = sqrtf(power);

    HO_EACH_LANE (i) {
        uint32_t phase = doppler * steps[i] + (uint32_t)draw;

        in_phase[i] += amplitude * cosine(phase);
        quadrature[i] += amplitude * cosine(phase - QUARTER_TURN);
    }
}

HO_VECTOR void ho_multipath_fade(const struct ho_multipath *multipath, float direct_share,
                                 struct ho_path *path)
{
    const struct ho_track *track = path->track;
    const struct ho_carrier *carrier = path->mast->carrier;
    struct ho_rng rng = ho_rng(track->sampling->seed, "multipath", track->ue, path->mast->site);
    double per_m = carrier->freq_mhz / LIGHT_M_PER_US;
    double per_sample = multipath->min_doppler_hz * ho_to_seconds(track->sampling->interval);
    double first = track->first_odometer_m * per_m + (double)track->first_sample * per_sample;
    uint32_t steps[HO_LANES];
    ho_lanes power = { 0 };

    HO_EACH_LANE (i) {
        double wavelengths = first + track->odometer_m[i] * per_m + i * track->stride * per_sample;

        steps[i] = (uint32_t)(int64_t)(wavelengths * STEPS_PER_WAVELENGTH);
    }
    rng.index = (uint64_t)multipath->object.id << 32 | (uint64_t)carrier->object.id << 16 |
                (uint64_t)(direct_share > 0) << 15;
    for (int tap = 0; tap < multipath->diversity; tap++) {
        ho_lanes in_phase = { 0 }, quadrature = { 0 };

        add_scattered(ho_random_bits(&rng), steps, (1 - direct_share) / 2, in_phase);
        add_scattered(ho_random_bits(&rng), steps, (1 - direct_share) / 2, quadrature);
        if (direct_share > 0)
            add_direct(ho_random_bits(&rng), steps, direct_share, in_phase, quadrature);
        HO_EACH_LANE (i)
            power[i] += in_phase[i] * in_phase[i] + quadrature[i] * quadrature[i];
    }

    float per_tap = 1 / (float)multipath->diversity;

    HO_EACH_LANE (i)
        path->loss_db[i] -= 10 * ho_log10f(ho_maxf(power[i] * per_tap, 1e-12F));
}
