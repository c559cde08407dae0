#include "tools/cli/emulate/relay.h"

#include "core/base/wall.h"
#include "tools/cli/cli.h"

#include <event2/event.h>
#include <netinet/ip.h>
#include <unistd.h>

enum {
    TICK_US = 500,
    MOST_STEP_MS = 10, /* so that a run that is behind still reads packets */
    MOST_PACKETS_A_READ = 256,
    QUIET_MS = 50, /* after the client's end, its kernel may still have data to send */
    MOST_LINGER_MS = 5000,
};

struct relay {
    struct ho_emulation *emulation;
    struct host *senders[HO_DIRECTIONS];
    struct event_base *base;
    double origin_s; /* the wall clock at the run's time 0 */
    ho_time worst_lag, last_busy, client_ended;
};

static void deliver(void *host, const void *packet, int bytes)
{
    (void)!write(((struct host *)host)->tun, packet, bytes); /* a refused packet is a lost one */
}

static void take_packets(void *argument)
{
    const struct relay *r = argument;
    uint8_t packet[IP_MAXPACKET];

    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        for (int i = 0; i < MOST_PACKETS_A_READ; i++) {
            ssize_t bytes = read(r->senders[direction]->tun, packet, sizeof packet);

            if (bytes <= 0)
                break;
            if (*packet >> 4 == IPVERSION) /* not IPv6's search for a router */
                ho_emulated_send(r->emulation->flows[direction], packet, (int)bytes);
        }
}

static bool is_over(struct relay *r, ho_time now)
{
    struct ho_emulated *const *flows = r->emulation->flows;

    if (r->senders[HO_UPLINK]->running || flows[HO_DOWNLINK]->under_way ||
        flows[HO_UPLINK]->under_way)
        r->last_busy = now;
    if (r->senders[HO_UPLINK]->running)
        r->client_ended = now;
    return now >= r->emulation->end || *r->emulation->run->sim.stop ||
           r->senders[HO_DOWNLINK]->status || now - r->last_busy > ho_ms(QUIET_MS) ||
           now - r->client_ended > ho_ms(MOST_LINGER_MS);
}

static void advance(evutil_socket_t descriptor, short what, void *argument)
{
    struct relay *r = argument;
    struct ho_run *run = r->emulation->run;
    ho_time wall = ho_earlier(ho_seconds(ho_wall_seconds() - r->origin_s), r->emulation->end);
    ho_time lag = ho_later(wall - run->sim.queue.now, 0), tolerated = ho_ms(TOLERATED_LAG_MS);

    if (lag > tolerated && r->worst_lag <= tolerated)
        complain(HO_OK,
                 "warning: %.0f ms behind real time at %.1f s, so the programs see delays that the "
                 "link does not have; use a smaller scenario, a lower rate or an idle machine",
                 ho_to_ms(lag), ho_to_seconds(run->sim.queue.now));
    r->worst_lag = ho_later(r->worst_lag, lag);
    if (!ho_run_until(run, run->sim.queue.now + ho_earlier(lag, ho_ms(MOST_STEP_MS))) ||
        !ho_try(&run->sim.scope, take_packets, r) || is_over(r, run->sim.queue.now))
        event_base_loopbreak(r->base);
}

static void hear_end(evutil_socket_t descriptor, short what, void *host)
{
    host_wait(host, 0);
}

static void free_base(void *base)
{
    event_base_free(base);
}

static void free_event(void *event)
{
    event_free(event);
}

static void watch(struct relay *r, int descriptor, short what, event_callback_fn callback,
                  void *argument)
{
    struct ho_scope *scope = r->senders[HO_UPLINK]->scope;
    struct event *event = r->base ? event_new(r->base, descriptor, what, callback, argument) : NULL;

    if (!event || event_add(event, descriptor < 0 ? &(struct timeval){ 0, TICK_US } : NULL))
        ho_raise(scope, HO_FAILED, "libevent cannot watch the link");
    ho_defer(scope, free_event, event);
}

/* Without the flag, its timers are no finer than a millisecond. */
static struct event_base *precise_base(struct ho_scope *scope)
{
    struct event_config *config = event_config_new();
    struct event_base *base = NULL;

    if (config) {
        event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER);
        base = event_base_new_with_config(config);
        event_config_free(config);
    }
    if (base)
        ho_defer(scope, free_base, base);
    return base;
}

ho_time relay(struct ho_emulation *emulation, struct host *server, struct host *client)
{
    struct relay r = { emulation,
                       { [HO_DOWNLINK] = server, [HO_UPLINK] = client },
                       .base = precise_base(client->scope) };

    for (int direction = 0; direction < HO_DIRECTIONS; direction++) {
        emulation->flows[direction]->deliver = deliver;
        emulation->flows[direction]->user = r.senders[!direction];
        watch(&r, r.senders[direction]->tun, EV_READ | EV_PERSIST, advance, &r);
        watch(&r, r.senders[direction]->channel, EV_READ, hear_end, r.senders[direction]);
    }
    watch(&r, -1, EV_PERSIST, advance, &r);
    if (!ho_run_until(emulation->run, emulation->start) || *emulation->run->sim.stop)
        return 0;
    host_start(client);
    r.last_busy = r.client_ended = emulation->start;
    r.origin_s = ho_wall_seconds() - ho_to_seconds(emulation->start);
    event_base_dispatch(r.base);
    return r.worst_lag;
}
