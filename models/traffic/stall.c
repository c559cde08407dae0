#include "models/traffic/cell_groups.h"

/* How long after service resumes a wait may begin, and still be blamed on the interruption. */
enum { AFTERMATH_MS = 200 };

void ho_stall_open(struct ho_flow *flow, int64_t attempt, double failure_ms)
{
    flow->stall.record = (struct ho_stall_record){ .ue = flow->plane->ue->object.id,
                                                   .flow = flow->id,
                                                   .attempt = attempt ? attempt : HO_NO_INTEGER,
                                                   .failure = attempt ? NAN : failure_ms,
                                                   .from_ms = ho_to_ms(flow->stall.since),
                                                   .to_ms = NAN,
                                                   .stall_ms = NAN };
}

static bool is_blamed(const struct ho_stall_record *record)
{
    return record->ue && (record->attempt != HO_NO_INTEGER || !isnan(record->failure));
}

void ho_stall_watch(struct ho_flow *flow)
{
    if (!flow->stall.record.ue)
        ho_stall_open(flow, 0, NAN);
}

void ho_stall_blame(struct ho_flow *flow, int64_t attempt)
{
    if (is_blamed(&flow->stall.record))
        ho_stall_close(flow);
    ho_stall_watch(flow);
    flow->stall.record.attempt = attempt;
}

/* When the last of the groups that carry the flow came back into service, or was given up. */
static ho_time resumed(const struct ho_flow *flow)
{
    const struct ho_user_plane *plane = flow->plane;

    return plane->groups && flow->bearer->type != HO_MCG_BEARER
               ? ho_later(plane->resumed, plane->groups->resumed)
               : plane->resumed;
}

static void keep_longest(struct ho_stall_record *record, ho_time from, ho_time to)
{
    if (!record->ue || (!isnan(record->stall_ms) && to - from <= ho_ms(record->stall_ms)))
        return;
    record->from_ms = ho_to_ms(from);
    record->to_ms = ho_to_ms(to);
    record->stall_ms = ho_to_ms(to - from);
}

static bool ended_in_loss(const struct ho_stall *stall)
{
    return stall->record.ue && stall->lost_last;
}

/* A source with no rhythm cannot tell a pause from the time between two packets. So what it loses
 * in an interruption is awaited until service resumes. */
static ho_time silent_from(const struct ho_flow *flow)
{
    const struct ho_stall *stall = &flow->stall;

    if (stall->awaited_bytes || flow->source.pace == HO_STEADY)
        return HO_NEVER;
    if (flow->source.pace == HO_IRREGULAR && ended_in_loss(stall))
        return ho_later(stall->settled, resumed(flow));
    return stall->settled;
}

/* Counts the wait that ended in a loss before the silence, or else a wait of nothing. */
static void end_silence(struct ho_flow *flow)
{
    struct ho_stall *stall = &flow->stall;
    ho_time now = ho_plane_now(flow->plane), from = silent_from(flow);

    if (from >= now)
        return;
    if (ended_in_loss(stall))
        keep_longest(&stall->record, stall->since, from);
    else
        keep_longest(&stall->record, now, now);
    stall->since = stall->settled = now;
    stall->lost_last = false;
}

static void publish(struct ho_flow *flow)
{
    if (is_blamed(&flow->stall.record))
        ho_publish(ho_outlet(&flow->plane->core->scenario->sim->bus, &ho_stall_topic),
                   &flow->stall.record);
    flow->stall.record.ue = 0;
}

void ho_stall_close(struct ho_flow *flow)
{
    end_silence(flow);
    publish(flow);
}

static void close_after_aftermath(struct ho_flow *flow)
{
    const struct ho_stall *stall = &flow->stall;

    if (stall->record.ue && !isnan(stall->record.stall_ms) &&
        stall->since - ho_ms(AFTERMATH_MS) > resumed(flow))
        publish(flow);
}

void ho_stall_sent(struct ho_flow *flow, int64_t bytes)
{
    end_silence(flow);
    close_after_aftermath(flow);
    flow->stall.awaited_bytes += bytes;
}

void ho_stall_delivered(struct ho_flow *flow, int64_t bytes, ho_time at)
{
    struct ho_stall *stall = &flow->stall;

    keep_longest(&stall->record, stall->since, at);
    stall->awaited_bytes -= bytes;
    stall->since = stall->settled = at;
    stall->lost_last = false;
    close_after_aftermath(flow);
}

void ho_stall_lost(struct ho_flow *flow, int64_t bytes)
{
    flow->stall.awaited_bytes -= bytes;
    flow->stall.lost_last = true;
    flow->stall.settled = ho_later(flow->stall.settled, ho_plane_now(flow->plane));
}
