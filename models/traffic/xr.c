#include "models/traffic/video.h"

#define PARAMS(X) HO_VIDEO_PARAMS(X, downlink, 10, 30, 60, 4)
HO_PARAMS(PARAMS);

HO_MODULE(ho_traffic_model, traffic_xr) = {
    { HO_NAMED("traffic", "xr"),
      .doc = "Extended reality or cloud gaming (TR 38.838): video frames one way, and pose updates "
             "the other. The defaults are those of VR; cloud gaming has a budget of 15 ms.",
      .make = ho_video_make },
    .application = &ho_video_application,
    .rlc = HO_RLC_UM,
    .priority = HO_VIDEO_PRIORITY,
};
