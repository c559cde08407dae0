#include "models/l2/mac/beam_manager.h"

#include "models/l2/mac/slot.h"
#include "models/phy/rlm.h"

enum { BEAMS_A_REPORT = 4 };

static const struct ho_radio *radio_of(const struct ho_beam_manager *manager)
{
    return manager->link->phy->radio;
}

static struct ho_mac *mac_of(const struct ho_beam_manager *manager)
{
    return manager->claim->cell->mac;
}

static ho_time now_of(const struct ho_beam_manager *manager)
{
    return ho_now(radio_of(manager)->scenario);
}

static ho_time next_multiple(const struct ho_beam_manager *manager, ho_time period)
{
    return ho_round_up(now_of(manager), period);
}

static void start(struct ho_beam_manager *manager, struct ho_timer *timer, ho_time at,
                  void (*fire)(struct ho_timer *))
{
    timer->fire = fire;
    ho_timer_at(mac_of(manager)->queue, timer, at, HO_PHASE_TIMER);
}

/* Switching. */

static void publish_switch(const struct ho_beam_manager *manager, int from, const char *cause,
                           double gain_db)
{
    const struct ho_link *link = manager->link;

    if (from == link->beam)
        return;
    ho_publish(mac_of(manager)->beam_switches,
               &(struct ho_beam_switch_record){ ho_to_ms(now_of(manager)), link->phy->ue,
                                                link->cell->object.id, from, link->beam, cause,
                                                gain_db });
    mac_of(manager)->up->beam_event(link, "beam_switch");
}

static void set_beams(struct ho_beam_manager *manager, struct ho_beam_pair pair, const char *cause)
{
    struct ho_link *link = manager->link;
    struct ho_claim *claim = manager->claim;
    float before_db = link->beam_loss_db;
    int from = link->beam;

    mac_of(manager)->settle(claim->user);
    ho_link_set_beams(link, pair);
    if (claim->cell->airtime.receivers)
        ho_share_after(claim->cell, 1 / (float)claim->cell->airtime.served.count, false);
    else
        claim->mbps = link->alone_mbps;
    publish_switch(manager, from, cause, before_db - link->beam_loss_db);
}

static void finish_switch(struct ho_timer *timer)
{
    struct ho_beam_manager *manager = HO_OWNER(timer, struct ho_beam_manager, switching);

    set_beams(manager,
              (struct ho_beam_pair){ manager->next_beam, manager->link->beams->serving.ue },
              manager->chosen_beam ? "policy" : "report");
}

static void order_switch(struct ho_beam_manager *manager, int beam)
{
    manager->next_beam = beam;
    start(manager, &manager->switching,
          now_of(manager) + ho_ms(radio_of(manager)->beam_management->switch_ms), finish_switch);
}

/* The report and the command both need the old beam. */
static void send_report(struct ho_timer *timer)
{
    struct ho_beam_manager *manager = HO_OWNER(timer, struct ho_beam_manager, switching);

    if (ho_link_carries_signalling(manager->link))
        order_switch(manager, manager->next_beam);
}

/* The UE changes its own beam without telling anyone. */
static void follow(struct ho_beam_manager *manager)
{
    struct ho_link *link = manager->link;
    struct ho_beam_pair best = ho_best_measured_pair(link, manager->chosen_beam);
    bool reporting =
        ho_timer_running(&manager->switching) && manager->switching.fire == send_report;

    if (best.ue != link->beams->serving.ue)
        set_beams(manager, (struct ho_beam_pair){ link->beam, best.ue }, NULL);
    if (manager->chosen_beam || manager->attempts ||
        (ho_timer_running(&manager->switching) && !reporting))
        return;
    manager->next_beam = best.cell;
    if (best.cell == link->beam)
        ho_timer_stop(&manager->switching);
    else if (!reporting)
        start(manager, &manager->switching,
              next_multiple(manager, ho_ms(radio_of(manager)->beam_management->report_period_ms)),
              send_report);
}

void ho_beam_manager_choose(struct ho_beam_manager *manager, int beam)
{
    if (beam == manager->chosen_beam) /* a switch that is under way must not start afresh */
        return;
    manager->chosen_beam = beam;
    ho_timer_stop(&manager->switching);
    if (beam && beam != manager->link->beam)
        order_switch(manager, beam);
}

static void publish_report(const struct ho_beam_manager *manager)
{
    const struct ho_link *link = manager->link;
    int beams[BEAMS_A_REPORT];

    if (next_multiple(manager, ho_ms(radio_of(manager)->beam_management->report_period_ms)) >=
        ho_next_sample(radio_of(manager)->scenario))
        return;
    for (int i = 0, count = ho_strongest_beams(link, beams, BEAMS_A_REPORT); i < count; i++)
        ho_publish(mac_of(manager)->l1_reports,
                   &(struct ho_l1_report_record){
                       ho_to_ms(now_of(manager)), link->phy->ue, link->cell->object.id, beams[i],
                       ho_beam_l1_rsrp_dbm(
                           link, (struct ho_beam_pair){ beams[i], link->beams->serving.ue }),
                       beams[i] == link->beam });
}

/* Beam failure. */

static void attempt_recovery(struct ho_beam_manager *manager);

static void end_attempt(struct ho_timer *timer)
{
    struct ho_beam_manager *manager = HO_OWNER(timer, struct ho_beam_manager, detection);
    struct ho_link *link = manager->link;
    const struct ho_mac *mac = mac_of(manager);

    if (ho_access_succeeds(link->phy, link->cell)) {
        manager->attempts = manager->instances = manager->chosen_beam = 0;
        manager->recovered = now_of(manager);
        mac->up->beam_event(link, "beam_recovery");
        set_beams(manager, ho_sample_beams(link), "recovery");
    } else if (manager->attempts < mac->random_access->max_preambles)
        attempt_recovery(manager);
    else
        mac->up->recovery_fails(link);
}

static void attempt_recovery(struct ho_beam_manager *manager)
{
    manager->attempts++;
    start(manager, &manager->detection,
          now_of(manager) + ho_ms(radio_of(manager)->beam_management->recovery_ms), end_attempt);
}

static ho_time failure_window(const struct ho_beam_manager *manager)
{
    return radio_of(manager)->beam_management->failure_window[manager->link->cell->carrier->fr2];
}

static void detect(struct ho_timer *timer)
{
    struct ho_beam_manager *manager = HO_OWNER(timer, struct ho_beam_manager, detection);
    const struct ho_beam_management *p = radio_of(manager)->beam_management;
    ho_time now = now_of(manager), window = failure_window(manager);

    if (now - window >= manager->recovered &&
        ho_link_mean_sinr(manager->link, now, window) < radio_of(manager)->link_failure->qout) {
        if (now - manager->last_instance > p->failure_periods * p->ssb_period)
            manager->instances = 0;
        manager->instances++;
        manager->last_instance = now;
    }
    if (manager->instances >= p->failure_count) {
        ho_timer_stop(&manager->switching);
        mac_of(manager)->up->beam_event(manager->link, "beam_failure");
        attempt_recovery(manager);
    } else if (now + p->ssb_period < manager->bad_until)
        start(manager, timer, now + p->ssb_period, detect);
}

/* Whether detection has to start. LTE has none. */
static bool comes_into_risk(struct ho_beam_manager *manager)
{
    const struct ho_radio *radio = radio_of(manager);
    const struct ho_link *link = manager->link;

    if (link->block->sinr_db[ho_current_lane(radio->scenario)] < radio->link_failure->qout_db &&
        radio->link_failure->enabled && link->cell->carrier->rat != HO_LTE)
        manager->bad_until = ho_next_sample(radio->scenario) + failure_window(manager);
    return now_of(manager) < manager->bad_until && !ho_timer_running(&manager->detection);
}

/* Each sample. */

static bool is_on_best(struct ho_beam_manager *manager)
{
    struct ho_link *link = manager->link;

    if (!ho_link_manages_beams(link))
        return !(link->block->sinr[ho_current_lane(radio_of(manager)->scenario)] > 0) ||
               link->beam == ho_best_beam(link->phy, link->index);

    struct ho_beam_pair best = ho_sample_beams(link);

    return (manager->chosen_beam || best.cell == link->beam) &&
           best.ue == link->beams->serving.ue && !ho_timer_running(&manager->switching);
}

bool ho_beam_manager_try_sample(struct ho_beam_manager *manager)
{
    return is_on_best(manager) &&
           !(ho_link_manages_beams(manager->link) &&
             (comes_into_risk(manager) || ho_heard(mac_of(manager)->l1_reports)));
}

void ho_beam_manager_sample(struct ho_beam_manager *manager)
{
    struct ho_link *link = manager->link;
    bool on_best = is_on_best(manager);
    int from = link->beam;

    if (!ho_link_manages_beams(link)) {
        link->beam = on_best ? from : ho_best_beam(link->phy, link->index);
        if (from)
            publish_switch(manager, from, "ideal", NAN);
        return;
    }
    if (!on_best)
        follow(manager);
    if (ho_heard(mac_of(manager)->l1_reports))
        publish_report(manager);
    if (comes_into_risk(manager))
        start(manager, &manager->detection,
              next_multiple(manager, radio_of(manager)->beam_management->ssb_period), detect);
}

void ho_beam_manager_stop(struct ho_beam_manager *manager)
{
    ho_timer_stop(&manager->switching);
    ho_timer_stop(&manager->detection);
    *manager = (struct ho_beam_manager){ .claim = manager->claim, .link = manager->link };
}
