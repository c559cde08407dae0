/* ns-3's news of its handovers and failures, as events for the handover table. */
#include "models/rrc/admission.h"
#include "models/rrc/attempt.h"
#include "models/run/ns3/bridge.h"

#include <string.h>

static double now_ms(const struct ho_rrc *rrc)
{
    return ho_to_ms(ho_rrc_now(rrc));
}

static void move(struct ho_rrc *rrc, struct ho_cell *cell)
{
    struct ho_ns3_ue *own = ho_ns3_ue(rrc);

    own->connected = ho_ns3_connected(rrc);
    own->joined = ho_rrc_now(rrc);
    own->rsrp_dbm = ho_pcell_link(rrc)->sinr_db = NAN;
    memset(own->reported, 0, sizeof own->reported);
    if (ho_pcell(rrc))
        ho_cell_context(rrc->ran, ho_pcell(rrc))->served--;
    ho_pcell_link(rrc)->cell = cell;
    rrc->epoch++;
    if (cell) {
        ho_cell_context(rrc->ran, cell)->served++;
        ho_policy_tell_connection(rrc);
    }
}

static const char *hand_over(struct ho_rrc *rrc, struct ho_cell *target)
{
    struct ho_ns3 *bridge = ho_ns3_of(rrc->ran->scenario);

    bridge->ordering = true;

    const char *why = bridge->simulator.hand_over(bridge->simulator.context, rrc->ue->object.id,
                                                  target->object.id);

    bridge->ordering = false;
    if (why && !bridge->noted_refusal && strcmp(why, "busy") != 0 && strcmp(why, "no_cell") != 0) {
        bridge->noted_refusal = true;
        ho_note(rrc->ran->sim,
                ho_format(&rrc->ran->sim->scope, "%s cannot hand over from cell %d to cell %d: %s",
                          bridge->simulator.name, ho_cell_id(ho_pcell(rrc)), target->object.id,
                          why));
    }
    return why;
}

static struct ho_vector locate(struct ho_rrc *rrc)
{
    const struct ho_ns3 *bridge = ho_ns3_of(rrc->ran->scenario);
    struct ho_ns3_place place =
        bridge->simulator.locate(bridge->simulator.context, rrc->ue->object.id);
    const double *v = place.velocity_mps;

    rrc->leg->velocity_mps = (struct ho_vector){ v[0], v[1], v[2] };
    return (struct ho_vector){ place.at_m[0], place.at_m[1], place.at_m[2] };
}

const struct ho_external_ran ho_ns3_ran = { hand_over, move, locate };

/* Whatever ends a handover's execution counts as T304's expiry. */
static void lose(struct ho_rrc *rrc, bool link_failed)
{
    struct ho_attempt *attempt = ho_handover_under_way(rrc);
    bool executing = attempt && attempt->state == HO_EXECUTING;
    int serving = ho_cell_id(ho_pcell(rrc));
    struct ho_vector at = locate(rrc);

    if (!executing && !serving)
        return;
    if (!executing)
        ho_rrc_event(rrc, link_failed ? "t310_expiry" : "idle", ho_pcell(rrc), NULL, NULL);
    rrc->rlf.failed = executing || link_failed;
    rrc->rlf.failure = (struct ho_failure_record){
        .ue = rrc->ue->object.id,
        .t_ms = now_ms(rrc),
        .cell = executing ? ho_cell_id(attempt->target) : serving,
        .cause = executing ? "t304" : "t310",
        .source = executing ? ho_cell_id(attempt->source) : serving,
        .lost_ms = executing ? attempt->record.execute_ms : now_ms(rrc),
        .state = HO_NO_INTEGER,
        .no_data_ms = NAN,
        .x_m = at.x,
        .y_m = at.y,
        .z_m = at.z,
    };
    rrc->rlf.expired = link_failed ? "t310" : NULL;
    rrc->handovers.from = NULL;
    move(rrc, NULL);
    if (attempt)
        ho_attempt_step(attempt, executing ? HO_ON_T304 : HO_ON_SOURCE_FAILS);
}

void ho_ns3_close_failure(struct ho_rrc *rrc)
{
    struct ho_failure_record *failure = &rrc->rlf.failure;

    if (!rrc->rlf.failed)
        return;
    rrc->rlf.failed = false;
    failure->recovered_ms = ho_pcell(rrc) ? now_ms(rrc) : NAN;
    failure->recovered_cell = ho_cell_id(ho_pcell(rrc));
    ho_publish(rrc->ran->outlets.failure, failure);
    ho_policy_tell_failure(rrc->ran, failure);
}

static void connect(struct ho_rrc *rrc, struct ho_cell *cell)
{
    lose(rrc, false);
    ho_rrc_event(rrc, ho_ns3_ue(rrc)->joined ? "setup_complete" : "attach", cell, NULL, NULL);
    move(rrc, cell);
    ho_ns3_close_failure(rrc);
    ho_handover_tell(rrc, HO_ON_RECOVERED);
}

struct item {
    struct ho_rrc *rrc;
    enum ho_ns3_news news;
    struct ho_cell *cell;
};

/* The UE and its cells may each be behind the other, so news that no longer fits is dropped. */
static void hear(void *argument)
{
    const struct item *item = argument;
    struct ho_rrc *rrc = item->rrc;
    struct ho_attempt *attempt = ho_handover_under_way(rrc);
    bool preparing = attempt && attempt->state == HO_COMMANDED;

    if (item->news == HO_NS3_CONNECTED)
        connect(rrc, item->cell);
    else if (item->news == HO_NS3_PREPARING && ho_pcell(rrc) && !attempt) {
        attempt = ho_attempt_new(rrc, NULL, HO_EXTERNAL);
        attempt->record.event = "script";
        ho_attempt_step(attempt, HO_ON_DECISION);
    } else if (item->news == HO_NS3_REJECTED && preparing) {
        attempt->record.cause = "admission";
        ho_attempt_step(attempt, HO_ON_REJECT);
    } else if (item->news == HO_NS3_COMMANDED && preparing) {
        attempt->target = item->cell;
        ho_attempt_step(attempt, HO_ON_COMMAND);
    } else if (item->news == HO_NS3_COMPLETED && attempt && !preparing)
        ho_attempt_step(attempt, HO_ON_COMPLETE);
    else if (item->news == HO_NS3_ACCESS_FAILED || item->news == HO_NS3_LINK_FAILED ||
             item->news == HO_NS3_RELEASED)
        lose(rrc, item->news == HO_NS3_LINK_FAILED);
}

bool ho_ns3_tell(struct ho_ns3 *bridge, int64_t now, int ue, enum ho_ns3_news news, int cell)
{
    const struct ho_ran *ran = &bridge->run->network.ran;

    return bridge->ordering ||
           ho_ns3_do(bridge, now, hear,
                     &(struct item){ ran->ues[ue - 1], news, ho_cell_by_id(ran->scenario, cell) });
}
