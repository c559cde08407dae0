#include "core/event/bus.h"

#include <math.h>

struct ho_outlet *ho_outlet(struct ho_bus *bus, const struct ho_topic *topic)
{
    HO_EACH (known, bus->outlets)
        if ((*known)->topic == topic)
            return *known;

    struct ho_outlet *outlet = ho_alloc(bus->scope, sizeof *outlet);

    outlet->topic = topic;
    HO_PUSH(bus->scope, bus->outlets, outlet);
    return outlet;
}

void ho_subscribe(struct ho_bus *bus, const struct ho_topic *topic, ho_listener *listener,
                  void *context)
{
    struct ho_outlet *outlet = ho_outlet(bus, topic);

    HO_PUSH(bus->scope, outlet->subscriptions, (struct ho_subscription){ listener, context });
}

void ho_publish(const struct ho_outlet *outlet, const void *record)
{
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
