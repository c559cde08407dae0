#include "models/l2/mac/slot.h"

enum { SLOT_NS = 600 };

static void run(void *event)
{
    struct ho_slot_timer *timer = event;

    ho_timer_stop(&timer->timer);
    timer->run(timer);
}

static void prefetch(const void *event, int round)
{
    const struct ho_slot_timer *timer = event;

    if (timer->run == ho_run_slot)
        ho_prefetch_slot(HO_OWNER(timer, struct ho_slot_clock, timer), round);
}

static void end_slot(struct ho_timer *timer)
{
    struct ho_slot_timer *first = HO_OWNER(timer, struct ho_slot_timer, timer);
    struct ho_mac *mac = first->cell->mac;

    if (!mac->in_lockstep) {
        first->run(first);
        return;
    }
    for (; timer; timer = ho_queue_take_alike(mac->queue, end_slot)) {
        struct ho_slot_timer *each = HO_OWNER(timer, struct ho_slot_timer, timer);

        ho_lockstep_add(&mac->lockstep, ho_part_of(mac, each->cell), each);
    }
    ho_lockstep_run(&mac->lockstep,
                    &(struct ho_lockstep_work){ run, prefetch,
                                                mac->queue->prefetch ? HO_SLOT_PREFETCH_ROUNDS : 0,
                                                SLOT_NS });
}

struct ho_slot_timer ho_slot_timer(struct ho_mac_cell *cell,
                                   void (*run_cell)(struct ho_slot_timer *))
{
    return (struct ho_slot_timer){ { .fire = end_slot }, cell, run_cell };
}
