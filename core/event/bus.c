#include "core/event/bus.h"

#include "core/event/lockstep.h"

#include <math.h>
#include <string.h>

struct publication {
    const struct ho_outlet *outlet;
    char record[];
};

struct ho_outlet *ho_outlet(struct ho_bus *bus, const struct ho_topic *topic)
{
    HO_EACH (known, bus->outlets)
        if ((*known)->topic == topic)
            return *known;
    if (bus->lockstep) /* no event there subscribes */
        return &bus->unheard;

    struct ho_outlet *outlet = ho_alloc(bus->scope, sizeof *outlet);

    *outlet = (struct ho_outlet){ .topic = topic, .bus = bus };
    HO_PUSH(bus->scope, bus->outlets, outlet);
    return outlet;
}

void ho_subscribe(struct ho_bus *bus, const struct ho_topic *topic, ho_listener *listener,
                  void *context)
{
    struct ho_outlet *outlet = ho_outlet(bus, topic);

    HO_PUSH(bus->scope, outlet->subscriptions, (struct ho_subscription){ listener, context });
}

static void publish_held(const void *held)
{
    const struct publication *publication = held;

    ho_publish(publication->outlet, publication->record);
}

void ho_publish(const struct ho_outlet *outlet, const void *record)
{
    if (ho_heard(outlet) && outlet->bus->lockstep) {
        struct publication *held = ho_lockstep_hold(outlet->bus->lockstep, publish_held,
                                                    sizeof *held + outlet->topic->size);

        held->outlet = outlet;
        memcpy(held->record, record, outlet->topic->size);
        return;
    }
    /* By index, and counted first: a listener may subscribe another. */
    for (int i = 0, count = outlet->subscriptions.count; i < count; i++)
        outlet->subscriptions.at[i].listener(outlet->subscriptions.at[i].context, record);
}

struct ho_value ho_field_value(const struct ho_field *field, const void *record)
{
    const void *member = (const char *)record + field->offset;

    switch (field->type) {
    case HO_FIELD_INTEGER:
        return (struct ho_value){ .number = *(const int64_t *)member == HO_NO_INTEGER
                                                ? NAN
                                                : (double)*(const int64_t *)member };
    case HO_FIELD_REAL:
        return (struct ho_value){ .number = *(const double *)member };
    case HO_FIELD_TEXT:
        return (struct ho_value){ *(const char *const *)member, NAN };
    case HO_FIELD_ID:
        return (struct ho_value){ .number =
                                      *(const int *)member ? *(const int *)member : (double)NAN };
    default:
        return *(const struct ho_value *)member;
    }
}
