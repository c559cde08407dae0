#include "models/input/packet_list.h"
#include "models/traffic/application.h"

/* clang-format off */
#define PARAMS(X) \
    HO_TRAFFIC_PARAMS(X) \
    X(NUMBER, budget_ms, unset, 0, HO_MAX_DELAY_MS, "A packet that takes longer counts as late") \
    X(PATH, path, required, "A pcap or pcapng capture, or a CSV file with a time and a size in each row") \
    X(TEXT, ue_address, unset, "The IP address that stands for the UE; unset, the one that receives most bytes, or for an uplink flow sends most") \
    X(TEXT, filter, unset, "For a capture: which packets to take, as tcpdump writes it, such as `udp port 443`") \
    X(MAP, columns, unset, "For a CSV file: the heading or column number of `t_s`, `t_ms`, `t_us`, `time`, `bytes`, `direction`, `source` or `destination`")
/* clang-format on */

struct file_traffic {
    HO_MEMBERS(PARAMS)
    struct ho_packet_list packets;
};
HO_PARAMS_OF(struct file_traffic, PARAMS);

struct playback {
    ho_time start;
    int next;
};

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->packets = ho_packet_list_read(&(struct ho_packet_file){
        sim, p, p->path, p->filter, p->ue_address, &p->columns, p->direction == HO_UPLINK });
}

static void send_due(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);
    const struct ho_packet_list *list = &((const params *)flow->traffic)->packets;
    struct playback *playback = flow->state;

    for (; playback->next < list->count; playback->next++) {
        const struct ho_listed_packet *packet = &list->at[playback->next];
        ho_time at = playback->start + packet->t;

        if (at > ho_plane_now(flow->plane)) {
            ho_timer_at(ho_plane_queue(flow->plane), timer, at < flow->stop ? at : HO_NEVER,
                        HO_PHASE_TIMER);
            return;
        }
        ho_flow_send(flow, packet->uplink ? HO_UPLINK : HO_DOWNLINK, packet->bytes);
    }
}

static void start(struct ho_flow *flow)
{
    *(struct playback *)flow->state = (struct playback){ ho_plane_now(flow->plane), 0 };
    flow->timer.fire = send_due;
    send_due(&flow->timer);
}

static const struct ho_application application = { .size = sizeof(struct playback),
                                                   .start = start };

HO_MODULE(ho_traffic_model, traffic_file) = {
    { HO_NAMED("traffic", "file"),
      .doc = "The sizes and times of recorded packets, played once, whatever the link does. Both "
             "directions are sent, and those in its `direction` are counted.",
      .make = make },
    .application = &application,
};
