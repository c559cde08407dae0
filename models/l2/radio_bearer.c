#include "models/l2/radio_bearer.h"

HO_PARAMS_OF(struct ho_rlc_settings, HO_RLC_PARAMS);

/* The delay budget of 5QI 9. */
enum { USUAL_BUDGET_MS = 300 };

void ho_bearer_init(struct ho_radio_bearer *bearer, struct ho_queue *queue,
                    const struct ho_rlc_settings *settings, bool acknowledged,
                    const struct ho_pdcp_indications *up, void *user)
{
    for (int d = 0; d < HO_DIRECTIONS; d++) {
        bearer->rlc_config[d] = (struct ho_rlc_config){
            .acknowledged = acknowledged,
            .reassembly = ho_ms(settings->reassembly_ms),
            .poll_retransmit = ho_ms(settings->poll_retransmit_ms),
            .status_prohibit = ho_ms(settings->status_prohibit_ms),
            .poll_pdus = settings->poll_pdus,
            .poll_bytes = settings->poll_bytes,
            .max_retransmissions = settings->max_retransmissions,
            .header_bytes = settings->header_bytes,
            .budget = ho_ms(USUAL_BUDGET_MS),
            .discard = HO_NEVER,
        };
        bearer->pdcp_config[d] =
            (struct ho_pdcp_config){ acknowledged ? HO_NEVER : ho_ms(settings->reordering_ms),
                                     INT64_MAX, INT64_MAX };
        bearer->pdcp[d] = (struct ho_pdcp){ &bearer->pdcp_config[d], &bearer->rlc_config[d], queue,
                                            up, .user = user };
        HO_RING_START(bearer->pdcp[d].sdus, bearer->pdcp[d].first_sdus);
    }
    bearer->legs[0] = &bearer->first_leg;
}

static struct ho_rlc_bearer *leg_on(const struct ho_radio_bearer *bearer,
                                    const struct ho_mac_link *link)
{
    for (int i = 0; i < HO_PDCP_PATHS && bearer->legs[i]; i++)
        if (bearer->legs[i]->established && bearer->legs[i]->rlc->channel.link == link)
            return bearer->legs[i];
    return NULL;
}

void ho_bearer_connect(struct ho_radio_bearer *bearer, struct ho_mac_link *link, bool status_report,
                       bool carry_over)
{
    struct ho_rlc_bearer *leg = carry_over ? leg_on(bearer, NULL) : NULL, **place = bearer->legs;

    for (int d = 0; leg && d < HO_DIRECTIONS; d++) {
        ho_channel_attach(&leg->rlc[d].channel, link);
        ho_rlc_carry_over(&leg->rlc[d]);
    }
    if (leg_on(bearer, link))
        return;
    place += bearer->first_leg.established;
    if (!*place)
        *place = ho_alloc_aligned(bearer->pdcp->queue->scope, sizeof **place);
    leg = *place;
    leg->established = true;
    for (int d = 0; d < HO_DIRECTIONS; d++) {
        struct ho_rlc *rlc = &leg->rlc[d];

        rlc->channel.priority = bearer->priority;
        rlc->channel.direction = d;
        rlc->config = &bearer->rlc_config[d];
        rlc->queue = bearer->pdcp[d].queue;
        rlc->up = &ho_pdcp_from_rlc;
        rlc->pdcp = &bearer->pdcp[d];
        rlc->reverse = &leg->rlc[!d];
        rlc->group = link->group;
        ho_rlc_establish(rlc);
        ho_channel_attach(&rlc->channel, link);
        ho_pdcp_add_path(&bearer->pdcp[d], rlc, status_report);
    }
}

void ho_bearer_suspend(struct ho_radio_bearer *bearer, const struct ho_mac_link *link)
{
    struct ho_rlc_bearer *leg = link ? leg_on(bearer, link) : NULL;

    for (int d = 0; leg && d < HO_DIRECTIONS; d++)
        ho_channel_detach(&leg->rlc[d].channel);
}

void ho_bearer_disconnect(struct ho_radio_bearer *bearer, const struct ho_mac_link *link,
                          const enum ho_retention retention[HO_DIRECTIONS], const char *fate)
{
    struct ho_rlc_bearer *leg = leg_on(bearer, link);

    if (!leg)
        return;
    ho_bearer_suspend(bearer, link);
    leg->established = false;
    for (int d = 0; d < HO_DIRECTIONS; d++) {
        ho_pdcp_remove_path(&bearer->pdcp[d], &leg->rlc[d], retention[d], fate);
        ho_timer_stop(&leg->rlc[d].reassembly);
        ho_timer_stop(&leg->rlc[d].poll_retransmit);
    }
}

HO_MODULE(ho_module, rlc_module) = {
    HO_NAMED("rlc", NULL),
    .doc = "RLC and PDCP, for every radio bearer. A flow chooses its own mode.",
    .role = HO_SECTION,
};
