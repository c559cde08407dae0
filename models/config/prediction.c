#include "models/config/prediction.h"

#include <string.h>

HO_PARAMS_OF(struct ho_prediction, HO_PREDICTION_PARAMS);

static const char *ignores(const void *self, const char *name)
{
    return ((const params *)self)->predictor || !strcmp(name, "predictor")
               ? NULL
               : "without a prediction.predictor";
}

HO_MODULE(ho_module, prediction_module) = {
    HO_NAMED("prediction", NULL),
    .doc = "Has UEs forecast their measurements, or skip some and fill them in (TR 38.744).",
    .role = HO_SECTION,
    .ignores = ignores,
};
