#include "models/rrc/speed_scaling.h"

#include "models/rrc/rrc.h"

#include <string.h>

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, window_s, 30, 0.001, 1e5, "Time over which handovers are counted, ping-pongs aside (t-Evaluation)") \
    X(INTEGER, medium_handovers, 2, 0, 16, "More than this many is medium mobility") \
    X(INTEGER, high_handovers, 4, 0, 16, "More than this many is high mobility") \
    X(NUMBER, medium_scale, 0.75, 0, 1, "Factor on the time-to-trigger in medium mobility") \
    X(NUMBER, high_scale, 0.5, 0, 1, "Factor in high mobility") \
    X(NUMBER, hold_s, 30, 0, 1e5, "Time for which neither must hold before mobility is normal again (t-HystNormal)")
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->high_handovers < p->medium_handovers)
        ho_refuse(sim, p, "speed_scaling.high_handovers is less than medium_handovers");
}

void ho_speed_count(struct ho_rrc *rrc)
{
    if (!rrc->ran->measurement->speed_scaling)
        return;
    if (!rrc->handovers.recent)
        rrc->handovers.recent = ho_alloc(&rrc->ran->sim->scope, sizeof *rrc->handovers.recent);

    struct ho_recent_handovers *recent = rrc->handovers.recent;

    memmove(recent->at + 1, recent->at, sizeof recent->at - sizeof *recent->at);
    recent->at[0] = ho_rrc_now(rrc);
    recent->count += recent->count < HO_COUNTED_HANDOVERS;
}

/* The last time at which the window held more than `limit` handovers. */
static ho_time exceeded_until(const struct ho_recent_handovers *recent, int limit, ho_time window)
{
    for (int i = 0; i + limit < recent->count; i++)
        if (recent->at[i] - recent->at[i + limit] <= window)
            return recent->at[i + limit] + window;
    return -HO_NEVER;
}

double ho_speed_scale(const struct ho_rrc *rrc)
{
    const params *p = (const params *)rrc->ran->measurement->speed_scaling;
    const struct ho_recent_handovers *recent = rrc->handovers.recent;

    if (!recent)
        return 1;

    ho_time now = ho_rrc_now(rrc), window = ho_seconds(p->window_s);
    ho_time high = exceeded_until(recent, p->high_handovers, window);
    ho_time medium = exceeded_until(recent, p->medium_handovers, window);

    if (now > medium + ho_seconds(p->hold_s))
        return 1;
    return now <= high || high == medium ? p->high_scale : p->medium_scale;
}

HO_MODULE(ho_module, speed_scaling_module) = {
    HO_NAMED("speed_scaling", NULL),
    .doc = "Shortens the time-to-trigger of UEs that hand over often. A plain table will do.",
    .make = make,
};
