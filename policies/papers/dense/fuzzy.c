/* Fuzzy inference of Sugeno's kind: 27 rules, which fire by minimum and have constant outputs. */
#include "core/base/vector.h"
#include "policies/papers/dense/window.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, threshold, 0.7, 0, 1, "The UE moves to the best neighbour when the rules' weighted mean exceeds this") \
    HO_CARRIERS_PARAM(X, needed)
/* clang-format on */
HO_PARAMS(PARAMS);

enum { LOW, MIDDLE, HIGH, SETS };

struct grades {
    float of[SETS];
};

/* From 0 at `from` to 1 at `to`. Between two cells without a signal the margin is NaN, and low. */
static float ramp(float value, float from, float to)
{
    return ho_minf(ho_maxf((value - from) / (to - from), 0), 1);
}

/* Triangles with these peaks; the outer two stay at 1 beyond theirs. */
static struct grades grade(float value, float low, float middle, float high)
{
    float first = ramp(value, low, middle), second = ramp(value, middle, high);

    return (struct grades){ { [LOW] = 1 - first, [MIDDLE] = first - second, [HIGH] = second } };
}

static double urge(const struct ho_reading *serving, const struct ho_reading *target)
{
    struct grades margin = grade(target->value[HO_RSRP] - serving->value[HO_RSRP], -3, 0, 6),
                  sinr = grade(serving->value[HO_SINR], -6, 3, 12),
                  load = grade(target->load, 0.2F, 0.5F, 0.8F);
    double sum = 0, weight = 0;

    for (int m = LOW; m < SETS; m++)
        for (int s = LOW; s < SETS; s++)
            for (int l = LOW; l < SETS; l++) {
                double strength = ho_minf(margin.of[m], ho_minf(sinr.of[s], load.of[l]));

                sum += strength * (4 * m + 4 - s - l);
                weight += strength;
            }
    return sum / (12 * weight);
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    const params *p = self;

    return ho_window_add(host, report) && urge(&report->serving, report->neighbours) > p->threshold
               ? report->neighbours[0].cell
               : HO_STAY;
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    out[0] =
        (struct ho_trigger){ .event = HO_PERIODIC, .carriers = ((const params *)self)->carriers };
    return 1;
}

HO_MODULE(ho_policy_model, policy_fuzzy) = {
    { HO_NAMED("policy", "fuzzy"),
      .doc = "Fuzzy rules on the best neighbour's lead and load, and the serving cell's SINR." },
    .ue_size = sizeof(struct ho_history),
    .triggers = triggers,
    .connect = ho_window_connect,
    .decide = decide,
};
