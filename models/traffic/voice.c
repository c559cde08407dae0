/* A 12.2 kbit/s frame with compressed headers every 20 ms, and the delay budget and priority of
 * 5QI 1. */
#include "models/traffic/on_off.h"

#define PARAMS(X) HO_ON_OFF_PARAMS(X, 40, 100, 20, 2000, 2000)
HO_PARAMS(PARAMS);

HO_MODULE(ho_traffic_model, traffic_voice) = {
    { HO_NAMED("traffic", "voice"),
      .doc = "One side of a call: a burst is a talk spurt, and nothing is sent between them.",
      .make = ho_on_off_make },
    .next = ho_on_off_next,
    .rlc = HO_RLC_UM,
    .priority = 20,
    .discard_ms = 100,
};
