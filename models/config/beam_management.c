#include "models/config/beam_management.h"

HO_PARAMS_OF(struct ho_beam_management, HO_BEAM_MANAGEMENT_PARAMS);

/* TS 38.133, 9.5.4.1 and 8.5.2.2. */
static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->ssb_period = ho_ms(p->ssb_period_ms);
    for (int sweeps = 0; sweeps < 2; sweeps++) {
        double sweep_ms = (sweeps ? 8 : 1) * p->ssb_period_ms;

        p->l1_window[sweeps] = ho_ms(
            isnan(p->l1_window_ms) ? fmax(3 * sweep_ms, p->report_period_ms) : p->l1_window_ms);
        p->failure_window[sweeps] =
            ho_ms(isnan(p->failure_window_ms) ? fmax(5 * sweep_ms, 50) : p->failure_window_ms);
    }
}

static const char *ignores(const void *self, const char *name)
{
    const params *p = self;

    return p->ideal && ho_choice_find(
                           "switch_ms|failure_window_ms|failure_count|failure_periods|recovery_ms",
                           name) >= 0
               ? "while beam_management.ideal is true"
               : NULL;
}

HO_MODULE(ho_module, beam_management_module) = {
    HO_NAMED("beam_management", NULL),
    .doc = "How a link follows the best beam, and what it does when its beam fails.",
    .role = HO_SECTION,
    .make = make,
    .ignores = ignores,
};
