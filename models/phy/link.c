#include "models/phy/link.h"

#include "models/channel/pathloss/pathloss.h"
#include "models/config/finite.h"
#include "models/l2/mac/airtime.h"
#include "models/network/ue.h"
#include "models/phy/rate/rate.h"
#include "models/rrc/measurement_trace.h"

void ho_link_settle(struct ho_ue *ue)
{
    struct ho_link *link = &ue->link;
    struct ho_link_totals *totals = &link->totals;
    ho_time from = link->settled, now = ho_now(ue->world), span = now - from;
    float mbps = link->paused ? 0 : link->mbps;

    link->settled = now;
    if (!(link->alone_mbps > 0)) {
        totals->no_data += span;
        link->no_data += span;
    } else if (span && ue->monitor.state == HO_IN_SYNC)
        link->no_data = 0;
    if (link->cell) {
        totals->connected += span;
        totals->gaps += link->paused ? span : 0;
        totals->outage += link->sinr_db < ue->world->link_failure->outage_db ? span : 0;
        totals->mbps_ns += mbps * (double)span;
        if (link->sinr > 0) {
            totals->heard += span;
            totals->sinr_db_ns += link->sinr_db * (double)span;
        }
    } else if (link->lost)
        totals->outage += span;
    if (ho_bearer_busy(&ue->bearer, now))
        ho_bearer_serve(ue, from, mbps);
}

HO_VECTOR void ho_link_compute(struct ho_ue *ue)
{
    const struct ho_link *link = &ue->link;

    if (!link->cell)
        return;

    const struct ho_carrier *carrier = link->cell->carrier;
    const struct ho_rate_model *rate = ho_module_of(carrier->rate);
    struct ho_link_block *block = link->block;
    int lane = ho_current_lane(ue->world);

    if (carrier->interference == HO_INTERFERENCE_LOAD) /* later loads are not known yet */
        ho_view_sinr(ue, link->slot, lane, lane + 1, block->sinr);
    else
        ho_view_sinr(ue, link->slot, 0, HO_LANES, block->sinr);
    HO_EACH_LANE (i)
        block->sinr_db[i] = ho_to_db(block->sinr[i]);
    rate->rate(carrier->rate, carrier, block);
    if (ho_has_plugins(ue->world))
        ho_check_lanes(ue->view.track, carrier->rate, "a rate", block->mbps, INFINITY);
}

static void follow_beam(struct ho_ue *ue, int beam)
{
    bool switched = ue->link.beam && ue->link.beam != beam;

    ue->link.beam = beam;
    if (switched)
        ho_ue_event(ue, "beam_switch", ue->link.cell, NULL, NULL);
}

bool ho_link_prepare_sample(struct ho_ue *ue)
{
    const struct ho_link *link = &ue->link;

    if (link->cell && link->cell->carrier->interference == HO_INTERFERENCE_LOAD)
        ho_link_compute(ue);
    return !ue->bearer.count && !(link->cell && link->cell->carrier->has_beams);
}

void ho_link_sample(struct ho_ue *ue)
{
    struct ho_link *link = &ue->link;
    int lane = ho_current_lane(ue->world);

    ho_link_settle(ue);
    if (!link->cell)
        return;
    link->sinr = link->block->sinr[lane];
    link->sinr_db = link->block->sinr_db[lane];
    link->alone_mbps = link->block->mbps[lane];
    if (!link->cell->receivers)
        link->mbps = link->alone_mbps;
    if (link->cell->carrier->has_beams && link->sinr > 0)
        follow_beam(ue, (int)ue->view.beam[link->slot][lane]);
}

void ho_link_update(struct ho_ue *ue)
{
    ho_link_sample(ue);
    if (ue->link.cell && ue->link.cell->receivers)
        ho_share_soon(ue->link.cell);
}

void ho_link_join(struct ho_ue *ue, struct ho_cell *cell)
{
    struct ho_link *link = &ue->link;

    ho_link_settle(ue);
    link->slot = ho_view_slot(ue, cell);
    link->cell = cell;
    link->lost = false;
    link->epoch++;
    link->served_index = cell->served.count;
    HO_PUSH(&ue->world->sim->scope, cell->served, ue);
    ho_share_make_room(cell);
    cell->admitted++;
    cell->receivers += ue->traffic.count > 0;
    ho_link_compute(ue);
    ho_link_sample(ue);
    if (cell->receivers) { /* an equal share is the least that it can claim */
        link->mbps = link->alone_mbps / (float)cell->served.count;
        ho_share_after(cell, 1 / (float)cell->served.count, false);
    }
    ho_pathloss_check_range(ue);
    ho_bearer_attach(ue);
    ho_gaps_review(ue);
}

void ho_link_leave(struct ho_ue *ue)
{
    struct ho_link *link = &ue->link;
    struct ho_cell *cell = link->cell;

    if (!cell)
        return;
    ho_link_settle(ue);
    ho_watches_clear(ue);

    float freed = link->alone_mbps > 0 ? ho_minf(link->demand, link->mbps / link->alone_mbps) : 0;
    struct ho_ue *last = cell->served.at[--cell->served.count];

    cell->served.at[last->link.served_index = link->served_index] = last;
    cell->admitted--;
    link->cell = NULL;
    link->epoch++;
    link->sinr = link->alone_mbps = link->mbps = 0;
    link->beam = 0;
    link->sinr_db = -INFINITY;
    if (cell->receivers)
        ho_share_after(cell, freed, false);
    cell->receivers -= ue->traffic.count > 0;
    ho_gaps_review(ue);
}

void ho_link_publish(struct ho_ue *ue)
{
    const struct ho_world *world = ue->world;
    const struct ho_link *link = &ue->link;

    if (!ho_heard(world->outlets.sample))
        return;

    struct ho_vector at = ho_ue_position(ue);
    struct ho_sample_record sample = {
        .t_ms = ho_to_ms(ho_now(world)),
        .ue = ue->object.id,
        .x_m = at.x,
        .y_m = at.y,
        .z_m = at.z,
        .cell = ho_cell_id(link->cell),
        .beam = link->cell && !link->beam ? 1 : link->beam,
        .rsrp_dbm = link->cell ? ho_view_dbm(ue)[link->slot] : NAN,
        .sinr_db = link->cell ? link->sinr_db : NAN,
        .rate_mbps = link->mbps,
    };

    ho_survey_cells(ue, &sample);
    ho_publish(world->outlets.sample, &sample);
}

float ho_link_sinr_db(struct ho_ue *ue, const struct ho_cell *cell)
{
    int lane = ho_current_lane(ue->world);
    ho_lanes sinr;

    ho_view_sinr(ue, ho_view_slot(ue, cell), lane, lane + 1, sinr);
    return ho_to_db(sinr[lane]);
}

float ho_link_snr_db(struct ho_ue *ue, const struct ho_cell *cell)
{
    int slot = ho_view_slot(ue, cell);

    return ho_view_dbm(ue)[slot] - ho_to_db(cell->carrier->noise_mw);
}
