/* The other simulator's handovers and failures, pieced together from its news. */
#include "models/rrc/attempt.h"
#include "models/rrc/policy_host.h"
#include "models/run/ns3/mirror.h"

#include <string.h>

static double now_ms(const struct ho_ue *ue)
{
    return ho_to_ms(ho_now(ue->world));
}

static void note(struct ho_ue *ue, const char *kind)
{
    const struct ho_handover_record *attempt = &ho_guest_ue(ue)->attempt;

    ho_ue_event(ue, kind, ho_cell_by_id(ue->world, attempt->source),
                ho_cell_by_id(ue->world, attempt->target), NULL);
}

static void begin(struct ho_ue *ue, int target, const struct ho_report *report)
{
    struct ho_handover_record *attempt = &ho_guest_ue(ue)->attempt;

    *attempt = ho_attempt_record(HO_BASIC, ho_now(ue->world));
    attempt->ue = ue->object.id;
    attempt->source = ho_cell_id(ue->link.cell);
    attempt->target = target;
    attempt->event = report ? ho_event_name(report->event) : "script";
    attempt->report_ms = report ? ho_to_ms(report->sent) : NAN;
    attempt->t310_running = HO_NO_INTEGER;
    note(ue, "decision");
}

static void conclude(struct ho_ue *ue, const char *outcome, const char *cause)
{
    struct ho_handover_record record = ho_guest_ue(ue)->attempt;

    ho_guest_ue(ue)->attempt = (struct ho_handover_record){ 0 };
    record.outcome = outcome;
    record.cause = cause;
    ho_publish(ue->world->outlets.handover, &record);
    ho_controller_outcome(ue->world, &record);
}

/* Of a cell's UEs, only their number is kept. */
static void move(struct ho_ue *ue, struct ho_cell *cell)
{
    struct ho_guest_ue *own = ho_guest_ue(ue);

    own->connected = ho_guest_connected(ue);
    own->joined = ho_now(ue->world);
    own->rsrp_dbm = own->sinr_db = NAN;
    memset(own->reported, 0, sizeof own->reported);
    if (ue->link.cell)
        ue->link.cell->served.count--;
    ue->link.cell = cell;
    ue->link.epoch++;
    if (cell) {
        cell->served.count++;
        ho_controller_connect(ue);
    }
}

void ho_guest_order(struct ho_ue *ue, struct ho_cell *target, const struct ho_report *report)
{
    struct ho_guest *guest = ue->world->guest;
    const struct ho_handover_record *other = &ho_guest_ue(ue)->attempt;
    const char *why = other->ue ? "busy" : "no_cell";

    if (target->object.id == (other->ue ? other->target : ho_cell_id(ue->link.cell)))
        return;
    if (!other->ue && ue->link.cell) {
        guest->ordering = true;
        why =
            guest->simulator.hand_over(guest->simulator.context, ue->object.id, target->object.id);
        guest->ordering = false;
    }
    if (!why) {
        begin(ue, target->object.id, report);
        return;
    }
    ue->handovers.refused++;
    ho_ue_event(ue, "handover_refused", ue->link.cell, target, why);
    if (guest->noted_refusal || !strcmp(why, "busy") || !strcmp(why, "no_cell"))
        return;
    guest->noted_refusal = true;
    ho_note(ue->world->sim,
            ho_format(&ue->world->sim->scope, "%s cannot hand over from cell %d to cell %d: %s",
                      guest->simulator.name, ho_cell_id(ue->link.cell), target->object.id, why));
}

static void execute(struct ho_ue *ue, int target)
{
    struct ho_guest_ue *own = ho_guest_ue(ue);

    own->attempt.target = target;
    own->attempt.command_ms = own->attempt.execute_ms = now_ms(ue);
    own->attempt.source_sinr_db = own->sinr_db;
    note(ue, "handover_command");
    move(ue, NULL);
}

static void complete(struct ho_ue *ue)
{
    struct ho_guest_ue *own = ho_guest_ue(ue);
    struct ho_handover_record *attempt = &own->attempt;

    attempt->complete_ms = now_ms(ue);
    attempt->interruption_ms = ho_to_ms(ho_now(ue->world) - ho_ms(attempt->execute_ms));
    attempt->previous = own->previous;
    attempt->stay_ms = own->previous ? ho_to_ms(ho_now(ue->world) - ho_ms(own->completed_ms)) : NAN;
    own->previous = attempt->source;
    own->completed_ms = attempt->complete_ms;
    note(ue, "handover_complete");
    move(ue, ho_cell_by_id(ue->world, attempt->target));
    conclude(ue, "success", NULL);
}

static bool is_executing(const struct ho_guest_ue *own)
{
    return own->attempt.ue && !own->failure.ue && !isnan(own->attempt.execute_ms);
}

/* Whatever ends a handover's execution counts as T304's expiry. Its row waits for the recovery. */
static void lose(struct ho_ue *ue, enum ho_guest_news news)
{
    struct ho_guest_ue *own = ho_guest_ue(ue);
    bool executing = is_executing(own), failed = executing || news == HO_GUEST_LINK_FAILED;
    int serving = ho_cell_id(ue->link.cell);

    if (!executing && !serving)
        return;
    if (executing)
        note(ue, "t304_expiry");
    else
        ho_ue_event(ue, failed ? "t310_expiry" : "idle", ue->link.cell, NULL, NULL);
    if (failed)
        own->failure = (struct ho_failure_record){
            .ue = ue->object.id,
            .t_ms = now_ms(ue),
            .cell = executing ? own->attempt.target : serving,
            .cause = executing ? "t304" : "t310",
            .source = executing ? own->attempt.source : serving,
            .lost_ms = executing ? own->attempt.execute_ms : now_ms(ue),
            .state = HO_NO_INTEGER,
            .no_data_ms = NAN,
        };
    own->previous = 0;
    move(ue, NULL);
    if (own->attempt.ue && !executing)
        conclude(ue, "failed", failed ? "t310" : NULL);
}

static void close_failure(struct ho_ue *ue)
{
    struct ho_guest_ue *own = ho_guest_ue(ue);
    struct ho_failure_record record = own->failure;

    own->failure.ue = 0;
    record.recovered_ms = ue->link.cell ? now_ms(ue) : NAN;
    record.recovered_cell = ho_cell_id(ue->link.cell);
    ho_publish(ue->world->outlets.failure, &record);
    ho_controller_failure(ue->world, &record);
    if (own->attempt.ue) {
        own->attempt.interruption_ms = record.recovered_ms - record.lost_ms;
        conclude(ue, "failed", record.cause);
    }
}

static void connect(struct ho_ue *ue, struct ho_cell *cell)
{
    lose(ue, HO_GUEST_RELEASED);
    ho_ue_event(ue, ho_guest_ue(ue)->joined ? "setup_complete" : "attach", cell, NULL, NULL);
    move(ue, cell);
    if (ho_guest_ue(ue)->failure.ue)
        close_failure(ue);
}

void ho_guest_cut_short(struct ho_ue *ue)
{
    if (ho_guest_ue(ue)->failure.ue)
        close_failure(ue);
    else if (ho_guest_ue(ue)->attempt.ue)
        conclude(ue, "unfinished", "end");
}

struct item {
    struct ho_ue *ue;
    enum ho_guest_news news;
    int cell;
};

/* The UE and its cells may each be behind the other, so news that no longer fits is dropped. */
static void hear(void *argument)
{
    const struct item *item = argument;
    struct ho_ue *ue = item->ue;
    const struct ho_guest_ue *own = ho_guest_ue(ue);
    bool preparing = own->attempt.ue && ue->link.cell;

    if (item->news == HO_GUEST_CONNECTED)
        connect(ue, ho_cell_by_id(ue->world, item->cell));
    else if (item->news == HO_GUEST_PREPARING && ue->link.cell && !preparing)
        begin(ue, 0, NULL);
    else if (item->news == HO_GUEST_REJECTED && preparing) {
        note(ue, "handover_reject");
        conclude(ue, "rejected", "admission");
    } else if (item->news == HO_GUEST_COMMANDED && preparing)
        execute(ue, item->cell);
    else if (item->news == HO_GUEST_COMPLETED && is_executing(own))
        complete(ue);
    else if (item->news >= HO_GUEST_ACCESS_FAILED)
        lose(ue, item->news);
}

bool ho_guest_tell(struct ho_guest *guest, int64_t now, int ue, enum ho_guest_news news, int cell)
{
    return guest->ordering ||
           ho_guest_do(guest, now, hear,
                       &(struct item){ guest->run->world.ues.at[ue - 1], news, cell });
}
