#include "core/event/lockstep.h"

enum { EVENTS_A_ROUND = 2, PART_BITS = 16 };

/* A call that is held back takes one of these, and then as many as its memory needs. */
struct call {
    void (*finish)(const void *); /* NULL after an event's last */
    size_t length;
};

struct ho_lockstep_part {
    _Alignas(64) HO_LIST(void *) events;
    HO_LIST(struct call) calls;
    int finished; /* of `calls` */
    uint64_t tickets;
    struct ho_lockstep_part *running; /* on the thread of this number */
};

static struct ho_lockstep_part *running_part(const struct ho_lockstep *lockstep)
{
    return lockstep->parts[ho_thread_number(lockstep->threads->scope)].running;
}

void *ho_lockstep_hold(struct ho_lockstep *lockstep, void (*finish)(const void *), size_t size)
{
    struct ho_lockstep_part *part = running_part(lockstep);
    int length = 1 + (int)((size + sizeof(struct call) - 1) / sizeof(struct call));

    while (part->calls.count + length > part->calls.room)
        part->calls.at = ho_make_room(lockstep->threads->scope, part->calls.at, part->calls.room,
                                      &part->calls.room, sizeof(struct call));

    struct call *call = part->calls.at + part->calls.count;

    *call = (struct call){ finish, (size_t)length };
    part->calls.count += length;
    return call + 1;
}

uint64_t ho_lockstep_ticket(struct ho_lockstep *lockstep)
{
    struct ho_lockstep_part *part = running_part(lockstep);

    return UINT64_C(1) << 63 | ++part->tickets << PART_BITS | (uint64_t)(part - lockstep->parts);
}

void ho_lockstep_add(struct ho_lockstep *lockstep, int part, void *event)
{
    struct ho_scope *scope = lockstep->threads->scope;

    if (!lockstep->parts)
        lockstep->parts =
            ho_alloc_aligned(scope, lockstep->threads->count * sizeof *lockstep->parts);
    HO_PUSH(scope, lockstep->parts[part].events, event);
    HO_PUSH(scope, lockstep->order, part);
}

static void run_part(void *context, int index, int thread)
{
    struct ho_lockstep *lockstep = context;
    const struct ho_lockstep_work *work = lockstep->work;
    struct ho_lockstep_part *part = lockstep->parts[thread].running = &lockstep->parts[index];

    for (int i = -work->rounds * EVENTS_A_ROUND; i < part->events.count; i++) {
        for (int round = 0; round < work->rounds; round++) {
            int ahead = i + (work->rounds - round) * EVENTS_A_ROUND;

            if (ahead >= 0 && ahead < part->events.count)
                work->prefetch(part->events.at[ahead], round);
        }
        if (i < 0)
            continue;
        work->run(part->events.at[i]);
        HO_PUSH(lockstep->threads->scope, part->calls, (struct call){ 0 });
    }
}

static void finish_event(struct ho_lockstep_part *part)
{
    const struct call *call = part->calls.at + part->finished;

    for (; call->finish; call += call->length)
        call->finish(call + 1);
    part->finished = (int)(call + 1 - part->calls.at);
}

void ho_lockstep_run(struct ho_lockstep *lockstep, const struct ho_lockstep_work *work)
{
    int parts = lockstep->threads->count;

    if (!lockstep->order.count)
        return;
    lockstep->work = work;
    lockstep->queue->lockstep = lockstep->bus->lockstep = lockstep;
    ho_in_parallel(lockstep->threads, parts, (int64_t)work->ns_each * lockstep->order.count / parts,
                   run_part, lockstep);
    lockstep->queue->lockstep = lockstep->bus->lockstep = NULL;
    HO_EACH (part, lockstep->order)
        finish_event(&lockstep->parts[*part]);
    for (struct ho_lockstep_part *part = lockstep->parts; part < lockstep->parts + parts; part++)
        part->events.count = part->calls.count = part->finished = 0;
    lockstep->order.count = 0;
}
