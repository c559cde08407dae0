/* A 12.2 kbit/s frame with compressed headers every 20 ms, and the delay budget and priority of
 * 5QI 1. */
#include "models/traffic/on_off.h"

/* clang-format off */
#define PARAMS(X) \
    HO_ON_OFF_PARAMS(X, 40, 100, 20, 2000, 2000) \
    X(NUMBER, other_delay_ms, 20, 0, HO_MAX_DELAY_MS, "For `mos`: the delay from mouth to ear, beyond `budget_ms`") \
    X(NUMBER, codec_ie, 0, 0, 95, "For `mos`: the codec's impairment factor Ie (ITU-T G.113); the default is G.711's") \
    X(NUMBER, codec_bpl, 25.1, 1, 100, "For `mos`: its robustness to loss, Bpl; the default is G.711's with concealment")
/* clang-format on */
HO_PARAMS(PARAMS);

/* The E-model of ITU-T G.107, with its default values for all but delay and loss. */
static double mos(const void *self, double missed_share, double mean_run, double playout_ms)
{
    const params *p = self;
    double x = log2(fmax(playout_ms + p->other_delay_ms, 100) / 100);
    double idd = 25 * (pow(1 + pow(x, 6), 1 / 6.0) - 3 * pow(1 + pow(x / 3, 6), 1 / 6.0) + 2);
    double ppl = 100 * missed_share, burst_r = fmax(mean_run * (1 - missed_share), 1);
    double ie_eff = p->codec_ie + (95 - p->codec_ie) * ppl / (ppl / burst_r + p->codec_bpl);
    double r = missed_share < 1 ? fmax(93.2 - idd - ie_eff, 0) : 0;

    return fmax(1 + 0.035 * r + 7e-6 * r * (r - 60) * (100 - r), 1);
}

HO_MODULE(ho_traffic_model, traffic_voice) = {
    { HO_NAMED("traffic", "voice"),
      .doc = "One side of a call: a burst is a talk spurt, and nothing is sent between them.",
      .make = ho_on_off_make },
    .next = ho_on_off_next,
    .rlc = HO_RLC_UM,
    .priority = 20,
    .discard_ms = 100,
    .mos = mos,
};
