/* Runs the events of one instant on threads. Each event belongs to a part, and changes nothing of
 * another part. What they schedule and publish is held back, and then done in the order in which
 * the events were added. So the result is that of one thread, and nothing is ever undone. */
#pragma once

#include "core/base/parallel.h"
#include "core/event/bus.h"
#include "core/event/queue.h"

/* There is a part for each of the threads. Set the first three members, and zero the rest. */
struct ho_lockstep {
    struct ho_threads *threads;
    struct ho_queue *queue;
    struct ho_bus *bus;
    const struct ho_lockstep_work *work;
    struct ho_lockstep_part *parts;
    HO_LIST(int) order; /* each event's part */
};

struct ho_lockstep_work {
    void (*run)(void *event);

    /* It is called for each of `rounds` in turn, a little before `run`. A round starts to fetch
     * the memory whose addresses the last has brought. */
    void (*prefetch)(const void *event, int round);
    int rounds;
    int ns_each;
};

void ho_lockstep_add(struct ho_lockstep *lockstep, int part, void *event);

/* Runs the events that have been added, and forgets them. */
void ho_lockstep_run(struct ho_lockstep *lockstep, const struct ho_lockstep_work *work);

/* From within an event, holds back a call of `finish`. Returns the memory that it will be given. */
void *ho_lockstep_hold(struct ho_lockstep *lockstep, void (*finish)(const void *), size_t size);

/* From within an event, a number with its top bit set that no other call returns. */
uint64_t ho_lockstep_ticket(struct ho_lockstep *lockstep);
