/* For a plugin of any kind: a policy, or a model of the channel, of movement or of traffic. */
#pragma once

#include "models/channel/antenna/antenna.h"
#include "models/channel/fading/fading.h"
#include "models/channel/pathloss/pathloss.h"
#include "models/channel/shadowing/shadowing.h"
#include "models/distribution/distribution.h"
#include "models/geometry/area/area.h"
#include "models/geometry/mobility/mobility.h"
#include "models/l2/scheduler/scheduler.h"
#include "models/network/layout/layout.h"
#include "models/network/placement/placement.h"
#include "models/phy/rate/rate.h"
#include "models/policy/predictor.h"
#include "models/traffic/tcp/congestion/congestion.h"
#include "models/traffic/traffic.h"
