#include "models/traffic/video.h"

#define PARAMS(X) HO_VIDEO_PARAMS(X, uplink, 100, 4, 30, 0)
HO_PARAMS(PARAMS);

HO_MODULE(ho_traffic_model, traffic_drone_video) = {
    { HO_NAMED("traffic", "drone_video"),
      .doc = "A drone's camera: the frames of `traffic.xr`, in the uplink. The defaults are no "
             "standard's.",
      .make = ho_video_make },
    .application = &ho_video_application,
    .rlc = HO_RLC_UM,
    .priority = HO_VIDEO_PRIORITY,
};
