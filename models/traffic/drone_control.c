#include "models/traffic/cbr.h"

#define PARAMS(X) HO_CBR_PARAMS(X, 1250, 50, 100)
HO_PARAMS(PARAMS);

HO_MODULE(ho_traffic_model, traffic_drone_control) = {
    { HO_NAMED("traffic", "drone_control"),
      .doc = "One direction of a drone's command and control link (TR 36.777), of which 99.9% "
             "should arrive within the budget. It goes ahead of video." },
    .next = ho_cbr_next,
    .priority = 30,
};
