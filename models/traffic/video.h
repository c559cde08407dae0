/* Video as TR 38.838, 5.1.1 has it: frames on a fixed grid, with jitter and varying size, each cut
 * into IP packets. Pose updates may go the other way. */
#pragma once

#include "models/traffic/application.h"

/* clang-format off */
#define HO_VIDEO_PARAMS(X, way, budget, rate, frames, pose_interval) \
    HO_TRAFFIC_PARAMS_IN(X, way) \
    X(NUMBER, budget_ms, budget, 0, HO_MAX_DELAY_MS, "A frame that is not whole by then is late; `downlink.core_ms` is part of it") \
    X(NUMBER, rate_mbps, rate, 1e-3, 1e4, "The mean rate, with the packets' headers") \
    X(NUMBER, fps, frames, 1, 1000, "Frames a second") \
    X(NUMBER, size_deviation, 0.105, 0, 0.5, "Of a frame's size, as a share of the mean; it is normal, cut off at 50% and 150%") \
    X(NUMBER, jitter_ms, 2, 0, 1000, "Deviation of a frame's time from its grid; it is normal, cut off at twice this") \
    X(INTEGER, packet_bytes, 1500, 100, 65535, "A frame is cut into packets of at most this size") \
    X(NUMBER, pose_interval_ms, pose_interval, 0, HO_MAX_DELAY_MS, "Time between the pose updates that go the other way; 0 for none") \
    X(INTEGER, pose_bytes, 100, 1, 65535, "Size of each") \
    X(NUMBER, pose_budget_ms, 10, 0, HO_MAX_DELAY_MS, "One that takes longer is late")
/* clang-format on */

enum { HO_VIDEO_PRIORITY = 68 }; /* of 5QI 80 */

/* For a module that has exactly those parameters. */
extern const struct ho_application ho_video_application;
void ho_video_make(struct ho_sim *sim, void *self);
