/* What must hold in any scenario, tried on random ones. SCENARIOS=N sets how many, and
 * FIRST_SEED=N where they start. */
#include "models/network/topics.h"
#include "models/rrc/admission.h"
#include "models/rrc/secondary_change.h"
#include "test/harness.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    USUAL_SCENARIOS = 600,
    MOST_UES = 4,
    MOST_CELLS = 1400,
    MOST_FLOWS = 2,
    UPLINK_MS = 7, /* the most from reception to the server */
    MOST_PACKETS = 4096
};

static const char *const timers[] = { "t304", "t310", "t311", "t312", "ttt", "leave" };

struct flow_ledger {
    bool seen[MOST_PACKETS];
    int64_t count, last_seq, delivered_seq;
    int64_t delivered, dropped, pending; /* after the warm-up */
    double delivered_ms;
};

/* What the bus has said of one UE. */
struct ue_ledger {
    int running[HO_COUNT(timers)], outlasting[HO_COUNT(timers)];
    int decisions, closed; /* by an outcome or a release */
    int arrivals;          /* on a cell, other than by handover */
    double first_served_ms, unserved_ms;
    int secondaries; /* by the changes that have ended */
    struct flow_ledger flows[MOST_FLOWS];
};

struct ledger {
    const char *script, *manual;
    struct ho_network *network;
    double last_event_ms;
    struct ue_ledger ues[MOST_UES];
    struct slot_ledger {
        double t_ms;
        int blocks;
    } slots[MOST_CELLS + 1][HO_DIRECTIONS];
};

/* Check records every assertion that passes, which would take most of the time. */
#define HOLDS(condition) \
    ((condition)         \
         ? (void)0       \
         : ck_abort_msg("%s fails at %.6f ms in: %s", #condition, now_ms(ledger), ledger->script))

static double now_ms(const struct ledger *ledger)
{
    return ho_to_ms(ho_now(&ledger->network->scenario));
}

static bool is(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

static bool near(double a_ms, double b_ms)
{
    return fabs(a_ms - b_ms) < 1e-5;
}

/* An interruption that never ended lasts until now. The warm-up does not count. */
static double counted_ms(const struct ledger *ledger, double from_ms, double to_ms)
{
    return fmax(
        fmin(to_ms, now_ms(ledger)) - fmax(from_ms, ho_to_ms(ledger->network->scenario.warmup)), 0);
}

static bool is_in_manual(const struct ledger *ledger, const char *kind)
{
    char quoted[64];

    snprintf(quoted, sizeof quoted, "`%s`", kind);
    return strstr(ledger->manual, quoted);
}

static void hear_event(void *context, const void *record)
{
    struct ledger *ledger = context;
    const struct ho_event_record *event = record;
    const char *plain = event->kind + (strncmp(event->kind, "secondary_", 10) ? 0 : 10);

    HOLDS(event->t_ms >= ledger->last_event_ms);
    ledger->last_event_ms = event->t_ms;
    HOLDS(is_in_manual(ledger, event->kind) || is_in_manual(ledger, plain));
    if (!event->ue)
        return;

    struct ue_ledger *ue = &ledger->ues[event->ue - 1];

    HOLDS(ledger->network->ran.ues[event->ue - 1]->present || is(event->kind, "handover_refused"));
    for (int i = 0; i < HO_COUNT(timers); i++) {
        size_t length = strlen(timers[i]);

        if (strncmp(plain, timers[i], length) != 0)
            continue;
        ue->running[i] += is(plain + length, "_start") ? 1 : -1;
        HOLDS(ue->running[i] >= 0);
        HOLDS(ue->running[i] <= 1 || timers[i][1] != '3'); /* the others run for each cell */
    }
    ue->decisions += is(event->kind, "decision") || is(event->kind, "candidate_kept");
    ue->closed += is(event->kind, "candidate_release");
    if (is(event->kind, "attach") || is(event->kind, "setup_complete") ||
        is(event->kind, "reestablishment_complete")) {
        if (!ue->arrivals++)
            ue->first_served_ms = event->t_ms;
    }
}

static void hear_handover(void *context, const void *record)
{
    struct ledger *ledger = context;
    const struct ho_handover_record *h = record;
    struct ue_ledger *ue = &ledger->ues[h->ue - 1];
    const double steps_ms[] = { h->entered_ms, h->report_ms,    h->decision_ms,
                                h->command_ms, h->condition_ms, h->trigger_ms,
                                h->execute_ms, h->complete_ms,  now_ms(ledger) };
    bool success = is(h->outcome, "success");
    double last_ms = 0;

    for (int i = 0; i < HO_COUNT(steps_ms); i++) {
        HOLDS(!(steps_ms[i] < last_ms));
        last_ms = fmax(last_ms, steps_ms[i]);
    }
    HOLDS(h->source != h->target);
    HOLDS(success == !h->cause && success == !isnan(h->complete_ms));
    HOLDS(!success || near(h->interruption_ms, h->complete_ms - h->execute_ms));
    ue->closed++;
    /* A failure's row has the time of a handover that failed, and of one that recovered. */
    if (!isnan(h->execute_ms) && !is(h->outcome, "failed") && !is(h->event, "recovery"))
        ue->unserved_ms += counted_ms(ledger, h->execute_ms, h->complete_ms);
}

static void hear_failure(void *context, const void *record)
{
    struct ledger *ledger = context;
    const struct ho_failure_record *failure = record;
    struct ue_ledger *ue = &ledger->ues[failure->ue - 1];

    HOLDS(failure->lost_ms <=
              failure->t_ms + ledger->network->ran.dual_connectivity->t316_ms + 1e-6 &&
          !(failure->recovered_ms < failure->t_ms));
    HOLDS(!failure->recovered_cell == !!isnan(failure->recovered_ms));
    if (!ho_pcell(ledger->network->ran.ues[failure->ue - 1]) || failure->recovered_cell)
        ue->unserved_ms += counted_ms(ledger, failure->lost_ms, failure->recovered_ms);
}

static void hear_secondary_change(void *context, const void *record)
{
    struct ledger *ledger = context;
    const struct ho_secondary_change_record *c = record;
    const double steps_ms[] = { c->entered_ms, c->report_ms,  c->decision_ms, c->command_ms,
                                c->trigger_ms, c->execute_ms, c->complete_ms, now_ms(ledger) };
    bool success = is(c->outcome, "success"), failure = is(c->kind, "scg_failure");
    double last_ms = 0;

    for (int i = 0; !failure && i < HO_COUNT(steps_ms); i++) {
        HOLDS(!(steps_ms[i] < last_ms));
        last_ms = fmax(last_ms, steps_ms[i]);
    }
    HOLDS(c->pcell && success == !c->cause && (failure || success == !isnan(c->complete_ms)));
    if (!is(c->kind, "mcg_recovery") && !(failure && is(c->cause, "t304")))
        ledger->ues[c->ue - 1].secondaries +=
            (success && c->target) - (c->source && !isnan(c->execute_ms));
}

static void hear_packet(void *context, const void *record)
{
    struct ledger *ledger = context;
    const struct ho_packet_record *packet = record;
    struct flow_ledger *flow = &ledger->ues[packet->ue - 1].flows[packet->flow - 1];
    const struct ho_flow *own =
        &ledger->network->stacks[packet->ue - 1].user_plane.flows[packet->flow - 1];
    bool delivered = is(packet->fate, "delivered"), pending = is(packet->fate, "pending");

    HOLDS(packet->seq < MOST_PACKETS && !flow->seen[packet->seq]);
    flow->seen[packet->seq] = true;
    HOLDS(!(is(packet->fate, "radio") || is(packet->fate, "scg_change")) ||
          !own->bearer->rlc_config->acknowledged);
    if (is(packet->fate, "handover") && own->bearer->rlc_config->acknowledged) /* AM is lossless */
        HOLDS(own->direction == HO_DOWNLINK &&
              ledger->network->ran.handover->forwarding != HO_FORWARD_TRUE);
    flow->count++;
    flow->last_seq = ho_later(flow->last_seq, packet->seq);
    if (delivered) {
        HOLDS(packet->seq > flow->delivered_seq && packet->delivered_ms >= flow->delivered_ms);
        HOLDS(packet->sent_ms < packet->delivered_ms &&
              packet->delivered_ms <= now_ms(ledger) + UPLINK_MS);
        HOLDS(packet->queue_ms >= 0 &&
              near(packet->core_ms + packet->processing_ms + packet->interruption_ms +
                       packet->grant_ms + packet->queue_ms + packet->harq_ms + packet->rlc_ms +
                       packet->reordering_ms,
                   packet->delivered_ms - packet->sent_ms));
        flow->delivered_seq = packet->seq;
        flow->delivered_ms = packet->delivered_ms;
    }
    if (packet->sent_ms >= ho_to_ms(ledger->network->scenario.warmup))
        ++*(delivered ? &flow->delivered : (pending ? &flow->pending : &flow->dropped));
}

/* No cell gives out more than a slot, and only slots of that direction. */
static void hear_transmission(void *context, const void *record)
{
    struct ledger *ledger = context;
    const struct ho_transmission_record *sent = record;
    const struct ho_carrier *carrier =
        ho_cell_by_id(&ledger->network->scenario, sent->cell)->carrier;
    int direction = is(sent->direction, "uplink");
    struct slot_ledger *slot = &ledger->slots[sent->cell][direction];

    if (slot->t_ms != sent->t_ms)
        *slot = (struct slot_ledger){ .t_ms = sent->t_ms };
    slot->blocks += sent->blocks;
    HOLDS(sent->blocks > 0 && slot->blocks <= carrier->resource_blocks && sent->harq_attempt <= 4);
    HOLDS(ho_ms(sent->t_ms) % carrier->slot == 0 &&
          ho_slot_symbols(carrier->frame, direction, ho_ms(sent->t_ms) / carrier->slot));
}

static void hear_flow(void *context, const void *record)
{
    struct ledger *ledger = context;
    const struct ho_flow_record *total = record;
    const struct flow_ledger *flow = &ledger->ues[total->ue - 1].flows[total->flow - 1];
    const struct ho_flow *own =
        &ledger->network->stacks[total->ue - 1].user_plane.flows[total->flow - 1];

    HOLDS(total->delivered >= 0 && total->dropped >= 0 && total->pending >= 0);
    HOLDS(total->sent == total->delivered + total->dropped + total->pending);
    if (own->model->fluid)
        return;
    HOLDS(flow->count == flow->last_seq && flow->count == own->source.count);
    HOLDS(total->delivered == flow->delivered && total->dropped == flow->dropped &&
          total->pending == flow->pending);
}

static void hear_ue(void *context, const void *record)
{
    struct ledger *ledger = context;
    const struct ho_ue_record *total = record;
    const struct ho_ue *own = ledger->network->scenario.ues.at[total->ue - 1];
    const struct ue_ledger *ue = &ledger->ues[total->ue - 1];
    double waiting_ms =
        counted_ms(ledger, own->start_s * 1e3, ue->arrivals ? ue->first_served_ms : NAN);

    HOLDS(near(total->connected_ms + waiting_ms + ue->unserved_ms, total->present_ms));
    HOLDS(total->outage_ms >= 0 && total->outage_ms <= total->present_ms);
    HOLDS(total->no_data_ms > total->present_ms - total->connected_ms - 1e-6 &&
          total->no_data_ms <= total->present_ms);
    HOLDS(total->gap_ms <= total->connected_ms);
    for (int i = 0; i < HO_COUNT(timers); i++)
        HOLDS(ue->running[i] == ue->outlasting[i]);
}

/* The timers that run as the run ends, in the order of `timers`: the log has no end for them. */
static void count_outlasting(const struct ho_rrc *ue, int *counts)
{
    for (const struct ho_attempt *a = ue->handovers.first; a; a = a->next)
        counts[0] += ho_timer_running(&a->t304);
    counts[1] = ho_timer_running(&ue->rlf.t310);
    counts[2] = ho_timer_running(&ue->rlf.t311);
    counts[3] = ho_timer_running(&ue->rlf.t312);
    for (int id = 0; id < ue->meas_config.end; id++) {
        const struct ho_meas_id *meas = ho_meas_id(ue, id);

        for (int s = 0, seen = 0; meas && seen < meas->entry_count; s++) {
            const struct ho_cell_entry *entry = &meas->entries[s];

            seen += entry->cell != NULL;
            counts[4 + entry->listed] += entry->cell && entry->due != HO_NEVER;
        }
    }
}

static bool has_timers(const struct ho_attempt *a)
{
    return ho_timer_running(&a->message.transit.timer) || ho_timer_running(&a->t304) ||
           ho_timer_running(&a->status_transfer);
}

static void check_link(const struct ledger *ledger, const struct ho_rrc *ue)
{
    const struct ho_rlf *rlf = &ue->rlf;
    enum ho_link_state state = rlf->state;
    bool accessing = state == HO_REESTABLISHING || state == HO_CONNECTING;

    HOLDS(ue->present == (state != HO_ABSENT));
    HOLDS(!ho_pcell(ue) ==
          (state != HO_IN_SYNC && state != HO_OUT_OF_SYNC && state != HO_MCG_FAILED));
    HOLDS(ho_timer_running(&rlf->t310) == (state == HO_OUT_OF_SYNC));
    HOLDS(ho_timer_running(&rlf->t311) == (state == HO_SEARCHING));
    HOLDS(!ho_timer_running(&rlf->t312) || state == HO_OUT_OF_SYNC);
    HOLDS(ho_timer_running(&rlf->access) == (accessing || state == HO_MCG_FAILED) &&
          !rlf->selected == !accessing);
    if (ho_pcell(ue)) {
        HOLDS(ue->primary->claim.cell->airtime.served.at[ue->primary->claim.position] ==
              &ue->primary->claim);
        HOLDS(ue->phy->tracked.cells[ho_pcell_link(ue)->index] == ho_pcell(ue));
        return;
    }
    HOLDS(!ho_timer_running(&ue->primary->rlm.indication) && !ho_timer_running(&ue->gaps.timer));
    HOLDS(!ue->gaps.traced_open);
    HOLDS(!ue->user_plane->l2 || !ue->user_plane->l2->serving->cell);
    for (int id = 0; id < ue->meas_config.end; id++) {
        const struct ho_meas_id *meas = ho_meas_id(ue, id);

        HOLDS(!meas || !(ho_timer_running(&meas->ttt) || ho_timer_running(&meas->repeat)));
    }
    for (int i = 0; !ue->present && i < ue->user_plane->flow_count; i++)
        HOLDS(!ho_timer_running(&ue->user_plane->flows[i].timer));
}

/* Also adds the places that the attempts hold to `places`, by cell. */
static void check_attempts(const struct ledger *ledger, const struct ho_rrc *ue, int *places)
{
    const struct ue_ledger *heard = &ledger->ues[ue->ue->object.id - 1];
    int open = 0, executing = 0;

    HOLDS(ue->present || !ue->handovers.first);
    for (const struct ho_attempt *a = ue->handovers.first; a; a = a->next) {
        bool waits = a->state == HO_PREPARED || a->state == HO_RECOVERING;
        bool in_l2 = a->message.on_srb ||
                     (a->air_execution && ue->user_plane->l2 && ue->user_plane->l2->other->cell);

        HOLDS(waits ? !ho_timer_running(&a->message.transit.timer)
                    : ho_timer_running(&a->message.transit.timer) || in_l2);
        HOLDS(a->state != HO_RECOVERING || !ho_pcell(ue));
        HOLDS(a->state > HO_DUAL || !ho_pcell(ue) || a->source == ho_pcell(ue));
        places[a->target->object.id] += a->reserved;
        open += a->state != HO_SWITCHING;
        executing += a->state == HO_EXECUTING;
    }
    HOLDS(executing == (ue->rlf.state == HO_HANDING_OVER));
    HOLDS(!ue->present || heard->decisions == heard->closed + open);
}

/* A UE has one cell on a carrier at most, and no secondary cell without a PCell. Also counts the
 * cells that serve it, and the places that its changes hold. */
static void check_secondaries(const struct ledger *ledger, const struct ho_rrc *ue, int *served,
                              int *places)
{
    int count = 0;

    HOLDS(ue->rlf.state != HO_MCG_FAILED || ho_pscell(ue));
    HO_EACH_SECONDARY (each, ue) {
        const struct ho_cell *cell = each->serving.link.cell;

        HOLDS(ho_pcell(ue) || !each->link->mac.cell);
        if (!cell)
            continue;
        HOLDS(ho_pcell(ue) && cell->carrier != ho_pcell(ue)->carrier);
        HOLDS(ho_secondary_on(ue, cell->carrier) == each);
        HOLDS(ho_role_of(each) != HO_SCG_SCELL || ho_pscell(ue));
        HOLDS(ue->phy->tracked.cells[each->serving.link.index] == cell);
        served[cell->object.id]++;
        count++;
    }
    for (const struct ho_change *c = ue->secondaries ? ue->secondaries->changes : NULL; c;
         c = c->next) {
        HOLDS(ho_pcell(ue) || (c->with_handover && ue->rlf.state == HO_HANDING_OVER));
        places[ho_cell_id(c->target)] += c->reserved;
        count += c->source && !isnan(c->record.execute_ms) &&
                 !(c->record.cause && is(c->record.cause, "t304"));
    }
    HOLDS(!ue->present || count == ledger->ues[ue->ue->object.id - 1].secondaries);
}

static void check_network(const struct ledger *ledger)
{
    const struct ho_network *network = ledger->network;
    int served[MOST_CELLS + 1] = { 0 }, places[MOST_CELLS + 1] = { 0 };
    int placed_by_script[MOST_CELLS + 1] = { 0 };

    for (struct ho_rrc **ue = network->ran.ues; ue < network->ran.ues + network->scenario.ues.count;
         ue++) {
        check_link(ledger, *ue);
        check_attempts(ledger, *ue, places);
        check_secondaries(ledger, *ue, served, places);
        served[ho_cell_id(ho_pcell(*ue))]++;
        places[ho_cell_id((*ue)->rlf.selected)]++;
        placed_by_script[ho_cell_id((*ue)->ue->cell)]++;
    }
    HO_EACH (each, network->scenario.cells) {
        const struct ho_cell *cell = *each;
        int id = cell->object.id;

        HOLDS(ho_cell_context(&network->ran, cell)->served == served[id] &&
              ho_cell_context(&network->ran, cell)->admitted == served[id] + places[id]);
        HOLDS(cell->max_ues < 0 || ho_cell_context(&network->ran, cell)->admitted <=
                                       cell->max_ues + placed_by_script[id]);
    }
    for (const struct ho_attempt *a = network->ran.spare_attempts; a; a = a->next)
        HOLDS(!has_timers(a) && !a->reserved);
}

static void try_scenario(int seed, const char *manual)
{
    static const struct {
        const struct ho_topic *topic;
        ho_listener *listener;
    } ears[] = {
        { &ho_event_topic, hear_event },     { &ho_handover_topic, hear_handover },
        { &ho_failure_topic, hear_failure }, { &ho_secondary_change_topic, hear_secondary_change },
        { &ho_packet_topic, hear_packet },   { &ho_flow_topic, hear_flow },
        { &ho_ue_topic, hear_ue },           { &ho_transmission_topic, hear_transmission }
    };
    const char *script = format("include [[%s/test/properties/scenario.lua]] random_scenario(%d)",
                                getenv("SOURCE"), seed);
    struct ho_error error = { 0 };

    struct ho_run *run =
        ho_run_open(&(struct ho_run_options){ .path = "test.lua", .text = script }, &error);

    ck_assert_msg(run, "%s in: %s", error.message, script);
    _mark_point(script, seed); /* so that a crash names it too */

    struct ledger *ledger =
        &(struct ledger){ .script = script, .manual = manual, .network = &run->network };
    bool ok = true;

    for (int i = 0; i < HO_COUNT(ears); i++)
        ok &= ho_run_listen(run, ears[i].topic, ears[i].listener, ledger);
    for (ho_time t = 0; ok && t <= run->sim.scenario->end; t += ho_ms(5))
        if ((ok = ho_run_until(run, t)))
            check_network(ledger);
    ok = ok && ho_run_until(run, run->sim.scenario->end);
    HO_EACH (ue, run->network.present)
        count_outlasting(&(*ue)->rrc, ledger->ues[(*ue)->phy.ue - 1].outlasting);
    ck_assert_msg(ok && ho_run_finish(run), "%s in: %s", ho_run_error(run)->message, script);
    check_network(ledger);
    ho_run_close(run);
}

static int from_environment(const char *name, int usual)
{
    const char *text = getenv(name);

    return text ? (int)strtol(text, NULL, 10) : usual;
}

/* A test for each batch, so that a long run meets no time limit. */
enum { BATCHES = 20 };

TEST_EACH(random_scenarios_keep_the_invariants, BATCHES)
{
    int first = from_environment("FIRST_SEED", 1);
    const char *manual = shell("sed '1,/^## Events/d' -s \"$SOURCE\"/doc/handover.md "
                               "\"$SOURCE\"/doc/secondary_cells.md | cut -d'|' -f2")
                             .out;

    for (int n = _i; n < from_environment("SCENARIOS", USUAL_SCENARIOS); n += BATCHES)
        try_scenario(first + n, manual);
}
