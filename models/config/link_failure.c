#include "models/config/link_failure.h"

HO_PARAMS_OF(struct ho_link_failure, HO_LINK_FAILURE_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    if (p->qin_db < p->qout_db)
        ho_refuse(sim, p, "link_failure.qin_db (%g) is below qout_db (%g)", p->qin_db, p->qout_db);
    p->qout = pow(10, p->qout_db / 10);
    p->qin = pow(10, p->qin_db / 10);
    for (int fr2 = 0; fr2 < 2; fr2++) { /* in FR2 a UE sweeps 8 receive beams: table 8.1.2.2-2 */
        p->out_window[fr2] = ho_ms(isnan(p->out_window_ms) ? (fr2 ? 1600 : 200) : p->out_window_ms);
        p->in_window[fr2] = ho_ms(isnan(p->in_window_ms) ? (fr2 ? 800 : 100) : p->in_window_ms);
    }
    if (isnan(p->outage_db))
        p->outage_db = p->qout_db;
    if (isnan(p->recent_ms)) /* it counts until T310 expires, so must outlast that */
        p->recent_ms = fmin(p->t310_ms + 1000, HO_MAX_DELAY_MS);
}

HO_MODULE(ho_module, link_failure_module) = {
    HO_NAMED("link_failure", NULL),
    .doc = "Radio link monitoring and recovery. The thresholds and T310 are TR 36.839's.",
    .role = HO_SECTION,
    .make = make,
};
