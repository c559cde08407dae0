#include "models/rrc/policy_services.h"

#include "models/rrc/admission.h"
#include "models/rrc/report.h"
#include "models/rrc/secondary_change.h"

#include <string.h>

struct ho_policy_timer {
    struct ho_timer timer;
    struct ho_policy_host *owner;
    int tag;
    struct ho_policy_timer *next_spare;
};

static struct ho_policy_host *owner_of(struct ho_host *host)
{
    return HO_OWNER(host, struct ho_policy_host, host);
}

static struct ho_ran *ran_of(struct ho_host *host)
{
    return owner_of(host)->ran;
}

/* Policies in C are users' code too, and their commonest mistake is to count from 0. */
static void check_id(struct ho_host *host, const char *what, int id, int count)
{
    const struct ho_policy_host *c = owner_of(host);

    if (id < 1 || id > count)
        ho_refuse(host->sim, c->policy, "%s named %s %d, but they count from 1 to %d",
                  ho_object_path(c->policy).text, what, id, count);
}

static struct ho_rrc *ue_of(struct ho_host *host, int id)
{
    check_id(host, "UE", id, ran_of(host)->scenario->ues.count);
    return ran_of(host)->ues[id - 1];
}

static struct ho_cell *cell_of(struct ho_host *host, int id)
{
    check_id(host, "cell", id, ran_of(host)->scenario->cells.count);
    return ho_cell_by_id(ran_of(host)->scenario, id);
}

/* Whether all that its event reads is a number. */
static bool has_numbers(const struct ho_trigger *t)
{
    double sum = t->ttt_ms + t->report_interval_ms;

    if (t->event != HO_PERIODIC)
        sum += (ho_event_is_on_height(t->event) ? t->hysteresis_m : t->hysteresis_db) +
               (ho_event_is_on_lead(t->event) ? t->offset_db : ho_trigger_threshold(t));
    return !isnan(t->event == HO_A5 || t->event == HO_B2 ? sum + ho_trigger_threshold2(t) : sum);
}

void ho_policy_check_trigger(const struct ho_policy_host *c, const struct ho_trigger *trigger)
{
    if (trigger && !has_numbers(trigger))
        ho_refuse(
            c->ran->sim, c->policy,
            "%s set a trigger with a time, threshold, offset or hysteresis that is not a number",
            ho_object_path(c->policy).text);
    if (trigger && (trigger->ttt_ms < 0 || trigger->report_interval_ms < 0))
        ho_refuse(c->ran->sim, c->policy,
                  "%s set a trigger whose ttt_ms or report_interval_ms is negative",
                  ho_object_path(c->policy).text);
}

static void configure(struct ho_host *host, int ue, int number, const struct ho_trigger *trigger)
{
    check_id(host, "trigger", number, HO_MAX_TRIGGERS);
    ho_policy_check_trigger(owner_of(host), trigger);
    ho_meas_configure(ue_of(host, ue), number, trigger);
}

static struct ho_cell_facts cell_facts(struct ho_host *host, int id)
{
    const struct ho_cell *cell = cell_of(host, id);

    return (struct ho_cell_facts){
        .rat = cell->carrier->rat,
        .freq_mhz = cell->carrier->freq_mhz,
        .bandwidth_mhz = cell->carrier->bandwidth_mhz,
        .power_dbm = cell->power_dbm,
        .load = ho_mac_cell(ran_of(host)->mac, cell)->airtime.load,
        .noise_dbm = ho_to_db(cell->carrier->noise_mw),
        .position_m = { cell->x_m, cell->y_m, cell->z_m },
        .served = ho_cell_context(ran_of(host), cell)->served,
        .scg_only = cell->carrier->scg_only,
        .aggregated = ho_is_aggregated(ran_of(host), cell->carrier),
        .beams = ho_count_beams(cell),
    };
}

static enum ho_traffic_class traffic_class(struct ho_host *host, int ue)
{
    return ue_of(host, ue)->ue->traffic_class;
}

static bool is_greedy(struct ho_host *host, int ue)
{
    return ue_of(host, ue)->user_plane->greedy_count > 0;
}

static int antennas_for(struct ho_host *host, const struct ho_cell *cell)
{
    return cell->levels.count ? 1 : ran_of(host)->least_antennas;
}

/* The cells that are like the first go through the rate model in one block. */
static void rate_alike(struct ho_host *host, const struct ho_cell *cells[HO_LANES], int first,
                       const float *sinr_db, float *mbps, int count)
{
    const struct ho_carrier *carrier = cells[first]->carrier;
    _Alignas(64) struct ho_link_block block = { .antennas = antennas_for(host, cells[first]) };

    memcpy(block.sinr_db, sinr_db, count * sizeof *sinr_db);
    ho_rate_with_antennas(carrier, &block);
    for (int i = first; i < count; i++) {
        if (!cells[i] || cells[i]->carrier != carrier ||
            antennas_for(host, cells[i]) != block.antennas)
            continue;
        if (!isfinite(block.mbps[i]) && !isnan(sinr_db[i]))
            ho_refuse(host->sim, carrier->rate, "%s gave a rate that is not a number, for %g dB",
                      ho_object_path(carrier->rate).text, sinr_db[i]);
        mbps[i] = block.mbps[i];
        cells[i] = NULL;
    }
}

static void rates_mbps(struct ho_host *host, const int *ids, const float *sinr_db, float *mbps,
                       int count)
{
    for (int done = 0; done < count; done += HO_LANES) {
        const struct ho_cell *cells[HO_LANES];
        int part = count - done < HO_LANES ? count - done : HO_LANES;

        for (int i = 0; i < part; i++) {
            cells[i] = ids[done + i] ? cell_of(host, ids[done + i]) : NULL;
            mbps[done + i] = 0;
        }
        for (int i = 0; i < part; i++)
            if (cells[i])
                rate_alike(host, cells, i, sinr_db + done, mbps + done, part);
    }
}

static double rate_mbps(struct ho_host *host, int id, double sinr_db)
{
    float mbps;

    check_id(host, "cell", id, host->cell_count);
    rates_mbps(host, &id, &(float){ (float)sinr_db }, &mbps, 1);
    return mbps;
}

static ho_time first_result(struct ho_host *host, int ue, const struct ho_trigger *trigger)
{
    ho_require_own_network(ran_of(host)->scenario, "needs measurement gaps");
    return ho_gaps_first_result(ue_of(host, ue), trigger);
}

static bool above_s_measure(struct ho_host *host, int ue)
{
    return ue_of(host, ue)->l3.above_s_measure;
}

static bool route(struct ho_host *host, int id, struct ho_vector *places_m, int count)
{
    const struct ho_ran *ran = ran_of(host);
    const struct ho_rrc *rrc = ue_of(host, id);
    struct ho_leg leg = *rrc->leg;

    for (int i = 0; rrc->ue->files_route && i < count; i++)
        places_m[i] =
            ho_leg_seek(&leg, ho_to_seconds(ho_now(ran->scenario) + i * ran->scenario->period));
    return rrc->ue->files_route;
}

static void *memory(struct ho_host *host, int id)
{
    const struct ho_policy_host *c = owner_of(host);
    struct ho_rrc *rrc = ue_of(host, id);

    if (!c->model->ue_size)
        ho_refuse(host->sim, c->policy, "%s asks for a UE's memory, but has no `ue_size`",
                  ho_object_path(c->policy).text);
    if (!rrc->policy_memory)
        rrc->policy_memory = ho_alloc(&host->sim->scope, c->model->ue_size);
    return rrc->policy_memory;
}

static void set_beam(struct ho_host *host, int ue, int beam)
{
    ho_rrc_choose_beam(ue_of(host, ue), beam, owner_of(host)->policy);
}

static void add_secondary(struct ho_host *host, int ue, int cell)
{
    ho_secondary_choose(ue_of(host, ue), cell_of(host, cell), true,
                        (struct ho_motive){ .event = "policy" }, owner_of(host)->policy);
}

static void release_secondary(struct ho_host *host, int ue, int cell)
{
    ho_secondary_choose(ue_of(host, ue), cell_of(host, cell), false,
                        (struct ho_motive){ .event = "policy" }, owner_of(host)->policy);
}

static int secondaries(struct ho_host *host, int ue,
                       struct ho_secondary_reading cells[HO_MAX_SECONDARIES])
{
    const struct ho_rrc *rrc = ue_of(host, ue);
    int count = 0;

    HO_EACH_SECONDARY (each, rrc)
        if (each->serving.link.cell) {
            cells[count].role = ho_role_of(each);
            ho_read_cell(rrc, each->serving.link.index, &cells[count++].reading);
        }
    return count;
}

static void set_offset(struct ho_host *host, int cell, int neighbour, double db)
{
    ho_pair_offset_set(&ran_of(host)->pair_offsets, host->sim, owner_of(host)->policy,
                       cell_of(host, cell)->object.id, cell_of(host, neighbour)->object.id, db);
}

static double offset_db(struct ho_host *host, int cell, int neighbour)
{
    return ho_pair_offset_db(&ran_of(host)->pair_offsets, cell_of(host, cell),
                             cell_of(host, neighbour));
}

static const struct ho_report *latest_report(struct ho_host *host, int ue)
{
    struct ho_report **latest = owner_of(host)->latest;

    check_id(host, "UE", ue, host->ue_count);
    return latest ? latest[ue - 1] : NULL;
}

static void expire(struct ho_timer *timer)
{
    struct ho_policy_timer *own = HO_OWNER(timer, struct ho_policy_timer, timer);
    struct ho_policy_host *c = own->owner;

    own->next_spare = c->spare_timers;
    c->spare_timers = own;
    c->model->timer(c->policy, &c->host, own->tag);
}

static void set_timer(struct ho_host *host, ho_time delay, int tag)
{
    struct ho_policy_host *c = owner_of(host);
    struct ho_policy_timer *own = c->spare_timers;

    if (!c->model->timer || delay < 0)
        ho_refuse(host->sim, c->policy, "%s set a timer, but %s", ho_object_path(c->policy).text,
                  delay < 0 ? "with a negative delay" : "has no `timer` to call");
    if (delay > ho_seconds(HO_MAX_S)) /* no run lasts so long */
        return;
    if (!own)
        own = ho_alloc(&host->sim->scope, sizeof *own);
    c->spare_timers = own->next_spare;
    *own = (struct ho_policy_timer){ { .fire = expire }, c, tag, NULL };
    ho_timer_in(&host->sim->queue, &own->timer, delay);
}

void ho_policy_offer_services(struct ho_policy_host *c)
{
    const struct ho_ran *ran = c->ran;

    c->host = (struct ho_host){
        .sim = ran->sim,
        .cell_count = ran->scenario->cells.count,
        .ue_count = ran->scenario->ues.count,
        .threads = ran->scenario->threads.count,
        .period = ran->scenario->period,
        .qout_db = ran->link_failure->enabled ? ran->link_failure->qout_db : -INFINITY,
        .ping_pong = ho_ms(ran->scenario->simulation->ping_pong_ms),
        .route = route,
        .configure = configure,
        .cell = cell_facts,
        .traffic_class = traffic_class,
        .is_greedy = is_greedy,
        .rate_mbps = rate_mbps,
        .rates_mbps = rates_mbps,
        .first_result = first_result,
        .memory = memory,
        .above_s_measure = above_s_measure,
        .set_beam = set_beam,
        .add_secondary = add_secondary,
        .release_secondary = release_secondary,
        .secondaries = secondaries,
        .has_candidates = ho_any_ue_has(ran, HO_CONDITIONAL) || ho_any_ue_has(ran, HO_LTM),
        .set_offset = set_offset,
        .offset_db = offset_db,
        .latest_report = latest_report,
        .set_timer = set_timer,
    };
    c->host.execution_lead_db =
        c->host.has_candidates && ran->handover->execution.event == HO_A3
            ? ran->handover->execution.offset_db + ran->handover->execution.hysteresis_db
            : NAN;
}
