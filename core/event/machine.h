/* State machines as tables. The same rows run the machine and draw its diagram. */
#pragma once

#include <assert.h>
#include <stddef.h>

#define HO_BIT(n) (1U << (n))

/* For the `next` of an event that changes nothing. */
enum { HO_IGNORED = -1 };

/* In any of `states`, under any of `variants`, `event` leads to `next`, then runs `act`.
 * The first row that fits is taken. */
struct ho_edge {
    unsigned variants, states;
    int event, next;
    void (*act)(void *self);
};

struct ho_machine {
    const char *name;
    const char *variants; /* "a|b|c", or NULL if there is only one */
    const char *const *states, *const *events;
    const struct ho_edge *edges;
    int edge_count;
};

/* NULL if the table ignores the event in that state. One that it has no row for is a bug. */
static inline const struct ho_edge *ho_machine_edge(const struct ho_machine *machine, int variant,
                                                    int state, int event)
{
    for (const struct ho_edge *e = machine->edges; e < machine->edges + machine->edge_count; e++)
        if (e->event == event && e->states & HO_BIT(state) && e->variants & HO_BIT(variant))
            return e->next == HO_IGNORED ? NULL : e;
    assert(!"a state machine has no row for an event");
    return NULL;
}
