#include "models/traffic/signalling_bearer.h"

#include "models/traffic/cell_groups.h"
#include "models/traffic/forwarding.h"

#include <limits.h>

/* Integrity protection, beside the headers of every packet. */
enum { MAC_I_BYTES = 4 };

static void deliver(void *self, const struct ho_packet *packet,
                    const struct ho_packet_delays *delays)
{
    struct ho_user_plane *plane = self;
    struct ho_message *message = packet->message;

    if (message)
        ho_timer_in(ho_plane_queue(plane), &message->timer,
                    message->direction == HO_UPLINK ? plane->processing[HO_UPLINK] + delays->detour
                                                    : 0);
}

static void drop(void *plane, const struct ho_packet *packet, const char *fate)
{
    struct ho_message *message = packet->message;

    if (message && message->dropped)
        message->dropped(message);
}

/* The default configuration of TS 38.331, 9.2.1, polls only when it has no more, and prohibits no
 * status. */
void ho_srb_init(struct ho_user_plane *plane, struct ho_radio_bearer *srb)
{
    static const struct ho_pdcp_indications indications = { deliver, .drop = drop };

    ho_bearer_init(srb, ho_plane_queue(plane), plane->core->rlc, true, &indications, plane);
    srb->priority = HO_SIGNALLING_PRIORITY;
    for (int direction = 0; direction < HO_DIRECTIONS; direction++) {
        srb->rlc_config[direction].poll_pdus = srb->rlc_config[direction].poll_bytes = INT_MAX / 2;
        srb->rlc_config[direction].status_prohibit = 0;
    }
}

void ho_srb_send(struct ho_user_plane *plane, enum ho_group group, enum ho_direction direction,
                 int bytes, struct ho_message *message)
{
    struct ho_radio_bearer *srb = group == HO_MCG ? &ho_plane_l2(plane)->srb : &plane->groups->srb3;
    ho_time now = ho_plane_now(plane);

    message->pdcp = &srb->pdcp[direction];
    message->direction = direction;
    ho_pdcp_submit(message->pdcp,
                   &(struct ho_packet){ now, { .message = message }, bytes + MAC_I_BYTES }, now);
}

void ho_srb_forget(const struct ho_message *message)
{
    const struct ho_pdcp *pdcp = message->pdcp;

    for (int64_t count = pdcp->sdus.first; count < pdcp->sdus.end; count++)
        if (HO_RING_AT(pdcp->sdus, count)->packet.message == message)
            HO_RING_AT(pdcp->sdus, count)->packet.message = NULL;
}
