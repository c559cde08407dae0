/* The clock and its event queue. Events run by time, then phase, then first in first out. */
#pragma once

#include "core/base/clock.h"
#include "core/base/scope.h"

/* The order of events within one instant. An event that is scheduled for a phase that has
 * passed joins the end of the current one. */
enum ho_phase {
    HO_PHASE_SLOT,    /* the slots that end at this instant */
    HO_PHASE_SCRIPT,  /* the scenario's own actions */
    HO_PHASE_ARRIVAL, /* entities that join the run */
    HO_PHASE_SAMPLE,  /* the channel is sampled */
    HO_PHASE_TICK,    /* measurements are filtered and tested */
    HO_PHASE_TIMER,   /* timers and messages */
    HO_PHASE_LAST,    /* work that gathers the whole instant */
};

/* A timer lives inside its owner, which `fire` finds with HO_OWNER. Its memory must stay a
 * timer for as long as the queue runs: recycle owners, do not free them. */
struct ho_timer {
    void (*fire)(struct ho_timer *);
    uint64_t ticket; /* of its live entry in the queue; 0 when stopped */
};

enum { HO_QUEUE_LEVELS = 11, HO_QUEUE_WAYS = 64, HO_PREFETCH_ROUNDS = 4 };

/* All zeros, with a scope, is an empty queue at time 0. */
struct ho_queue {
    ho_time now;
    struct ho_scope *scope;
    struct ho_lockstep *lockstep; /* while it runs events */

    /* For a run that outgrows the caches. Shortly before most timers fire, it is called for each
     * round in turn, to start fetching the memory whose addresses the last has brought. */
    void (*prefetch)(const struct ho_timer *timer, int round);
    uint64_t prefetched; /* the keys below this have been */

    uint64_t key, taken, tickets; /* the heap's base, and the last key taken from it */
    uint64_t levels_used, ways_used[HO_QUEUE_LEVELS];
    struct ho_chunk *spare;
    struct ho_bucket {
        struct ho_chunk *first, *last;
    } buckets[HO_QUEUE_LEVELS][HO_QUEUE_WAYS];
};

/* Starts or restarts the timer, for a time that is not in the past. HO_NEVER stops it. */
void ho_timer_at(struct ho_queue *queue, struct ho_timer *timer, ho_time at, enum ho_phase phase);

static inline void ho_timer_in(struct ho_queue *queue, struct ho_timer *timer, ho_time delay)
{
    ho_timer_at(queue, timer, queue->now + delay, HO_PHASE_TIMER);
}

static inline bool ho_timer_running(const struct ho_timer *timer)
{
    return timer->ticket != 0;
}

/* Returns whether it was running. */
static inline bool ho_timer_stop(struct ho_timer *timer)
{
    bool was_running = ho_timer_running(timer);

    timer->ticket = 0;
    return was_running;
}

/* Runs the next event that is due by `until`. With none, moves the clock there and returns
 * false. */
bool ho_queue_step(struct ho_queue *queue, ho_time until);

/* From within an event: takes the next in its place, if that is of the same instant and phase and
 * has that `fire`. The timer still counts as running. */
struct ho_timer *ho_queue_take_alike(struct ho_queue *queue, void (*fire)(struct ho_timer *));
