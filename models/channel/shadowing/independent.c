#include "models/channel/shadowing/shadowing.h"

HO_PARAMS(HO_SHADOWING_PARAMS);

static struct ho_random_field_settings settings(const void *self)
{
    return (struct ho_random_field_settings){ .redrawn = true };
}

HO_MODULE(ho_shadowing_model, shadowing_independent) = {
    { HO_NAMED("shadowing", "independent"),
      .doc = "Log-normal shadowing, and line of sight, drawn anew at every sample. Some papers "
             "assume it; no real channel behaves so." },
    .settings = settings,
};
